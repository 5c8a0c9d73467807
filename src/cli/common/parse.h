// From argv to cli_options, by the table.
#ifndef CLV_CLI_PARSE_H
#define CLV_CLI_PARSE_H

#include "cli/common/options.h"

// Reads the words after the command, so argv[0] is skipped. Free `options` whatever the result.
// With --help or --version the rest need not make sense.
bool cli_options_parse(cli_command command, int argc, char **argv, cli_options *options,
                       clv_error *error);
void cli_options_free(cli_options *options);

// The same a word at a time, which any thread may do. The strings must outlive the options. A name
// has no dashes, and a switch ignores its value.
cli_options cli_options_default(cli_command command);
bool cli_options_add_input(cli_options *options, const char *word, clv_error *error);
bool cli_options_set(cli_options *options, const char *name, const char *value, clv_error *error);
bool cli_options_finish(cli_options *options, clv_error *error);

#endif
