// A pass, worked out once for all tiles: its shaders, where its geometry stands, and a list of
// steps in drawing order. A step can be a whole subtree, which each tile then walks for itself.
#ifndef CLV_TRAVERSE_PLAN_H
#define CLV_TRAVERSE_PLAN_H

#include "frame/snapshot.h"
#include "raster/kernels.h"

typedef enum clv_step_kind {
    CLV_STEP_SUBTREE,   // The nodes from `first` up to `end`.
    CLV_STEP_NODE,      // The fragments in the plane of node `first`.
    CLV_STEP_CLUSTERS,  // The hierarchy under cluster `first`.
    CLV_STEP_TRIANGLES, // Those from `first` up to `end`; at most a batch.
    CLV_STEP_FRAGMENTS, // Likewise.
    CLV_STEP_QUADS,     // The same for the quads' triangles, of which only some may show.
    CLV_STEP_OPEN,      // The start and the end of a group that is sorted sample by sample.
    CLV_STEP_CLOSE,
} clv_step_kind;

typedef struct clv_step {
    clv_rect rect; // It draws nothing outside.
    uint32_t placement;
    uint32_t first, end;
    uint32_t bound; // That of the subtree, or of the node's subtree; CLV_NONE if it has none.
    uint32_t first_clip_plane;
    uint32_t place; // In the painter's order, once the steps are numbered.
    uint8_t kind, clip_plane_count;
    bool in_sort_mask;
} clv_step;

typedef CLV_ARRAY(clv_step) clv_steps;

// Geometry before the camera: an instance, a loose item's polygons, or all the quads of the pass.
typedef struct clv_placement {
    clv_source source;
    clv_source culler;  // Before the frozen camera, if the camera pass has one.
    clv_affine to_view; // With the origin moved along the view axis, if the eye is distant.
    const clv_merged_mesh *merged; // Only an instance has one,
    const clv_mesh_tree *bsp;      // and it may have no tree.
    bool one_sided;                // No back face is drawn.
} clv_placement;

// An item with no merged mesh.
typedef struct clv_loose {
    const clv_draw_item *item;
    // Both ranges rise from item to item. Polygons have neither, and no item has both.
    uint32_t first_quad, end_quad, first_splat, end_splat;
    uint32_t placement; // Only for polygons.
} clv_loose;

// The sprites, points and lines of a pass, as triangles in view space. Quad n has vertices from 4 n
// and triangles from 2 n, and belongs to the part with its loose item's index.
typedef struct clv_quads {
    clv_geometry geometry;
    CLV_ARRAY(clv_vec3f) positions;
    CLV_ARRAY(clv_uv) uvs;
    CLV_ARRAY(uint32_t) colors;
    CLV_ARRAY(clv_triangle) triangles;
    CLV_ARRAY(clv_rect) rects;   // One a quad; empty if it cannot show.
    CLV_ARRAY(uint32_t) strokes; // By quad, for translucent lines: the first of its polyline.
    // The pieces that the trees cut them into.
    CLV_ARRAY(clv_fragment) fragments;
    CLV_ARRAY(clv_cut) cuts;
    CLV_ARRAY(clv_planef) planes;
    uint32_t placement;
} clv_quads;

// In a pass that sorts samples, most points and sprites need no quads.
typedef struct clv_splats {
    size_t count;
    CLV_ARRAY(clv_splat) binned; // Tile after tile, in input order.
    CLV_ARRAY(size_t) ends;      // Where each tile's end.
    CLV_ARRAY(size_t) marks;     // Working memory.
} clv_splats;

