// What one camera sees: frustum culling, an instance for each merged mesh that is left, and the
// items of each pass.
#include "frame/capture.h"

#include <inttypes.h>

// Keeps what rounding might bring into view: in pixels at the sides, and at the near plane as a
// share of the object's size.
static const double side_slack = 1, near_slack = 1e-5;

// A container that is squashed flat keeps this share of its width as thickness.
static const double least_thickness = 1e-7;

// An object's bounds in view space: a centre, and the vectors from there to three faces.
typedef struct seen_box {
    clv_vec3 centre, axes[3];
} seen_box;

static seen_box see_box(const clv_frustum *frustum, const clv_affine *to_world, clv_box box)
{
    clv_affine to_view = clv_frustum_to_view(frustum, to_world);
    clv_vec3 half = clv_scale(clv_sub(box.max, box.min), 0.5);
    seen_box seen = {.centre = clv_map_point(&to_view, clv_box_centre(box))};
    for (int axis = 0; axis < 3; axis++)
        seen.axes[axis] = clv_scale(clv_affine_column(&to_view, axis), clv_component(half, axis));
    return seen;
}

// The largest value of normal . p in the box.
static double reach(const seen_box *box, clv_vec3 normal)
{
    return clv_dot(normal, box->centre) + fabs(clv_dot(normal, box->axes[0])) +
           fabs(clv_dot(normal, box->axes[1])) + fabs(clv_dot(normal, box->axes[2]));
}

static bool meets_sides(const clv_frustum *frustum, const seen_box *box, const clv_object *object,
                        int axis)
{
    clv_topology topology = object->mesh->topology;
    double pixels = (axis ? frustum->height : frustum->width) / 2.0 + side_slack;
    if (topology == CLV_LINES || topology == CLV_POINTS)
        pixels += object->size[0];
    double margin = topology == CLV_SPRITES ? object->size[axis] / 2 : 0;
    margin *= axis ? 1 : 1 + frustum->shear.x_by_x;
    double spread = pixels / frustum->scale;
    for (int sign = -1; sign <= 1; sign += 2) {
        clv_vec3 inwards = {axis ? 0 : sign, axis ? sign : 0, frustum->orthographic ? 0 : -spread};
        if (reach(box, inwards) + margin + (frustum->orthographic ? spread : 0) < 0)
            return false;
    }
    return true;
}

static bool meets_frustum(const clv_frustum *frustum, const seen_box *box, const clv_object *object)
{
    double size = clv_length(box->axes[0]) + clv_length(box->axes[1]) + clv_length(box->axes[2]);
    return isfinite(size) && clv_is_finite(box->centre) &&
           reach(box, (clv_vec3){0, 0, -1}) + size * near_slack >= frustum->near_distance &&
           -reach(box, (clv_vec3){0, 0, 1}) - size * near_slack <= frustum->far_distance &&
           meets_sides(frustum, box, object, 0) && meets_sides(frustum, box, object, 1);
}

static void cull_object(const clv_camera_pass *camera_pass, clv_object *object)
{
    clv_frustum frustum = object->screen ? clv_frustum_for_screen(camera_pass->frustum.width,
                                                                  camera_pass->frustum.height)
                                         : camera_pass->frustum;
    clv_affine to_world = clv_place_for_eye(object->to_world, object->follows_eye, frustum.eye);
    seen_box box = see_box(&frustum, &to_world, object->mesh->bounds);
    object->depth = -box.centre.z;
    object->far_depth = reach(&box, (clv_vec3){0, 0, -1});
    object->in_view = meets_frustum(&frustum, &box, object);
    if (object->in_view && camera_pass->has_cull_frustum && !object->screen) {
        box = see_box(&camera_pass->cull_frustum, &to_world, object->mesh->bounds);
        object->in_view = meets_frustum(&camera_pass->cull_frustum, &box, object);
    }
}

