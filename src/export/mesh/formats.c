// The formats that models are written in. A new one is a value of clv_model_format, a row here and
// a file with its writer. `cleave export` takes its choices from this table.
#include "export/mesh/model.h"

typedef struct model_format {
    const char *name;
    clv_finish finish;
    bool (*write)(const clv_model *model, clv_writer writer, clv_error *error);
    // Takes the place of `write` in a folder, for a format that has files beside it.
    bool (*save)(const clv_model *model, const char *path, clv_file **file, clv_error *error);
} model_format;

static const model_format formats[] = {
    [CLV_MODEL_GLB] = {"glb", CLV_FINISH_GLTF, clv_glb_write, NULL},
    [CLV_MODEL_OBJ] = {"obj", CLV_FINISH_MTL, clv_obj_write, clv_obj_save},
    [CLV_MODEL_PLY] = {"ply", CLV_FINISH_NONE, clv_ply_write, NULL},
};

const char *clv_model_format_name(clv_model_format format)
{
    return (unsigned)format < CLV_COUNT_OF(formats) ? formats[format].name : NULL;
}

static bool check_format(clv_model_format format, clv_error *error)
{
    return clv_model_format_name(format) ||
           clv_fail(error, CLV_ERROR_ARGUMENT, "there is no model format %d", (int)format);
}

bool clv_model_write(const clv_scene *scene, const clv_view *view, clv_model_format format,
                     const clv_export_def *def, clv_writer writer, clv_error *error)
{
    if (!check_format(format, error))
        return false;
    clv_model model;
    bool ok = clv_model_arrange(&model, formats[format].finish, scene, view, def, error) &&
              formats[format].write(&model, writer, error);
    clv_model_free(&model);
    return ok;
}

bool clv_model_save(const clv_scene *scene, const clv_view *view, clv_model_format format,
                    const clv_export_def *def, const char *path, clv_error *error)
{
    clv_file *file =
        check_format(format, error) ? clv_file_create(scene->context, path, error) : NULL;
    if (!file)
        return false;
    bool saved;
    // Nothing belongs beside a device or a pipe.
    if (formats[format].save && clv_file_draft_path(file)) {
        clv_model model;
        saved = clv_model_arrange(&model, formats[format].finish, scene, view, def, error) &&
                formats[format].save(&model, path, &file, error);
        clv_model_free(&model);
    } else {
        saved = clv_model_write(scene, view, format, def, clv_file_writer(file), error) &&
                clv_file_commit(file, error);
    }
    clv_file_destroy(file);
    return saved;
}
