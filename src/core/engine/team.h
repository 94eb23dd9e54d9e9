/* Running one plan over and over, with each run shared among threads. */
#ifndef NETC_ENGINE_TEAM_H
#define NETC_ENGINE_TEAM_H

#include "runtime/machine.h"

/* `begin` and `end` come before and after each run, on the calling thread alone.  `feed` fills
 * some rows of the inputs, on the thread that will work on them. */
typedef struct {
    PlanRun (*begin)(void *context);
    void (*feed)(void *context, Range rows);
    void (*end)(void *context);
    void *context;
} StepCallbacks;

/* Needs: a machine made for at least `threads`. */
void team_run(const Machine *machine, int threads, size_t count, const StepCallbacks *steps);

#endif