// Objects of other layers get a depth too, since they may lead a group.
bool clv_capture_cull(const clv_capture *job, clv_camera_pass *camera_pass, clv_layers layers)
{
    const clv_layers without_depth = clv_layer_bit(CLV_LAYER_BACKGROUND) |
                                     clv_layer_bit(CLV_LAYER_SKYBOX) | clv_layer_bit(CLV_LAYER_UI);
    const clv_frame_poses *poses = &job->frame->poses;
    for (size_t i = 0; i < poses->objects.count; i++)
        cull_object(camera_pass, &job->frame->objects.items[poses->objects.items[i].object]);
    if (!clv_capture_deform(job, layers))
        return false;
    job->frame->listed_objects.count = 0;
    camera_pass->near_depth = INFINITY;
    camera_pass->far_depth = camera_pass->frustum.near_distance;
    for (size_t i = 0; i < job->frame->objects.count; i++) {
        clv_object *object = &job->frame->objects.items[i];
        cull_object(camera_pass, object);
        if (!object->in_view || object->screen || !(object->layers & layers & ~without_depth))
            continue;
        camera_pass->near_depth =
            CLV_MIN(camera_pass->near_depth, 2 * object->depth - object->far_depth);
        camera_pass->far_depth = CLV_MAX(camera_pass->far_depth, object->far_depth);
    }
    return true;
}

static double linear_size(const clv_affine *map)
{
    return clv_length((clv_vec3){clv_length(clv_affine_row(map, 0)),
                                 clv_length(clv_affine_row(map, 1)),
                                 clv_length(clv_affine_row(map, 2))});
}

// A walk takes the eye into the container's coordinates, so its map needs an inverse. One that
// flattens space, as a shadow's does, has cofactors that map the lost axis to the plane's normal,
// and a trace of them restores that axis. False if not even a plane is left.
static bool make_invertible(clv_affine *map)
{
    clv_affine cofactors = clv_affine_for_normals(map), inverse;
    double area = linear_size(&cofactors), size = linear_size(map);
    if (fabs(clv_affine_determinant(map)) * size < least_thickness * area * area)
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 3; column++)
                map->m[row][column] += cofactors.m[row][column] * (least_thickness / size);
    return clv_affine_invert(map, &inverse);
}

// Leaves the container without a mesh if nothing of it can show.
static bool add_instance(const clv_capture *job, const clv_camera_pass *camera_pass,
                         clv_placed_container *container)
{
    clv_snapshot *snapshot = job->snapshot;
    clv_affine place =
        clv_place_for_eye(container->to_world, container->follows_eye, camera_pass->frustum.eye);
    clv_affine from_merged = clv_affine_translation(container->mesh.merged->origin);
    clv_instance instance = {container->mesh.merged, container->mesh.bsp,
                             clv_affine_compose(&place, &from_merged),
                             (uint32_t)snapshot->placed_parts.count, container->instance};
    if (!make_invertible(&instance.to_world)) {
        container->mesh.merged = NULL;
        return true;
    }
    container->instance = (uint32_t)snapshot->instances.count;
    size_t end = snapshot->placed_parts.count + instance.merged->part_count;
    if (!clv_capture_push(job, &snapshot->instances, instance) ||
        !clv_capture_resize(job, &snapshot->placed_parts, end))
        return false;
    for (size_t i = instance.first_part; i < end; i++)
        snapshot->placed_parts.items[i] = (clv_placed_part){{{CLV_NONE, CLV_NONE}}, CLV_NONE};
    return true;
}

static bool add_instances(const clv_capture *job, const clv_camera_pass *camera_pass)
{
    clv_placed_container *containers = job->frame->containers.items;
    for (size_t i = 0; i < job->frame->containers.count; i++) {
        uint32_t parent = containers[i].parent;
        containers[i].instance = parent == CLV_NONE ? CLV_NONE : containers[parent].instance;
        if (containers[i].mesh.merged && !add_instance(job, camera_pass, &containers[i]))
            return false;
    }
    return true;
}

