#include "import/draft.h"

#include "base/maths.h"
#include "base/origin.h"

#include <inttypes.h>

static const float POINT_PIXELS = 2, LINE_PIXELS = 1.5F;

clv_vec3 clv_choose_origin(const clv_points *points)
{
    const double far_in_diagonals = 8; // Nearer than this, floats lose at most three bits.
    clv_survey survey;
    clv_survey_start(&survey);
    for (size_t i = 0; i < points->count; i++)
        clv_survey_add(&survey, points->items[i]);
    clv_box box = survey.box;
    clv_vec3 centre = clv_box_centre(box);
    bool is_far = clv_is_finite(clv_widen(clv_narrow(centre))) &&
                  clv_length(centre) > far_in_diagonals * clv_box_diagonal(box);
    return clv_survey_origin(&survey, is_far ? centre : (clv_vec3){0});
}

static clv_material_id bare_material(clv_load *load, clv_mesh_id id)
{
    const clv_mesh *mesh = load->scene->meshes.items[id];
    // Lines and points are not lit, so only a dark grey shows.
    static const float greys[CLV_BARE_LOOKS] = {1, CLV_BARE_GREY, 0.3F};
    int look = mesh->geometry.colors ? 0 : mesh->topology == CLV_POLYGONS ? 1 : 2;
    if (load->bare_materials[look] == CLV_NONE) {
        clv_material bare = clv_material_default();
        bare.color = (clv_color){greys[look], greys[look], greys[look], 1};
        bare.double_sided = !load->bare_is_one_sided;
        load->bare_materials[look] = clv_material_add(load->scene, &bare, load->error);
    }
    return load->bare_materials[look];
}

float clv_encode_channel(double linear)
{
    return linear >= 1 ? 1 : linear > 0 ? (float)clv_srgb_encode(linear) : 0;
}

bool clv_settle_colors(clv_load *load, clv_colors *colors)
{
    float most = 0, most_alpha = 0;
    clv_color *color, *end = colors->count ? colors->items + colors->count : colors->items;
    for (color = colors->items; color != end; color++) {
        most = fmaxf(fmaxf(most, color->r), fmaxf(color->g, color->b));
        most_alpha = fmaxf(most_alpha, color->a);
    }
    float unit = clv_color_unit(most), alpha_unit = clv_color_unit(most_alpha);
    for (color = colors->items; color != end; color++)
        *color = (clv_color){color->r / unit, color->g / unit, color->b / unit,
                             most_alpha > 0 ? color->a / alpha_unit : 1};
    return most_alpha > 0 || !colors->count ||
           clv_load_warn(load, "ignored the vertices' alpha, which is 0 throughout");
}

float clv_roughness_of_shininess(double exponent)
{
    return exponent > 0 ? (float)sqrt(sqrt(2 / (exponent + 2))) : 1;
}

bool clv_check_room(const clv_load *load, uint64_t count, const char *what)
{
    return count <= CLV_MAX_TRIANGLES - load->scene->primitive_count ||
           clv_fail(load->error, CLV_ERROR_LIMIT,
                    "%" PRIu64 " %s take the scene past the limit of %d triangles", count, what,
                    CLV_MAX_TRIANGLES);
}

bool clv_draft_use_all(clv_load *load, clv_draft *draft, clv_topology topology)
{
    clv_indices *corners = &draft->corners[topology];
    if (!clv_array_resize(load->context, corners, draft->positions.count))
        return clv_fail_memory(load->error);
    for (uint32_t i = 0; i < corners->count; i++)
        corners->items[i] = i;
    return true;
}

static clv_mesh_def describe(const clv_draft *draft, clv_topology topology)
{
    clv_mesh_def def = clv_mesh_def_default();
    def.topology = topology;
    def.vertex_count = (uint32_t)draft->positions.count;
    def.origin = draft->origin;
    def.normals = draft->normals.count ? &draft->normals.items->x : NULL;
    def.uvs = draft->uvs.count ? &draft->uvs.items->u : NULL;
    def.second_uvs = draft->second_uvs.count ? &draft->second_uvs.items->u : NULL;
    def.colors = draft->colors.count ? draft->colors.items : NULL;
    def.indices = draft->corners[topology].items;
    def.index_count = (uint32_t)draft->corners[topology].count;
    if (topology == CLV_POLYGONS && draft->face_sizes.count) {
        def.face_sizes = draft->face_sizes.items;
        def.face_count = (uint32_t)draft->face_sizes.count;
    }
    return def;
}

