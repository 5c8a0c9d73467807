#include "vector/visibility.h"

#include "base/sort.h"

#include <assert.h>

bool clv_face_fragments_add(clv_context *context, clv_face_fragments *all,
                            clv_face_fragment fragment, const clv_vec3 *corners)
{
    assert(fragment.corner_count >= 3 && fragment.corner_count <= CLV_SCREEN_CORNERS);
    size_t first = all->corners.count;
    if (first + fragment.corner_count >= CLV_NONE ||
        !clv_array_resize(context, &all->corners, first + fragment.corner_count))
        return false;
    memcpy(all->corners.items + first, corners, fragment.corner_count * sizeof *corners);
    fragment.first_corner = (uint32_t)first;
    return clv_array_push(context, &all->fragments, fragment);
}

bool clv_face_fragments_add_whole(const clv_projected_scene *scene, clv_face_fragments *all,
                                  uint32_t face, uint32_t depth_layer)
{
    const clv_face *whole = &scene->faces.items[face];
    return clv_face_fragments_add(scene->context, all,
                                  (clv_face_fragment){face, depth_layer, 0, whole->corner_count},
                                  clv_face_corners(scene, whole));
}

void clv_face_fragments_free(clv_context *context, clv_face_fragments *all)
{
    clv_array_free(context, &all->fragments);
    clv_array_free(context, &all->corners);
}

// From its high bits down: the depth layer, falling; whether it is opaque; its blend; and its
// alpha, or 0 where that varies.
uint64_t clv_group_key(const clv_visibility *visibility, const clv_face_fragment *fragment)
{
    const clv_face *face = &visibility->scene.faces.items[fragment->face];
    if (face->opaque && !visibility->is_depth_sorted && !visibility->hides_translucent[face->item])
        return 0;
    const clv_shading *shading = &visibility->scene.snapshot->shadings.items[face->shading];
    return clv_keyed(~fragment->depth_layer,
                     face->opaque ? 1 << 10
                                  : shading->blend << 8 |
                                        (clv_alpha_varies(shading) ? 0 : face->least_alpha));
}

void clv_visibility_free(clv_visibility *visibility)
{
    clv_free(visibility->context, visibility->contours);
    clv_free(visibility->context, visibility->facets);
    clv_free(visibility->context, visibility->sheets);
    clv_free(visibility->context, visibility->patches);
    clv_array_free(visibility->context, &visibility->looks);
    clv_free(visibility->context, visibility->hides_translucent);
    clv_face_fragments_free(visibility->context, &visibility->visible);
    clv_array_free(visibility->context, &visibility->strokes);
    clv_projected_scene_free(&visibility->scene);
}
