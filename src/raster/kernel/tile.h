// A tile's memory.
//
// A stamp is the LANES pixels that one vector holds. A block is four stamps: 4 pixels across and
// LANES down, row after row, so that one vector of bytes can stand for it too. A band is a row of
// blocks. A cell is one of a block's samples, and a sample stamp is one of a cell's stamps.
#ifndef CLV_RASTER_KERNEL_TILE_H
#define CLV_RASTER_KERNEL_TILE_H

#include "raster/clip.h"
#include "raster/kernel/lanes.h"
#include "raster/kernels.h"
#include "raster/samples.h"

#include <assert.h>

enum {
    BLOCK_WIDTH = 4,
    BLOCK_STAMPS = 4,
    COLUMN_STAMPS = LANES < BLOCK_WIDTH ? BLOCK_STAMPS : 1, // Those of a block that differ in x.
    MAX_COLUMNS = CLV_TILE_SIDE / BLOCK_WIDTH,
    MAX_BANDS = CLV_TILE_SIDE / LANES,
    MAX_CELLS = MAX_COLUMNS * MAX_BANDS,
    MAX_SAMPLE_STAMPS = MAX_CELLS * BLOCK_STAMPS,
    BATCH_VECTORS = CLV_BATCH_SIZE / LANES,
};

#define ALL_PIXELS ((byte_set)(UINT64_MAX >> (64 - 4 * LANES)))

// Calls a function with the number of samples last, as a constant that its loops are unrolled by.
#define WITH_SAMPLES(function, tile, ...)                                                          \
    ((tile)->samples == 1   ? function(tile, __VA_ARGS__, 1)                                       \
     : (tile)->samples == 4 ? function(tile, __VA_ARGS__, 4)                                       \
                            : function(tile, __VA_ARGS__, CLV_MAX_SAMPLES))

// As CLV_ARRAY, for items that need more alignment than malloc gives.
#define ALIGNED_ARRAY(type)                                                                        \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
        void *allocation;                                                                          \
    }

// A stamp of colour: 16 bits a channel, times alpha, two channels to a lane.
typedef struct stamp_color {
    shorts red_blue, green_alpha;
} stamp_color;

// A crossing is where an edge meets a row, in pixels, plus CROSSING_SHIFT. The upper word of such a
// double counts 32nds of a pixel from CROSSING_ZERO, so it need not be converted. Far outside the
// viewport that word counts wrongly, but still compares rightly with those inside.
#define CROSSING_SHIFT 0x1p15
enum {
    CROSSING_ZERO = 0x40E00000,
    CROSSING_BITS = 5,
    COLUMN_ZERO = CROSSING_ZERO >> CROSSING_BITS
};
_Static_assert(CLV_MAX_IMAGE_SIDE < 1 << 15, "a viewport's crossings must share an exponent");

enum { STARTS_SPANS = INT32_MAX, ENDS_SPANS = INT32_MIN };
enum { MAX_CUT_EDGES = CLV_MAX_CUTS + CLV_MAX_CLIP_PLANES };

// An edge for each slot. Its crossing is intercept + slope * row, and it lies before that column.
typedef struct edges {
    VECTOR_ALIGNED double slope[CLV_BATCH_SIZE], intercept[CLV_BATCH_SIZE];
    int32_t role[CLV_BATCH_SIZE]; // STARTS_SPANS or ENDS_SPANS.
} edges;

// The same for the cuts, by their number times CLV_BATCH_SIZE, plus the slot.
typedef struct cut_edges {
    VECTOR_ALIGNED double slope[MAX_CUT_EDGES * CLV_BATCH_SIZE];
    double intercept[MAX_CUT_EDGES * CLV_BATCH_SIZE];
    int32_t role[MAX_CUT_EDGES * CLV_BATCH_SIZE];
} cut_edges;

// What each slot of the batch in hand covers.
typedef struct slot_edges {
    edges sides[3]; // The first starts spans, and the second ends them.
    int32_t left[CLV_BATCH_SIZE], right[CLV_BATCH_SIZE]; // Viewport columns, from COLUMN_ZERO.
    int32_t top[CLV_BATCH_SIZE], bottom[CLV_BATCH_SIZE]; // Subpixels of the viewport.
    uint32_t first_band[CLV_BATCH_SIZE], bands[CLV_BATCH_SIZE];
    uint32_t first_block[CLV_BATCH_SIZE], blocks[CLV_BATCH_SIZE]; // Along a band.
} slot_edges;

