// A scene that lives through many command lines.
//
// With and without a tree, a few samples along an intersection may fall differently. So the trees
// that one picture paid for are dropped before another that would have chosen otherwise, and no
// picture depends on those before it.
#ifndef CLV_PYTHON_SCENE_H
#define CLV_PYTHON_SCENE_H

#include "compiled/compiled.h"
#include "python/bridge.h"

struct clv_python_scene {
    clv_scene *scene;
    const clv_compiled *from_files; // Has the trees that .clv files brought, which always stay.
    clv_compile_def compiled_for;
    bool is_settled; // Compiling for that again would add nothing.
    uint32_t warnings_shown;
    char *dump;
};

// Drops all trees but those from files.
bool clv_python_scene_reset(clv_python_scene *own, clv_error *error);

// Takes all the present trees to be from files.
void clv_python_scene_keep_trees(clv_python_scene *own);

// Makes ready for clv_compile() with `def`.
bool clv_python_scene_expect(clv_python_scene *own, clv_compile_def def, clv_error *error);

#endif
