#include "import/obj/blocks.h"

#include "import/text.h"

enum { MAX_INDEX_DIGITS = 9, MAX_NUMBERS = 7 };

typedef struct obj_chunk {
    clv_obj arrays;
    CLV_ARRAY(clv_obj_block) blocks;
    size_t blocks_passed;
    bool lacked_memory;
} obj_chunk;

// One line ---------------------------------------------------------------------------------------
//
// Each of these returns what follows, or NULL if the text is not plain.

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

static const char *past_line_end(const char *at)
{
    at += *at == '\r';
    return *at == '\n' ? at + 1 : NULL;
}

static const char *read_numbers(const char *at, double *values, int *count)
{
    for (*count = 0; is_blank(*at);) {
        at = skip_blanks(at);
        if (clv_ends_word(*at) || *count == MAX_NUMBERS)
            break;
        at = clv_parse_number(at, &values[(*count)++]);
        if (!at)
            return NULL;
    }
    return past_line_end(at);
}

// A negative index is not plain, since it counts from the vertices so far.
static inline const char *read_index(const char *at, uint32_t *index)
{
    const char *start = at;
    uint32_t number = 0;
    for (uint32_t digit; (digit = (uint32_t)(*at - '0')) <= 9; at++)
        number = number * 10 + digit;
    *index = number - 1;
    return number && at - start <= MAX_INDEX_DIGITS ? at : NULL;
}

static inline const char *read_corner(const char *at, uint32_t indices[CLV_OBJ_ATTRIBUTES])
{
    indices[CLV_OBJ_UV] = indices[CLV_OBJ_NORMAL] = CLV_NONE;
    at = read_index(at, &indices[CLV_OBJ_POSITION]);
    if (!at || *at != '/')
        return at;
    at = at[1] == '/' ? at + 1 : read_index(at + 1, &indices[CLV_OBJ_UV]);
    return at && *at == '/' ? read_index(at + 1, &indices[CLV_OBJ_NORMAL]) : at;
}

typedef struct chunk_reader {
    clv_context *context;
    obj_chunk *chunk;
    clv_obj *arrays;
    clv_obj_block block; // Still open.
} chunk_reader;

#define append(r, array, ...)                                                                      \
    ((r)->chunk->lacked_memory |= !clv_array_push((r)->context, &(r)->arrays->array, __VA_ARGS__))

static void note_indices(chunk_reader *r, size_t first_corner, const char *line)
{
    for (size_t i = first_corner; i < r->arrays->corners.count; i++)
        for (int attribute = 0; attribute < CLV_OBJ_ATTRIBUTES; attribute++) {
            uint32_t from_one = r->arrays->corners.items[i].indices[attribute] + 1; // 0 for none.
            if (from_one > r->block.needed[attribute]) {
                r->block.needed[attribute] = from_one;
                r->block.needed_at[attribute] = line;
            }
        }
}

static const char *read_face(chunk_reader *r, const char *line)
{
    size_t first = r->arrays->corners.count;
    const char *at = line + 1;
    while (at && is_blank(*at)) {
        at = skip_blanks(at);
        if (clv_ends_word(*at))
            break;
        clv_obj_corner corner;
        at = read_corner(at, corner.indices);
        append(r, corners, corner);
    }
    size_t size = r->arrays->corners.count - first;
    at = at && size >= 3 ? past_line_end(at) : NULL;
    if (!at) {
        r->arrays->corners.count = first;
        return NULL;
    }
    append(r, face_sizes, (uint32_t)size);
    note_indices(r, first, line);
    return at;
}

static const char *read_position(chunk_reader *r, const char *line)
{
    double v[MAX_NUMBERS] = {[6] = 1};
    int count;
    const char *next = read_numbers(line + 1, v, &count);
    bool has_color = count >= 6;
    bool is_first = r->arrays->positions.count == r->block.first.positions;
    bool others_have_colors = r->arrays->colors.count > r->block.first.colors;
    if (!next || !(count == 3 || has_color) || !(is_first || has_color == others_have_colors))
        return NULL;
    append(r, positions, (clv_vec3){v[0], v[1], v[2]});
    if (has_color)
        append(r, colors, (clv_color){(float)v[3], (float)v[4], (float)v[5], (float)v[6]});
    return next;
}

