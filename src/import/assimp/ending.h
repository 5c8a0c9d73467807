// Telling that a file was cut short, in the formats of which Assimp would draw what is left.
#ifndef CLV_IMPORT_ASSIMP_ENDING_H
#define CLV_IMPORT_ASSIMP_ENDING_H

#include "import/import.h"

// Fails if the file lacks the end that its format requires. Other faults are left to Assimp.
bool clv_check_ending(const char *extension, clv_bytes file, clv_error *error);

#endif
