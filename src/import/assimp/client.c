#include "import/assimp/client.h"

#include "import/access.h"
#include "import/text.h"

// By its identity, so that naming one file in many ways wins no more memory or time.
static bool count_file(clv_assimp *assimp, const char *path, size_t size)
{
    clv_path key;
    clv_access_identify(assimp->load->access, path, &key);
    if (clv_index_find(&assimp->given, key.text) != CLV_NONE)
        return true;
    return (clv_index_add(assimp->load->context, &assimp->given, key.text, 0) ||
            clv_fail_memory(assimp->load->error)) &&
           clv_helper_allow(&assimp->helper, size);
}

// Assimp asks for a name as the input gives it, or with the input's folder before it.
static bool find_file(const clv_load *load, const char *name, clv_path *path)
{
    clv_path folder;
    clv_path_folder(load->path, &folder);
    size_t length = strlen(folder.text);
    if (strncmp(name, folder.text, length) == 0)
        name += length + strspn(name + length, length ? "/" : "");
    return clv_load_find(load, load->path, name, path);
}

// False when memory runs out. Nothing here may depend on whether the file exists.
static bool note_if_refused(clv_assimp *assimp, const char *path)
{
    clv_load *load = assimp->load;
    if (clv_access_allows(load->access, path))
        return true;
    // For every MD3 model Assimp guesses at a script three folders up.
    if (!assimp->refusal.code && !clv_same_word(clv_path_extension(path), "shader")) {
        clv_access_refuse(&assimp->refusal);
        clv_error_prefix(&assimp->refusal, "%s", path);
    }
    return clv_scene_note_file(load->scene, path, load->error);
}

// Assimp tries many names that the input does not need, so one that is missing is no fault.
static bool serve_file(clv_assimp *assimp, const char *name)
{
    clv_load *load = assimp->load;
    clv_path path;
    clv_bytes file = {0};
    if (!find_file(load, name, &path))
        return note_if_refused(assimp, path.text) &&
               clv_helper_send(&assimp->helper, CLV_WIRE_MISSING, "", file);
    if (!clv_load_read(load, path.text, &file))
        return load->error->code != CLV_ERROR_MEMORY &&
               clv_helper_send(&assimp->helper, CLV_WIRE_MISSING, "", file);
    bool ok = count_file(assimp, path.text, file.size) &&
              clv_helper_send(&assimp->helper, CLV_WIRE_CONTENTS, "", file);
    clv_free(load->context, file.bytes);
    return ok;
}

// Leaves the model's records, and no others, in the answer.
static bool receive_model(clv_assimp *assimp)
{
    clv_helper *helper = &assimp->helper;
    for (;;) {
        size_t start = helper->answer_read;
        clv_record record;
        if (!clv_helper_receive(helper, &record))
            return false;
        if (record.type != CLV_WIRE_OPEN && record.type != CLV_WIRE_END)
            continue;
        helper->answer.count = helper->answer_read = start;
        if (record.type == CLV_WIRE_END)
            return true;
        if (!serve_file(assimp, record.name))
            return false;
    }
}

bool clv_assimp_read_input(clv_load *load, clv_bytes file, clv_assimp *assimp)
{
    clv_helper *helper = &assimp->helper;
    assimp->load = load;
    bool ok =
        clv_helper_begin(helper, load, "cleave-assimp", "Assimp") &&
        clv_helper_allow(helper, file.size) &&
        clv_helper_send(helper, CLV_WIRE_IMPORT, load->path, file) && receive_model(assimp) &&
        clv_assimp_decode(load->context, clv_helper_answer(helper), &assimp->model, load->error);
    clv_process_stop(&helper->process);
    if (!assimp->refusal.code)
        return ok;
    // With nothing to draw, the refusal is the likely cause.
    if (ok && assimp->model.meshes.count)
        return clv_load_warn(load, CLV_WARN_MISSING_FILE, "%s", assimp->refusal.message);
    if (ok || load->error->code == CLV_ERROR_FORMAT)
        *load->error = assimp->refusal;
    return false;
}

void clv_assimp_close(clv_assimp *assimp)
{
    if (!assimp->load)
        return;
    clv_context *context = assimp->load->context;
    clv_helper_close(&assimp->helper);
    clv_assimp_model_free(context, &assimp->model);
    clv_index_free(context, &assimp->given);
}
