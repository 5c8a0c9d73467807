// cleave-assimp, the helper program that runs Assimp, as import/assimp/wire.h describes.
#ifndef CLV_ASSIMP_HELPER_H
#define CLV_ASSIMP_HELPER_H

#include "helper/helper.h"
#include "import/assimp/wire.h"

#include <assimp/cfileio.h>
#include <assimp/scene.h>

// files.c

// Assimp's callbacks for reading `input` and the files that it names. They take over the message.
struct aiFileIO *files_start(message input);
void files_finish(void);

// repair.c

// Changes the bytes of an input that has an extension, and never their count.
void repair_input(const message *file);
void repair_up_axis(const struct aiScene *scene);

// NULL if there is none.
const struct aiMetadataEntry *find_metadata(const struct aiMetadata *data, const char *key);
double metadata_number(const struct aiMetadata *data, const char *key, double fallback);

// describe.c

void describe_scene(const struct aiScene *scene);

#endif
