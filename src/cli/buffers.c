#include "cli/buffers.h"

#include "cli/common/protect.h"
#include "cli/naming.h"

#include <stdlib.h>

enum { VALUE_BYTES = 4 };

// In the order of `buffer_paths` in the options.
static const struct {
    const char *option;
    char type;
    int channels;
} kinds[CLI_BUFFER_COUNT] = {
    {"depth", 'f', 1}, {"object", 'i', 1}, {"triangle", 'i', 1}, {"normal", 'f', 3}};

static bool find_path(cli_job *job, int kind, int frame, char path[CLI_NUMBERED_PATH_MAX])
{
    const char *pattern = job->options->buffer_paths[kind];
    cli_range range = job->options->frame_range;
    cli_name name;
    if (!cli_has_extension(pattern, "npy"))
        return cli_fail(&job->error, "%s: --%s writes a .npy file", pattern, kinds[kind].option);
    if (!cli_name_parse(pattern, &name, &job->error))
        return false;
    if (range.first != range.last && name.number_at == CLI_UNSET)
        return cli_fail(&job->error, "%s: %d frames need a number in the name, as in %s%%04d.npy",
                        pattern, range.last - range.first + 1, kinds[kind].option);
    cli_name_frame(&name, frame, path);
    return cli_protect_inputs(job->scene, job->options, path, &job->error);
}

// Returns the file's own name.
static const char *split_path(const char *path, char folder[CLI_NUMBERED_PATH_MAX])
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    snprintf(folder, CLI_NUMBERED_PATH_MAX, "%.*s.", (int)(name - path), path);
    return name;
}

// Neither need exist yet.
static bool is_same_place(const char *a, const char *b)
{
    char folders[2][CLI_NUMBERED_PATH_MAX];
    return strcmp(a, b) == 0 || cli_same_file(a, b) ||
           (strcmp(split_path(a, folders[0]), split_path(b, folders[1])) == 0 &&
            cli_same_file(folders[0], folders[1]));
}

bool cli_buffers_check(cli_job *job)
{
    const cli_options *options = job->options;
    char paths[CLI_BUFFER_COUNT][CLI_NUMBERED_PATH_MAX] = {""};
    for (int kind = 0; kind < CLI_BUFFER_COUNT; kind++) {
        if (!options->buffer_paths[kind])
            continue;
        const char *path = paths[kind];
        if (!find_path(job, kind, options->frame_range.first, paths[kind]))
            return false;
        for (int other = -1; other < kind; other++) {
            const char *taken = other < 0 ? options->output : paths[other];
            if (taken && is_same_place(taken, path))
                return cli_fail(&job->error, "%s: --%s and --%s both write to it", path,
                                other < 0 ? "output" : kinds[other].option, kinds[kind].option);
        }
    }
    return true;
}

static size_t bytes_of(int kind, const clv_view *view)
{
    return (size_t)view->width * (size_t)view->height * (size_t)kinds[kind].channels * VALUE_BYTES;
}

// Version 1.0 of the format: a magic string, a length, and a Python dictionary that is padded so
// that the values start on a multiple of 64 bytes.
static bool write_array(clv_writer writer, int kind, const clv_view *view, const void *values,
                        clv_error *error)
{
    enum { PREFIX_BYTES = 10, HEADER_BYTES = 128 };
    char header[HEADER_BYTES + 1] = "\x93NUMPY\1", dictionary[HEADER_BYTES - PREFIX_BYTES];
    header[PREFIX_BYTES - 2] = HEADER_BYTES - PREFIX_BYTES;
    snprintf(dictionary, sizeof dictionary,
             "{'descr': '<%c4', 'fortran_order': False, 'shape': (%d, %d%s), }", kinds[kind].type,
             view->height, view->width, kinds[kind].channels == 3 ? ", 3" : "");
    snprintf(header + PREFIX_BYTES, sizeof header - PREFIX_BYTES, "%-*s\n",
             HEADER_BYTES - PREFIX_BYTES - 1, dictionary);
    return writer.write(writer.user, header, HEADER_BYTES, error) &&
           writer.write(writer.user, values, bytes_of(kind, view), error);
}

bool cli_buffers_write(cli_job *job, clv_renderer *renderer, const clv_view *view, int frame)
{
    clv_error *error = &job->error;
    clv_file *files[CLI_BUFFER_COUNT] = {0};
    void *values[CLI_BUFFER_COUNT] = {0};
    bool ok = true, any = false;
    for (int kind = 0; ok && kind < CLI_BUFFER_COUNT; kind++) {
        char path[CLI_NUMBERED_PATH_MAX];
        if (!job->options->buffer_paths[kind])
            continue;
        any = true;
        files[kind] =
            find_path(job, kind, frame, path) ? clv_file_create(job->context, path, error) : NULL;
        values[kind] = malloc(bytes_of(kind, view));
        ok = files[kind] && (values[kind] || cli_fail_memory(error));
    }
    clv_buffers buffers = clv_buffers_default();
    buffers.depth = values[0];
    buffers.object = values[1];
    buffers.triangle = values[2];
    buffers.normal = values[3];
    ok = ok && (!any || clv_render_buffers(renderer, job->scene, view, &buffers, error));
    for (int kind = 0; ok && kind < CLI_BUFFER_COUNT; kind++)
        ok = !files[kind] ||
             write_array(clv_file_writer(files[kind]), kind, view, values[kind], error);
    for (int kind = 0; kind < CLI_BUFFER_COUNT; kind++) {
        ok = ok && (!files[kind] || clv_file_commit(files[kind], error));
        clv_file_destroy(files[kind]);
        free(values[kind]);
    }
    return ok;
}
