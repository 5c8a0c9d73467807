#include "viewer/inspect.h"

#include "viewer/vector.h"

#include <stdlib.h>

#define REPLAY_SECONDS 8.0
#define SLOWEST_REPLAY 4.0 // Fragments a second.

static int cycle(int value, int step, int count)
{
    return (value + step + count) % count;
}

clv_sort inspect_sort(const view_state *self)
{
    if (self->options.sort != CLV_SORT_AUTO)
        return self->options.sort;
    clv_layer world = clv_layer_default();
    clv_layer_get(self->scene, CLV_LAYER_WORLD, &world);
    return world.transparent.sort;
}

void inspect_cycle_sort(view_state *self, int step)
{
    // What engines do comes straight after the exact order, since that is the usual comparison.
    static const clv_sort sorts[] = {
        CLV_SORT_EXACT,         CLV_SORT_NORMAL,   CLV_SORT_CENTROID, CLV_SORT_BACK_TO_FRONT,
        CLV_SORT_FRONT_TO_BACK, CLV_SORT_STATE,    CLV_SORT_FIXED,    CLV_SORT_UNSORTED,
        CLV_SORT_DIRECT,        CLV_SORT_PER_PIXEL};
    int count = CLI_COUNT_OF(sorts), at = 0;
    while (at < count - 1 && sorts[at] != inspect_sort(self))
        at++;
    self->options.sort = sorts[cycle(at, step, count)];
    view_state_invalidate(self, STALE_PICTURE);
}

void inspect_cycle_opacity(view_state *self, int step)
{
    static const double opacities[] = {-1, 0.5, 0.25, 0.1, 0.75};
    int count = CLI_COUNT_OF(opacities), at = count - 1;
    while (at > 0 && opacities[at] != self->options.opacity)
        at--;
    self->options.opacity = opacities[cycle(at, step, count)];
    view_state_invalidate(self, STALE_PICTURE);
}

void inspect_cycle_shade(view_state *self, int step)
{
    self->options.shade = (clv_shade)cycle((int)self->options.shade, step, CLV_SHADE_OVERDRAW + 1);
    view_state_invalidate(self, STALE_PICTURE);
}

// `known` holds the layers of the nodes with lower ids, among which the parent nearly always is.
static clv_layers layers_of(const clv_scene *scene, clv_node_id id, const clv_layers *known)
{
    clv_node node = clv_node_default();
    for (clv_node_id at = id; clv_node_get(scene, at, &node); at = clv_node_parent(scene, at)) {
        if (node.layers)
            return node.layers;
        if (known && at < id)
            return known[at];
    }
    return (clv_layers)1 << CLV_LAYER_WORLD;
}

static clv_layers layers_in_use(const clv_scene *scene)
{
    uint32_t count = clv_scene_count(scene, CLV_NODES);
    clv_layers used = 0, *known = calloc(count, sizeof *known); // Without it, this is only slower.
    clv_node node = clv_node_default();
    for (clv_node_id id = 0; id < count; id++) {
        clv_layers layers = layers_of(scene, id, known);
        if (known)
            known[id] = layers;
        if (clv_node_get(scene, id, &node) && node.mesh != CLV_NONE)
            used |= layers;
    }
    free(known);
    return used;
}

void inspect_cycle_layer(view_state *self, int step)
{
    clv_layers choices[CLV_MAX_LAYERS + 1] = {CLV_ALL_LAYERS}, used = layers_in_use(self->scene);
    int count = 1, at = 0;
    for (clv_layers layer = 1; layer; layer <<= 1) {
        if (used & layer) {
            at = layer == self->layers ? count : at;
            choices[count++] = layer;
        }
    }
    self->layers = choices[cycle(at, step, count)];
    view_state_invalidate(self, STALE_PICTURE);
}

void inspect_toggle_tint(view_state *self)
{
    self->tint = !self->tint;
    view_state_invalidate(self, STALE_PICTURE);
}

// The edges of the frozen camera's view, as far as the scene reaches or a little way.
static void outline_view(frozen_camera *frozen, double aspect, double reach)
{
    static const int signs[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    const clv_camera *camera = &frozen->camera;
    clv_vec3 ahead = vec_unit(vec_between(camera->eye, camera->target));
    clv_vec3 right = vec_unit(vec_cross(ahead, camera->up)), up = vec_cross(right, ahead);
    double half = camera->ortho > 0 ? camera->ortho / 2 : reach * tan(camera->fov * M_PI / 360);
    for (size_t i = 0; i < 4; i++) {
        clv_vec3 aside =
            vec_step(vec_times(signs[i][0] * aspect * half, right), signs[i][1] * half, up);
        clv_vec3 corner = vec_step(vec_step(camera->eye, reach, ahead), 1, aside);
        frozen->vertices[4 * i] = vec_step(camera->eye, camera->ortho > 0, aside);
        frozen->vertices[4 * i + 1] = frozen->vertices[4 * i + 2] = corner;
        frozen->vertices[(4 * i + 15) % FRUSTUM_VERTICES] = corner;
    }
    for (int i = 0; i < FRUSTUM_VERTICES; i++)
        frozen->colors[i] = (clv_color){1, 0.6F, 0, 1};
    frozen->outline = (clv_immediate){.positions = frozen->vertices,
                                      .colors = frozen->colors,
                                      .vertex_count = FRUSTUM_VERTICES,
                                      .topology = CLV_LINES,
                                      .material = CLV_NONE,
                                      .width = 2};
}

void inspect_toggle_frozen(view_state *self)
{
    frozen_camera *frozen = &self->frozen;
    frozen->on = !frozen->on;
    frozen->camera = view_state_camera(self);
    double to_centre = vec_length(vec_between(frozen->camera.eye, self->control.scene_centre));
    outline_view(frozen, (double)self->options.size.width / self->options.size.height,
                 fmax(to_centre, self->control.scene_size / 4));
    view_state_invalidate(self, STALE_PICTURE);
}

void inspect_toggle_replay(view_state *self)
{
    bool on = !self->scrubber.on;
    self->scrubber = (scrubber){.on = on, .running = on};
    view_state_invalidate(self, STALE_PICTURE);
}

void inspect_count_fragments(view_state *self, uint64_t total)
{
    scrubber *bar = &self->scrubber;
    bar->counted = bar->on;
    bar->total = total;
    bar->shown = fmin(bar->shown, (double)total);
}

void inspect_scrub_to(view_state *self, double fragments)
{
    scrubber *bar = &self->scrubber;
    bar->on = true;
    bar->running = false;
    bar->shown = fmax(0, fmin(fragments, bar->counted ? (double)bar->total : UINT32_MAX));
    view_state_invalidate(self, STALE_MOVING);
}

void inspect_scrub_by(view_state *self, double fragments)
{
    const scrubber *bar = &self->scrubber;
    inspect_scrub_to(self, bar->on ? floor(bar->shown) + fragments : INFINITY);
}

void inspect_replay(view_state *self, double seconds)
{
    scrubber *bar = &self->scrubber;
    if (!bar->running || !bar->counted)
        return;
    double rate = fmax((double)bar->total / REPLAY_SECONDS, SLOWEST_REPLAY);
    inspect_scrub_to(self, bar->shown + rate * seconds);
    bar->running = bar->shown < (double)bar->total;
}
