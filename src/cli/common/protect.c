#include "cli/common/protect.h"

#include "cli/common/message.h"

#include <sys/stat.h>

static bool is_at(const struct stat *file, const char *path)
{
    struct stat other;
    return stat(path, &other) == 0 && file->st_dev == other.st_dev && file->st_ino == other.st_ino;
}

bool cli_same_file(const char *a, const char *b)
{
    struct stat file;
    return stat(a, &file) == 0 && is_at(&file, b);
}

static bool is_input(const clv_scene *scene, const cli_options *options, const struct stat *file)
{
    for (uint32_t id = 0; id < clv_scene_count(scene, CLV_FILES); id++)
        if (is_at(file, clv_scene_name(scene, CLV_FILES, id)))
            return true;
    // The scene does not hear of a WAD or a palette that no map called for.
    const cli_words *lists[] = {&options->inputs, &options->configs, &options->wads,
                                &options->palettes};
    for (size_t list = 0; list < CLI_COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            if (is_at(file, lists[list]->items[i]))
                return true;
    return false;
}

bool cli_protect_inputs(const clv_scene *scene, const cli_options *options, const char *path,
                        clv_error *error)
{
    struct stat file;
    return cli_is_stdout(path) || stat(path, &file) != 0 || !S_ISREG(file.st_mode) ||
           !is_input(scene, options, &file) ||
           cli_fail(error, "%s: the scene is read from this file; choose another name with -o",
                    path);
}

bool cli_protect_users_file(const char *path, clv_error *error)
{
    return clv_output_is_replaceable(path) ||
           cli_fail(error,
                    "%s: already exists, and is not a picture or scene as cleave left it; remove "
                    "it, or say where to write with -o",
                    path);
}
