// Having a helper program parse for us. Damaged files, and some sound ones, make Assimp and Draco
// crash, loop or take all memory, so each runs in a process of its own, and no answer is trusted.
#ifndef CLV_IMPORT_HELPER_HELPER_H
#define CLV_IMPORT_HELPER_HELPER_H

#include "import/helper/process.h"
#include "import/helper/wire.h"

typedef struct clv_record {
    uint32_t type, index;
    const char *name;
    const void *body;
    size_t size;
} clv_record;

typedef enum clv_record_state {
    CLV_RECORD_WHOLE,
    CLV_RECORD_PARTIAL,
    CLV_RECORD_DAMAGED,
} clv_record_state;

// Reads the record at `*at` and, if it is whole, moves past it. The bytes are aligned to 8.
clv_record_state clv_record_next(clv_bytes bytes, size_t *at, clv_record *record);

#define clv_fail_answer(error, parser)                                                             \
    clv_fail(error, CLV_ERROR_FORMAT, "%s's answer makes no sense: the file may be damaged", parser)

// Not started when zeroed. After a failure only closing is left.
typedef struct clv_helper {
    clv_load *load;
    const char *program, *parser;
    clv_process process;
    CLV_ARRAY(char) answer;
    size_t answer_read;   // Where its next record starts.
    uint64_t input_bytes; // All that it has been given, which sets its limits.
} clv_helper;

// Starts `program`, which runs the library `parser`, unless it runs already. Empties the answer.
bool clv_helper_begin(clv_helper *helper, clv_load *load, const char *program, const char *parser);

// Raises its limits, for so many more bytes of input.
bool clv_helper_allow(clv_helper *helper, uint64_t bytes);

bool clv_helper_send(clv_helper *helper, uint32_t type, const char *name, clv_bytes body);

// Adds a record to the answer. The pointers of `record` last until the next call.
bool clv_helper_receive(clv_helper *helper, clv_record *record);

static inline clv_bytes clv_helper_answer(const clv_helper *helper)
{
    return (clv_bytes){helper->answer.items, helper->answer.count};
}

void clv_helper_close(clv_helper *helper);

#endif
