// Turns materials into shading states, by applying the view's options to them.
#include "base/maths.h"
#include "frame/brdf.h"
#include "frame/capture.h"

// What an object adds to its material. Each mix that occurs gets a shading state of its own.
enum {
    VERTEX_COLORS = 1,
    VERTEX_ALPHA = 2,
    NEVER_LIT = 4,
    ONE_VERTEX = 8,
    LINES = 16,
    DISCS = 32,
    VARIANTS = 64
};

bool clv_capture_begin_shadings(const clv_capture *job)
{
    size_t count = (job->scene->materials.count + 1) * VARIANTS;
    if (!clv_capture_resize(job, &job->frame->shading_of_material, count))
        return false;
    memset(job->frame->shading_of_material.items, 0xFF, count * sizeof(uint32_t));
    return true;
}

// A name that no camera draws is like a texture that is missing.
static void find_drawn_texels(const clv_scene *scene, const char *name, clv_texture_map *map)
{
    if (strcmp(name, "color") == 0)
        map->source = CLV_TEXELS_COLOR;
    else if (strcmp(name, "depth") == 0)
        map->source = CLV_TEXELS_DEPTH;
    for (uint32_t id = 0; id < scene->cameras.count && map->source == CLV_TEXELS_NONE; id++) {
        const char *drawn = scene->cameras.items[id].texture;
        if (drawn && strcmp(drawn, name) == 0) {
            map->source = CLV_TEXELS_CAMERA;
            map->camera_pass = id;
        }
    }
}

static clv_texture_map map_for(const clv_capture *job, clv_sampler sampler)
{
    clv_filter filter = job->view.filter != CLV_FILTER_AUTO ? job->view.filter : sampler.filter;
    clv_texture_map map = {.wrap_u = sampler.wrap_u,
                           .wrap_v = sampler.wrap_v,
                           .filter = filter != CLV_FILTER_AUTO ? filter : CLV_FILTER_TRILINEAR,
                           .uv_set = sampler.uv_set};
    if (sampler.texture == CLV_NONE)
        return map;
    map.texture = clv_scene_texture(job->scene, sampler.texture);
    if (map.texture)
        map.source = CLV_TEXELS_STORED;
    else
        find_drawn_texels(job->scene, clv_scene_name(job->scene, CLV_TEXTURES, sampler.texture) + 1,
                          &map);
    return map;
}

static bool has_alpha(const clv_capture *job, const clv_texture_map *map)
{
    if (map->source == CLV_TEXELS_CAMERA) {
        const clv_camera *camera = &job->scene->cameras.items[map->camera_pass];
        return (camera->has_background ? camera->background : job->scene->settings.background).a <
               1;
    }
    return map->source == CLV_TEXELS_STORED ? map->texture->has_alpha
                                            : map->source == CLV_TEXELS_COLOR;
}

static const clv_texture_map no_map = {.filter = CLV_FILTER_TRILINEAR};

static void set_light(const clv_capture *job, const clv_material *material, bool takes_light,
                      clv_shading *shading)
{
    bool lit = job->view.shade == CLV_SHADE_LIT;
    clv_color emissive = material->emissive;
    // A map's fullbright texels are emissive, but they are part of its textures in any shading.
    bool emits = lit || material->lightmap.texture != CLV_NONE;
    bool has_emission = emits && (emissive.r > 0 || emissive.g > 0 || emissive.b > 0);
    if (has_emission)
        shading->emissive = emissive;
    else
        shading->emissive_texture = no_map;
    if (!lit || !takes_light)
        shading->lightmap = no_map;
    // The view's filter is for what surfaces look like. Light in squares would help nobody.
    if (material->lightmap.filter != CLV_FILTER_AUTO)
        shading->lightmap.filter = material->lightmap.filter;
    if (takes_light && lit)
        shading->lighting = shading->lightmap.source != CLV_TEXELS_NONE ? CLV_LIGHTING_LIGHTMAP
                                                                        : CLV_LIGHTING_LIGHTS;
    else if (takes_light && job->view.shade == CLV_SHADE_HEADLIGHT)
        shading->lighting = CLV_LIGHTING_HEADLIGHT;
}

