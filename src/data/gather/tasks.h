/* Shares independent tasks among threads, for as long as that pays. */
#ifndef NETC_GATHER_TASKS_H
#define NETC_GATHER_TASKS_H

#include "base/throttle.h"

/* For at most `threads`; 0 means OpenMP's choice. */
Throttle tasks_throttle(int threads);

typedef void Task(void *context, size_t index);

/* Run `task` for each index below `count`; with no thread started if `throttle` is NULL.  Running
 * out of memory in any thread is passed on to the caller's `arena_try`. */
void run_tasks(Throttle *throttle, Task *task, void *context, size_t count);

#endif
