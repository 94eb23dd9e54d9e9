#include "data/table/step.h"

#include "base/order.h"
#include "base/sort.h"
#include "data/table/time_units.h"
#include "runtime/counts.h"

enum { MOST_INTERVALS = 20000 };

/* Intervals that differ by less than this share are equal, but for the rounding of dates. */
#define EXACT 1e-4

typedef LIST(double) Intervals;

static double sorted_quantile(Intervals *values, double share)
{
    if (values->count == 0)
        return 0;
    sort_items(values->items, values->count, sizeof *values->items, compare_numbers);
    return values->items[(size_t)(share * (double)values->count)];
}

/* Those within `reach` of the step, as a share of it.  Needs: sorted intervals. */
static Intervals near_step(Intervals all, double step, double reach)
{
    size_t first = 0, end = 0;
    for (size_t i = 0; i < all.count; i++) {
        first += all.items[i] < step * (1 - reach);
        end += all.items[i] <= step * (1 + reach);
    }
    return (Intervals){LIST_SLICE(all, first, end - first)};
}

static double mean_of(Intervals values)
{
    double sum = 0;
    for (size_t i = 0; i < values.count; i++)
        sum += values.items[i];
    return sum / (double)values.count;
}

/* Skipped rows make long intervals, so the search starts low.  It ends at the mean of those that
 * are about one step, unless nearly all of those are equal. */
static double usual_interval(Intervals *all)
{
    double step = sorted_quantile(all, 0.25);
    for (int round = 0; round < 3; round++) {
        Intervals near = near_step(*all, step, 0.55);
        double median = near.items[near.count / 2];
        step = 10 * near_step(near, median, EXACT).count > 9 * near.count ? median : mean_of(near);
    }
    return step;
}

/* Most are one step give or take, or else nearly all are whole steps. */
static bool is_regular(Intervals all, double step)
{
    size_t whole = 0;
    for (size_t i = 0; i < all.count; i++)
        whole += fabs(remainder(all.items[i] / step, 1)) < 0.1;
    return 2 * near_step(all, step, 0.4).count > all.count || 10 * whole > 8 * all.count;
}

/* An odd Saturday, such as one that makes up for a holiday, changes nothing. */
static bool avoids_weekends(const Column *time, size_t row_count)
{
    enum { ROWS_FOR_ODD_ONE = 100 };
    const Rhythm working = {.skips_weekends = true};
    size_t odd = 0;
    for (size_t row = 0; row < row_count && ROWS_FOR_ODD_ONE * odd <= row_count; row++) {
        double day = floor(time->numbers[row]);
        odd += time_between(&working, day, day + 1) == 0;
    }
    return ROWS_FOR_ODD_ONE * odd <= row_count &&
           time->field.maximum - time->field.minimum > 2 * DAYS_IN_WEEK;
}

/* Periods of just 30 or 91 days are no months. */
static double snapped_to_months(Intervals all, double step)
{
    const double slack = 1.5;
    double months = round(step / DAYS_IN_MONTH) * DAYS_IN_MONTH;
    bool varies = 10 * near_step(all, step, EXACT).count < 9 * all.count || all.count < 8;
    return fabs(step - months) < slack && months > 0 && varies ? months : step;
}

Spacing spacing_find(Arena *arena, const Table *table, SeriesColumns columns)
{
    Spacing it = {0};
    if (!columns.time)
        return it;
    Arena *scratch = arena_new(arena);
    uint32_t *series;
    RowSet order = rows_by_series(scratch, table, columns, &series);
    const double *times = columns.time->numbers;
    size_t stride = 1 + order.count / MOST_INTERVALS;
    Intervals intervals = {0}, spans = {0};
    bool wraps = is_time_of_day(&columns.time->field); /* so spans are counted in rows at first */
    for (size_t start = 0, end = 0; start < order.count; start = end) {
        double first = INFINITY, last = -INFINITY;
        for (; end < order.count && series[order.items[end]] == series[order.items[start]]; end++) {
            double time = times[order.items[end]];
            first = time < first ? time : first;
            last = time > last ? time : last;
            /* A hash picks them, since a fixed stride could meet only the weekends. */
            if (end > start && time > times[order.items[end - 1]] && mix_bits(end) % stride == 0)
                LIST_PUSH(scratch, intervals, time - times[order.items[end - 1]]);
        }
        double span = wraps ? (double)(end - start) : fmax(last - first, 0);
        for (size_t i = DIVIDE_UP(start, stride); i * stride < end; i++)
            LIST_PUSH(scratch, spans, span);
    }

    if (intervals.count > 0) {
        double step = usual_interval(&intervals);
        it.is_irregular = !is_regular(intervals, step);
        it.step = it.is_irregular ? 0 : step;
    }
    it.span = sorted_quantile(&spans, 0.5) * (wraps ? it.step : 1);
    if (columns.time->field.has_date && it.step > 0) {
        it.skips_weekends = it.step < 1.1 && avoids_weekends(columns.time, table->row_count);
        it.step = snapped_to_months(intervals, it.step);
    }
    arena_free(scratch);
    return it;
}

int season_of_dates(Spacing spacing)
{
    const double least_seasons = 2.5, slack = 0.05;
    double step = spacing.step;
    if (step == 0)
        return 1;
    double week = spacing.skips_weekends ? WORKING_DAYS : DAYS_IN_WEEK;
    bool is_daily = fabs(step - 1) < slack;
    double season = (is_daily ? week : step < 1 ? 1 : 12 * DAYS_IN_MONTH) / step;
    double days = is_daily ? DAYS_IN_WEEK : season * step;
    bool serves = season >= 1.5 && season < MINUTES_IN_DAY * (1 + slack) &&
                  spacing.span + step >= least_seasons * days;
    return serves ? (int)round(season) : 1;
}
