/* Turns a graph's taps into a plan for following one series a row at a time. */
#ifndef NETC_MODEL_RING_PLAN_H
#define NETC_MODEL_RING_PLAN_H

#include "core/series/rings.h"
#include "pipeline/model/row_graph.h"

/* Each ring's graph is lowered as `rows` was.  `sources`, unless it is NULL, gets those row graphs,
 * with NULL for a ring of plain columns.  NULL after an error.
 * Needs: a model of series, and a graph that has all its outputs. */
RingPlan *ring_plan_of(const RowGraph *rows, RowGraph ***sources);

/* That of a model's integer programs, with only the reads that they take. */
const RingPlan *integer_ring_plan(Arena *arena, const Model *model, Diagnostics *diags);

#endif
