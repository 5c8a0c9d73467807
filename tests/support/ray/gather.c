// Reads a scene's nodes, meshes and materials into the ray caster's list.
#include "scene/animation/motion.h"
#include "scene/scene.h"
#include "support/ray/deform.h"
#include "support/ray/world.h"

#include <stdlib.h>

// A coordinate system: where its three axes and its origin lie.
typedef struct basis {
    ray_vector axes[3], origin;
} basis;

typedef struct gathering {
    ray_world *world;
    const clv_scene *scene;
    const clv_view *view;
    ray_vector eye, right, up, back;
    ray_vector min, max;
    const ray_posed_vertex *posed; // Those of the mesh in hand, if it deforms.
} gathering;

// What a node hands down to its children.
typedef struct heritage {
    basis place; // In the world.
    clv_material_id material;
    clv_layers layers;
} heritage;

static ray_vector vector_of(clv_vec3 a)
{
    return (ray_vector){a.x, a.y, a.z};
}

static ray_vector combine(ray_vector from, const ray_vector axes[3], ray_vector by)
{
    return ray_along(ray_along(ray_along(from, by.x, axes[0]), by.y, axes[1]), by.z, axes[2]);
}

static basis nest(const basis *outer, const clv_affine *inner)
{
    ray_vector columns[4];
    for (int k = 0; k < 4; k++) {
        ray_vector column = {inner->m[0][k], inner->m[1][k], inner->m[2][k]};
        columns[k] = combine(k == 3 ? outer->origin : (ray_vector){0}, outer->axes, column);
    }
    return (basis){{columns[0], columns[1], columns[2]}, columns[3]};
}

static ray_map map_for(const gathering *job, clv_sampler sampler)
{
    if (job->view->filter != CLV_FILTER_AUTO)
        sampler.filter = job->view->filter;
    const clv_texture *texture =
        sampler.texture == CLV_NONE ? NULL : clv_scene_texture(job->scene, sampler.texture);
    if (!texture)
        return (ray_map){0};
    return (ray_map){texture->texels, texture->levels[0].width, texture->levels[0].height, sampler};
}

// As docs/materials.md has it for `unlit` and `headlight`. The rays read no transmission texture.
static clv_color glass_as_opacity(clv_color color, double transmission)
{
    double clearness = CLV_MIN(color.r, CLV_MIN(color.g, color.b));
    float grey = (float)(1 - 0.3 * transmission * clearness);
    float kept = (float)(1 - transmission * (0.35 + 0.4 * clearness));
    return (clv_color){color.r * grey, color.g * grey, color.b * grey, color.a * kept};
}

static ray_material material_for(const gathering *job, const clv_material *source, bool shown)
{
    const clv_view *view = job->view;
    clv_color color =
        glass_as_opacity(source->color, source->metallic < 1 ? source->transmission : 0);
    // Without lights only a map's fullbright texels glow, and those come with a lightmap.
    clv_color glow = source->lightmap.texture != CLV_NONE ? source->emissive : (clv_color){0};
    ray_material material = {.shown = shown,
                             .headlight = view->shade == CLV_SHADE_HEADLIGHT && !source->unlit,
                             .linear_colors = source->linear_vertex_colors,
                             .color = {color.r, color.g, color.b, color.a},
                             .emissive = {glow.r, glow.g, glow.b},
                             .texture = map_for(job, source->texture),
                             .emissive_texture = map_for(job, source->emissive_texture),
                             .alpha = source->alpha,
                             .cutoff = source->cutoff,
                             .blend = source->blend};
    if (view->opacity >= 0)
        material.color[3] = view->opacity;
    return material;
}

