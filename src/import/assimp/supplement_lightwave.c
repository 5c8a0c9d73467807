// Where the textures of a LightWave object are projected from.
#include "import/assimp/chunk.h"
#include "import/assimp/supplement.h"

typedef struct iff_chunk {
    const char *id;
    clv_bytes body;
} iff_chunk;

// The size of a chunk has four bytes, and that of one within it two.
static bool take_iff_chunk(clv_bytes *rest, clv_scalar size_type, iff_chunk *chunk)
{
    size_t header = 4 + clv_scalar_size(size_type),
           size = (size_t)clv_chunk_number(*rest, 4, size_type, true);
    if (rest->size < header)
        return false;
    *chunk = (iff_chunk){rest->bytes, {rest->bytes + header, CLV_MIN(size, rest->size - header)}};
    *rest = clv_chunk_skip(*rest, header + size + size % 2);
    return true;
}

static bool has_id(iff_chunk chunk, const char *id)
{
    return memcmp(chunk.id, id, 4) == 0;
}

static bool find_subchunk(clv_bytes rest, const char *id, clv_bytes *body)
{
    for (iff_chunk chunk; take_iff_chunk(&rest, CLV_UINT16, &chunk);)
        if (has_id(chunk, id)) {
            *body = chunk.body;
            return true;
        }
    return false;
}

static clv_vec3 find_vector(clv_bytes rest, const char *id, clv_vec3 fallback)
{
    clv_bytes body;
    return find_subchunk(rest, id, &body) ? clv_chunk_vector(body, 0, true) : fallback;
}

// Of the image layers that are on, Assimp gives first the lowest of colour, or else of another
// channel. `best` is the key by which that one sorts.
static void read_block(clv_bytes block, char best[32], clv_assimp_projector *projector)
{
    clv_bytes header, field, mapping = {block.bytes, 0};
    const char *ordinal =
        find_subchunk(block, "IMAP", &header) ? clv_chunk_string(&header, true) : NULL;
    if (!ordinal ||
        (find_subchunk(header, "ENAB", &field) && !clv_chunk_number(field, 0, CLV_UINT16, true)))
        return;
    char key[32] = "COLR";
    if (find_subchunk(header, "CHAN", &field) && field.size >= 4)
        key[0] = (char)(memcmp(field.bytes, "COLR", 4) == 0   ? 'C'
                        : memcmp(field.bytes, "DIFF", 4) == 0 ? 'D'
                                                              : 'Z');
    memcpy(key + 4, ordinal, strnlen(ordinal, sizeof key - 5));
    if (*best && strcmp(key, best) >= 0)
        return;
    memcpy(best, key, sizeof key);
    find_subchunk(block, "TMAP", &mapping);
    *projector = (clv_assimp_projector){find_vector(mapping, "CNTR", (clv_vec3){0, 0, 0}),
                                        find_vector(mapping, "SIZE", (clv_vec3){1, 1, 1}),
                                        find_vector(mapping, "ROTA", (clv_vec3){0, 0, 0})};
}

static bool read_surface(clv_load *load, clv_assimp_model *model, clv_bytes rest)
{
    const char *name = clv_chunk_string(&rest, true);
    clv_chunk_string(&rest, true); // The surface that it derives from.
    clv_assimp_projector projector = {.size = {1, 1, 1}};
    char best[32] = "";
    for (iff_chunk chunk; take_iff_chunk(&rest, CLV_UINT16, &chunk);)
        if (has_id(chunk, "BLOK"))
            read_block(chunk.body, best, &projector);
    clv_context *context = load->context;
    return !name ||
           (clv_array_push(context, &model->projectors, projector) &&
            clv_names_set(context, &model->projector_names, (uint32_t)model->projectors.count - 1,
                          name)) ||
           clv_fail_memory(load->error);
}

bool clv_supplement_lightwave(clv_load *load, clv_bytes file, clv_assimp_model *model)
{
    iff_chunk form, chunk;
    if (!take_iff_chunk(&file, CLV_UINT32, &form) || form.body.size < 4 ||
        memcmp(form.body.bytes, "LWOB", 4) == 0)
        return true;
    for (clv_bytes rest = clv_chunk_skip(form.body, 4); take_iff_chunk(&rest, CLV_UINT32, &chunk);)
        if (has_id(chunk, "SURF") && !read_surface(load, model, chunk.body))
            return false;
    return true;
}