// Lists an object, and marks the container that must place its merged mesh.
static bool list_object(const clv_capture *job, uint32_t index, clv_layer_id layer,
                        clv_draw_list *list)
{
    const clv_object *object = &job->frame->objects.items[index];
    clv_listed_object listed = {index, layer, CLV_NONE, CLV_NONE};
    bool polygons = object->mesh->topology == CLV_POLYGONS;
    if (object->lone_mesh != CLV_NONE) {
        job->frame->containers.items[object->container].mesh =
            (clv_compiled_mesh){&job->frame->lone_meshes.items[object->lone_mesh].merged, NULL};
        listed.part = 0;
    } else if (polygons && object->node != CLV_NONE) {
        clv_part_ref ref = clv_part_of_node(job->compiled, object->node, object->layers, layer);
        const clv_compile_group *group = &job->compiled->groups.items[ref.group];
        if (!group->merged->parts[ref.part].triangle_count)
            return true;
        job->frame->containers.items[object->container].mesh =
            (clv_compiled_mesh){group->merged, group->bsp};
        listed.part = ref.part;
        list->lacks_tree |= !group->bsp;
        list->instanced_objects += job->compiled->is_instance[object->node];
    } else {
        list->lacks_tree |= polygons;
        list->has_discs |= object->is_round;
    }
    return clv_capture_push(job, &job->frame->listed_objects, listed);
}

// Tells each listed object its instance, and drops those whose container has none after all.
static void link_instances(const clv_capture *job, size_t first)
{
    clv_frame *frame = job->frame;
    size_t kept = first;
    for (size_t i = first; i < frame->listed_objects.count; i++) {
        clv_listed_object listed = frame->listed_objects.items[i];
        const clv_object *object = &frame->objects.items[listed.object];
        if (object->container != CLV_NONE)
            listed.instance = frame->containers.items[object->container].instance;
        if (listed.part != CLV_NONE) {
            if (!frame->containers.items[object->container].mesh.merged) {
                job->snapshot->culled_items++;
                continue;
            }
            uint32_t place =
                job->snapshot->instances.items[listed.instance].first_part + listed.part;
            job->snapshot->placed_parts.items[place] =
                (clv_placed_part){object->faces, listed.object};
        }
        frame->listed_objects.items[kept++] = listed;
    }
    frame->listed_objects.count = kept;
}

bool clv_capture_draw_list(const clv_capture *job, const clv_camera_pass *camera_pass,
                           clv_layer_id layer, bool screen, clv_layers passed, clv_draw_list *list)
{
    clv_frame *frame = job->frame;
    size_t first_listed = frame->listed_objects.count;
    for (size_t i = 0; i < frame->containers.count; i++)
        frame->containers.items[i].mesh.merged = NULL;
    for (uint32_t i = 0; i < frame->objects.count; i++) {
        const clv_object *object = &frame->objects.items[i];
        if (object->screen != screen || !(object->layers & clv_layer_bit(layer)) ||
            (object->layers & passed))
            continue;
        job->snapshot->culled_items += !object->in_view;
        if (object->in_view && !list_object(job, i, layer, list))
            return false;
    }
    if (!add_instances(job, camera_pass))
        return false;
    link_instances(job, first_listed);
    list->listed_objects = clv_range_since(&frame->listed_objects, list->listed_objects.first);
    list->instances = clv_range_since(&job->snapshot->instances, list->instances.first);
    return true;
}

// Items -------------------------------------------------------------------------------------------

enum { SHADING_KEY_BITS = 12 };

static clv_pass_class class_of(const clv_shading *shading)
{
    return shading->translucent                 ? CLV_CLASS_BLENDED
           : shading->alpha == CLV_ALPHA_CUTOUT ? CLV_CLASS_ALPHA_TESTED
                                                : CLV_CLASS_OPAQUE;
}