// Adds the materials of both sides, and returns the front's index.
static size_t add_materials(const gathering *job, clv_material_id id, bool polygons)
{
    const clv_view *view = job->view;
    clv_material sides[2] = {clv_material_default()};
    clv_material_get(job->scene, id, &sides[0]);
    sides[1] = sides[0];
    bool back_shows = sides[0].double_sided || view->opacity >= 0;
    if (polygons && clv_material_get(job->scene, sides[0].back, &sides[1]))
        back_shows = true;
    if (view->cull != CLV_CULL_AUTO)
        back_shows = view->cull == CLV_CULL_NONE;

    ray_world *world = job->world;
    for (int side = 0; side < 2; side++) {
        world->materials = ray_grow(world->materials, world->material_count, sizeof(ray_material));
        world->materials[world->material_count++] =
            material_for(job, &sides[side], side == 0 || back_shows || !polygons);
    }
    return world->material_count - 2;
}

static double headlight_at(const gathering *job, const basis *place, const clv_mesh *mesh,
                           uint32_t vertex)
{
    clv_vec3f normal = mesh->geometry.normals[vertex];
    const ray_vector *axes = place->axes;
    ray_vector faces[3] = {ray_cross(axes[1], axes[2]), ray_cross(axes[2], axes[0]),
                           ray_cross(axes[0], axes[1])};
    ray_vector turned = combine((ray_vector){0}, faces, (ray_vector){normal.x, normal.y, normal.z});
    if (job->posed)
        turned = vector_of(job->posed[vertex].normal);
    return 0.25 + 0.75 * fabs(ray_dot(ray_unit(turned), job->back));
}

static ray_corner corner_of(gathering *job, const basis *place, const clv_mesh *mesh,
                            uint32_t vertex)
{
    const clv_geometry *geometry = &mesh->geometry;
    clv_vec3f stored = geometry->positions[vertex];
    ray_vector local = {mesh->origin.x + stored.x, mesh->origin.y + stored.y,
                        mesh->origin.z + stored.z};
    ray_vector at = job->posed ? vector_of(job->posed[vertex].position)
                               : combine(place->origin, place->axes, local);
    job->min = (ray_vector){fmin(job->min.x, at.x), fmin(job->min.y, at.y), fmin(job->min.z, at.z)};
    job->max = (ray_vector){fmax(job->max.x, at.x), fmax(job->max.y, at.y), fmax(job->max.z, at.z)};

    ray_vector seen = ray_minus(at, job->eye);
    ray_corner corner = {
        .at = {ray_dot(seen, job->right), ray_dot(seen, job->up), ray_dot(seen, job->back)},
        .light = 1};
    if (mesh->topology == CLV_POLYGONS)
        corner.light = headlight_at(job, place, mesh, vertex);
    uint32_t color = geometry->colors ? geometry->colors[vertex] : UINT32_MAX;
    for (int k = 0; k < 4; k++) {
        double level = corner.color[k] = (color >> 8 * k & 255) / 255.0;
        corner.linear_color[k] =
            level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
    }
    for (int set = 0; set < 2; set++) {
        if (geometry->uvs[set]) {
            corner.uv[set][0] = geometry->uvs[set][vertex].u;
            corner.uv[set][1] = geometry->uvs[set][vertex].v;
        }
    }
    return corner;
}

