// Which maps there are, and what each one covers.
#include "render/shadow/shadows.h"

#include "base/maths.h"
#include "base/pool.h"
#include "render/shadow/ground.h"
#include "render/shadow/sky_samples.h"

// With so many, the edge of one map's shadow is a step of under one level in 255.
enum { SKY_MAPS = 320 };

// A lone light has the most maps, and many lights share a budget of faces.
enum { MOST_LIGHT_MAPS = 32, LIGHT_FACES = 256 };

// The radius of a light, over its distance.
static const double light_size = 0.05;

static const double golden_angle = 137.50776405003785; // Degrees.

typedef struct shadow_job {
    clv_context *context;
    const clv_snapshot *snapshot;
    const clv_camera_pass *camera_pass;
    clv_shadow_store *store;
    clv_affine to_view;          // From the world, and times the projection's unit.
    clv_vec3 corners[8], centre; // Of the box that the maps cover, in view space.
    double radius;
    int side; // Texels across that box's diagonal.
    size_t most_vertices;
    bool has_tint;
} shadow_job;

// The casters ------------------------------------------------------------------------------------

static bool is_seen(const shadow_job *job, const clv_caster *caster)
{
    return caster->layers & job->camera_pass->layers;
}

// A floor cannot shade itself, and the shadows that fall on it lie within the outlines of their
// casters. So the maps need not cover a flat thing that is much larger than the rest.
static clv_box find_focus(const shadow_job *job)
{
    clv_box solid = clv_box_empty(), focus = solid;
    for (int step = 0; step < 2; step++)
        for (size_t i = 0; i < job->snapshot->casters.count; i++) {
            const clv_caster *caster = &job->snapshot->casters.items[i];
            clv_box box = clv_map_box(&caster->to_world, caster->mesh->bounds);
            clv_vec3 size = clv_sub(box.max, box.min),
                     own = clv_sub(caster->mesh->bounds.max, caster->mesh->bounds.min);
            if (!is_seen(job, caster) || !clv_is_finite(size))
                continue;
            bool is_flat = CLV_MIN(CLV_MIN(size.x, size.y), size.z) < clv_length(size) / 100 ||
                           CLV_MIN(CLV_MIN(own.x, own.y), own.z) == 0;
            if (step == 0 && !is_flat)
                solid = clv_box_union(solid, box);
            if (step == 1 &&
                (clv_box_is_empty(solid) || clv_length(size) <= 2 * clv_box_diagonal(solid)))
                focus = clv_box_union(focus, box);
        }
    return focus;
}

static bool place_casters(shadow_job *job, double unit)
{
    clv_affine scaling = {{{unit, 0, 0, 0}, {0, unit, 0, 0}, {0, 0, unit, 0}}},
               world = clv_affine_identity();
    world = clv_frustum_to_camera(&job->camera_pass->frustum, &world);
    job->to_view = clv_affine_compose(&scaling, &world);
    for (size_t i = 0; i < job->snapshot->casters.count; i++) {
        const clv_caster *caster = &job->snapshot->casters.items[i];
        clv_affine place = clv_affine_translation(caster->mesh->origin);
        place = clv_affine_compose(&caster->to_world, &place);
        place = clv_frustum_to_camera(&job->camera_pass->frustum, &place);
        place = clv_affine_compose(&scaling, &place);
        clv_view_caster own = clv_view_caster_of(job->snapshot, caster, &place);
        if (!is_seen(job, caster))
            continue;
        job->has_tint |= own.has_tint;
        job->most_vertices = CLV_MAX(job->most_vertices, own.geometry->vertex_count);
        if (!clv_array_push(job->context, &job->store->casters, own))
            return false;
    }
    clv_box focus = find_focus(job);
    for (int i = 0; i < 8; i++)
        job->corners[i] = clv_map_point(&job->to_view, clv_box_corner(focus, i));
    job->centre = clv_map_point(&job->to_view, clv_box_centre(focus));
    job->radius = clv_box_is_empty(focus) ? 0 : clv_box_diagonal(focus) / 2 * unit;
    return true;
}

// The maps ---------------------------------------------------------------------------------------

// Right-handed, with z along `axis`.
static void find_axes(clv_vec3 axis, clv_vec3 axes[3])
{
    axes[2] = clv_normalize(axis);
    axes[0] = clv_normalize(
        clv_cross(fabs(axes[2].y) < 0.9 ? (clv_vec3){0, 1, 0} : (clv_vec3){1, 0, 0}, axes[2]));
    axes[1] = clv_cross(axes[2], axes[0]);
}

static void set_row(clv_shadow_map *map, int row, clv_vec3 axis, clv_vec3 origin, double at_origin)
{
    map->rows[row][0] = (float)axis.x;
    map->rows[row][1] = (float)axis.y;
    map->rows[row][2] = (float)axis.z;
    map->rows[row][3] = (float)(at_origin - clv_dot(axis, origin));
}

