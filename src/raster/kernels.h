// The rasteriser. It draws batches of fragments into one tile of a picture, in the order that it is
// told, and knows nothing of where that order comes from.
//
// It is written once, in kernel/, and compiled for each instruction set by the files of isa/.
#ifndef CLV_RASTER_KERNELS_H
#define CLV_RASTER_KERNELS_H

#include "raster/illumination.h"
#include "raster/shader.h"
#include "raster/source.h"

#include <cleave/render.h>

// A tile has at most this many samples on a side, so that it stays in a core's own cache. A smaller
// one starts a multiple of CLV_TILE_STEP pixels from the corner of the one that it is part of.
enum { CLV_TILE_SIDE = 240, CLV_TILE_STEP = 16 };

typedef struct clv_framebuffer {
    clv_image image; // The viewport.
    int samples;
    bool clears; // Otherwise drawing starts from what the image holds.
    clv_color background;
    bool has_depth;
    const clv_projection *projection; // How to read that depth.
} clv_framebuffer;

typedef enum clv_procedure {
    CLV_FAR_FIRST,  // Each surface is painted as it comes.
    CLV_NEAR_FIRST, // What hides closes its samples; the rest is kept, and painted in reverse.
    // As CLV_FAR_FIRST, but the depth test sees what this pass wrote, and not only earlier ones.
    CLV_DEPTH_BUFFERED,
    // The same for a pass that is all opaque: only the last surface on each sample is painted.
    CLV_DEPTH_FIRST,
    // Surfaces come in any order. Batches that are not in the sort mask come first, and all their
    // shaders hide. What shows of the others is sorted at each sample. There are no groups.
    CLV_PER_SAMPLE,
} clv_procedure;

// Called for each sample that is painted, in order.
typedef void clv_sample_callback(void *user, int x, int y, uint64_t rank, float inverse_depth,
                                 bool opaque);

typedef struct clv_pass_rules {
    const clv_projection *projection;
    const clv_shader *shaders;
    clv_illumination illumination;
    const uint32_t *strokes; // For a shader that `is_stroke`: which one each two triangles are of.
    clv_procedure procedure;
    bool tests_depth, writes_depth; // Some shader does.
    bool has_occluders;             // Some shader hides.
    bool defers_shading;            // For CLV_PER_SAMPLE: occluders are shaded in reverse, later.
    bool culls;                     // Whether a box may be reported as hidden.
} clv_pass_rules;

// A plane, in a source's coordinates, that cuts all of a batch.
typedef struct clv_clip_plane {
    clv_plane plane;
    double epsilon;
    bool keeps_back;
    bool keeps_within; // A triangle that lies in the plane.
} clv_clip_plane;

enum { CLV_BATCH_SIZE = 64, CLV_MAX_CLIP_PLANES = 4 };

typedef struct clv_batch {
    const clv_source *source;
    const clv_clip_plane *clip_planes;
    uint32_t clip_plane_count, count;
    bool whole;        // The primitives are triangles, and not the source's fragments.
    bool in_sort_mask; // Its samples join the open group's sort mask.
    // If set, these lie in the order of the primitives, which saves a cache miss for each.
    const clv_triangle *copies;
    const uint32_t *originals; // If set, each whole primitive's index in the geometry.
    // The slots up to the next multiple of CLV_MAX_LANES are read too, and must repeat earlier
    // ones.
    uint32_t primitives[CLV_BATCH_SIZE];
    clv_rect scissors[CLV_BATCH_SIZE]; // Within the tile.
    uint32_t tints[CLV_BATCH_SIZE];    // For CLV_NEEDS_TINTS; read when a primitive is drawn.
} clv_batch;

// A slot's triangle in the geometry if it is whole, and else its fragment.
static inline uint32_t clv_batch_item(const clv_batch *batch, uint32_t slot)
{
    return batch->originals ? batch->originals[batch->primitives[slot]] : batch->primitives[slot];
}

// A bit for each slot of a batch.
typedef struct clv_batch_visibility {
    uint64_t live;    // It may cover a sample, and that side of it is drawn.
    uint64_t front;   // Its front faces the eye.
    uint64_t slivers; // It is live, and may be thinner than CLV_SLIVER_WIDTH.
} clv_batch_visibility;

// In pixels. Snapping gives a triangle that is thinner than this most of its area.
#define CLV_SLIVER_WIDTH 0x1p-9F

