// The files that an output must not replace.
#ifndef CLV_CLI_PROTECT_H
#define CLV_CLI_PROTECT_H

#include "cli/common/options.h"

// Whether both exist, and are one file or folder.
bool cli_same_file(const char *a, const char *b);

// Fails if an input or an option names the file at `path`, read or not. Such a slip is easy: the
// default picture of crate.obj is crate.png, which may well be its texture.
bool cli_protect_inputs(const clv_scene *scene, const cli_options *options, const char *path,
                        clv_error *error);

// For a name that cleave chose: fails if anything but cleave's own unchanged output has it.
bool cli_protect_users_file(const char *path, clv_error *error);

#endif
