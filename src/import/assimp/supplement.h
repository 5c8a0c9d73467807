// Reading from a file what Assimp drops or gets wrong, and putting that into its model.
#ifndef CLV_IMPORT_ASSIMP_SUPPLEMENT_H
#define CLV_IMPORT_ASSIMP_SUPPLEMENT_H

#include "import/assimp/model.h"

// Rewrites, in place and with the same meaning, what is valid in a Collada file and Assimp refuses.
void clv_prepare_collada(clv_bytes file);

// Assimp has accepted the file, so what cannot be followed is passed over. False when memory runs
// out.
bool clv_assimp_supplement(clv_load *load, const char *extension, clv_bytes file,
                           clv_assimp_model *model);

bool clv_supplement_3ds(clv_load *load, clv_bytes file, clv_assimp_model *model);
bool clv_supplement_collada(clv_load *load, clv_bytes file, clv_assimp_model *model);
bool clv_supplement_lightwave(clv_load *load, clv_bytes file, clv_assimp_model *model);

#endif
