#include "vector/looks.h"

#include "vector/charts.h"
#include "vector/colors.h"
#include "vector/gradients.h"

// In levels. Gradients are fitted to the first tolerance that does not take too many.
static const int tolerances[] = {3, 6, 12};

// A facet that only its light varies is flat unless it strays further from its mean than this, in a
// face of so many square pixels. That keeps a drawing of plain solids to a path for each side.
enum { FLAT_LIGHT_LEVELS = 20, LEAST_LIT_AREA = 48 };

typedef enum look_kind { FLAT, SMOOTH_LIGHT, SMOOTH_COLORS, TEXTURED } look_kind;

typedef CLV_ARRAY(uint32_t) fragment_list;

static bool has_stored_maps(const clv_shading *shading)
{
    return shading->detail_count || clv_shading_reads(shading, CLV_TEXELS_STORED);
}

static bool has_one_color(const clv_face_shader *shader)
{
    for (int k = 1; k < 3; k++)
        if (clv_quantize_color(shader->colors[k]) != clv_quantize_color(shader->colors[0]))
            return false;
    return true;
}

// At its corners and the middles of its sides.
static bool strays(const clv_face_shader *shader, const clv_vec3 *corners, uint32_t count,
                   uint32_t color, int levels)
{
    for (uint32_t i = 0; i < 2 * count; i++) {
        clv_vec3 at = clv_lerp(corners[i / 2], corners[(i + 1) / 2 % count], 0.5);
        if (clv_color_distance(clv_shade_at(shader, at.x, at.y), color) > levels)
            return true;
    }
    return false;
}

static look_kind kind_of(const clv_projected_scene *scene, uint32_t index)
{
    const clv_face *face = &scene->faces.items[index];
    const clv_shading *shading = &scene->snapshot->shadings.items[face->shading];
    const clv_vec3 *corners = clv_face_corners(scene, face);
    bool is_surface = face->kind == CLV_FACE_SURFACE;
    bool may_be_lit = is_surface && shading->lighting != CLV_LIGHTING_NONE &&
                      clv_area2d(corners, face->corner_count) >= LEAST_LIT_AREA;
    if (!may_be_lit && !has_stored_maps(shading) && !(is_surface && shading->vertex_colors))
        return FLAT;
    clv_face_shader shader;
    clv_shader_of_face(&shader, scene, index);
    if (is_surface || clv_face_item(scene, face)->source->topology == CLV_SPRITES)
        if (has_stored_maps(shading) && clv_shows_texture(&shader))
            return TEXTURED;
    if (!has_one_color(&shader))
        return strays(&shader, corners, face->corner_count, face->color, tolerances[0])
                   ? SMOOTH_COLORS
                   : FLAT;
    return may_be_lit &&
                   strays(&shader, corners, face->corner_count, face->color, FLAT_LIGHT_LEVELS)
               ? SMOOTH_LIGHT
               : FLAT;
}

// A texture takes all of a patch, and light all of a facet, so that no edge shows within them.
static bool find_kinds(const clv_visibility *visibility, uint8_t *kinds)
{
    const clv_projected_scene *scene = &visibility->scene;
    enum { SEEN = 1, TEXTURED_PATCH = 2, SMOOTH_FACET = 4 };
    uint8_t *marks = clv_alloc_zero(visibility->context, scene->faces.count, sizeof *marks);
    for (size_t i = 0; marks && i < visibility->visible.fragments.count; i++) {
        uint32_t face = visibility->visible.fragments.items[i].face;
        if (marks[face] & SEEN || marks[visibility->patches[face]] & TEXTURED_PATCH)
            continue;
        marks[face] |= SEEN;
        kinds[face] = (uint8_t)kind_of(scene, face);
        if (kinds[face] == TEXTURED)
            marks[visibility->patches[face]] |= TEXTURED_PATCH;
        if (kinds[face] == SMOOTH_LIGHT)
            marks[visibility->facets[face]] |= SMOOTH_FACET;
    }
    for (size_t i = 0; marks && i < scene->faces.count; i++) {
        if (marks[visibility->patches[i]] & TEXTURED_PATCH)
            kinds[i] = TEXTURED;
        else if (kinds[i] == FLAT && marks[visibility->facets[i]] & SMOOTH_FACET)
            kinds[i] = SMOOTH_LIGHT;
    }
    clv_free(visibility->context, marks);
    return marks;
}

static bool list_kind(const clv_visibility *visibility, const uint8_t *kinds, look_kind kind,
                      fragment_list *list)
{
    list->count = 0;
    for (uint32_t i = 0; i < visibility->visible.fragments.count; i++)
        if (kinds[visibility->visible.fragments.items[i].face] == kind &&
            !clv_array_push(visibility->context, list, i))
            return false;
    return true;
}

static bool fit_gradients(clv_visibility *visibility, clv_figure *figure, const fragment_list *list,
                          bool *fits)
{
    *fits = false;
    for (size_t i = 0; !*fits && i < CLV_COUNT_OF(tolerances); i++)
        if (!clv_fit_gradients(
                &(clv_gradient_job){visibility, figure, list->items, list->count, tolerances[i]},
                fits))
            return false;
    return true;
}

// Colours that are too busy for gradients are treated as a texture, with all of their patches.
static void make_textured(const clv_visibility *visibility, uint8_t *kinds)
{
    size_t count = visibility->scene.faces.count;
    for (size_t i = 0; i < count; i++)
        if (kinds[i] == SMOOTH_COLORS)
            kinds[visibility->patches[i]] = TEXTURED;
    for (size_t i = 0; i < count; i++)
        if (kinds[visibility->patches[i]] == TEXTURED)
            kinds[i] = TEXTURED;
}

bool clv_choose_looks(clv_visibility *visibility, clv_figure *figure)
{
    clv_context *context = visibility->context;
    const clv_face_fragments *visible = &visibility->visible;
    if (!visible->fragments.count)
        return true;
    if (!clv_array_resize(context, &visibility->looks, visible->fragments.count))
        return false;
    for (size_t i = 0; i < visible->fragments.count; i++)
        visibility->looks.items[i] = (clv_look){
            visibility->scene.faces.items[visible->fragments.items[i].face].color, CLV_NONE};
    uint8_t *kinds = clv_alloc_zero(context, visibility->scene.faces.count, sizeof *kinds);
    fragment_list list = {0};
    bool fits;
    bool ok = kinds && find_kinds(visibility, kinds) &&
              list_kind(visibility, kinds, SMOOTH_COLORS, &list) &&
              fit_gradients(visibility, figure, &list, &fits);
    if (ok && !fits)
        make_textured(visibility, kinds);
    ok = ok && list_kind(visibility, kinds, SMOOTH_LIGHT, &list) &&
         fit_gradients(visibility, figure, &list, &fits) &&
         list_kind(visibility, kinds, TEXTURED, &list) &&
         clv_paint_charts(visibility, list.items, list.count, figure);
    clv_free(context, kinds);
    clv_array_free(context, &list);
    return ok;
}