// Appends nothing unless the line is plain.
static const char *read_line(chunk_reader *r, const char *line)
{
    if (line[0] != 'v')
        return line[0] == 'f' ? read_face(r, line) : NULL;
    if (line[1] != 't' && line[1] != 'n')
        return read_position(r, line);
    double v[MAX_NUMBERS];
    int count;
    const char *next = read_numbers(line + 2, v, &count);
    if (next && line[1] == 't' && (count == 2 || count == 3))
        append(r, uvs, (clv_uv){(float)v[0], (float)v[1]});
    else if (next && count == 3)
        append(r, normals, clv_narrow((clv_vec3){v[0], v[1], v[2]}));
    else
        return NULL;
    return next;
}

// Chunks -----------------------------------------------------------------------------------------

static clv_obj_counts counts_of(const clv_obj *arrays)
{
    return (clv_obj_counts){arrays->positions.count, arrays->colors.count,
                            arrays->uvs.count,       arrays->normals.count,
                            arrays->corners.count,   arrays->face_sizes.count};
}

// Reads the plain lines that start from `at` up to `limit`, and returns the first other.
static const char *read_block(chunk_reader *r, const char *at, const char *limit)
{
    clv_obj_block *block = &r->block;
    *block = (clv_obj_block){at, at, r->arrays, .first = counts_of(r->arrays)};
    while (block->end < limit && (at = read_line(r, block->end)))
        block->end = at;
    block->past = counts_of(r->arrays);
    if (block->end > block->start && !clv_array_push(r->context, &r->chunk->blocks, *block))
        r->chunk->lacked_memory = true;
    return block->end;
}

static bool read_chunk(void *context, void *shared, const char *at, const char *limit)
{
    obj_chunk *kept = shared, chunk = *kept; // A copy shares no cache line with the next.
    clv_obj *arrays = &chunk.arrays;
    arrays->positions.count = arrays->colors.count = arrays->uvs.count = arrays->normals.count = 0;
    arrays->corners.count = arrays->face_sizes.count = chunk.blocks.count = chunk.blocks_passed = 0;
    chunk_reader r = {.context = context, .chunk = &chunk, .arrays = arrays};
    while (at < limit && !chunk.lacked_memory)
        at = clv_next_line(read_block(&r, at, limit), limit);
    for (size_t i = 0; i < chunk.blocks.count; i++)
        chunk.blocks.items[i].arrays = &kept->arrays;
    *kept = chunk;
    return !chunk.lacked_memory;
}

void clv_obj_blocks_open(clv_text_window *blocks, clv_context *context, const char *end)
{
    *blocks = (clv_text_window){context, end, read_chunk, context, .chunk_size = sizeof(obj_chunk)};
}

bool clv_obj_block_at(clv_text_window *blocks, const char *at, const clv_obj_block **block)
{
    *block = NULL;
    obj_chunk *chunk = clv_text_chunk_at(blocks, at);
    if (!chunk)
        return false;
    for (; chunk->blocks_passed < chunk->blocks.count; chunk->blocks_passed++) {
        const clv_obj_block *next = &chunk->blocks.items[chunk->blocks_passed];
        if (next->start >= at) {
            *block = next->start == at ? next : NULL;
            break;
        }
    }
    return true;
}

void clv_obj_blocks_close(clv_text_window *blocks)
{
    obj_chunk *chunks = blocks->chunks;
    for (size_t i = 0; i < blocks->chunk_count; i++) {
        clv_obj_free(blocks->context, &chunks[i].arrays);
        clv_array_free(blocks->context, &chunks[i].blocks);
    }
    clv_free(blocks->context, chunks);
}
