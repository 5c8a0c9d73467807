// Lighting what stands in a level by the level. As in Quake, a thing takes the light of the floor
// under it, which needs nothing but the lightmap and follows its styles. A level that has
// a light grid is asked for that first.
#include "base/maths.h"
#include "compiled/query.h"
#include "frame/capture.h"
#include "scene/resolve.h"
#include "scene/volumes.h"

// A mesh with more sprites than this gets one light for them all.
enum { MOST_LIT_SPRITES = 4096 };

enum { FULL_LIGHT = 128 }; // It shows a surface in its own colour.

// Down, in the level's coordinates. The rest are for a thing that hangs over the sky or over lava.
static const clv_vec3 ways[] = {{0, 0, -1}, {0, 0, 1}, {1, 0, 0},
                                {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};

static clv_shading *shading_at(const clv_capture *job, uint32_t index)
{
    return &job->snapshot->shadings.items[index];
}

// The level's surfaces ---------------------------------------------------------------------------

static bool list_surface(const clv_capture *job, const clv_object *object)
{
    clv_frame_level *level = &job->frame->level;
    clv_part_ref ref = job->compiled->part_refs[job->compiled->first_part_refs[object->node]];
    const clv_compile_group *group = &job->compiled->groups.items[ref.group];
    level->part_shadings.items[group->first_part_node + ref.part] = object->faces.sides[0];
    for (size_t i = level->groups.count; i-- > 0;)
        if (level->groups.items[i].group == group)
            return true;
    clv_affine to_container = clv_affine_translation(group->merged->origin);
    clv_level_group listed = {
        .group = group,
        .placement = clv_affine_compose(&job->frame->containers.items[object->container].to_world,
                                        &to_container)};
    listed.box = clv_map_box(&listed.placement, clv_box_widen(group->merged->bounds));
    listed.box = clv_box_grow(listed.box, 1e-5 * clv_box_diagonal(listed.box));
    return clv_capture_push(job, &level->groups, listed);
}

static bool stands_in_world(const clv_object *object)
{
    const clv_layers apart = clv_layer_bit(CLV_LAYER_BACKGROUND) | clv_layer_bit(CLV_LAYER_SKYBOX) |
                             clv_layer_bit(CLV_LAYER_UI);
    return !object->screen && !object->follows_eye && object->layers & ~apart;
}

static bool list_surfaces(const clv_capture *job)
{
    clv_frame_level *level = &job->frame->level;
    size_t parts = job->compiled->part_nodes.count;
    level->groups.count = 0;
    if (!clv_capture_resize(job, &level->part_shadings, parts + 1))
        return false;
    memset(level->part_shadings.items, 0xFF, parts * sizeof(uint32_t));
    for (size_t i = 0; i < job->frame->objects.count; i++) {
        const clv_object *object = &job->frame->objects.items[i];
        clv_shading *shading = shading_at(job, object->faces.sides[0]);
        if (shading->lighting != CLV_LIGHTING_LIGHTMAP)
            continue;
        shading->adds_lights = true;
        if (shading->lightmap.source == CLV_TEXELS_STORED && clv_mesh_is_compiled(object->mesh) &&
            stands_in_world(object) && !list_surface(job, object))
            return false;
    }
    return true;
}

static bool list_grids(const clv_capture *job)
{
    const clv_scene *scene = job->scene;
    clv_resolver resolver;
    clv_resolver_start(&resolver, scene, job->view.time);
    job->frame->level.grids.count = 0;
    for (size_t i = 0; i < scene->volume_nodes.count; i++) {
        clv_node_id id = scene->volume_nodes.items[i];
        clv_placed_grid placed = {.grid = &scene->nodes.items[id].volumes->def.grid};
        const clv_resolved_node *node =
            placed.grid->point_count ? clv_resolve_node(&resolver, id) : NULL;
        if (node && !node->hidden && !node->screen && !node->follows_eye &&
            clv_affine_invert(&node->to_world, &placed.from_world) &&
            !clv_capture_push(job, &job->frame->level.grids, placed))
            return false;
    }
    return true;
}

// The light at a point ---------------------------------------------------------------------------

typedef struct floor_search {
    const clv_geometry *geometry;
    const uint32_t *part_shadings;
} floor_search;

static uint32_t shading_of(const floor_search *search, const clv_triangle_hit *hit)
{
    return search->part_shadings[search->geometry->triangles[hit->triangle].part];
}

static bool is_lit_front(void *search, const clv_triangle_hit *hit)
{
    return !hit->from_behind && shading_of(search, hit) != CLV_NONE;
}

static clv_vec3 light_at_hit(const clv_texture_map *map, const clv_geometry *geometry,
                             const clv_triangle_hit *hit)
{
    const clv_uv *uvs = geometry->uvs[map->uv_set];
    double u = 0, v = 0;
    for (int k = 0; uvs && k < 3; k++) {
        clv_uv uv = uvs[geometry->triangles[hit->triangle].corners[k]];
        u += hit->weights[k] * uv.u;
        v += hit->weights[k] * uv.v;
    }
    return clv_texture_bilinear(map->texture, u, v, FULL_LIGHT);
}

static clv_vec3 light_at_probes(const clv_texture_map *map, const clv_uv *probes)
{
    clv_vec3 brightest = {0, 0, 0};
    for (int i = 0; i < CLV_PROBES; i++) {
        clv_vec3 light = clv_texture_bilinear(map->texture, probes[i].u, probes[i].v, FULL_LIGHT);
        if (clv_dot(light, light) > clv_dot(brightest, brightest))
            brightest = light;
    }
    return brightest;
}

// With `probes`, the surface only tells whose lightmap they are in.
// It starts a unit back, to find a surface that the point lies in.
static bool find_light_along(const clv_capture *job, clv_vec3 point, clv_vec3 way,
                             const clv_uv *probes, clv_vec3 *light)
{
    const clv_frame_level *level = &job->frame->level;
    floor_search search;
    clv_ray_segment ray = {clv_sub(point, way), way, 0, INFINITY, is_lit_front, &search};
    bool is_found = false;
    for (size_t i = 0; i < level->groups.count; i++) {
        const clv_level_group *listed = &level->groups.items[i];
        const clv_merged_mesh *merged = listed->group->merged;
        search = (floor_search){&merged->geometry,
                                &level->part_shadings.items[listed->group->first_part_node]};
        clv_ray_query query;
        if (!clv_path_meets_box(&ray, listed->box) ||
            !clv_ray_query_start(&query, search.geometry, &merged->scales, &listed->placement, &ray,
                                 0))
            continue;
        clv_ray_query_group(&query, listed->group);
        if (!query.found)
            continue;
        is_found = true;
        ray.end = query.hit.distance;
        const clv_texture_map *map = &shading_at(job, shading_of(&search, &query.hit))->lightmap;
        *light =
            probes ? light_at_probes(map, probes) : light_at_hit(map, search.geometry, &query.hit);
    }
    return is_found;
}

// False for a point that is nowhere near the level.
static bool find_light(const clv_capture *job, clv_vec3 point, const clv_uv *probes,
                       clv_vec3 *light)
{
    const clv_frame_level *level = &job->frame->level;
    for (size_t i = 0; i < level->grids.count; i++) {
        const clv_placed_grid *placed = &level->grids.items[i];
        if (clv_light_grid_sample(placed->grid, clv_map_point(&placed->from_world, point), light)) {
            *light = clv_scale(*light, 1.0 / FULL_LIGHT);
            return true;
        }
    }
    const clv_affine *level_to_world = &level->groups.items[0].placement;
    for (size_t i = 0; i < CLV_COUNT_OF(ways); i++)
        if (find_light_along(job, point, clv_map_direction(level_to_world, ways[i]), probes, light))
            return true;
    return false;
}

static clv_vec3 centre_of(const clv_object *object)
{
    return clv_map_point(&object->to_world, clv_box_centre(object->mesh->bounds));
}

// Models -----------------------------------------------------------------------------------------

static bool add_shading(const clv_capture *job, clv_object *object, int side, clv_shading shading)
{
    uint32_t *sides = object->faces.sides;
    if (sides[1] == sides[side])
        sides[1] = (uint32_t)job->snapshot->shadings.count;
    sides[side] = (uint32_t)job->snapshot->shadings.count;
    return clv_capture_push(job, &job->snapshot->shadings, shading);
}

// Those of the level's model that a node is part of, or NULL.
static const clv_uv *probes_of(const clv_scene *scene, clv_node_id id)
{
    for (; id != CLV_NONE && id != CLV_ROOT; id = scene->nodes.items[id].parent)
        if (scene->nodes.items[id].probes[0].u > 0)
            return scene->nodes.items[id].probes;
    return NULL;
}

// The environment still gives a model its shape, and takes its strength and hue from the level.
static bool light_model(const clv_capture *job, clv_object *object)
{
    const double gamma = 2.2; // A lightmap multiplies encoded colours.
    clv_vec3 light;
    bool is_found = false;
    for (int side = 0; side < 2 && object->faces.sides[side] != CLV_NONE; side++) {
        const clv_shading *given = shading_at(job, object->faces.sides[side]);
        if (given->lighting != CLV_LIGHTING_LIGHTS || given->brdf.features & CLV_HAS_LEVEL_LIGHT)
            continue;
        if (!is_found &&
            !find_light(job, centre_of(object), probes_of(job->scene, object->node), &light))
            return true;
        is_found = true;
        clv_shading lit = *given;
        lit.brdf.features |= CLV_HAS_LEVEL_LIGHT;
        for (int channel = 0; channel < 3; channel++)
            lit.brdf.level_light[channel] = (float)clv_pow(clv_component(light, channel), gamma);
        if (!add_shading(job, object, side, lit))
            return false;
    }
    return true;
}

// Sprites ----------------------------------------------------------------------------------------

// As the kernels fade a light, for a surface that faces it.
static double share_arriving(const clv_placed_light *light, clv_vec3 point)
{
    if (light->type == CLV_AMBIENT || light->type == CLV_DIRECTIONAL)
        return 1;
    clv_vec3 away = clv_sub(point, light->position);
    double squared = CLV_MAX(clv_dot(away, away), 1e-30), range = light->range;
    double fade = range > 0 ? CLV_MAX(1 - squared / (range * range), 0) : 1;
    if (light->type == CLV_SPOT)
        fade *= clv_clamp((clv_dot(clv_normalize(away), light->direction) - light->cos_outer) /
                              CLV_MAX(light->cos_inner - light->cos_outer, 1e-6F),
                          0, 1);
    return fade * fade / (light->inverse_square ? squared : 1);
}

// The scene's lights add to it as they do to the lightmap.
static clv_color light_sprite(const clv_capture *job, clv_layers layers, clv_vec3 point,
                              clv_color color)
{
    clv_vec3 baked;
    if (!find_light(job, point, NULL, &baked))
        return color;
    double sum[3] = {baked.x * baked.x, baked.y * baked.y, baked.z * baked.z};
    for (size_t i = 0; i < job->frame->lights.count; i++) {
        const clv_placed_light *light = &job->frame->lights.items[i];
        double share =
            light->layers & layers && !light->follows_eye ? share_arriving(light, point) : 0;
        for (int channel = 0; channel < 3; channel++)
            sum[channel] += share * light->power[channel];
    }
    return (clv_color){(float)clv_clamp(color.r * sqrt(sum[0]), 0, 1),
                       (float)clv_clamp(color.g * sqrt(sum[1]), 0, 1),
                       (float)clv_clamp(color.b * sqrt(sum[2]), 0, 1), color.a};
}

// One that adds is a light itself.
static bool has_lit_sprites(const clv_capture *job, const clv_object *object)
{
    return object->mesh->topology == CLV_SPRITES && stands_in_world(object) &&
           shading_at(job, object->faces.sides[0])->blend == CLV_BLEND_OVER &&
           (object->material == CLV_NONE || !job->scene->materials.items[object->material].unlit);
}

static bool is_lit_one_by_one(const clv_mesh *mesh)
{
    return mesh->geometry.vertex_count > 1 && mesh->geometry.vertex_count <= MOST_LIT_SPRITES &&
           !mesh->deformation && !mesh->base;
}

// The light and the material's colour go into the vertices of a copy of the mesh.
static bool light_sprites(const clv_capture *job, clv_object *object)
{
    const clv_mesh *mesh = object->mesh;
    clv_frame_level *level = &job->frame->level;
    clv_shading shading = *shading_at(job, object->faces.sides[0]);
    if (!is_lit_one_by_one(mesh)) {
        shading.color = light_sprite(job, object->layers, centre_of(object), shading.color);
        return add_shading(job, object, 0, shading);
    }
    clv_mesh *copy = &level->meshes.items[level->meshes.count++];
    *copy = (clv_mesh){.name = mesh->name,
                       .topology = mesh->topology,
                       .origin = mesh->origin,
                       .bounds = mesh->bounds,
                       .geometry = mesh->geometry,
                       .corners = mesh->corners,
                       .primitive_count = mesh->primitive_count,
                       .has_vertex_alpha = mesh->has_vertex_alpha,
                       .dynamic = mesh->dynamic};
    copy->geometry.colors = &level->colors.items[level->colors.count];
    level->colors.count += mesh->geometry.vertex_count;
    for (uint32_t i = 0; i < mesh->geometry.vertex_count; i++) {
        uint32_t own = mesh->geometry.colors ? mesh->geometry.colors[i] : UINT32_MAX;
        clv_color color = {shading.color.r * (float)(own & 255) / 255,
                           shading.color.g * (float)(own >> 8 & 255) / 255,
                           shading.color.b * (float)(own >> 16 & 255) / 255,
                           (float)(own >> 24) / 255};
        clv_vec3 point = clv_add(mesh->origin, clv_widen(mesh->geometry.positions[i]));
        copy->geometry.colors[i] = clv_vertex_color(
            light_sprite(job, object->layers, clv_map_point(&object->to_world, point), color));
    }
    object->mesh = copy;
    shading.color = (clv_color){1, 1, 1, shading.color.a};
    shading.vertex_colors = true;
    return add_shading(job, object, 0, shading);
}

// Objects point into these arrays, so they must not grow later.
static bool make_room_for_sprites(const clv_capture *job)
{
    clv_frame_level *level = &job->frame->level;
    size_t meshes = 0, colors = 0;
    for (size_t i = 0; i < job->frame->objects.count; i++) {
        const clv_object *object = &job->frame->objects.items[i];
        if (has_lit_sprites(job, object) && is_lit_one_by_one(object->mesh)) {
            meshes++;
            colors += object->mesh->geometry.vertex_count;
        }
    }
    level->meshes.count = level->colors.count = 0;
    return (clv_array_reserve(job->context, &level->meshes, meshes) &&
            clv_array_reserve(job->context, &level->colors, colors)) ||
           clv_fail_memory(job->error);
}

bool clv_capture_level_light(const clv_capture *job)
{
    const clv_scene *scene = job->scene;
    if (job->view.shade != CLV_SHADE_LIT || !job->compiled ||
        !(scene->settings.is_level || scene->entities.count))
        return true;
    if (!list_surfaces(job) || !list_grids(job) || !make_room_for_sprites(job))
        return false;
    for (size_t i = 0; job->frame->level.groups.count && i < job->frame->objects.count; i++) {
        clv_object *object = &job->frame->objects.items[i];
        if (has_lit_sprites(job, object) ? !light_sprites(job, object)
                                         : stands_in_world(object) && !light_model(job, object))
            return false;
    }
    return true;
}

void clv_frame_level_free(clv_context *context, clv_frame_level *level)
{
    clv_array_free(context, &level->grids);
    clv_array_free(context, &level->groups);
    clv_array_free(context, &level->part_shadings);
    clv_array_free(context, &level->meshes);
    clv_array_free(context, &level->colors);
}
