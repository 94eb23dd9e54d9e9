/* The reasons for each row of a stream, as `predict` answers it: a row between two answers has
 * those of the last, and one before the first has NaN throughout. */
#ifndef NETC_EXPLAIN_SERIES_REASONS_H
#define NETC_EXPLAIN_SERIES_REASONS_H

#include "data/table/source.h"
#include "tools/explain/shapley.h"

typedef struct SeriesReasons SeriesReasons;

/* `whole` is the same file in memory, with its timeline. */
SeriesReasons *series_reasons_new(Arena *arena, Shapley *shapley, const Batch *whole);

/* As `shapley_run` gives them, for the stream's rows at hand.  `is_due` gets whether each has an
 * answer of its own. */
const Attribution *series_reasons_run(SeriesReasons *it, Arena *arena, const RowSource *stream,
                                      bool *is_due);

#endif
