// Smooth colours as linear gradients, which SVG and PDF both have. A gradient follows a face's
// colour along one direction, however that bends. Where it changes across that too, the face is cut
// into strips with a gradient each.
#ifndef CLV_VECTOR_GRADIENTS_H
#define CLV_VECTOR_GRADIENTS_H

#include "vector/display_list.h"
#include "vector/visibility.h"

typedef struct clv_gradient_job {
    clv_visibility *visibility;
    clv_figure *figure;
    const uint32_t *fragments; // Of those that are visible.
    size_t count;
    int tolerance; // In levels.
} clv_gradient_job;

// Gives the fragments their looks, and adds more for the strips. If that takes too many gradients,
// it changes nothing and clears `fits`. False when memory runs out.
bool clv_fit_gradients(const clv_gradient_job *job, bool *fits);

#endif
