// What the programs tell their user: errors, warnings and progress, all on standard error.
#ifndef CLV_CLI_MESSAGE_H
#define CLV_CLI_MESSAGE_H

#include "cli/common/options.h"
#include "cli/common/words.h"

#define CLI_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef enum cli_status { CLI_SUCCESS, CLI_FOUND_FAULT, CLI_FAILURE } cli_status;

// Adds to the string in `text`, as much as fits.
void cli_append(char *text, size_t size, const char *format, ...) CLI_PRINTF(3);

void cli_set_error(clv_error *error, const char *format, ...) CLI_PRINTF(2);

// For `return cli_fail(...)`. Macros, so that static analysis can see the result.
#define cli_fail(error, ...) (cli_set_error(error, __VA_ARGS__), false)
#define cli_fail_memory(error) cli_fail(error, "out of memory")

// Adds "did you mean" to a message, if there is a guess. Always false, as cli_fail() is.
bool cli_suggest(clv_error *error, const char *prefix, const cli_guess *guess);

// Prints text that may come from a file, with '?' for what would control a terminal.
void cli_print_plain(FILE *to, const char *text);

// The same, added to the string in `text`: as many whole characters as fit.
void cli_append_plain(char *text, size_t size, const char *more);

void cli_print_error(const clv_error *error);

// The same, followed by where to find the command's help.
void cli_print_usage_error(cli_command command, const clv_error *error);

// Prints a warning. One that --strict forbids is not printed: the call fails with it instead.
bool cli_warn(const cli_options *options, clv_error *error, clv_warning warning, const char *format,
              ...) CLI_PRINTF(4);

// A progress callback for clv_context_def. It shows one line, only on a terminal and only once the
// program has run for long enough to be waited for.
bool cli_progress(void *user, const char *task, double done);

// The same, for a run of frames of which `frame` has just been finished.
void cli_progress_frames(const char *task, cli_range range, int frame);

// Erases that line, before anything else is printed. A signal handler may call it.
void cli_progress_clear(void);

// Milliseconds on a steady clock.
double cli_now_ms(void);

#endif
