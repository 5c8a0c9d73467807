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

// describe.c

void describe_scene(const struct aiScene *scene);

#endif