// LANES triangles, snapped to the screen.
typedef struct snapped {
    ints x[3], y[3];
    ints clockwise;
} snapped;

// A rectangle of the screen in each lane.
typedef struct boxes {
    ints left, top, right, bottom;
} boxes;

// LANES primitives of the batch in hand.
typedef struct shapes {
    snapped screen;
    boxes box; // In subpixels: what the scissor and the cuts leave.
    uint32_t vertex[3][LANES];
    ints part, back;
    points position[3], clip[3];
    floats inverse_w[3];
    lane_set live, clipped;
    uint32_t ready; // The CLV_NEEDS_ flags that its surfaces have been given.
} shapes;

// A value across a triangle: that at the first corner, plus a plane over the surface's `total`. It
// keeps to a range where a pixel's centre lies outside the triangle.
typedef struct attribute {
    points plane;
    floats first, low, high;
} attribute;

// Where LANES triangles lie in depth.
typedef struct depth_planes {
    floats origin_x, origin_y; // The pixel that `inverse_depth` is measured from.
    points inverse_depth;
    floats farthest, nearest;
    // The true inverse depth is within its value x slack_factor + slack of what is computed.
    floats slack_factor, slack;
    points facing;              // The plane's normal in view space.
    words submission, triangle; // The halves of clv_rank().
} depth_planes;

// One of them.
typedef struct depth_plane {
    float origin_x, origin_y;
    clv_vec3f inverse_depth;
    float farthest, nearest, slack_factor, slack;
    clv_vec3f facing;
    uint64_t rank;
} depth_plane;

// The tangents at the corners of LANES triangles, in view space and of any length.
typedef struct corner_tangents {
    points corners[3];
    floats handedness;
} corner_tangents;

// What colours LANES triangles. Fragments read it from their whole triangle, so no cut can show.
typedef struct surfaces {
    floats origin_x, origin_y; // The pixel that the planes below are measured from.
    // Dotted with (x, y, 1), the first two over the third are the weights of corners 1 and 2.
    points weight[2], total;
    floats volume;       // Over it, the total is 1 / w.
    attribute headlight; // Out of 65535, with `first` taken into the plane.
    depth_planes depth;
    points normals[3]; // At the corners of the side that is seen, like the tangents.
    ints back;
    attribute uv[2][2], color[4];
    corner_tangents tangents[2]; // By the texture coordinates that missing ones are derived from.
} surfaces;

// Where a block lies in the tile. It is also a word, so that those of a band can be listed at once.
typedef union block_place {
    struct {
        uint16_t block;
        uint8_t column, band;
    };
    uint32_t word;
} block_place;

// The next block along a band is NEXT_BLOCK on.
enum { NEXT_BLOCK = 0x10001 };

INLINE block_place where_of(uint32_t block, uint32_t column, uint32_t band)
{
    return (block_place){.word = block | column << 16 | band << 24};
}

// A block that a triangle covers some of.
typedef struct hit {
    uint32_t surface; // An index into the tile's surfaces, times LANES, plus the lane.
    block_place where;
} hit;

// A stamp that a hit covers some of: the hit's index times BLOCK_STAMPS, plus the stamp.
typedef uint32_t patch_id;

// Hits of one shader, in order. They go through each stage together, which keeps its loop tight.
enum { FULL_HITS = 192, MAX_HITS = 256, MAX_PATCHES = MAX_HITS * BLOCK_STAMPS };
typedef struct hit_list {
    const clv_shader *shader;
    uint32_t count;
    hit hits[MAX_HITS];
    byte_set covered[MAX_HITS * CLV_MAX_SAMPLES]; // The cells of each hit in turn.
    bool listed;                                  // Whether the patches below are these hits'.
    uint32_t patch_count;
    patch_id patches[MAX_PATCHES + LANES];
    byte_set touched[MAX_HITS + LANES]; // Each hit's pixels when the patches were listed.
} hit_list;

INLINE void clear_hits(hit_list *list)
{
    list->count = 0;
    list->listed = false;
}

// A hit that is coloured and waits to be sorted.
typedef struct unsorted_hit {
    depth_plane plane;
    const clv_shader *shader;
    uint32_t first_color;
    uint16_t stamps;       // A bit for each that it covers some of.
    uint16_t color_stamps; // Those that have a colour each; none if it has just one.
} unsorted_hit;

// Hits of one block that are sorted together: a range of the sorter's `members`.
typedef struct hit_stack {
    block_place where;
    uint32_t first, count;
} hit_stack;