static void aim_parallel(const shadow_job *job, clv_vec3 toward_light, int side,
                         clv_shadow_map *map)
{
    enum { MARGIN = 12 };
    clv_vec3 axes[3];
    find_axes(toward_light, axes);
    double texel = 2 * job->radius / side;
    int sizes[2];
    for (int row = 0; row < 2; row++) {
        double reach = 0;
        for (int i = 0; i < 8; i++)
            reach = CLV_MAX(reach, clv_dot(axes[row], clv_sub(job->corners[i], job->centre)));
        sizes[row] = 2 * (int)CLV_MIN(reach / texel, side) + MARGIN;
        set_row(map, row, clv_scale(axes[row], 1 / texel), job->centre, sizes[row] / 2.0);
    }
    set_row(map, 2, axes[2], job->centre, 0);
    map->kind = CLV_SHADOW_PARALLEL;
    map->texel_size = (float)texel;
    map->width = sizes[0];
    map->height = sizes[1];
}

static bool is_among_casters(const shadow_job *job, const clv_view_light *light)
{
    return light->type != CLV_DIRECTIONAL &&
           clv_length(clv_sub(job->centre, clv_widen(light->position))) < 1.5 * job->radius;
}

static void aim_from(const shadow_job *job, clv_vec3 position, bool is_cube, clv_shadow_map *map)
{
    clv_vec3 axes[3], toward = clv_sub(job->centre, position);
    find_axes(is_cube ? (clv_vec3){0, 0, 1} : toward, axes);
    for (int row = 0; row < 3; row++)
        set_row(map, row, axes[row], position, 0);
    double slope =
        is_cube ? 1 : job->radius / sqrt(clv_dot(toward, toward) - job->radius * job->radius);
    map->kind = is_cube ? CLV_SHADOW_CUBE : CLV_SHADOW_PERSPECTIVE;
    map->width = map->height = (is_cube ? job->side / 3 : job->side * 3 / 4) * 2;
    map->focal = (float)((map->width / 2.0 - 6) / slope);
    map->texel_size = 1 / map->focal;
}

// One of `count` points that are spread evenly over the unit sphere, as a sunflower's seeds are.
static clv_vec3 spiral_point(uint32_t index, uint32_t count)
{
    double z = 1 - (2.0 * index + 1) / count, level = count > 1 ? sqrt(1 - z * z) : 0;
    return (clv_vec3){level * clv_cos_degrees(golden_angle * index),
                      level * clv_sin_degrees(golden_angle * index), z};
}

static bool add_light_maps(const shadow_job *job, const clv_view_light *light, uint32_t count)
{
    clv_vec3 position = clv_widen(light->position);
    bool is_cube = is_among_casters(job, light);
    double size =
        light_size * (is_cube ? job->radius / 4 : clv_length(clv_sub(job->centre, position)));
    for (uint32_t i = 0; i < count; i++) {
        clv_shadow_map map = {0};
        if (light->type == CLV_DIRECTIONAL)
            aim_parallel(job,
                         clv_add(clv_widen(light->toward_light),
                                 clv_scale(spiral_point(i, count), light_size)),
                         job->side * 3 / 2, &map);
        else
            aim_from(job, clv_add(position, clv_scale(spiral_point(i, count), size)), is_cube,
                     &map);
        if (!clv_array_push(job->context, &job->store->maps, map))
            return false;
    }
    return true;
}

static bool same_place(const clv_view_light *a, const clv_view_light *b)
{
    bool is_directional = a->type == CLV_DIRECTIONAL;
    clv_vec3f own = is_directional ? a->toward_light : a->position,
              other = is_directional ? b->toward_light : b->position;
    return is_directional == (b->type == CLV_DIRECTIONAL) && own.x == other.x && own.y == other.y &&
           own.z == other.z;
}

// Each layer lists the lights again. Returns the first of the range that shares this one's maps.
static uint32_t first_alike(const clv_view_light *lights, uint32_t first, uint32_t index)
{
    while (!same_place(&lights[first], &lights[index]))
        first++;
    return first;
}

static bool add_lights(const shadow_job *job, uint32_t first, uint32_t end)
{
    const clv_view_light *lights = job->snapshot->lights.items;
    clv_shadow_set *sets = job->store->light_sets.items;
    uint32_t faces = 0;
    for (uint32_t i = first; i < end; i++)
        faces += first_alike(lights, first, i) < i ? 0 : is_among_casters(job, &lights[i]) ? 6 : 1;
    uint32_t count = CLV_MAX(CLV_MIN(LIGHT_FACES / CLV_MAX(faces, 1), MOST_LIGHT_MAPS), 1);
    size_t next = job->store->maps.count;
    for (uint32_t i = first; i < end; i++)
        if (first_alike(lights, first, i) == i && !add_light_maps(job, &lights[i], count))
            return false;
    for (uint32_t i = first; i < end; i++) {
        uint32_t alike = first_alike(lights, first, i);
        sets[i] = alike < i ? sets[alike] : (clv_shadow_set){job->store->maps.items + next, count};
        next += alike < i ? 0 : count;
    }
    return true;
}

