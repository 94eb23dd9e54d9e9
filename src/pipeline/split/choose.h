/* Settles `split = auto`: the held-out rows are to stand to the others as the rows to be predicted
 * will. */
#ifndef NETC_SPLIT_CHOOSE_H
#define NETC_SPLIT_CHOOSE_H

#include "pipeline/split/dataset.h"

/* Give the dataset its rule, and find its copies.  A test file, unless `test_paths` is NULL, shows
 * what the rows to be predicted are like.  A stated split stays, except that `ordered` goes by the
 * rows' time if they are in another order.  `own` is as `bind_own_lines` gives it. */
void split_choose(Arena *arena, const BoundProgram *own, Dataset *data, const Strings *test_paths,
                  const TableOptions *test_options, Diagnostics *diags);

#endif