static clv_mesh_id add_mesh(clv_load *load, const clv_draft *draft, clv_topology topology,
                            const char *name)
{
    clv_vec3f *positions = clv_alloc(load->context, draft->positions.count, sizeof *positions);
    if (!positions) {
        (void)clv_fail_memory(load->error);
        return CLV_NONE;
    }
    for (size_t i = 0; i < draft->positions.count; i++)
        positions[i] = clv_narrow(clv_sub(draft->positions.items[i], draft->origin));
    clv_mesh_def def = describe(draft, topology);
    def.name = name && *name ? name : clv_path_base(load->path);
    def.positions = &positions->x;
    def.crease_angle = load->def->crease_angle;
    clv_mesh_id mesh = clv_mesh_add(load->scene, &def, load->error);
    clv_free(load->context, positions);
    return mesh;
}

bool clv_draft_finish(clv_load *load, const clv_draft *draft, const char *name,
                      clv_material_id material, clv_parts *parts)
{
    for (clv_topology topology = CLV_POLYGONS; topology <= CLV_POINTS; topology++) {
        if (!draft->corners[topology].count)
            continue;
        clv_part part = {add_mesh(load, draft, topology, name), material};
        if (part.mesh != CLV_NONE && material == CLV_NONE)
            part.material = bare_material(load, part.mesh);
        if (part.mesh == CLV_NONE || part.material == CLV_NONE)
            return false;
        if (!clv_array_push(load->context, parts, part))
            return clv_fail_memory(load->error);
    }
    return true;
}

static void draw_part(const clv_scene *scene, clv_part part, clv_node *node)
{
    const clv_mesh *mesh = scene->meshes.items[part.mesh];
    node->name = node->name && *node->name ? node->name : mesh->name;
    node->mesh = part.mesh;
    node->material = part.material;
    if (mesh->topology != CLV_POLYGONS)
        node->width = mesh->topology == CLV_LINES ? LINE_PIXELS : POINT_PIXELS;
}

static bool add_parts(clv_load *load, clv_node_id parent, const char *name, const clv_part *parts,
                      size_t count)
{
    for (size_t i = 0; i < count; i++) {
        clv_node node = clv_node_default();
        node.name = name;
        draw_part(load->scene, parts[i], &node);
        if (clv_node_add(load->scene, parent, &node, load->error) == CLV_NONE)
            return false;
    }
    return true;
}

clv_node_id clv_add_model_node(clv_load *load, clv_node_id parent, clv_node node,
                               const clv_part *parts, size_t count)
{
    if (count == 1)
        draw_part(load->scene, parts[0], &node);
    clv_node_id id = clv_node_add(load->scene, parent, &node, load->error);
    return id != CLV_NONE && (count == 1 || add_parts(load, id, node.name, parts, count))
               ? id
               : CLV_NONE;
}

bool clv_draft_add(clv_load *load, const clv_draft *draft, clv_node_id parent, const char *name,
                   clv_material_id material)
{
    clv_parts parts = {0};
    bool ok = clv_draft_finish(load, draft, name, material, &parts) &&
              add_parts(load, parent, NULL, parts.items, parts.count);
    clv_array_free(load->context, &parts);
    return ok;
}

void clv_draft_clear(clv_draft *draft)
{
    draft->positions.count = draft->normals.count = draft->colors.count = 0;
    draft->uvs.count = draft->second_uvs.count = draft->face_sizes.count = 0;
    for (size_t i = 0; i < CLV_COUNT_OF(draft->corners); i++)
        draft->corners[i].count = 0;
}

void clv_draft_free(clv_context *context, clv_draft *draft)
{
    clv_array_free(context, &draft->positions);
    clv_array_free(context, &draft->normals);
    clv_array_free(context, &draft->uvs);
    clv_array_free(context, &draft->second_uvs);
    clv_array_free(context, &draft->colors);
    for (size_t i = 0; i < CLV_COUNT_OF(draft->corners); i++)
        clv_array_free(context, &draft->corners[i]);
    clv_array_free(context, &draft->face_sizes);
}