// A point or a sprite: a rectangle of the screen, at one depth.
typedef struct clv_splat {
    float left, top, right, bottom; // Pixels from the viewport's top left.
    float inverse_depth;
    uint32_t color; // clv_pack_rgba().
    uint32_t part, primitive;
} clv_splat;

enum { CLV_MAX_LANES = 16 };

// Where some boxes can show, which may be nowhere, and how near they can be.
typedef struct clv_screen_boxes {
    int32_t left[CLV_MAX_LANES], top[CLV_MAX_LANES], right[CLV_MAX_LANES], bottom[CLV_MAX_LANES];
    float inverse_depth[CLV_MAX_LANES];
} clv_screen_boxes;

static inline clv_rect clv_screen_box_of(const clv_screen_boxes *projected, uint32_t box)
{
    return (clv_rect){projected->left[box], projected->top[box], projected->right[box],
                      projected->bottom[box]};
}

// Items that each start with a box.
typedef struct clv_box_list {
    const void *items;
    uint32_t item_size, count;
} clv_box_list;

typedef enum clv_tile_result {
    CLV_TILE_DONE,
    CLV_TILE_TOO_DEEP, // It would take too much memory. Nothing was written: draw it in parts.
    CLV_TILE_NO_MEMORY,
} clv_tile_result;

typedef struct clv_tile_counts {
    uint64_t fragments, sorted_samples;
    bool covered;
} clv_tile_counts;

// One thread's working memory. Only the kernels that made it can use it.
typedef struct clv_tile clv_tile;

typedef struct clv_kernels {
    uint32_t lanes; // A power of two.

    clv_tile *(*create)(clv_context *context);
    void (*destroy)(clv_tile *tile);

    // Passes come between these two. `on_sample` may be NULL. `counts` is added to.
    void (*begin)(clv_tile *tile, const clv_framebuffer *framebuffer, clv_rect rect,
                  clv_sample_callback *on_sample, void *user);
    clv_tile_result (*end)(clv_tile *tile, clv_tile_counts *counts);
    void (*begin_pass)(clv_tile *tile, const clv_pass_rules *rules);
    void (*end_pass)(clv_tile *tile);
    // Fills a row of the ground's texels, from the shadow maps.
    void (*shade_ground)(const clv_illumination *light, int row);
    // Before any pass, paints those texels.
    void (*draw_ground)(clv_tile *tile, const clv_pass_rules *rules);
    // Between passes, keeps the tile as it stands for CLV_TEXELS_COLOR and CLV_TEXELS_DEPTH.
    void (*capture)(clv_tile *tile);

    // Looks within `rect` for as many boxes as there are lanes, from the list's `first`.
    void (*project_boxes)(const clv_source *source, clv_box_list list, uint32_t first,
                          clv_rect rect, clv_screen_boxes *projected);
    // Whether nothing in a rectangle of the tile, and no nearer than this, could still show.
    bool (*is_hidden)(const clv_tile *tile, clv_rect rect, float inverse_depth);

    // Projects a batch, which must last until the next is set up.
    clv_batch_visibility (*set_up)(clv_tile *tile, const clv_batch *batch);
    // Draws live slots of that batch, in this order.
    void (*draw)(clv_tile *tile, const uint8_t *slots, uint32_t count);

    // The last call of a CLV_PER_SAMPLE pass in which every shader paints. The splats are in input
    // order, and each has the front face of its part.
    void (*draw_splats)(clv_tile *tile, const clv_splat *splats, uint32_t count,
                        const clv_placed_part *parts);

    // A group's first batches draw its sort mask. Wherever they cover a sample, all that is drawn
    // there until the group closes is put in order by depth. Groups nest.
    void (*open_group)(clv_tile *tile);
    void (*close_group)(clv_tile *tile);
} clv_kernels;

// Resolves CLV_ISA_AUTO. NULL if this build or this processor lacks the instruction set.
const clv_kernels *clv_kernels_for(clv_isa *isa);

// What each file of isa/ gives: NULL if it was compiled for another processor.
const clv_kernels *clv_scalar_kernels(void);
const clv_kernels *clv_sse2_kernels(void);
const clv_kernels *clv_avx2_kernels(void);
const clv_kernels *clv_avx512_kernels(void);
const clv_kernels *clv_neon_kernels(void);

// Surfaces in one plane are drawn by rising rank.
static inline uint64_t clv_rank(uint32_t submission, uint32_t triangle)
{
    return (uint64_t)submission << 32 | triangle;
}

#endif
