// --depth, --object, --triangle and --normal, each of which writes an array in NumPy's format.
#ifndef CLV_CLI_BUFFERS_H
#define CLV_CLI_BUFFERS_H

#include "cli/job.h"

// Fails if their names cannot serve for the job's frames.
bool cli_buffers_check(cli_job *job);

// Draws and writes those that were asked for.
bool cli_buffers_write(cli_job *job, clv_renderer *renderer, const clv_view *view, int frame);

#endif
