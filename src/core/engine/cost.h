/* Rough times for a plan, from its operation counts alone, so that a choice made from them is the
 * same at every run. */
#ifndef NETC_ENGINE_COST_H
#define NETC_ENGINE_COST_H

#include "runtime/plan.h"

/* With less than this of a run to itself, a thread spends its time waiting for the others. */
#define LEAST_SECONDS_FOR_THREAD 4e-6

/* In seconds, on one core. */
typedef struct {
    double interpreted, compiled; /* for one full run */
    double compiling;
} PlanCost;

PlanCost plan_cost(const Plan *plan);

#endif