// Only a stored texture counts.
static bool add_detail(const clv_capture *job, const clv_material *material, clv_slot slot,
                       clv_shading *shading)
{
    const clv_texture_ref *ref = clv_material_texture_ref(material, slot);
    bool is_for_glass = slot == CLV_SLOT_TRANSMISSION || slot == CLV_SLOT_THICKNESS;
    if (ref->sampler.texture == CLV_NONE || !clv_slot_matters(material, slot) ||
        (is_for_glass && !clv_material_transmits(material)))
        return true;
    clv_detail_map detail = {.slot = slot, .map = map_for(job, ref->sampler)};
    memcpy(detail.transform, ref->transform, sizeof detail.transform);
    if (detail.map.source != CLV_TEXELS_STORED)
        return true;
    shading->detail_count++;
    return clv_capture_push(job, &job->snapshot->details, detail) &&
           clv_capture_hold(job, detail.map.texture);
}

static bool add_brdf(const clv_capture *job, const clv_material *material, double scale,
                     clv_shading *shading)
{
    for (clv_slot slot = CLV_COLOR_SLOT_COUNT; slot < CLV_SLOT_COUNT; slot++)
        if (!add_detail(job, material, slot, shading))
            return false;
    shading->brdf =
        clv_brdf_of(material, clv_details_of(job->snapshot, shading), shading->detail_count, scale);
    return true;
}

static bool fade_glass(const clv_capture *job, const clv_material *material, clv_shading *shading)
{
    shading->clearing = clv_glass_clearing(material);
    if (clv_same_transform(material->transmission_texture.transform, clv_no_transform.transform) &&
        !add_detail(job, material, CLV_SLOT_TRANSMISSION, shading))
        return false;
    if (!shading->detail_count)
        shading->color = clv_glass_as_opacity(material);
    return true;
}

// A part at opacity 0 is outlined only if it asks to be. An x-ray replaces that opacity.
static clv_edge_style edge_style_of(const clv_view *view, const clv_material *material)
{
    bool is_clear = material->color.a == 0 && material->back == CLV_NONE && view->opacity < 0;
    clv_edges automatic = is_clear ? CLV_EDGES_NONE : view->outline.edges;
    float width = material->edge_width > 0 ? material->edge_width : view->outline.width;
    return (clv_edge_style){material->edges == CLV_EDGES_AUTO ? automatic : material->edges,
                            fminf(width * view->pixel_scale, FLT_MAX),
                            material->has_edge_color ? material->edge_color : view->outline.color};
}

