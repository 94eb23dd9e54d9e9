/* Rough times for a plan, from its operation counts alone, so that a choice made from them is the
 * same at every run. */
#ifndef NETC_ENGINE_COST_H
#define NETC_ENGINE_COST_H

#include "base/arena.h"
#include "runtime/plan.h"

/* With less than this of a run to itself, a thread spends its time waiting for the others. */
#define LEAST_SECONDS_FOR_THREAD 4e-6

/* Seconds for one full run on one core. */
typedef struct {
    double interpreted, compiled;
} PlanCost;

PlanCost plan_cost(const Plan *plan);

/* For each kernel, whether `runs` of it repay compiling it, or only the JIT can run it.  NULL if
 * those kernels would not together repay loading the JIT. */
const bool *kernels_worth_compiling(Arena *arena, const Plan *plan, double runs);

#endif
