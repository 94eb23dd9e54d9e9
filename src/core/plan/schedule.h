/* The last steps of planning: when kernels run, and where their buffers lie. */
#ifndef NETC_PLAN_SCHEDULE_H
#define NETC_PLAN_SCHEDULE_H

#include "core/plan/planner.h"

/* Sorts the kernels into phases, and says how threads divide each one.
 * Needs: kernels in an order in which they can run. */
void schedule_kernels(Arena *arena, Plan *plan, int threads);

/* Gives each buffer with no data an offset in the scratch space.  Needs: the final order. */
void schedule_scratch(Arena *arena, Plan *plan, PlanOptions options);

#endif
