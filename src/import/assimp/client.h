// Having Assimp read a file. It runs in a helper process, since damaged files, and some sound ones,
// make it crash, loop or take all memory.
#ifndef CLV_IMPORT_ASSIMP_CLIENT_H
#define CLV_IMPORT_ASSIMP_CLIENT_H

#include "import/assimp/model.h"
#include "import/assimp/process.h"
#include "import/cache.h"

// Empty when zeroed. The helper starts with the first import and serves later ones too.
typedef struct clv_assimp {
    clv_assimp_model model; // Of the last import.
    clv_load *load;
    clv_process process;
    CLV_ARRAY(char) answer;
    size_t answer_read;   // Where its next record starts.
    uint64_t input_bytes; // All that the helper has been given, which sets its limits.
    clv_index given;      // The files among that, so that none counts twice.
    clv_error refusal;    // Of the first file that the input may not read.
} clv_assimp;

// These fill in `model`, with no post-processing. After a failure only closing is left.

// Reads the input, whose contents are `file`, and the files that it names. The helper then ends.
bool clv_assimp_read_input(clv_load *load, clv_bytes file, clv_assimp *assimp);

// Reads a file that needs no other. Its name gives its format.
bool clv_assimp_read_bytes(clv_load *load, const char *name, clv_bytes file, clv_assimp *assimp);

void clv_assimp_close(clv_assimp *assimp);

#endif
