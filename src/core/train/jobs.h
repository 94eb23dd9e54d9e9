/* Runs independent jobs side by side, one on each core.  A last job that would run alone has all
 * the cores.
 *
 * A job writes its result to a place of its own, which the caller made beforehand.  Then neither
 * the results nor the diagnostics depend on the number of threads.
 *
 * Under `mpirun`, each rank takes the next job when it is free, and at the end all have every
 * result.  Last jobs that would leave ranks idle get several each, which share the lists inside. */
#ifndef NETC_TRAIN_JOBS_H
#define NETC_TRAIN_JOBS_H

#include "base/wire.h"
#include "core/train/train.h"

/* What one job has to hand. */
typedef struct {
    size_t index;
    Arena *arena; /* its own */
    Diagnostics *diags;
    Engine engine;   /* the list's, told how many jobs share its code */
    Monitor monitor; /* for training: passes progress on, and stops it once the list is stopped */
} Job;

typedef struct {
    size_t count;
    bool (*run)(void *context, const Job *job); /* false after an error */
    void *context;
    bool keeps_arenas; /* the jobs' arenas last as long as the caller's; else each ends with it */
    Engine engine;
    Monitor monitor; /* its `share_done` is of the whole list, and its `epoch` is 0 */
    size_t quorum;   /* a warning that fewer jobs give is put down to chance, and dropped */

    /* Describes the result of a job that succeeded.  Without it, each rank runs every job, and no
     * job may have a list of its own. */
    void (*transfer)(void *context, size_t index, Wire *wire);
} JobList;

typedef enum { JOBS_DONE, JOBS_FAILED, JOBS_CANCELLED } JobsOutcome;

/* Jobs start in order, and none starts after a failure or a cancellation.  `diags` gets what they
 * reported, each message once, as far as the first job that failed. */
JobsOutcome jobs_run(Arena *arena, const JobList *list, Diagnostics *diags);

/* How many jobs of the list run at once. */
int jobs_threads(const JobList *list);

#endif
