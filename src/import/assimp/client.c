#include "import/assimp/client.h"

#include "import/access.h"
#include "import/text.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum { RECEIVE_BYTES = 1 << 16 };

static bool fail_with_cause(const clv_assimp *assimp, uint32_t cause, const char *text)
{
    clv_error *error = assimp->load->error;
    const clv_helper_limits *limits = &assimp->process.limits;
    switch (cause) {
    case CLV_WIRE_REFUSED: // It may quote the whole file.
        return clv_fail(error, CLV_ERROR_FORMAT, "Assimp cannot read it: %.300s", text);
    case CLV_WIRE_UNKNOWN_FORMAT:
        return clv_fail(error, CLV_ERROR_UNSUPPORTED,
                        "its extension is not that of a model, a map or a scene, such as .glb, "
                        ".obj, .stl, .ply, .map, .json or .clv");
    case CLV_WIRE_OUT_OF_STACK:
        return clv_fail(error, CLV_ERROR_FORMAT,
                        "Assimp crashed on it, by running out of stack: a part of it may contain "
                        "itself");
    case CLV_WIRE_OUT_OF_MEMORY:
        return clv_fail(error, CLV_ERROR_LIMIT,
                        "Assimp passed its memory limit of %" PRIu64 " MB in reading it",
                        limits->memory_bytes >> 20);
    case CLV_WIRE_OUT_OF_TIME:
        return clv_fail(error, CLV_ERROR_LIMIT,
                        "Assimp passed its time limit of %" PRIu64 " s in reading it",
                        limits->cpu_seconds);
    default:
        return clv_fail(error, CLV_ERROR_FORMAT,
                        "Assimp crashed on it: it is damaged, or uses a part of its format that "
                        "Assimp cannot read");
    }
}

// For a helper that ended without saying why.
static bool fail_with_silence(clv_assimp *assimp)
{
    int status = clv_process_stop(&assimp->process);
    if (!assimp->input_bytes)
        return clv_fail(assimp->load->error, CLV_ERROR_UNSUPPORTED,
                        "it needs the program " CLV_HELPER_NAME ", which ended as it started: "
                        "Assimp's library may be missing");
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return clv_fail(assimp->load->error, CLV_ERROR_LIMIT,
                        "Assimp was killed while reading it: the system may be short of memory");
    return fail_with_cause(assimp, CLV_WIRE_CRASHED, "");
}

static bool send_record(clv_assimp *assimp, clv_wire_type type, const char *name, clv_bytes body)
{
    static const char zeros[8] = {0};
    clv_process *process = &assimp->process;
    clv_wire_header header = {type, 0, strlen(name) + 1, body.size};
    return clv_process_send(process, &header, sizeof header) &&
           clv_process_send(process, name, header.name_size) &&
           clv_process_send(process, zeros, clv_wire_padded(header.name_size) - header.name_size) &&
           clv_process_send(process, body.bytes, body.size) &&
           clv_process_send(process, zeros, clv_wire_padded(body.size) - body.size);
}

// The answer grows only as bytes arrive, whatever size a header claims.
static bool receive_more(clv_assimp *assimp)
{
    size_t count = assimp->answer.count, got;
    if (count > assimp->process.limits.memory_bytes)
        return fail_with_cause(assimp, CLV_WIRE_OUT_OF_MEMORY, "");
    if (!clv_array_reserve(assimp->load->context, &assimp->answer, count + RECEIVE_BYTES))
        return clv_fail_memory(assimp->load->error);
    if (!clv_process_receive(&assimp->process, assimp->answer.items + count,
                             assimp->answer.capacity - count, &got))
        return false;
    assimp->answer.count += got;
    return got || fail_with_silence(assimp);
}

// The record lasts until the next call.
static bool receive_record(clv_assimp *assimp, clv_record *record)
{
    for (;;) {
        clv_bytes answer = {assimp->answer.items, assimp->answer.count};
        clv_record_state state = clv_record_next(answer, &assimp->answer_read, record);
        if (state == CLV_RECORD_DAMAGED)
            return clv_fail_answer(assimp->load->error);
        if (state == CLV_RECORD_WHOLE)
            return record->type != CLV_WIRE_FAILURE ||
                   fail_with_cause(assimp, record->index, record->name);
        if (!receive_more(assimp))
            return false;
    }
}