// Its arrays keep their memory from frame to frame.
typedef struct clv_plan {
    clv_context *context;
    const clv_kernels *kernels;
    const clv_snapshot *snapshot;
    clv_draw_pass pass; // With the kinds of shading state of a pass that it was joined with too.
    clv_range joined_items; // That pass's.
    clv_frustum frustum;
    clv_projection projection, cull_projection;
    const clv_frustum *cull_frustum;
    clv_pass_rules rules;
    CLV_ARRAY(clv_shader) shaders;       // One for each of the frame's shading states.
    CLV_ARRAY(clv_placed_part) parts;    // The loose items', then the instances'.
    CLV_ARRAY(clv_placement) placements; // The instances' come first.
    CLV_ARRAY(clv_loose) loose;          // In input order for an exact pass.
    clv_quads quads;
    clv_splats splats;
    clv_steps steps;
    CLV_ARRAY(clv_clip_plane) clip_planes;
    // The dynamic items, in the order that the last frame sorted them into.
    CLV_ARRAY(uint32_t) history;
    // The indices of the steps that touch each tile, and where each tile's list ends.
    CLV_ARRAY(uint32_t) binned;
    CLV_ARRAY(size_t) bin_ends;
} clv_plan;

void clv_plan_free(clv_plan *plan);

// Fills in `loose`, `parts`, `placements` and `quads`, given the shaders. A pass that has a crowd
// is changed from walking its trees to sorting samples. Like all that follow, it
// is false when memory runs out.
bool clv_plan_place(clv_plan *plan);

// The loose item that a splat or a quad belongs to.
uint32_t clv_loose_with(const clv_plan *plan, bool is_splat, size_t index);

// Hands the pieces that a walk has cut the quads into to their source.
bool clv_plan_end_quads(clv_plan *plan);

typedef CLV_ARRAY(uint64_t) clv_keys;

// 1 / `tile_side` in 2^-24ths, which divides any coordinate of a viewport exactly.
static inline uint32_t clv_per_tile_side(int tile_side)
{
    return (1U << 24) / (uint32_t)tile_side + 1;
}

// The column or the row of tiles that a pixel lies in.
static inline size_t clv_tile_at(int pixel, uint32_t per_tile_side)
{
    return (size_t)pixel * per_tile_side >> 24;
}

// A tile's share of what is binned, given where each tile's ends.
typedef struct clv_bin_span {
    size_t first, count;
} clv_bin_span;

static inline clv_bin_span clv_bin_of(const size_t *ends, size_t tile)
{
    size_t first = tile ? ends[tile - 1] : 0;
    return (clv_bin_span){first, ends[tile] - first};
}

// With no splats at all, nothing has been binned.
static inline clv_bin_span clv_splats_in_tile(const clv_splats *splats, size_t tile)
{
    return splats->count ? clv_bin_of(splats->ends.items, tile) : (clv_bin_span){0, 0};
}

// Sorts the steps into square tiles, counted row by row.
bool clv_plan_bin(clv_plan *plan, int tile_side);

static inline bool clv_eye_is_behind(const clv_source *source, clv_planef plane)
{
    return clv_eye_distance(source, clv_plane_widen(plane)) < 0;
}

// Whether each side that is drawn hides what lies behind it.
static inline bool clv_plan_hides(const clv_plan *plan, clv_face_shadings faces)
{
    for (int side = 0; side < 2; side++)
        if (faces.sides[side] != CLV_NONE && !plan->shaders.items[faces.sides[side]].hides)
            return false;
    return true;
}

static inline clv_rect clv_plan_viewport(const clv_plan *plan)
{
    return (clv_rect){0, 0, plan->frustum.width, plan->frustum.height};
}

// Where a box shows within `rect`.
clv_rect clv_plan_project_box(const clv_plan *plan, const clv_source *source, clv_boxf box,
                              clv_rect rect);

// As the kernels' `project_boxes`, but what the frozen camera cannot see does not show either.
void clv_plan_cull_boxes(const clv_plan *plan, const clv_placement *placement, clv_box_list list,
                         uint32_t first, clv_rect rect, clv_screen_boxes *projected);

// The same for one box.
clv_rect clv_plan_cull_box(const clv_plan *plan, const clv_placement *placement, clv_boxf box,
                           clv_rect rect);

static inline bool clv_plan_add(clv_plan *plan, clv_step step)
{
    return clv_rect_is_empty(step.rect) || clv_array_push(plan->context, &plan->steps, step);
}

#endif
