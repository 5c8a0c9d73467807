// The public face of the model writers.
#include "export/mesh/model.h"

bool clv_model_write(const clv_scene *scene, const clv_view *view, clv_model_format format,
                     const clv_export_def *def, clv_writer writer, clv_error *error)
{
    static bool (*const writers[])(const clv_model *, clv_writer, clv_error *) = {
        [CLV_MODEL_GLB] = clv_glb_write,
        [CLV_MODEL_OBJ] = clv_obj_write,
        [CLV_MODEL_PLY] = clv_ply_write,
    };
    if ((unsigned)format >= CLV_COUNT_OF(writers))
        return clv_fail(error, CLV_ERROR_ARGUMENT, "there is no model format %d", (int)format);
    clv_model model;
    bool ok = clv_model_arrange(&model, scene, view, def, error) &&
              writers[format](&model, writer, error);
    clv_model_free(&model);
    return ok;
}

bool clv_model_save(const clv_scene *scene, const clv_view *view, clv_model_format format,
                    const clv_export_def *def, const char *path, clv_error *error)
{
    clv_file *file = clv_file_create(scene->context, path, error);
    if (!file)
        return false;
    bool saved;
    // Nothing belongs beside a device or a pipe.
    if (format == CLV_MODEL_OBJ && clv_file_draft_path(file)) {
        clv_model model;
        saved = clv_model_arrange(&model, scene, view, def, error) &&
                clv_obj_save(&model, path, &file, error);
        clv_model_free(&model);
    } else {
        saved = clv_model_write(scene, view, format, def, clv_file_writer(file), error) &&
                clv_file_commit(file, error);
    }
    clv_file_destroy(file);
    return saved;
}
