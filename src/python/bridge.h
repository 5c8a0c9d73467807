// What the Python package needs besides the public API. Above all that is the command's own options
// and views, so that its keywords, defaults and pixels cannot drift from the command's.
#ifndef CLV_PYTHON_BRIDGE_H
#define CLV_PYTHON_BRIDGE_H

#include <cleave/cleave.h>

// Options ----------------------------------------------------------------------------------------

typedef struct clv_python_option {
    const char *name, *value, *help;
    const char *kind; // How it is spelled: "switch", "list", "color", "size", "range" or "plain".
    char choices[256];
    bool for_render, for_build, for_export;
} clv_python_option;

// A row of the command's table, which may be a heading with no name. False past the last.
CLV_API bool clv_python_option_at(size_t row, clv_python_option *option);

// Scenes -----------------------------------------------------------------------------------------

typedef struct clv_python_scene clv_python_scene;

CLV_API clv_python_scene *clv_python_scene_create(clv_context *context, clv_error *error);
CLV_API void clv_python_scene_destroy(clv_python_scene *own);
CLV_API clv_scene *clv_python_scene_get(clv_python_scene *own);

// Lists a node and its descendants in input order, and returns how many they are. `ids` is NULL, or
// has room for them.
CLV_API uint32_t clv_python_list_nodes(const clv_scene *scene, clv_node_id top, clv_node_id *ids);

// The scene as a .clv file, which lasts until the next call. With a NULL `size`, it only frees it.
CLV_API const char *clv_python_scene_dump(clv_python_scene *own, size_t *size, clv_error *error);

// Fills a new scene from that. Each node's id is then its place in input order.
CLV_API bool clv_python_scene_restore(clv_python_scene *own, const void *bytes, size_t size,
                                      clv_error *error);

// Jobs -------------------------------------------------------------------------------------------

// One command line.
typedef struct clv_python_job clv_python_job;

// `options` has a name and a value for each. Both lists end with NULL, and must outlive the job.
CLV_API clv_python_job *clv_python_job_create(const char *command, const char *const *inputs,
                                              const char *const *options, clv_error *error);
CLV_API void clv_python_job_destroy(clv_python_job *job);

typedef struct clv_python_plan {
    int width, height, first_frame, last_frame, threads;
} clv_python_plan;

CLV_API void clv_python_job_plan(const clv_python_job *job, clv_python_plan *plan);

// The warnings so far, a line each: the name, a space and the message. They last until the job is
// next used.
CLV_API const char *clv_python_job_warnings(clv_python_job *job);

// Reads the inputs if it is told to, and applies the options that change a scene.
CLV_API bool clv_python_job_load(clv_python_job *job, clv_python_scene *own, bool reads_inputs,
                                 clv_error *error);

// Does all that the command does once it has loaded.
CLV_API bool clv_python_job_run(clv_python_job *job, clv_python_scene *own, clv_context *context,
                                clv_error *error);

// Or, for `render`, step by step: chooses the camera and compiles; gives a frame's view, which
// points into the job; and takes the statistics of its drawing.
CLV_API bool clv_python_job_prepare(clv_python_job *job, clv_python_scene *own, clv_error *error);
CLV_API void clv_python_job_view(const clv_python_job *job, int frame, clv_view *view);
CLV_API bool clv_python_job_report(clv_python_job *job, int frame, const clv_stats *stats,
                                   clv_error *error);

#endif
