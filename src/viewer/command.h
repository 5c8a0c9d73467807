// The `cleave render` command that draws what the viewer shows.
#ifndef CLV_VIEWER_COMMAND_H
#define CLV_VIEWER_COMMAND_H

#include "viewer/view_state.h"

// One line for a POSIX shell, with no newline, which the caller frees. NULL when memory runs out.
char *command_for(const view_state *shown);

#endif