// Every state has bits of its own, so unlike a hash the key never confuses two. 0 is no shading
// state.
static uint32_t shading_key(const clv_shading *shading)
{
    uint32_t key = class_of(shading) + 1;
    key = key << 2 | shading->blend;
    key = key << 2 | shading->lighting;
    const bool switches[] = {!shading->depth_test,
                             !shading->depth_write,
                             shading->alpha == CLV_ALPHA_CUTOUT,
                             shading->texture.source != CLV_TEXELS_NONE,
                             shading->emissive_texture.source != CLV_TEXELS_NONE,
                             shading->vertex_colors};
    for (size_t i = 0; i < CLV_COUNT_OF(switches); i++)
        key = key << 1 | switches[i];
    return key;
}

// Sets the key and the class from the sides that the pass draws. False if it draws neither.
static bool set_state(const clv_capture *job, const clv_draw_pass *pass, const clv_object *object,
                      clv_item *item)
{
    uint32_t key = 0;
    item->pass_class = CLV_CLASS_OPAQUE;
    for (int side = 0; side < 2; side++) {
        uint32_t index = object->faces.sides[side];
        const clv_shading *shading =
            index == CLV_NONE ? NULL : &job->snapshot->shadings.items[index];
        key <<= SHADING_KEY_BITS;
        if (shading && (shading->translucent ? pass->translucent : pass->opaque)) {
            key |= shading_key(shading);
            item->pass_class = CLV_MAX(item->pass_class, class_of(shading));
        }
    }
    if (item->pass_class == CLV_CLASS_BLENDED && pass->method == CLV_METHOD_PER_PIXEL)
        item->pass_class = CLV_CLASS_ORDER_INDEPENDENT;
    item->pipeline_key = key << 2 | object->mesh->topology;
    return key != 0;
}

static void fill_item(const clv_capture *job, const clv_camera_pass *camera_pass,
                      clv_listed_object listed, clv_draw_item *draw)
{
    const clv_object *object = &job->frame->objects.items[listed.object];
    const clv_mesh *mesh = object->mesh;
    clv_item *item = &draw->item;
    item->transform =
        clv_place_for_eye(object->to_world, object->follows_eye, camera_pass->frustum.eye);
    item->depth = object->depth;
    item->submission = listed.object;
    item->node = object->node;
    item->material = object->material;
    item->mesh = object->mesh_id;
    item->primitive_count = mesh->primitive_count;
    item->layer = listed.layer;
    item->bucket = object->bucket;
    item->order = object->order;
    draw->faces = object->faces;
    draw->topology = mesh->topology;
    draw->instance = listed.instance;
    draw->part = listed.part;
    draw->source_triangles = mesh->source_triangles;
    draw->is_round = object->is_round;
    draw->is_outlined_cap = object->is_outlined_cap;
    if (listed.part != CLV_NONE)
        return;
    clv_affine from_positions = clv_affine_translation(mesh->origin);
    draw->geometry = mesh->geometry;
    draw->corners = mesh->corners;
    draw->to_world = clv_affine_compose(&item->transform, &from_positions);
    memcpy(draw->size, object->size, sizeof draw->size);
}

bool clv_capture_items(const clv_capture *job, const clv_camera_pass *camera_pass,
                       const clv_draw_list *list, clv_draw_pass *pass)
{
    clv_snapshot *snapshot = job->snapshot;
    uint32_t first = (uint32_t)snapshot->items.count;
    uint32_t most = job->view.max_items ? job->view.max_items : CLV_NONE - 1;
    for (uint32_t i = 0; i < list->listed_objects.count; i++) {
        clv_listed_object listed = job->frame->listed_objects.items[list->listed_objects.first + i];
        clv_draw_item draw = {0};
        if (!set_state(job, pass, &job->frame->objects.items[listed.object], &draw.item))
            continue;
        if (snapshot->items.count >= most)
            return clv_fail(job->error, CLV_ERROR_LIMIT,
                            "the frame has more items than the limit of %" PRIu32, most);
        fill_item(job, camera_pass, listed, &draw);
        if (!clv_capture_push(job, &snapshot->items, draw))
            return false;
    }
    pass->items = clv_range_since(&snapshot->items, first);
    return true;
}
