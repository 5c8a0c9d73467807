// The images that a Collada or FBX file declares. Assimp tells only of those that a material uses.
#ifndef CLV_IMPORT_ASSIMP_DECLARED_IMAGES_H
#define CLV_IMPORT_ASSIMP_DECLARED_IMAGES_H

#include "import/import.h"

// Notes each among the scene's files, so that no output replaces it. Other formats have none.
bool clv_note_declared_images(clv_load *load, const char *extension, clv_bytes file);

#endif
