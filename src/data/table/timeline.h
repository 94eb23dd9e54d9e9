/* Where rows lie in their series: which step each is, and on which an answer is due.
 *
 * A table is put in order as a whole.  A stream of rows is taken as it comes, with a Pace for each
 * of its series. */
#ifndef NETC_TABLE_TIMELINE_H
#define NETC_TABLE_TIMELINE_H

#include "data/table/table.h"

/* How a model goes through a series. */
typedef struct {
    double step; /* in the unit of the times, which is a day for dates; 0 if each row is one */
    bool skips_weekends;
    int warmup;        /* the steps up to and including that of the first answer */
    int hop;           /* from one answer to the next */
    int longest_pause; /* after more skipped steps than this, a series starts afresh */
} Rhythm;

/* One row's place. */
typedef struct {
    uint32_t series;
    int32_t steps; /* since the row before in its series */
    int32_t known; /* steps since its series began or started afresh, its own included */
    bool is_due;
    bool is_early; /* it came well under a step after that row */
} Tick;

/* The columns that say which series a row is of, and when. */
typedef struct {
    LIST(size_t) keys;
    const Column *time; /* NULL if rows are in the table's order */
} SeriesColumns;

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

/* A table's rows by series, and within each by time or else as they come.  `series` gets the number
 * of each row's, counted in the order of their first rows. */
RowSet rows_by_series(Arena *arena, const Table *table, SeriesColumns columns, uint32_t **series);

/* NULL, with an error, if a series has one time twice.  An added row that is just a copy of the
 * other is left out instead. */
const Timeline *timeline_of_table(Arena *arena, const Table *table, SeriesColumns columns,
                                  Rhythm rhythm, Diagnostics *diags);

/* The rows on which an answer is due, in the table's order.  It notes the series that have none.
 * If all do, it is an error. */
bool timeline_due_rows(Arena *arena, const Table *table, RowSet *rows, Diagnostics *diags);

/* The start of a sentence: "2 of the 9 series in FILE are shorter than". */
const char *short_series_words(Arena *arena, const char *file, size_t count, size_t total);

/* How rows follow one another, to tell whether they keep the step that a model was trained on. */
typedef struct {
    size_t regular, early, late;
} StepCounts;

static inline void step_counts_add(StepCounts *counts, const Tick *tick)
{
    size_t *count = tick->is_early    ? &counts->early
                    : tick->steps > 1 ? &counts->late
                                      : &counts->regular;
    *count += tick->known > 1 || tick->steps > 1;
}

/* False if that is an error. */
bool step_counts_report(const StepCounts *counts, const char *file, Severity severity,
                        Diagnostics *diags);

/* For each row, the one that is so many steps later in its series, or earlier if that is negative;
 * or NO_ROW. */
#define NO_ROW UINT32_MAX
uint32_t *timeline_shifted(Arena *arena, const Timeline *timeline, size_t row_count, int steps);

/* Those rows, with the ones before each that its answer waits for; in the timeline's order. */
RowSet timeline_windows(Arena *arena, const Timeline *timeline, size_t row_count, RowSet rows);

/* The time that has passed between two times, as the rhythm counts it. */
double time_between(const Rhythm *rhythm, double earlier, double later);

/* What a series remembers of its time.  It takes `pace_size` bytes, and starts as zeros. */
typedef struct Pace Pace;
extern const size_t pace_size;

/* Take the next row, whose time may be NaN, and fill in all of its tick but the series.  False,
 * with nothing changed, if its time is no later than the last.  `field` is NULL for no times. */
bool pace_advance(Pace *pace, const Rhythm *rhythm, const Field *field, double time, Tick *tick);

/* Report that failure, for a row on that line of a file. */
void report_time_fault(const Pace *pace, const Field *field, double time, bool has_keys,
                       const char *file, size_t line, Diagnostics *diags);

#endif
