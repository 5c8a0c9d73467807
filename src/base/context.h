// What the library has in place of global state.
#ifndef CLV_BASE_CONTEXT_H
#define CLV_BASE_CONTEXT_H

#include "base/clock.h"
#include "base/context_state.h"

// Tells the caller how far a task has come, from any thread. False asks the task to stop with
// CLV_ERROR_CANCELLED.
bool clv_progress(clv_context *context, const char *task, double done);

#endif
