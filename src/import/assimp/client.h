// Having Assimp read a file, in its helper program.
#ifndef CLV_IMPORT_ASSIMP_CLIENT_H
#define CLV_IMPORT_ASSIMP_CLIENT_H

#include "import/assimp/model.h"
#include "import/cache.h"

// Empty when zeroed.
typedef struct clv_assimp {
    clv_assimp_model model;
    clv_load *load;
    clv_helper helper;
    clv_index given;   // The files that the helper has had, so that none counts twice.
    clv_error refusal; // Of the first file that the input may not read.
} clv_assimp;

// Fills in `model`, with no post-processing, from the input, whose contents are `file`, and the
// files that it names. The helper then ends.
bool clv_assimp_read_input(clv_load *load, clv_bytes file, clv_assimp *assimp);

void clv_assimp_close(clv_assimp *assimp);

#endif
