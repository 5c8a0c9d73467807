// From a command line to a scene that can be drawn, a step at a time. Only cli_report_warnings()
// prints, and any thread may take the steps.
#ifndef CLV_CLI_LOAD_H
#define CLV_CLI_LOAD_H

#include "cli/common/options.h"

// Loads the inputs into an empty scene, then applies --config and --style. After a failure the
// scene's CLV_FILES still say what was looked for.
bool cli_load(clv_scene *scene, const cli_options *options, clv_error *error);

// Compiles for views with `sort`, with or without trees as --effort says.
clv_compile_def cli_compile_def(const cli_options *options, clv_sort sort);
bool cli_compile(clv_scene *scene, const cli_options *options, clv_sort sort, clv_error *error);

// Whether this command, with these options, calls for clv_bake().
bool cli_wants_bake(const clv_scene *scene, const cli_options *options);

// Prints the scene's warnings from `*reported` on, and counts them there. Under --strict, fails if
// there were any.
bool cli_report_warnings(const clv_scene *scene, const cli_options *options, uint32_t *reported,
                         clv_error *error);

#endif
