/* Finds the rows that are copies of earlier ones. */
#ifndef NETC_SPLIT_COPIES_H
#define NETC_SPLIT_COPIES_H

#include "pipeline/split/dataset.h"

/* The columns in which a copy agrees with its original: the inputs that identify no row, and then
 * the targets.  `own` is as `bind_own_lines` gives it. */
Schema copied_columns(Arena *arena, const BoundProgram *own, const Dataset *data);

/* As a dataset's `originals`; NULL if copies are too few to sway a score. */
const uint32_t *find_originals(Arena *arena, const Dataset *data, const Schema *columns);

#endif
