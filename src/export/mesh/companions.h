// Naming the files that go beside an OBJ: STEM.mtl, and STEM-0.png and so on.
#ifndef CLV_EXPORT_MESH_COMPANIONS_H
#define CLV_EXPORT_MESH_COMPANIONS_H

#include "export/mesh/model.h"

#include <limits.h>

// Readers split a statement at spaces, end it at '#', and continue it after a backslash.
#define CLV_NOT_IN_OBJ_NAMES " #\\"

enum {
    CLV_STEM_BYTES = CLV_LABEL_BYTES + 16,
    CLV_COMPANION_PATH_BYTES = PATH_MAX + CLV_STEM_BYTES + 16,
};

typedef struct clv_companions {
    const char *obj;  // Its path.
    int folder_bytes; // Of that path.
    char stem[CLV_STEM_BYTES];
    uint32_t image_count;
} clv_companions;

// The stem is the first of NAME, NAME-2, NAME-3 and so on with which nothing would be lost.
bool clv_companions_name(const clv_model *model, const char *obj, clv_companions *names,
                         clv_error *error);

// The images come first, and then the library. Returns `path`.
const char *clv_companion_path(const clv_companions *names, uint32_t index,
                               char path[CLV_COMPANION_PATH_BYTES]);

#endif
