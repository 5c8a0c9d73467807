// From argv to cli_options, by the table.
#ifndef CLV_CLI_PARSE_H
#define CLV_CLI_PARSE_H

#include "cli/common/options.h"

// Reads the words after the command, so argv[0] is skipped. Free `options` whatever the result.
// With --help or --version the rest need not make sense.
bool cli_options_parse(cli_command command, int argc, char **argv, cli_options *options,
                       clv_error *error);
void cli_options_free(cli_options *options);

#endif