static bool add_environment(const shadow_job *job, const clv_illumination *light)
{
    clv_shadow_store *store = job->store;
    if (!clv_array_resize(job->context, &store->maps, SKY_MAPS))
        return false;
    if (!clv_sample_sky(light, store->maps.items, SKY_MAPS, store->shadows.mean_radiance))
        store->maps.count = 0;
    for (clv_shadow_map *map = store->maps.items; map < store->maps.items + store->maps.count;
         map++)
        aim_parallel(job, clv_widen(map->toward_light), job->side, map);
    store->shadows.environment.count = (uint32_t)store->maps.count;
    return true;
}

static size_t texel_count(const clv_shadow_map *map)
{
    return (size_t)map->width * (size_t)map->height * (map->kind == CLV_SHADOW_CUBE ? 6 : 1);
}

static bool give_memory(const shadow_job *job)
{
    clv_shadow_store *store = job->store;
    size_t total = 0;
    for (size_t i = 0; i < store->maps.count; i++)
        total += texel_count(&store->maps.items[i]);
    if (!clv_array_resize(job->context, &store->nearness, total) ||
        !clv_array_resize(job->context, &store->tints, job->has_tint ? total / 4 + 1 : 0) ||
        !clv_array_resize(job->context, &store->vertices,
                          job->most_vertices * (size_t)clv_thread_count(job->context)))
        return false;
    total = 0;
    for (clv_shadow_map *map = store->maps.items; map < store->maps.items + store->maps.count;
         map++) {
        map->nearness = store->nearness.items + total;
        map->tints = job->has_tint ? store->tints.items + total / 4 : NULL;
        total += texel_count(map);
    }
    if (job->has_tint)
        store->tints.items[total / 4] = (clv_shadow_tint){0};
    return true;
}

static void draw_map(void *data, size_t index, int worker)
{
    const shadow_job *job = data;
    const clv_shadow_store *store = job->store;
    clv_cast_shadows(&store->maps.items[index], store->casters.items, store->casters.count,
                     store->vertices.items + (size_t)worker * job->most_vertices);
}

static bool add_ground(const shadow_job *job, const clv_kernels *kernels, const clv_draw_pass *pass)
{
    clv_shadow_store *store = job->store;
    if (!clv_array_resize(job->context, &store->ground, 3 * (size_t)job->side * (size_t)job->side))
        return false;
    clv_vec3 up = clv_normalize(clv_map_direction(&job->to_view, job->snapshot->up));
    store->shadows.ground =
        clv_place_ground(store->casters.items, store->casters.count, job->centre, up, job->side);
    store->shadows.ground.shade = store->ground.items;
    clv_illumination light = clv_illumination_of(job->snapshot, pass);
    light.shadows = clv_shadows_of(store, pass);
    clv_shade_ground(job->context, kernels, &light);
    return true;
}

bool clv_shadows_draw(clv_context *context, const clv_kernels *kernels,
                      const clv_snapshot *snapshot, const clv_camera_pass *camera_pass,
                      clv_shadow_store *store)
{
    const clv_draw_pass *lit = NULL;
    uint32_t first = UINT32_MAX, end = 0;
    for (uint32_t i = 0; i < camera_pass->passes.count; i++) {
        const clv_draw_pass *pass = &snapshot->passes.items[camera_pass->passes.first + i];
        if (!pass->illumination.casts_shadows)
            continue;
        lit = lit ? lit : pass;
        first = CLV_MIN(first, pass->first_light);
        end = CLV_MAX(end, pass->first_light + pass->illumination.light_count);
    }
    store->shadows = (clv_shadows){0};
    store->casters.count = store->maps.count = 0;
    if (!lit)
        return true;
    const clv_illumination *light = &lit->illumination;
    const clv_frustum *frustum = &camera_pass->frustum;
    shadow_job job = {
        context, snapshot, camera_pass, store,
        .side = (int)clv_clamp(sqrt((double)frustum->width * frustum->height) / 2.5, 128, 512)};
    if (!clv_array_resize(context, &store->light_sets, (size_t)end + 1) ||
        !place_casters(&job, light->unit))
        return false;
    memset(store->light_sets.items, 0, store->light_sets.count * sizeof(clv_shadow_set));
    if (!(job.radius > 1e-20 && job.radius < 1e20))
        return true;
    if (!add_environment(&job, light) || !add_lights(&job, first, end) || !give_memory(&job))
        return false;
    store->shadows.environment.maps = store->maps.items;
    clv_parallel_for(context, store->maps.count, draw_map, &job);
    return !snapshot->view.ground_shadow || add_ground(&job, kernels, lit);
}

clv_shadows clv_shadows_of(const clv_shadow_store *store, const clv_draw_pass *pass)
{
    clv_shadows own = store->shadows;
    own.lights = store->light_sets.items + pass->first_light;
    return own;
}

void clv_shadow_store_free(clv_context *context, clv_shadow_store *store)
{
    clv_array_free(context, &store->casters);
    clv_array_free(context, &store->maps);
    clv_array_free(context, &store->light_sets);
    clv_array_free(context, &store->nearness);
    clv_array_free(context, &store->tints);
    clv_array_free(context, &store->ground);
    clv_array_free(context, &store->vertices);
}
