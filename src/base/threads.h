/* Gets OpenMP's threads ready for a short parallel region. */
#ifndef NETC_BASE_THREADS_H
#define NETC_BASE_THREADS_H

#include <stdbool.h>

/* Wakes a team of `count`, each on a core of its own, and returns `count` for `num_threads`.
 *
 * A kernel may wake a thread on the core of the thread that woke it, and leave it there for longer
 * than the region lasts; two threads are then slower than one.  Nothing stays pinned. */
int threads_wake(int count);

enum { MOST_CORES = 1024 };

/* Marks the cores that the calling thread may run on: all, where threads cannot be bound. */
void threads_allowed_cores(bool allowed[MOST_CORES]);

#endif