// One surface in each lane of a sample stamp, or a hole where it has none.
typedef struct depth_layer {
    floats least, most; // Its range of inverse depth.
    stamp_color color;
    ints hit; // An index into the sorter's hits. -1 for a hole.
} depth_layer;

// Samples in a group's sort mask.
typedef struct mask_entry {
    byte_set samples;
    block_place where;
    uint32_t sample;
} mask_entry;

typedef struct sorter {
    byte_set taken[MAX_CELLS], closing[MAX_CELLS]; // All zero while no group is open.
    uint32_t last_hit[MAX_CELLS];                  // By block. All CLV_NONE while none waits.
    CLV_ARRAY(mask_entry) mask_entries;
    CLV_ARRAY(size_t) groups; // Where each open group's mask entries start.
    CLV_ARRAY(unsorted_hit) hits;
    CLV_ARRAY(uint32_t) earlier_hit; // For each hit, the one before it in its block.
    CLV_ARRAY(byte_set) covered;     // For each hit, the samples that are in no stack yet.
    ALIGNED_ARRAY(stamp_color) colors;
    CLV_ARRAY(hit_stack) stacks;
    CLV_ARRAY(uint32_t) members;
    CLV_ARRAY(byte_set) member_samples;
    // For the stack in hand:
    CLV_ARRAY(uint64_t) keys;
    ALIGNED_ARRAY(depth_layer) layers;
    CLV_ARRAY(uint32_t) indices;
    CLV_ARRAY(lane_set) lanes;
} sorter;

// The nearest surface so far that hides each sample, where the order of drawing does not tell.
typedef struct occluders {
    floats least[MAX_SAMPLE_STAMPS]; // The least inverse depth that it can have.
    words plane[MAX_SAMPLE_STAMPS]; // Only for CLV_PER_SAMPLE: an index into `planes`, as in a hit.
    ALIGNED_ARRAY(depth_planes) planes;
    uint32_t first_plane; // That of the batch's first slot, or CLV_NONE until it has some.
    bool cleared;         // Whether `least` means anything yet in this pass.
} occluders;

// The inverse depths at which a splat must be sorted with a block's waiting hits. One that is
// farther lies behind them all.
typedef struct depth_window {
    float least, most;
} depth_window;

// What the last segment of a translucent stroke did to each sample of a sample stamp.
typedef struct stroke_samples {
    stamp_color before, after;
    ints stroke; // -1 for none.
} stroke_samples;

// Hits of one shader or, with none, stacks.
typedef struct deferred_run {
    const clv_shader *shader;
    size_t first, count;
} deferred_run;

// What is painted in reverse when the pass ends.
typedef struct deferred {
    CLV_ARRAY(deferred_run) runs;
    CLV_ARRAY(hit) hits;
    CLV_ARRAY(byte_set) covered;
    size_t surface_count; // These are in use, and the next batch's come after.
} deferred;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): a thread has one, grouped by topic.
struct clv_tile {
    stamp_color color[MAX_SAMPLE_STAMPS];
    floats depth[MAX_SAMPLE_STAMPS], earlier_depth[MAX_SAMPLE_STAMPS];
    stamp_color captured_color[MAX_SAMPLE_STAMPS]; // By pixel, not by sample.
    floats captured_depth[MAX_SAMPLE_STAMPS];
    // Each lane's place in the viewport, by column or band and then by stamp.
    floats pixel_x[MAX_COLUMNS][COLUMN_STAMPS], pixel_y[MAX_BANDS * BLOCK_STAMPS];
    doubles band_rows[MAX_BANDS][HALVES]; // The rows of each band, in the viewport.
    ints band_levels[MAX_BANDS];          // Their centres, in subpixels.
    block_place band_starts[MAX_BANDS];   // Their first blocks.
    words block_columns[MAX_COLUMNS];     // The low byte of each pixel's column, less 128.
    shapes shapes[BATCH_VECTORS];
    slot_edges slot_edges;
    VECTOR_ALIGNED int32_t shaders[CLV_BATCH_SIZE];
    uint32_t first_cuts[CLV_BATCH_SIZE], cut_counts[CLV_BATCH_SIZE];
    cut_edges cuts;
    depth_window windows[MAX_CELLS]; // By block.
    CLV_ARRAY(uint64_t) splat_keys;
    occluders occluders;
    sorter sorter;
    byte_set open[MAX_CELLS + LANES]; // The samples that nothing has hidden yet.
    uint32_t strips[CLV_BATCH_SIZE * MAX_BANDS + LANES];
    uint64_t clipped_slots, live_vectors;
    clv_clipped clipped[CLV_BATCH_SIZE];
    hit_list pending, diverted;
    deferred deferred;
    ALIGNED_ARRAY(surfaces) surfaces;
    ALIGNED_ARRAY(stroke_samples) strokes; // By sample stamp. Empty until a pass paints one.

