/* Follows one series through time, a row at a time: which step each row is, and on which an answer
 * is due.  The counting is that of `runtime/series`, which generated C has too. */
#ifndef NETC_TABLE_PACE_H
#define NETC_TABLE_PACE_H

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

/* The time that has passed between two times, as the rhythm counts it. */
double time_between(const Rhythm *rhythm, double earlier, double later);

/* Whether a date is in the hour that a clock may repeat when it is put back. */
bool clock_may_repeat(double time);

/* Whether these times rise, but for midnights and clock changes, when read from the first row on,
 * or with a `direction` of -1 from the last. */
bool times_rise(const Column *time, RowSet rows, int direction);

/* How many of a time's units make a day: 1 for dates, more for Unix time in seconds or down to
 * nanoseconds, and 0 for any other number. */
double units_in_day(const Field *time);

static inline bool is_time_of_day(const Field *field)
{
    return field->kind == KIND_DATE && !field->has_date;
}

/* Whether its times are read off a clock that may be put back. */
static inline bool is_local_time(const Field *field)
{
    return field->kind == KIND_DATE && field->has_date && field->reading.dates.zone != ZONE_UTC;
}

/* What a series remembers of its time.  It takes `pace_size` bytes, and starts as zeros. */
typedef struct Pace Pace;
extern const size_t pace_size;

/* Take the next row, whose time may be NaN, and fill in all of its tick but the series.  False,
 * with nothing changed, if its time is no later than the last.  `field` is NULL for no times. */
bool pace_advance(Pace *pace, const Rhythm *rhythm, const Field *field, double time, Tick *tick);

/* Report that failure, for a row in that place. */
Diag *report_time_fault(const Pace *pace, const Field *field, double time, bool has_keys,
                        FilePlace place, Diagnostics *diags);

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

#endif
