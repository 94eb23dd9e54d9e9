/* Assigns rows to parts, with the rows of a group kept together. */
#ifndef NETC_SPLIT_GROUPS_H
#define NETC_SPLIT_GROUPS_H

#include "pipeline/split/dataset.h"

/* With no group columns, each row is a group.  A group's stratum is its first row's. */
typedef struct {
    const Dataset *data;
    RowSet rows;
    const double *shares; /* of the rows, for each part; they add up to 1 */
    int part_count;
    Random random;
    bool last_part_trains; /* so a stratum of several groups keeps one there */
} GroupSplit;

/* Each part's rows, in their order.  Every part with a share gets some, and each stratum is spread
 * as evenly as the groups allow.  NULL if there are too few groups for that. */
RowSet *assign_groups(Arena *arena, const GroupSplit *request, size_t *group_count);

#endif
