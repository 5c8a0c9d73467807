#include "scene/volumes.h"

#include "geometry/box_query.h"
#include "scene/edit.h"
#include "scene/resolve.h"

// Checking and keeping ---------------------------------------------------------------------------

static bool is_child(const clv_volumes_def *def, int32_t child)
{
    return child >= clv_volume_leaf(CLV_CONTENTS_SOLID) && child < (int64_t)def->node_count;
}

static bool is_sound_volume(const clv_volumes_def *def, const clv_volume *volume)
{
    return is_child(def, volume->root) && clv_is_finite(clv_widen(volume->box.min)) &&
           clv_is_finite(clv_widen(volume->box.max));
}

static bool is_sound(const clv_volumes_def *def)
{
    bool sound = !clv_has_hull(def) || is_sound_volume(def, &def->hull);
    for (uint32_t i = 0; sound && i < def->node_count; i++) {
        const clv_volume_node *node = &def->nodes[i];
        sound = is_child(def, node->children[0]) && is_child(def, node->children[1]) &&
                clv_is_finite(clv_widen(node->plane.normal)) && isfinite(node->plane.offset);
    }
    for (uint32_t i = 0; sound && i < def->volume_count; i++)
        sound = is_sound_volume(def, &def->volumes[i]);
    uint64_t next = 0; // Barriers share no corners, so a small file cannot hold much work.
    for (uint32_t i = 0; sound && i < def->barrier_count; i++) {
        sound = def->barriers[i].first_corner == next && def->barriers[i].corner_count >= 3;
        next += def->barriers[i].corner_count;
    }
    for (uint32_t i = 0; sound && i < def->corner_count; i++)
        sound = clv_is_finite(clv_widen(def->corners[i]));
    return sound && next == def->corner_count && clv_light_grid_is_sound(&def->grid);
}

static void free_volumes(clv_context *context, void *object)
{
    clv_volumes *self = object;
    clv_free(context, self->def.nodes);
    clv_free(context, self->def.volumes);
    clv_free(context, self->def.barriers);
    clv_free(context, self->def.corners);
    clv_free(context, self->def.grid.points);
    clv_bvh_free(&self->volume_bvh);
    clv_bvh_free(&self->barrier_bvh);
}

static bool build_hierarchies(clv_context *context, clv_volumes *self)
{
    const clv_volumes_def *def = &self->def;
    self->bounds = clv_box_empty();
    clv_boxf *boxes = clv_alloc(context, def->volume_count, sizeof *boxes);
    for (uint32_t i = 0; boxes && i < def->volume_count; i++) {
        boxes[i] = def->volumes[i].box;
        self->bounds = clv_box_union(self->bounds, clv_box_widen(boxes[i]));
    }
    if (!clv_bvh_build(context, boxes, def->volume_count, CLV_LEAF_VOLUMES, &self->volume_bvh))
        return false;
    boxes = clv_alloc(context, def->barrier_count, sizeof *boxes);
    for (uint32_t i = 0; boxes && i < def->barrier_count; i++) {
        const clv_vec3f *corners = &def->corners[def->barriers[i].first_corner];
        boxes[i] = (clv_boxf){corners[0], corners[0]};
        for (uint32_t k = 1; k < def->barriers[i].corner_count; k++)
            boxes[i] = clv_boxf_union(boxes[i], (clv_boxf){corners[k], corners[k]});
        self->bounds = clv_box_union(self->bounds, clv_box_widen(boxes[i]));
    }
    return clv_bvh_build(context, boxes, def->barrier_count, CLV_LEAF_VOLUMES, &self->barrier_bvh);
}

