// Makes the items of one pass from the listed objects of its layer.
#include "frame/capture.h"

#include <inttypes.h>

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
