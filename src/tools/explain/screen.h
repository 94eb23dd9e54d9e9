/* Narrows a very wide model's columns down to the few that move its answers most. */
#ifndef NETC_EXPLAIN_SCREEN_H
#define NETC_EXPLAIN_SCREEN_H

#include "tools/explain/permutation.h"

/* At most `wanted` of the `candidates`, which rise, in their order: all of them if there are no
 * more. `answers` are those of `rows`, which come in a random order. */
FieldSet screen_fields(Arena *arena, Permuter *permuter, const Batch *batch, RowSet rows,
                       const double *answers, FieldSet candidates, size_t wanted);

/* The model's inputs, but for an exposure that only scales its predictions. */
FieldSet feature_fields(Arena *arena, const Model *model);

#endif
