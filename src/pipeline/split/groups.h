/* Rows in; the part that each goes to out, with the rows of a group kept together. */
#ifndef NETC_SPLIT_GROUPS_H
#define NETC_SPLIT_GROUPS_H

#include "pipeline/model/model.h"

/* Rows that agree in all of the design's `group_columns` are a group; with none, each row is one.
 */
typedef struct {
    const Design *design;
    const Table *table;
    RowSet rows;
    const uint32_t *strata; /* by position in `rows`; a group counts as its first row's */
    const double *shares;   /* of the rows, for each part; they add up to 1 */
    int part_count;
    Random random;
} GroupDeal;

/* Each part's rows, in their order.  Every part with a share gets some, and each stratum is spread
 * as evenly as the groups allow.  NULL if there are too few groups for that. */
RowSet *deal_groups(Arena *arena, const GroupDeal *deal, size_t *group_count);

#endif
