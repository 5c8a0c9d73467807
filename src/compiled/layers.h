// Sets of layers, and how a layer's passes are sorted in a view: what compiling and capturing must
// agree on.
#ifndef CLV_COMPILED_LAYERS_H
#define CLV_COMPILED_LAYERS_H

#include "scene/scene.h"

static inline clv_layers clv_layer_bit(clv_layer_id layer)
{
    return (clv_layers)1 << layer;
}

// The set must not be empty.
static inline clv_layer_id clv_first_layer(clv_layers layers)
{
    return (clv_layer_id)__builtin_ctzll(layers);
}

// One of a layer's passes, as a view with the given sort runs it. Its sort is never `auto` or
// `normal`, and is `unsorted` if it has a comparison.
static inline clv_pass clv_pass_in_view(const clv_scene *scene, clv_layer_id layer,
                                        bool transparent, clv_sort view_sort)
{
    const clv_layer *def = &scene->layers.items[layer];
    clv_pass pass = transparent ? def->transparent : def->opaque;
    if (view_sort == CLV_SORT_DIRECT || (view_sort != CLV_SORT_AUTO && layer == CLV_LAYER_WORLD))
        pass = (clv_pass){.order = pass.order, .sort = view_sort};
    if (pass.compare)
        pass.sort = CLV_SORT_UNSORTED;
    if (pass.sort == CLV_SORT_NORMAL)
        pass.sort = transparent ? CLV_SORT_BACK_TO_FRONT : CLV_SORT_STATE;
    return pass;
}

#endif
