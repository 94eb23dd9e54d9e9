/* Checks what the engines and the back ends may assume of a plan. */
#ifndef NETC_PLAN_VERIFY_H
#define NETC_PLAN_VERIFY_H

#include "core/plan/planner.h"

/* The first invariant that a plan made with these options breaks, or NULL. */
const char *plan_fault(Arena *arena, const Plan *plan, PlanOptions options);

/* As `graph_verify` does for a graph. */
void plan_verify(Arena *arena, const Plan *plan, PlanOptions options, const char *pass);

#endif
