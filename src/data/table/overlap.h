/* Finds where one table of series goes over the same ground as another. */
#ifndef NETC_TABLE_OVERLAP_H
#define NETC_TABLE_OVERLAP_H

#include "base/rows.h"

/* Each array is indexed by row. */
typedef struct {
    RowSet rows;
    const uint32_t *series; /* numbered alike in both tables, by their keys */
    const double *times;
    LIST(const double *) channels; /* the other numbers, in one order in both */
} TimedRows;

typedef struct {
    RowSet repeats;  /* the rows of the later table that the earlier one has too */
    RowSet outdated; /* of both: at each time, the earlier row, unless the later has more gaps */
} SeriesOverlap;

/* A key and a date are enough to say that two rows are one, even if a value has been rounded or
 * revised since.  Otherwise, as with recordings whose clocks all start at 0, two series count as
 * one only if each channel has nearly the same values. */
SeriesOverlap overlap_find(Arena *arena, const TimedRows *earlier, const TimedRows *later,
                           size_t series_count, bool has_keys_and_dates);

/* The later rows that repeat an earlier series under any key, as when each export numbers its
 * recordings afresh.  Nearly all the rows that the two have at the same times must be equal. */
RowSet overlap_of_copies(Arena *arena, const TimedRows *earlier, const TimedRows *later,
                         size_t series_count);

#endif
