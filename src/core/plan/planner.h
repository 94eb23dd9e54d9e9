/* Turns a graph into a plan: it fuses nodes, makes buffers and kernels, and schedules them. */
#ifndef NETC_PLAN_PLANNER_H
#define NETC_PLAN_PLANNER_H

#include "core/graph/state.h"
#include "runtime/plan.h"

typedef struct {
    int capacity; /* the most rows in one run; 1 for a graph made for one row */
    int threads;  /* how many may share a run, in blocks of rows; 0 keeps the rows together */
    /* For a back end that has libm and no vectors: no padding, no polynomials, and tensors are
     * copied as they are now into the layouts that the kernels want.  The kernels keep the graph's
     * order, and have no phases. */
    bool portable;
    StateTensors state; /* of a portable plan: these have one layout, with any stride */
    bool bfloat16;      /* for large products; such a plan cannot be interpreted */
} PlanOptions;

/* The plan is owned by the graph's arena. */
Plan *plan_graph(Graph *graph, PlanOptions options);

#endif