static bool start(clv_assimp *assimp)
{
    clv_load *load = assimp->load;
    clv_path path;
    clv_record hello;
    return clv_helper_find(&path, load->error) &&
           clv_process_start(load->context, path.text, &assimp->process, load->error) &&
           receive_record(assimp, &hello) &&
           ((hello.type == CLV_WIRE_HELLO && hello.index == CLV_WIRE_VERSION) ||
            clv_fail(load->error, CLV_ERROR_UNSUPPORTED, "%s belongs to another version of cleave",
                     path.text));
}

static bool raise_limits(clv_assimp *assimp, size_t more_input)
{
    assimp->input_bytes += more_input;
    return clv_process_limit(&assimp->process, clv_helper_limits_for(assimp->input_bytes));
}

// By its inode, so that naming one file in many ways wins no more memory or time.
static bool count_file(clv_assimp *assimp, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    char key[48];
    snprintf(key, sizeof key, "%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    if (clv_index_find(&assimp->given, key) != CLV_NONE)
        return true;
    return (clv_index_add(assimp->load->context, &assimp->given, key, 0) ||
            clv_fail_memory(assimp->load->error)) &&
           raise_limits(assimp, (size_t)status.st_size);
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
               send_record(assimp, CLV_WIRE_MISSING, "", file);
    if (!clv_load_read(load, path.text, &file))
        return load->error->code != CLV_ERROR_MEMORY &&
               send_record(assimp, CLV_WIRE_MISSING, "", file);
    bool ok = count_file(assimp, path.text) && send_record(assimp, CLV_WIRE_CONTENTS, "", file);
    clv_free(load->context, file.bytes);
    return ok;
}

// Leaves the model's records, and no others, in the answer.
static bool receive_model(clv_assimp *assimp, bool serves_files)
{
    assimp->answer.count = assimp->answer_read = 0;
    for (;;) {
        size_t start = assimp->answer_read;
        clv_record record;
        if (!receive_record(assimp, &record))
            return false;
        if (record.type != CLV_WIRE_OPEN && record.type != CLV_WIRE_END)
            continue;
        assimp->answer.count = assimp->answer_read = start;
        if (record.type == CLV_WIRE_END)
            return true;
        if (!(serves_files ? serve_file(assimp, record.name)
                           : send_record(assimp, CLV_WIRE_MISSING, "", (clv_bytes){0})))
            return false;
    }
}

static bool import(clv_load *load, const char *name, clv_bytes file, bool serves_files,
                   clv_assimp *assimp)
{
    assimp->load = load;
    clv_assimp_model_free(load->context, &assimp->model);
    return (assimp->process.id || start(assimp)) && raise_limits(assimp, file.size) &&
           send_record(assimp, CLV_WIRE_IMPORT, name, file) &&
           receive_model(assimp, serves_files) &&
           clv_assimp_decode(load->context, (clv_bytes){assimp->answer.items, assimp->answer.count},
                             &assimp->model, load->error);
}

bool clv_assimp_read_input(clv_load *load, clv_bytes file, clv_assimp *assimp)
{
    bool ok = import(load, load->path, file, true, assimp);
    clv_process_stop(&assimp->process);
    if (!assimp->refusal.code)
        return ok;
    // With nothing to draw, the refusal is the likely cause.
    if (ok && assimp->model.meshes.count)
        return clv_load_warn(load, CLV_WARN_MISSING_FILE, "%s", assimp->refusal.message);
    if (ok || load->error->code == CLV_ERROR_FORMAT)
        *load->error = assimp->refusal;
    return false;
}

bool clv_assimp_read_bytes(clv_load *load, const char *name, clv_bytes file, clv_assimp *assimp)
{
    return import(load, name, file, false, assimp);
}

void clv_assimp_close(clv_assimp *assimp)
{
    if (!assimp->load)
        return;
    clv_context *context = assimp->load->context;
    clv_process_stop(&assimp->process);
    clv_assimp_model_free(context, &assimp->model);
    clv_array_free(context, &assimp->answer);
    clv_index_free(context, &assimp->given);
}
