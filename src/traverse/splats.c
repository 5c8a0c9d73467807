// A counting sort by tile, on all threads. Each job projects its share of the splats twice, to
// count and then to place them, which costs less than keeping them in between.
#include "traverse/splats.h"

#include "base/pool.h"
#include "frame/quad.h"

enum { LEAST_A_JOB = 8192, MOST_JOBS = 256 };

typedef struct binning {
    clv_plan *plan;
    size_t job_size, columns, tiles;
    uint32_t per_tile_side;
    bool placing;
} binning;

// What the splats of one item have in common.
typedef struct splat_item {
    clv_affine to_clip; // As a source's, but with depths in the world's units.
    double half_size[2];
    // What moves a point toward the eye: clv_lift().
    double depth_factor, depth_offset, inverse_factor;
    bool are_sprites;
} splat_item;

static splat_item splat_item_of(const clv_plan *plan, const clv_draw_item *from)
{
    const clv_frustum *frustum = &plan->frustum;
    bool are_sprites = from->topology == CLV_SPRITES;
    splat_item item = {clv_frustum_to_view(frustum, &from->to_world),
                       {from->size[0] / 2.0, from->size[are_sprites] / 2.0},
                       .are_sprites = are_sprites};
    const double factors[3] = {frustum->scale, -frustum->scale, -1};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            item.to_clip.m[row][column] *= factors[row];
    double width = are_sprites ? 0 : from->size[0];
    item.depth_offset = -clv_lift(frustum, (clv_vec3){0, 0, 0}, width).z;
    item.depth_factor =
        frustum->orthographic ? 1 : -clv_lift(frustum, (clv_vec3){0, 0, -1}, width).z;
    item.inverse_factor = plan->projection.reference / (plan->projection.unit * item.depth_factor);
    for (int axis = 0; are_sprites && axis < 2; axis++)
        item.half_size[axis] *= frustum->scale * (axis ? 1 : 1 + frustum->shear.x_by_x);
    return item;
}

// False if it cannot show.
static inline __attribute__((always_inline)) bool
project(const clv_plan *plan, const splat_item *item, clv_vec3f position, clv_splat *splat)
{
    const clv_frustum *frustum = &plan->frustum;
    const double limit = 1e30; // Keeps every float finite.
    clv_vec3 clip = clv_map_point(&item->to_clip, clv_widen(position));
    double per_w = frustum->orthographic ? 1 : 1 / clip.z, size = item->are_sprites ? per_w : 1;
    double x = frustum->width / 2.0 + clip.x * per_w, y = frustum->height / 2.0 + clip.y * per_w;
    double across = CLV_MIN(item->half_size[0] * size, limit);
    double down = CLV_MIN(item->half_size[1] * size, limit);
    double depth = clip.z * item->depth_factor + item->depth_offset;
    double inverse_depth = frustum->orthographic
                               ? plan->projection.reference - depth * plan->projection.unit
                               : per_w * item->inverse_factor - 1;
    if (!(clv_frustum_has_depth(frustum, depth) && fabs(x) + fabs(y) + fabs(inverse_depth) < limit))
        return false;
    splat->left = (float)(x - across);
    splat->top = (float)(y - down);
    splat->right = (float)(x + across);
    splat->bottom = (float)(y + down);
    splat->inverse_depth = (float)inverse_depth;
    return (splat->right > 0) & (splat->bottom > 0) & (splat->left < (float)frustum->width) &
           (splat->top < (float)frustum->height);
}

static inline size_t tile_at(const binning *bins, float coordinate)
{
    return clv_tile_at((int)coordinate, bins->per_tile_side);
}

// `marks` has a count for each tile or, if `placing`, where its next splat goes.
static inline __attribute__((always_inline)) void bin_item(const binning *bins, uint32_t part,
                                                           uint32_t first, uint32_t end,
                                                           size_t *restrict marks, bool placing)
{
    const clv_plan *plan = bins->plan;
    const clv_draw_item *from = plan->loose.items[part].item;
    const splat_item item = splat_item_of(plan, from);
    const float last_x = (float)(plan->frustum.width - 1),
                last_y = (float)(plan->frustum.height - 1);
    clv_splat *restrict binned = plan->splats.binned.items;
    for (uint32_t i = first; i < end; i++) {
        uint32_t vertex = from->corners[i];
        clv_splat splat = {.part = part, .primitive = 2 * i};
        if (!project(plan, &item, from->geometry.positions[vertex], &splat))
            continue;
        splat.color = from->geometry.colors ? from->geometry.colors[vertex] : UINT32_MAX;
        // Snapping can bring an edge onto the border of a tile, but not across it.
        size_t left = tile_at(bins, CLV_MAX(splat.left, 0)),
               top = tile_at(bins, CLV_MAX(splat.top, 0));
        size_t right = tile_at(bins, CLV_MIN(splat.right, last_x));
        size_t bottom = tile_at(bins, CLV_MIN(splat.bottom, last_y));
        for (size_t row = top * bins->columns; row <= bottom * bins->columns; row += bins->columns)
            for (size_t tile = row + left; tile <= row + right; tile++) {
                if (placing)
                    binned[marks[tile]] = splat;
                marks[tile]++;
            }
    }
}

static void bin_share(void *data, size_t job, int worker)
{
    (void)worker;
    const binning *bins = data;
    const clv_plan *plan = bins->plan;
    size_t next = job * bins->job_size, end = CLV_MIN(next + bins->job_size, plan->splats.count);
    for (uint32_t part = clv_loose_with(plan, true, next); next < end; part++) {
        const clv_loose *loose = &plan->loose.items[part];
        size_t last = CLV_MIN(end, loose->end_splat);
        uint32_t first = (uint32_t)(next - loose->first_splat),
                 past = (uint32_t)(last - loose->first_splat);
        size_t *marks = plan->splats.marks.items + job * bins->tiles;
        if (next < last && bins->placing)
            bin_item(bins, part, first, past, marks, true);
        else if (next < last)
            bin_item(bins, part, first, past, marks, false);
        next = last;
    }
}

bool clv_bin_splats(clv_plan *plan, int tile_side)
{
    clv_splats *splats = &plan->splats;
    if (!splats->count)
        return true;
    binning bins = {plan, CLV_MAX(LEAST_A_JOB, splats->count / MOST_JOBS + 1),
                    (size_t)((plan->frustum.width + tile_side - 1) / tile_side),
                    .per_tile_side = clv_per_tile_side(tile_side)};
    bins.tiles = bins.columns * (size_t)((plan->frustum.height + tile_side - 1) / tile_side);
    size_t jobs = (splats->count + bins.job_size - 1) / bins.job_size, total = 0;
    if (!clv_array_resize(plan->context, &splats->marks, jobs * bins.tiles) ||
        !clv_array_resize(plan->context, &splats->ends, bins.tiles))
        return false;
    memset(splats->marks.items, 0, splats->marks.count * sizeof *splats->marks.items);
    clv_parallel_for(plan->context, jobs, bin_share, &bins);
    for (size_t tile = 0; tile < bins.tiles; tile++) {
        for (size_t job = 0; job < jobs; job++) {
            size_t *mark = &splats->marks.items[job * bins.tiles + tile], count = *mark;
            *mark = total;
            total += count;
        }
        splats->ends.items[tile] = total;
    }
    if (!clv_array_resize(plan->context, &splats->binned, total))
        return false;
    bins.placing = true;
    clv_parallel_for(plan->context, jobs, bin_share, &bins);
    return true;
}
