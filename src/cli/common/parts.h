// The options that show the inside of an assembly: --only, --hide, --explode and --section.
#ifndef CLV_CLI_PARTS_H
#define CLV_CLI_PARTS_H

#include "cli/common/options.h"

// Applies them in that order, so that a later one sees what the earlier have left.
bool cli_show_inside(clv_scene *scene, const cli_options *options, clv_error *error);

// Applies --explode alone.
bool cli_explode(clv_scene *scene, const cli_options *options, clv_error *error);

// Applies --hatch, --hatch-spacing and --no-caps to one cutaway.
void cli_style_cutaway(const cli_options *options, clv_cutaway *cutaway);

#endif
