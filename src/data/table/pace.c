#include "data/table/pace.h"

#include <float.h>

/* What the shared code takes from whoever includes it.  Dates are in days. */
typedef double Time;
#define ONE_DAY 1.0
#define WITH_CLOCK
#define WITH_CLOCK_CHANGES
#define WITH_MIDNIGHTS
#define WITH_WORKING_DAYS

#include "runtime/series/state.inc"

#include "runtime/series/cadence.inc"
#include "runtime/series/clock.inc"

struct Pace {
    SeriesClock clock;
    Cadence cadence;
};

const size_t pace_size = sizeof(Pace);

double time_between(const Rhythm *rhythm, double earlier, double later)
{
    return rhythm->skips_weekends ? working_days(later) - working_days(earlier) : later - earlier;
}

double units_in_day(const Field *time)
{
    const double seconds = 24 * 60 * 60, in_1985 = 5e8, in_2096 = 4e9;
    if (time->kind == KIND_DATE)
        return 1;
    static const double per_second[] = {1, 1e3, 1e6, 1e9};
    for (size_t i = 0; i < COUNT_OF(per_second); i++)
        if (time->minimum >= per_second[i] * in_1985 && time->maximum <= per_second[i] * in_2096)
            return per_second[i] * seconds;
    return 0;
}

bool clock_may_repeat(double time)
{
    return is_clock_change(&(SeriesClock){.time = time}, time, ONE_DAY / 24);
}

static ClockRule clock_rule(const Rhythm *rhythm, const Field *field)
{
    return (ClockRule){rhythm->step, rhythm->skips_weekends, is_local_time(field),
                       is_time_of_day(field)};
}

/* The step is not known yet, so the latest interval stands for it. */
bool times_rise(const Column *time, RowSet rows, int direction)
{
    ClockRule rule = clock_rule(&(Rhythm){0}, &time->field);
    SeriesClock clock = {0};
    for (size_t i = 0; i < rows.count; i++) {
        double now = time->numbers[rows.items[direction > 0 ? i : rows.count - 1 - i]];
        double interval = clock.has_time ? now - clock.time : 0;
        if (clock_advance(&clock, &rule, now) < 1)
            return false;
        if (interval > 0)
            rule.step = fmin(interval, ONE_DAY / 24);
    }
    return true;
}

bool pace_advance(Pace *pace, const Rhythm *rhythm, const Field *field, double time, Tick *tick)
{
    const double early = 0.6;
    tick->steps = 1;
    tick->is_early = pace->clock.has_time && time > pace->clock.time &&
                     time_between(rhythm, pace->clock.time, time) < early * rhythm->step;
    if (field) {
        ClockRule rule = clock_rule(rhythm, field);
        tick->steps = clock_advance(&pace->clock, &rule, time);
    }
    if (tick->steps < 1)
        return false;
    CadenceRule rule = {rhythm->warmup, rhythm->hop, rhythm->longest_pause};
    tick->is_due = cadence_advance(&pace->cadence, &rule, tick->steps);
    tick->known = pace->cadence.known;
    return true;
}

static const char *help_for_order(Arena *arena, const Field *field, bool has_keys)
{
    if (is_time_of_day(field))
        return "times of day can't be sorted, so put the rows in order, or give them dates too";
    return string_format(arena, "sort the rows by `%s`, oldest first%s", field->name,
                         has_keys ? "; series may be interleaved" : ", with one series to a file");
}

static const char *help_for_coarse_clock(const Field *field)
{
    return field->kind == KIND_DATE && !field->has_time
               ? "if the time of day is in another column, join the two, or train without `time`"
               : "if the clock is coarser than the samples, train without `time`";
}

Diag *report_time_fault(const Pace *pace, const Field *field, double time, bool has_keys,
                        FilePlace place, Diagnostics *diags)
{
    const char *now = field_value_text(diags->arena, field, time, DBL_DIG);
    const char *where = has_keys ? " in its series" : "";
    Diag *diag;
    if (time < pace->clock.time) {
        diag = diag_error(diags, NO_SPAN, "%s:%zu: `%s` goes back%s, from %s to %s", place.file,
                          place.line, field->name, where,
                          field_value_text(diags->arena, field, pace->clock.time, DBL_DIG), now);
        diag_help(diag, "%s", help_for_order(diags->arena, field, has_keys));
    } else {
        diag = diag_error(diags, NO_SPAN, "%s:%zu: `%s` is %s twice%s", place.file, place.line,
                          field->name, now, where);
        diag_help(diag,
                  "remove or merge one of the two rows.  If they are of different series, name "
                  "every column that tells them apart under `series` in `data`; %s",
                  help_for_coarse_clock(field));
    }
    return diag;
}

/* Where a model of working days is given weekends too, two rows in seven are early. */
bool step_counts_report(const StepCounts *counts, const char *file, Severity severity,
                        Diagnostics *diags)
{
    enum { LEAST_ROWS = 10, ROWS_FOR_EARLY_ONE = 8 };
    size_t total = counts->regular + counts->early + counts->late;
    bool are_early = ROWS_FOR_EARLY_ONE * counts->early > total;
    if (total < LEAST_ROWS || (!are_early && 10 * counts->regular > total))
        return true;
    diag_help(
        (severity == SEVERITY_ERROR ? diag_error : diag_warning)(
            diags, NO_SPAN,
            "the rows of %s are %s than the model's step, so its windows and "
            "lags do not mean what they did in training",
            file, are_early ? "closer together" : "further apart"),
        "resample them to that step, which `netc inspect` shows, or train on rows like these");
    return severity != SEVERITY_ERROR;
}
