/* Where the rows of a table, or of one batch of a stream, lie in their series. */
#ifndef NETC_TABLE_TIMELINE_H
#define NETC_TABLE_TIMELINE_H

#include "data/table/pace.h"
#include "data/table/series_order.h"

struct Timeline {
    RowSet order;      /* by series, and within each in time */
    const Tick *ticks; /* for each row */
    size_t series_count;
    Rhythm rhythm;

    /* Not of a stream */
    const Table *table;
    SeriesColumns columns;
};

/* The names of a table's keys, and their values on a row, with commas between; not escaped. */
const char *timeline_key_names(Arena *arena, const Timeline *timeline);
const char *timeline_label(Arena *arena, const Timeline *timeline, uint32_t row);

/* NULL, with an error, if a series has one time twice. */
const Timeline *timeline_of_table(Arena *arena, const Table *table, SeriesColumns columns,
                                  Rhythm rhythm, Diagnostics *diags);

/* The rows on which an answer is due, in the table's order.  It notes the series that have none.
 * If all do, it is an error. */
bool timeline_due_rows(Arena *arena, const Table *table, RowSet *rows, Diagnostics *diags);

/* The start of a sentence: "2 of the 9 series in FILE are shorter than". */
const char *short_series_words(Arena *arena, const char *file, size_t count, size_t total);

typedef LIST(RowSet) RowSets;

/* Rows that are in the timeline's order, cut into a part for each series. */
RowSets timeline_by_series(Arena *arena, const Timeline *timeline, RowSet rows);

/* For each row, the one that is so many steps later in its series, or earlier if that is negative;
 * or NO_ROW. */
#define NO_ROW UINT32_MAX
uint32_t *timeline_shifted(Arena *arena, const Timeline *timeline, size_t row_count, int steps);

/* Those rows, with the ones before each that its answer waits for; in the timeline's order. */
RowSet timeline_windows(Arena *arena, const Timeline *timeline, size_t row_count, RowSet rows);

#endif
