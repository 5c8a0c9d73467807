// Finding the reader for a file's extension. The table's rows are in formats.h. The formats of
// textures go by their contents instead, in image/decode.c.
#include "import/formats.h"

#include "compiled/file.h"
#include "scene/words.h"

#define TABLE_ROW(extension, read, kind) {extension, read, kind},
static const clv_input_format formats[] = {CLV_INPUT_FORMATS(TABLE_ROW)};

const clv_input_format *clv_input_format_of(const char *path)
{
    static const clv_input_format any_other = {NULL, clv_read_with_assimp, CLV_INPUT_MODEL};
    for (size_t i = 0; i < CLV_COUNT_OF(formats); i++)
        if (clv_same_word(clv_path_extension(path), formats[i].extension))
            return &formats[i];
    return &any_other;
}

const char *clv_input_extension(int index)
{
    return (size_t)index < CLV_COUNT_OF(formats) ? formats[index].extension : NULL;
}

// The core reads its own format, since it must do without the importers.
bool clv_read_compiled(clv_load *load, clv_bytes file)
{
    bool ok =
        clv_file_read(load->scene, load->node, file.bytes, file.size, load->is_first, load->error);
    load->settings = load->scene->settings;
    return ok;
}