static bool copy_def(clv_context *context, const clv_volumes_def *def, clv_volumes_def *copy)
{
    *copy = *def;
    copy->nodes = clv_alloc_copy(context, def->nodes, def->node_count, sizeof *def->nodes);
    copy->volumes = clv_alloc_copy(context, def->volumes, def->volume_count, sizeof *def->volumes);
    copy->barriers =
        clv_alloc_copy(context, def->barriers, def->barrier_count, sizeof *def->barriers);
    copy->corners = clv_alloc_copy(context, def->corners, def->corner_count, sizeof *def->corners);
    copy->grid.points =
        clv_alloc_copy(context, def->grid.points, def->grid.point_count, sizeof *def->grid.points);
    return copy->nodes && copy->volumes && copy->barriers && copy->corners && copy->grid.points;
}

bool clv_node_set_volumes(clv_scene *scene, clv_node_id id, const clv_volumes_def *def,
                          clv_error *error)
{
    if (scene->nodes.items[id].volumes || !is_sound(def))
        return clv_fail(error, CLV_ERROR_ARGUMENT, "a level's volumes have a bad index or number");
    clv_volumes *made = clv_shared_create(scene->context, sizeof *made, free_volumes);
    bool ok =
        made && copy_def(scene->context, def, &made->def) && build_hierarchies(scene->context, made)
            ? clv_node_share_volumes(scene, id, made, error)
            : clv_fail_memory(error);
    clv_release(made);
    return ok;
}

bool clv_node_share_volumes(clv_scene *scene, clv_node_id id, const clv_volumes *volumes,
                            clv_error *error)
{
    if (volumes && !clv_array_push(scene->context, &scene->volume_nodes, id))
        return clv_fail_memory(error);
    scene->nodes.items[id].volumes = clv_retain(volumes);
    return true;
}

void clv_node_drop_volumes(clv_scene *scene, clv_node_id id)
{
    if (!scene->nodes.items[id].volumes)
        return;
    clv_release(scene->nodes.items[id].volumes);
    scene->nodes.items[id].volumes = NULL;
    clv_node_id *last = &scene->volume_nodes.items[--scene->volume_nodes.count], *own = last;
    while (*own != id)
        own--;
    *own = *last;
}

// Contents ---------------------------------------------------------------------------------------

clv_contents clv_tree_contents(const clv_volumes_def *def, int32_t root, clv_vec3 point)
{
    for (uint32_t steps = 0; root >= 0 && steps < def->node_count; steps++) {
        const clv_volume_node *node = &def->nodes[root];
        root = node->children[clv_plane_distance(clv_plane_widen(node->plane), point) < 0];
    }
    return root < 0 ? (clv_contents)(-1 - root) : CLV_CONTENTS_AIR;
}

// A bit for each clv_contents that the point is in.
static unsigned contents_at(const clv_volumes *self, clv_vec3 point)
{
    clv_box_query query;
    clv_box_query_start(&query, &self->volume_bvh, (clv_box){point, point});
    unsigned found = 0;
    for (uint32_t i; clv_box_query_next(&query, &i);)
        found |= 1U << clv_tree_contents(&self->def, self->def.volumes[i].root, point);
    return found;
}

bool clv_scene_contents(const clv_scene *scene, clv_vec3 point, double time, clv_contents *contents,
                        clv_error *error)
{
    if (!clv_check_vector("the point", point, error) || !clv_check_time(time, error))
        return false;
    clv_resolver resolver;
    clv_resolver_start(&resolver, scene, time);
    unsigned found = 1U << CLV_CONTENTS_AIR;
    for (size_t i = 0; i < scene->volume_nodes.count; i++) {
        const clv_scene_node *node = &scene->nodes.items[scene->volume_nodes.items[i]];
        const clv_resolved_node *placed = clv_resolve_node(&resolver, scene->volume_nodes.items[i]);
        clv_affine to_node;
        if (!node->volumes->def.volume_count || placed->screen || placed->follows_eye ||
            !clv_affine_invert(&placed->to_world, &to_node))
            continue;
        found |= contents_at(node->volumes, clv_map_point(&to_node, point)) &
                 ~((unsigned)node->def.passable << CLV_CONTENTS_SOLID);
    }
    *contents = (clv_contents)(31 - __builtin_clz(found));
    return true;
}
