#include "compiled/file/reader.h"

#include "base/pool.h"

static void fill_texture(void *data, size_t index, int worker)
{
    (void)worker;
    const clv_unfilled_texture *job = (const clv_unfilled_texture *)data + index;
    clv_texture_fill(job->texture, &job->image);
}

void clv_fill_textures(clv_file_reader *in)
{
    clv_parallel_for(in->scene->context, in->unfilled.count, fill_texture, in->unfilled.items);
    in->unfilled.count = 0;
}

bool clv_note_id(clv_file_reader *in, clv_kind kind, uint32_t id)
{
    return id != CLV_NONE &&
           (clv_array_push(in->scene->context, &in->ids[kind], id) || clv_fail_memory(in->error));
}

bool clv_resolve_id(clv_file_reader *in, clv_kind kind, uint32_t *id)
{
    static const char *const nouns[CLV_KINDS] = {[CLV_TEXTURES] = "texture",
                                                 [CLV_MATERIALS] = "material",
                                                 [CLV_MESHES] = "mesh",
                                                 [CLV_NODES] = "node",
                                                 [CLV_CAMERAS] = "camera"};
    if (*id >= in->ids[kind].count)
        return clv_fail_file(in, "there is no %s %u", nouns[kind], *id);
    *id = in->ids[kind].items[*id];
    return true;
}

bool clv_resolve_id_or_none(clv_file_reader *in, clv_kind kind, uint32_t *id)
{
    return *id == CLV_NONE || clv_resolve_id(in, kind, id);
}

void *clv_copy_stored_array(clv_file_reader *in, clv_stored_array array, size_t size)
{
    char *copy = clv_alloc(in->scene->context, array.count + 1, size);
    if (!copy) {
        (void)clv_fail_memory(in->error);
        return NULL;
    }
    if (array.stride == size)
        clv_parallel_copy(in->scene->context, copy, array.items, array.count * size);
    for (size_t i = 0; array.stride != size && i < array.count; i++)
        memcpy(copy + i * size, (const char *)array.items + i * array.stride, size);
    memset(copy + array.count * size, 0, size);
    return copy;
}
