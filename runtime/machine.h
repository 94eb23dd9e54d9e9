/* A plan bound to memory, ready to run.  The runtime allocates nothing and starts no threads. */
#ifndef NETC_RUNTIME_MACHINE_H
#define NETC_RUNTIME_MACHINE_H

#include "runtime/plan.h"

typedef struct {
    const Kernel *kernel;
    KernelCode *code; /* NULL to interpret it */
    void **operands;
} BoundKernel;

typedef struct {
    const Plan *plan;
    Tensor *inputs, *outputs;
    BoundKernel *kernels;
    char *workspaces; /* the interpreter's: one for each thread */
    size_t workspace_size;
} Machine;

/* One run of a plan. */
typedef struct {
    int rows;     /* from 1 to the plan's capacity */
    uint32_t key; /* decides the random numbers */
} PlanRun;

/* One of `count` threads that share a run.  The result is the same for any count. */
typedef struct {
    int index, count;
} Share;

typedef struct {
    int begin, end;
} Range;

/* The bytes that a machine needs, for runs shared by at most `threads`. */
size_t machine_size(const Plan *plan, int threads);

/* Needs: zeroed `memory` of that size, starting on a cache line.
 * `code` has an entry for each kernel, or is NULL to interpret them all. */
Machine machine_bind(const Plan *plan, KernelCode *const *code, void *memory);

/* The rows that fall to a thread.  It may fill them in the inputs with no barrier after. */
Range machine_rows(const Machine *machine, PlanRun run, Share share);

/* A thread's part of a phase.  Needs: all threads done with the phase before. */
void machine_run_phase(const Machine *machine, const Phase *phase, PlanRun run, Share share);

/* All the phases, on the calling thread. */
void machine_run(const Machine *machine, PlanRun run);

#endif
