/* Finds where one table of series goes over the same ground as another. */
#ifndef NETC_TABLE_OVERLAP_H
#define NETC_TABLE_OVERLAP_H

#include "base/rows.h"

/* Each array is indexed by row. */
typedef struct {
    RowSet rows;
    const uint32_t *series; /* counted from 0 */
    size_t series_count;
    const double *times;
    const uint64_t *hashes; /* of all that a row holds, its time included */
} TimedRows;

/* Those of the `later` rows that the `earlier` ones have too, though perhaps with other values, as
 * after a revision.  Two recordings may have the same key and times, so two series count as one
 * only if they agree on most of the times that both have. */
RowSet rows_in_overlap(Arena *arena, const TimedRows *earlier, const TimedRows *later);

#endif
