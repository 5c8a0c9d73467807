// Builds the scene on a thread of its own, and again whenever a file that it was made from changes.
#ifndef CLV_VIEWER_LOADER_H
#define CLV_VIEWER_LOADER_H

#include "cli/common/options.h"

typedef struct loader loader;

typedef struct loader_progress {
    char task[64]; // Empty when there is nothing to do.
    double done;   // From 0 to 1.
} loader_progress;

// The rough light of a scene's maps, by which the same textures of another load can be replaced.
typedef struct loader_draft loader_draft;

// Says whether it changed the scene. Both accept NULL.
bool loader_draft_apply(const loader_draft *draft, clv_scene *scene);
void loader_draft_destroy(loader_draft *draft);

// What has happened since the last look.
typedef struct loader_update {
    clv_scene *scene;       // Compiled, or NULL. Whoever takes it destroys it, before the loader.
    clv_compile_job *trees; // Built for the latest scene, or NULL. To be destroyed likewise.
    loader_draft *draft;    // Likewise.
    cli_options options;    // Those that made the scene or, without one, the error.
    clv_error error;        // CLV_OK unless the latest build failed.
    loader_progress progress;
} loader_update;

// Starts on `options`, whose strings must outlive the loader. `wake` is called, from another
// thread, whenever there is an update.
loader *loader_create(const cli_options *options, void (*wake)(void), clv_error *error);
void loader_destroy(loader *self);

// Abandons the work in hand for these options. If they name other inputs and those fail, the loader
// goes back to the last that were good.
void loader_open(loader *self, const cli_options *options);

loader_update loader_take(loader *self);

#endif