static void add_mesh(gathering *job, clv_node_id id, const heritage *own)
{
    const clv_node *node = &job->scene->nodes.items[id].def;
    const clv_mesh *mesh = clv_scene_mesh(job->scene, node->mesh);
    const basis *place = &own->place;
    size_t front = add_materials(job, own->material, mesh->topology == CLV_POLYGONS);
    bool mirrored = ray_dot(ray_cross(place->axes[0], place->axes[1]), place->axes[2]) < 0;
    ray_posed_vertex *posed =
        mesh->deformation ? ray_deform(job->scene, id, job->view->time) : NULL;
    job->posed = posed;
    if (posed)
        mirrored = posed->is_mirrored;
    size_t stroke = 0;
    ray_vector last_end = {0, 0, 0};
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        if (mesh->topology == CLV_POLYGONS) {
            ray_triangle triangle = {.front = front};
            for (int k = 0; k < 3; k++)
                triangle.corners[mirrored ? 2 - k : k] =
                    corner_of(job, place, mesh, mesh->geometry.triangles[i].corners[k]);
            ray_add_triangle(job->world, &triangle);
        } else if (mesh->topology == CLV_LINES) {
            ray_corner ends[2] = {corner_of(job, place, mesh, mesh->corners[2 * i]),
                                  corner_of(job, place, mesh, mesh->corners[2 * i + 1])};
            size_t first = job->world->triangle_count;
            if (!i || ray_length(ray_minus(ends[0].at, last_end)) > 0)
                stroke = first + 1;
            last_end = ends[1].at;
            ray_add_line(job->world, front, ends, node->width);
            for (size_t k = first; k < job->world->triangle_count; k++)
                job->world->triangles[k].stroke = stroke;
        } else if (mesh->topology == CLV_POINTS) {
            ray_add_point(job->world, front, corner_of(job, place, mesh, mesh->corners[i]),
                          node->width);
        } else {
            ray_add_sprite(job->world, front, corner_of(job, place, mesh, mesh->corners[i]),
                           node->sprite_size[0] * ray_length(place->axes[0]),
                           node->sprite_size[1] * ray_length(place->axes[1]));
        }
    }
    job->posed = NULL;
    free(posed);
}

// Leaves what the node hands down after what its parent does. False if it hides its children.
static bool add_node(gathering *job, clv_node_id id, heritage *parent)
{
    const clv_scene_node *node = &job->scene->nodes.items[id];
    if (!node->def.visible || node->def.screen)
        return false;
    clv_affine to_parent = clv_node_to_parent(job->scene, id, job->view->time);
    heritage own = {nest(&parent->place, &to_parent),
                    node->def.material == CLV_NONE ? parent->material : node->def.material,
                    node->def.layers ? node->def.layers : parent->layers};
    if (node->def.follow_eye)
        own.place.origin = ray_along(own.place.origin, 1, job->eye);
    if (node->def.mesh != CLV_NONE && (own.layers & job->view->layers & job->view->camera->layers))
        add_mesh(job, id, &own);
    parent[1] = own;
    return true;
}

static void add_nodes(gathering *job)
{
    heritage *by_level = malloc((CLV_MAX_LEVEL + 2) * sizeof *by_level);
    if (!by_level)
        abort();
    by_level[0] = (heritage){
        {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, CLV_NONE, (clv_layers)1 << CLV_LAYER_WORLD};
    for (clv_node_id id = CLV_ROOT; id != CLV_NONE;) {
        const clv_scene_node *node = &job->scene->nodes.items[id];
        id = clv_node_next(job->scene, id, CLV_ROOT, add_node(job, id, &by_level[node->level]));
    }
    free(by_level);
}

void ray_world_gather(ray_world *world, const clv_scene *scene, const clv_view *view)
{
    const clv_camera *camera = view->camera;
    clv_color color = view->background         ? *view->background
                      : camera->has_background ? camera->background
                                               : scene->settings.background;
    double span = camera->ortho > 0 ? camera->ortho : 2 * tan(camera->fov * M_PI / 360);
    *world = (ray_world){
        .background = {{color.r * color.a, color.g * color.a, color.b * color.a, color.a}},
        .width = view->width,
        .height = view->height,
        .samples = view->samples,
        .orthographic = camera->ortho > 0,
        .scale = view->height / span,
        .near_distance = camera->near_distance,
        .far_distance = camera->far_distance > 0 ? camera->far_distance : INFINITY};

    gathering job = {.world = world,
                     .scene = scene,
                     .view = view,
                     .eye = vector_of(camera->eye),
                     .min = {INFINITY, INFINITY, INFINITY},
                     .max = {-INFINITY, -INFINITY, -INFINITY}};
    ray_vector up = vector_of(camera->up);
    job.back = ray_unit(ray_minus(job.eye, vector_of(camera->target)));
    job.right =
        ray_unit(ray_cross(ray_length(up) > 0 ? up : vector_of(scene->settings.up), job.back));
    job.up = ray_cross(job.back, job.right);

    add_nodes(&job);
    world->diagonal = ray_length(ray_minus(job.max, job.min));
}