    clv_context *context;
    void *allocation;
    const clv_framebuffer *framebuffer;
    const clv_pass_rules *rules;
    const clv_batch *batch;
    const floats *tested_depth;
    clv_sample_callback *on_sample;
    void *sample_user;
    clv_rect rect;
    int samples, columns, bands;
    uint32_t first_surface;       // That of the batch's first slot.
    bool has_cuts, mixes_shaders; // Among the batch's live slots.
    bool filled, captured; // Whether `color` and `depth`, or the captured ones, mean anything yet.
    clv_tile_result result;
    clv_tile_counts counts;
};

INLINE uint32_t triangle_in(const clv_batch *batch, uint32_t slot)
{
    uint32_t item = clv_batch_item(batch, slot);
    return batch->whole ? item : batch->source->fragments[item].triangle;
}

INLINE size_t cell_count(const clv_tile *tile)
{
    return (size_t)tile->columns * (size_t)tile->bands * (size_t)tile->samples;
}

// One stamp's share of a cell.
INLINE lane_set stamp_lanes(byte_set cell, uint32_t stamp)
{
    return (lane_set)(cell >> stamp * LANES) & ALL_LANES;
}

// The same for the stamps of a list of cells, counted through.
INLINE lane_set lanes_in(const byte_set *cells, size_t stamp)
{
    if (LANES < 8)
        return stamp_lanes(cells[stamp / BLOCK_STAMPS], stamp % BLOCK_STAMPS);
    uint16_t lanes = 0;
    memcpy(&lanes, (const char *)cells + stamp * (LANES / 8), LANES / 8);
    return lanes;
}

INLINE byte_set cell_bits(lane_set lanes, uint32_t stamp)
{
    return (byte_set)lanes << stamp * LANES;
}

// Where a tile has too many layers to keep, it is drawn in parts. The smallest take what they need.
static bool within_budget(clv_tile *tile)
{
    enum { BUDGET_BYTES = 24 << 20 };
    size_t used = tile->deferred.surface_count * sizeof(surfaces) +
                  tile->deferred.hits.count * sizeof(hit) +
                  tile->deferred.covered.count * sizeof(byte_set) +
                  tile->occluders.planes.count * sizeof(depth_planes) +
                  tile->sorter.hits.count * sizeof(unsorted_hit) +
                  tile->sorter.colors.count * sizeof(stamp_color);
    bool divisible = tile->rect.right - tile->rect.left > CLV_TILE_STEP ||
                     tile->rect.bottom - tile->rect.top > CLV_TILE_STEP;
    if (used > BUDGET_BYTES && divisible && tile->result == CLV_TILE_DONE)
        tile->result = CLV_TILE_TOO_DEEP;
    return tile->result == CLV_TILE_DONE;
}

// After a failure the tile draws nothing more, and `end` reports it.
#define make_room(tile, array, more)                                                               \
    (clv_array_reserve((tile)->context, array, (array)->count + (more)) ||                         \
     ((tile)->result = CLV_TILE_NO_MEMORY, false))

// Returns the items, moved or not.
static void *grow_aligned(clv_tile *tile, void *items, size_t count, size_t wanted, size_t size,
                          size_t *capacity, void **allocation)
{
    void *larger, *moved = clv_alloc_aligned(tile->context, 2 * wanted, size, &larger);
    if (!moved) {
        tile->result = CLV_TILE_NO_MEMORY;
        return items;
    }
    if (count)
        memcpy(moved, items, count * size);
    clv_free(tile->context, *allocation);
    *allocation = larger;
    *capacity = 2 * wanted;
    return moved;
}

#define make_aligned_room(tile, array, more)                                                       \
    ((array)->count + (more) <= (array)->capacity ||                                               \
     ((array)->items =                                                                             \
          grow_aligned(tile, (array)->items, (array)->count, (array)->count + (more),              \
                       sizeof *(array)->items, &(array)->capacity, &(array)->allocation),          \
      (array)->count + (more) <= (array)->capacity))

#endif
