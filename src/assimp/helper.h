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

static inline clv_affine affine_of(const struct aiMatrix4x4 *m)
{
    return (clv_affine){
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

// describe_animation.c

void describe_deformation(const struct aiMesh *mesh);
void describe_animation(const struct aiAnimation *animation);

#endif