// `scale` is the length in the world of one unit of the mesh.
static bool add_shading(const clv_capture *job, const clv_material *material, unsigned variant,
                        const clv_affine *to_world, double scale)
{
    clv_shading shading = {.color = material->color,
                           .first_detail = (uint32_t)job->snapshot->details.count,
                           .alpha = material->alpha,
                           .cutoff = material->cutoff,
                           .blend = material->blend,
                           .vertex_colors = variant & VERTEX_COLORS,
                           .linear_colors =
                               material->linear_vertex_colors &&
                               (variant & (VERTEX_COLORS | ONE_VERTEX)) == VERTEX_COLORS,
                           .is_round = variant & DISCS,
                           .depth_test = material->depth_test,
                           .outline = edge_style_of(&job->view, material)};
    job->snapshot->has_outlines |= shading.outline.edges != CLV_EDGES_NONE;
    for (clv_slot slot = 0; slot < CLV_COLOR_SLOT_COUNT; slot++)
        shading.maps[slot] = map_for(job, *clv_material_sampler(material, slot));
    set_light(job, material, !material->unlit && !(variant & NEVER_LIT), &shading);
    if (shading.lighting == CLV_LIGHTING_LIGHTS
            ? !add_brdf(job, material, scale, &shading)
            : clv_material_transmits(material) && !fade_glass(job, material, &shading))
        return false;
    if (!clv_capture_effects(job, material, to_world, &shading))
        return false;
    if (job->view.opacity >= 0)
        shading.color.a = job->view.opacity;
    bool all_hole = shading.alpha == CLV_ALPHA_CUTOUT && shading.cutoff > 1;
    if (!(variant & VERTEX_ALPHA) && !has_alpha(job, &shading.texture) && !all_hole)
        shading.alpha = CLV_ALPHA_IGNORE;
    // What reads the capture must be drawn after it, as the transparent pass is.
    shading.translucent = shading.color.a < 1 || shading.alpha == CLV_ALPHA_BLEND ||
                          shading.blend != CLV_BLEND_OVER || clv_shading_reads_capture(&shading) ||
                          clv_shading_is_glass(&shading) ||
                          (shading.detail_count && shading.clearing > 0);
    shading.is_stroke = shading.translucent && variant & LINES;
    shading.depth_write =
        material->depth_write == CLV_AUTO ? !shading.translucent : material->depth_write == CLV_ON;
    for (clv_slot slot = 0; slot < CLV_COLOR_SLOT_COUNT; slot++)
        if (!clv_capture_hold(job, shading.maps[slot].texture))
            return false;
    return clv_capture_push(job, &job->snapshot->shadings, shading);
}

// A solid absorbs more the larger it is drawn, so such objects share no shading state.
static bool find_shading(const clv_capture *job, const clv_object *object, clv_material_id id,
                         unsigned variant, uint32_t *index)
{
    const clv_scene *scene = job->scene;
    size_t row = id == CLV_NONE ? scene->materials.count : id;
    uint32_t *known = &job->frame->shading_of_material.items[row * VARIANTS + variant];
    *index = *known;
    if (*known != CLV_NONE)
        return true;
    *index = (uint32_t)job->snapshot->shadings.count;
    clv_material material = id == CLV_NONE ? clv_material_default() : scene->materials.items[id];
    if (job->view.shade == CLV_SHADE_LIT && clv_material_absorbs(&material))
        return add_shading(job, &material, variant, &object->to_world,
                           clv_pow(fabs(clv_affine_determinant(&object->to_world)), 1.0 / 3));
    *known = *index;
    return add_shading(job, &material, variant, &object->to_world, 1);
}

static bool shows_back(const clv_view *view, const clv_material *material)
{
    if (view->cull != CLV_CULL_AUTO)
        return view->cull == CLV_CULL_NONE;
    return !material || material->double_sided || material->back != CLV_NONE || view->opacity >= 0;
}

bool clv_capture_shadings(const clv_capture *job, clv_object *object)
{
    const clv_mesh *mesh = object->mesh;
    bool polygons = mesh->topology == CLV_POLYGONS;
    unsigned variant = (mesh->geometry.colors ? VERTEX_COLORS : 0) |
                       (mesh->has_vertex_alpha ? VERTEX_ALPHA : 0) |
                       (object->is_round ? DISCS : 0) |
                       (polygons                      ? 0
                        : mesh->topology == CLV_LINES ? LINES
                                                      : ONE_VERTEX) |
                       (!polygons || object->screen || object->node == CLV_NONE ? NEVER_LIT : 0);
    uint32_t *sides = object->faces.sides;
    if (!find_shading(job, object, object->material, variant, &sides[0]))
        return false;
    const clv_material *front =
        object->material == CLV_NONE ? NULL : &job->scene->materials.items[object->material];
    // y runs down the screen, so few people would guess which way an overlay faces.
    bool has_sides = polygons && !object->screen;
    bool has_back = !has_sides || shows_back(&job->view, front);
    sides[1] = has_back ? sides[0] : CLV_NONE;
    return !has_sides || !has_back || !front || front->back == CLV_NONE ||
           find_shading(job, object, front->back, variant, &sides[1]);
}
