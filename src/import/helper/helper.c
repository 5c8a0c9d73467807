#include "import/helper/helper.h"

#include "import/installed.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/wait.h>

enum { RECEIVE_BYTES = 1 << 16 };

clv_record_state clv_record_next(clv_bytes bytes, size_t *at, clv_record *record)
{
    clv_wire_header header;
    if (bytes.size - *at < sizeof header)
        return CLV_RECORD_PARTIAL;
    memcpy(&header, bytes.bytes + *at, sizeof header);
    // No real size is near these bounds, and below them the sum cannot overflow.
    if (!header.name_size || header.name_size > UINT32_MAX || header.body_size > INT64_MAX)
        return CLV_RECORD_DAMAGED;
    uint64_t name_room = clv_wire_padded(header.name_size);
    uint64_t room = sizeof header + name_room + clv_wire_padded(header.body_size);
    if (bytes.size - *at < room)
        return CLV_RECORD_PARTIAL;
    const char *name = bytes.bytes + *at + sizeof header;
    if (name[header.name_size - 1])
        return CLV_RECORD_DAMAGED;
    *record = (clv_record){header.type, header.index, name, name + name_room, header.body_size};
    *at += room;
    return CLV_RECORD_WHOLE;
}

static bool fail_with_cause(const clv_helper *helper, uint32_t cause, const char *text)
{
    clv_error *error = helper->load->error;
    const clv_helper_limits *limits = &helper->process.limits;
    const char *parser = helper->parser;
    switch (cause) {
    case CLV_WIRE_REFUSED: // It may quote the whole file.
        return clv_fail(error, CLV_ERROR_FORMAT, "%s cannot read it: %.300s", parser, text);
    case CLV_WIRE_UNSUPPORTED:
        return clv_fail(error, CLV_ERROR_UNSUPPORTED, "%.300s", text);
    case CLV_WIRE_OUT_OF_STACK:
        return clv_fail(
            error, CLV_ERROR_FORMAT,
            "%s crashed on it, by running out of stack: a part of it may contain itself", parser);
    case CLV_WIRE_OUT_OF_MEMORY:
        return clv_fail(error, CLV_ERROR_LIMIT,
                        "%s passed its memory limit of %" PRIu64 " MB in reading it", parser,
                        limits->memory_bytes >> 20);
    case CLV_WIRE_OUT_OF_TIME:
        return clv_fail(error, CLV_ERROR_LIMIT,
                        "%s passed its time limit of %" PRIu64 " s in reading it", parser,
                        limits->cpu_seconds);
    default:
        return clv_fail(
            error, CLV_ERROR_FORMAT,
            "%s crashed on it: it is damaged, or uses a part of its format that %s cannot read",
            parser, parser);
    }
}

// For a helper that ended without saying why.
static bool fail_with_silence(clv_helper *helper)
{
    int status = clv_process_stop(&helper->process);
    if (!helper->input_bytes)
        return clv_fail(
            helper->load->error, CLV_ERROR_UNSUPPORTED,
            "it needs the program %s, which ended as it started: %s's library may be missing",
            helper->program, helper->parser);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return clv_fail(helper->load->error, CLV_ERROR_LIMIT,
                        "%s was killed while reading it: the system may be short of memory",
                        helper->parser);
    return fail_with_cause(helper, CLV_WIRE_CRASHED, "");
}

bool clv_helper_send(clv_helper *helper, uint32_t type, const char *name, clv_bytes body)
{
    static const char zeros[8] = {0};
    clv_process *process = &helper->process;
    clv_wire_header header = {type, 0, strlen(name) + 1, body.size};
    return clv_process_send(process, &header, sizeof header) &&
           clv_process_send(process, name, header.name_size) &&
           clv_process_send(process, zeros, clv_wire_padded(header.name_size) - header.name_size) &&
           clv_process_send(process, body.bytes, body.size) &&
           clv_process_send(process, zeros, clv_wire_padded(body.size) - body.size);
}

// The answer grows only as bytes arrive, whatever size a header claims.
static bool receive_more(clv_helper *helper)
{
    size_t count = helper->answer.count, got;
    if (count > helper->process.limits.memory_bytes)
        return fail_with_cause(helper, CLV_WIRE_OUT_OF_MEMORY, "");
    if (!clv_array_reserve(helper->load->context, &helper->answer, count + RECEIVE_BYTES))
        return clv_fail_memory(helper->load->error);
    if (!clv_process_receive(&helper->process, helper->answer.items + count,
                             helper->answer.capacity - count, &got))
        return false;
    helper->answer.count += got;
    return got || fail_with_silence(helper);
}

bool clv_helper_receive(clv_helper *helper, clv_record *record)
{
    for (;;) {
        clv_record_state state =
            clv_record_next(clv_helper_answer(helper), &helper->answer_read, record);
        if (state == CLV_RECORD_DAMAGED)
            return clv_fail_answer(helper->load->error, helper->parser);
        if (state == CLV_RECORD_WHOLE)
            return record->type != CLV_WIRE_FAILURE ||
                   fail_with_cause(helper, record->index, record->name);
        if (!receive_more(helper))
            return false;
    }
}

static bool start(clv_helper *helper)
{
    clv_load *load = helper->load;
    clv_path path;
    clv_record hello;
    return clv_find_installed(helper->program, &path, load->error) &&
           clv_process_start(load->context, path.text, helper->parser, &helper->process,
                             load->error) &&
           clv_helper_receive(helper, &hello) &&
           ((hello.type == CLV_WIRE_HELLO && hello.index == CLV_WIRE_VERSION) ||
            clv_fail(load->error, CLV_ERROR_UNSUPPORTED, "%s belongs to another version of cleave",
                     path.text));
}

bool clv_helper_begin(clv_helper *helper, clv_load *load, const char *program, const char *parser)
{
    helper->load = load;
    helper->program = program;
    helper->parser = parser;
    bool ok = helper->process.id || start(helper);
    helper->answer.count = helper->answer_read = 0;
    return ok;
}

bool clv_helper_allow(clv_helper *helper, uint64_t bytes)
{
    helper->input_bytes += bytes;
    return clv_process_limit(&helper->process, clv_helper_limits_for(helper->input_bytes));
}

void clv_helper_close(clv_helper *helper)
{
    if (!helper->load)
        return;
    clv_process_stop(&helper->process);
    clv_array_free(helper->load->context, &helper->answer);
}
