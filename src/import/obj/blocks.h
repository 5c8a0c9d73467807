// Reading ahead of the OBJ parser, on every core.
//
// Nearly all of a large file is plain `v`, `vt`, `vn` and `f` lines, which mean the same wherever
// they stand. A block is a stretch of those, read into arrays that the parser need only append.
// The parser reads every other line itself, and so gives every message.
#ifndef CLV_IMPORT_OBJ_BLOCKS_H
#define CLV_IMPORT_OBJ_BLOCKS_H

#include "import/obj/elements.h"
#include "import/read_ahead.h"

typedef struct clv_obj_counts {
    size_t positions, colors, uvs, normals, corners, face_sizes;
} clv_obj_counts;

// All of its positions have colours, or none has.
typedef struct clv_obj_block {
    const char *start, *end;
    const clv_obj *arrays; // It has their items from `first` up to `past`.
    clv_obj_counts first, past;
    // The highest index of each attribute, counted from 1, and the first line that has it.
    uint32_t needed[CLV_OBJ_ATTRIBUTES];
    const char *needed_at[CLV_OBJ_ATTRIBUTES];
} clv_obj_block;

// `end` is that of the text.
void clv_obj_blocks_open(clv_text_window *blocks, clv_context *context, const char *end);

// Gives the block that starts at `at`, or NULL. It lasts until the next call, whose `at` must be
// no lower. False when memory runs out.
bool clv_obj_block_at(clv_text_window *blocks, const char *at, const clv_obj_block **block);

void clv_obj_blocks_close(clv_text_window *blocks);

#endif
