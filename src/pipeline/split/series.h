/* Holds out rows of series that the program declares, so that no window or horizon is in two parts.
 */
#ifndef NETC_SPLIT_SERIES_H
#define NETC_SPLIT_SERIES_H

#include "pipeline/split/test_file.h"

/* The rule that `split = auto` stands for.  Needs: rows in the order of the table's timeline. */
SplitRule series_rule(Arena *arena, const TestFile *test, Diagnostics *diags);

/* The rule that holds out the end of each series. */
SplitRule series_ends(Arena *arena, const BoundProgram *own, const Table *table,
                      const char *reason);

/* Those of `rows` that share no step of their windows and horizons with a `held` row. */
RowSet rows_clear_of(Arena *arena, const Dataset *data, RowSet rows, RowSet held);

/* Those of the rows that are scored: in a series, those on which an answer is due. */
RowSet rows_to_score(Arena *arena, const Dataset *data, RowSet rows);

#endif
