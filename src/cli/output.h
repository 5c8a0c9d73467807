// Where a command's data goes: to a file that appears whole or not at all, or to standard output.
#ifndef CLV_CLI_OUTPUT_H
#define CLV_CLI_OUTPUT_H

#include "cli/common/protect.h"
#include "cli/job.h"

// Closed when zeroed. Only one may be open at a time.
typedef struct cli_output {
    clv_file *file; // NULL for standard output.
    clv_writer writer;
} cli_output;

// Opens `path`, or standard output for "-". A terminal is refused `binary` data.
bool cli_output_open(cli_job *job, const char *path, bool binary, cli_output *output);

// Whether it is a device or a pipe, which takes one picture after another.
bool cli_output_is_stream(const cli_output *output);

// Keeps what was written if `ok`, and otherwise the old file. Returns whether all went well.
bool cli_output_close(cli_job *job, cli_output *output, bool ok);

// Fails unless the job may write its picture or scene to `path`: see protect.h. The name is
// cleave's choice if there is no -o.
bool cli_output_check(cli_job *job, const char *path);

// Where a report goes: standard output, unless -o has taken that.
FILE *cli_report_stream(const cli_options *options);

// Fails if anything that was printed has been lost.
bool cli_flush_stdout(clv_error *error);

// Has an interruption remove the unfinished file, and a closed pipe count as a failed write.
void cli_handle_signals(void);

#endif
