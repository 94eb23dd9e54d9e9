/* Independent tasks, shared among threads for as long as that pays. */
#ifndef NETC_CSV_TASKS_H
#define NETC_CSV_TASKS_H

#include <stddef.h>

/* Start one with `(Team){.threads = threads}`; 0 means OpenMP's choice. */
typedef struct {
    int threads;
    unsigned rest;     /* runs to do alone, since a thread was kept waiting for a core */
    unsigned setbacks; /* how often that has happened lately */
} Team;

typedef void Task(void *context, size_t index);

/* Run `task` for each index below `count`; with no thread started if `team` is NULL.  Running out
 * of memory in any thread is passed on to the caller's `arena_try`. */
void run_tasks(Team *team, Task *task, void *context, size_t count);

#endif
