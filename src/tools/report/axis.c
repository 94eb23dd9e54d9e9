#include "tools/report/axis.h"

#include <string.h>
#include <time.h>

#include "base/numbers.h"
#include "base/order.h"
#include "data/table/format.h"
#include "data/table/time_units.h"
#include "runtime/counts.h"

enum { MOST_TICKS = 8, PIXELS_FOR_A_TICK = 70, MOST_COARSENESS = 200 };
enum { MINUTE = SECONDS_IN_MINUTE, HOUR = SECONDS_IN_HOUR, DAY = SECONDS_IN_DAY };

typedef LIST(double) AxisValues;

static double scaled(const AxisScale *scale, double value)
{
    return scale->kind == SCALE_LOG     ? log10(value)
           : scale->kind == SCALE_ASINH ? asinh(value / scale->unit)
                                        : value;
}

double axis_share(const AxisScale *scale, double value)
{
    return (scaled(scale, value) - scale->low) / (scale->high - scale->low);
}

/* Those of the data, without the guides, and without any zeros if `sizes` is set. */
static AxisValues data_along(const Chart *chart, bool vertical, bool sizes)
{
    AxisValues values = {0};
    for (size_t i = 0; i < chart->series.count; i++) {
        const ChartSeries *series = chart->series.items[i];
        for (size_t k = 0; k < series->dots.count && series->kind != SERIES_GUIDE; k++) {
            double value = vertical ? series->dots.items[k].y : series->dots.items[k].x;
            if (!sizes || value != 0)
                LIST_PUSH(chart->arena, values, sizes ? fabs(value) : value);
        }
    }
    return values;
}

static double quantile_of(AxisValues values, double share)
{
    return values.count > 0 ? select_quantile(values.items, values.count, share) : NAN;
}

/* Whether a linear scale would crowd half of the values into a corner, or into a thin strip. */
static bool is_skewed(AxisValues values, ChartRange range)
{
    double span = range.most - range.least;
    return quantile_of(values, 0.5) - range.least < span / 7 ||
           quantile_of(values, 0.75) - quantile_of(values, 0.25) < span / 12;
}

static void choose_kind(AxisScale *scale, const Chart *chart, ChartRange range)
{
    const ChartAxis *axis = scale->axis;
    AxisValues sizes = data_along(chart, scale->vertical, true);
    double least = quantile_of(sizes, 0), typical = quantile_of(sizes, 0.5);
    double most = fmax(-range.least, range.most);
    if (axis->may_be_logarithmic && range.least > 0 && most > 30 * range.least) {
        scale->kind = SCALE_LOG;
    } else if (axis->may_be_logarithmic && axis->is_share && most > 30 * least) {
        scale->kind = SCALE_ASINH;
        scale->unit = least;
    } else if (axis->may_be_skewed && most > 6 * typical &&
               is_skewed(data_along(chart, scale->vertical, false), range)) {
        /* A few values near 0 would take up most of a logarithmic axis. */
        scale->kind = range.least > typical / 100 ? SCALE_LOG : SCALE_ASINH;
        scale->unit =
            range.least < 0 ? typical / 2 : fmax(quantile_of(sizes, 0.1) / 2, typical / 100);
    }
}

AxisScale axis_scale(const Chart *chart, bool vertical)
{
    AxisScale scale = {vertical ? &chart->y : &chart->x, vertical, .unit = 1};
    ChartRange range = chart_range(chart, vertical);
    if (range.least > range.most)
        range.least = range.most = 0;
    double least_span =
        fmax(scale.axis->least_span, scale.axis->counts == AXIS_NUMBERS ? 0 : 2.0 / DAY);
    double lacking = fmax(least_span - (range.most - range.least), 0);
    double below = range.least >= 0 ? fmin(lacking / 2, range.least) : lacking / 2;
    if (scale.axis->is_share)
        below = fmax(below, lacking - fmax(1 - range.most, 0));
    range.least -= below;
    range.most += lacking - below;
    choose_kind(&scale, chart, range);

    double low = scaled(&scale, range.least), high = scaled(&scale, range.most);
    double margin =
        high > low ? fmax((high - low) / 30, 1e-12 * fabs(high)) : fmax(fabs(high) / 10, 1e-3);
    scale.low = low - margin;
    scale.high = high + margin;
    return scale;
}

/* With the digits that tell it from a neighbour `step` away. */
static const char *tick_text(Arena *arena, const ChartAxis *axis, double value, double step)
{
    static const char *const suffixes[] = {"", "k", "M", "G"};
    int digits = value == 0 ? 1 : (int)fmax(log10(fabs(value) / step), 0) + 2;
    if (axis->is_share)
        return string_format(arena, "%.*g%%", LARGER(digits, 3), 100 * value);
    size_t thousands = 0;
    for (; step >= 1000 && thousands + 1 < COUNT_OF(suffixes); thousands++) {
        step /= 1000;
        value /= 1000;
    }
    bool whole = step >= 1 && fabs(value) < 1e7;
    return whole ? string_format(arena, "%.0f%s", value, value == 0 ? "" : suffixes[thousands])
                 : string_format(arena, "%.*g%s", digits, value, suffixes[thousands]);
}

/* 1, 2, 5, 10, 20 and so on, from `position` 0. */
static double round_number(int position)
{
    static const double leading[] = {1, 2, 5};
    int decade = (int)floor(position / 3.0);
    return leading[position - 3 * decade] * pow(10, decade);
}

static AxisTicks linear_ticks(Arena *arena, const AxisScale *scale, int coarseness)
{
    double finest = clamp(floor(log10(scale->high - scale->low)) - 1, -300, 300);
    double step = round_number(3 * (int)finest + coarseness);
    step = scale->axis->is_whole ? ceil(step) : step;
    AxisTicks ticks = {0};
    for (int i = 0; i < 100; i++) {
        double value = (ceil(scale->low / step) + i) * step + 0.0;
        if (value <= scale->high)
            LIST_PUSH(arena, ticks, (AxisTick){value, tick_text(arena, scale->axis, value, step)});
    }
    return ticks;
}

static void add_if_on_axis(Arena *arena, AxisTicks *ticks, const AxisScale *scale, double value)
{
    double share = axis_share(scale, value);
    if (share >= 0 && share <= 1 && (!scale->axis->is_whole || value == floor(value)))
        LIST_PUSH(arena, *ticks,
                  (AxisTick){value, tick_text(arena, scale->axis, value, fabs(value))});
}

/* At 1, 2 and 5 times each power of ten; then at the powers alone; then at every second power. */
static AxisTicks logarithmic_ticks(Arena *arena, const AxisScale *scale, int coarseness)
{
    enum { LAST = 3 * 308 };
    int stride = coarseness == 0 ? 1 : 3 * coarseness;
    int last = LAST - LAST % stride;
    double least = scale->kind == SCALE_ASINH ? scale->unit * (0.9 + coarseness) : 0;
    AxisTicks ticks = {0};
    for (int i = last; i >= -last && round_number(i) >= least; i -= stride)
        add_if_on_axis(arena, &ticks, scale, -round_number(i));
    add_if_on_axis(arena, &ticks, scale, 0);
    for (int i = -last; i <= last; i += stride)
        if (round_number(i) >= least)
            add_if_on_axis(arena, &ticks, scale, round_number(i));
    return ticks;
}

/* The first `length` characters of a date or of a time of day. */
static const char *date_text(Arena *arena, double days, bool is_time, size_t length)
{
    char text[NUMBER_ROOM];
    size_t written = (size_t)(format_date(text, days, !is_time, is_time) - text);
    return string_copy(arena, text, SMALLER(written, length));
}

/* On the first day of every so many months. */
static AxisTicks month_ticks(Arena *arena, const AxisScale *scale, int months)
{
    struct tm first;
    gmtime_r(&(time_t){(time_t)(scale->low * DAY)}, &first);
    int month = (first.tm_year + 1900) * 12 + first.tm_mon;
    AxisTicks ticks = {0};
    for (month -= month % months; ticks.count < 100; month += months) {
        struct tm start = {.tm_year = month / 12 - 1900, .tm_mon = month % 12, .tm_mday = 1};
        double day = (double)timegm(&start) / DAY;
        if (day > scale->high)
            break;
        if (day >= scale->low)
            LIST_PUSH(arena, ticks,
                      (AxisTick){day, date_text(arena, day, false,
                                                strlen(months < 12 ? "2000-01" : "2000"))});
    }
    return ticks;
}

/* From seconds up to millennia.  Weeks start on Mondays, and a midnight is named by its date. */
static AxisTicks date_ticks(Arena *arena, const AxisScale *scale, int coarseness)
{
    static const int seconds[] = {1,           5,    15,       MINUTE,   5 * MINUTE,
                                  15 * MINUTE, HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR,
                                  12 * HOUR,   DAY,  2 * DAY,  7 * DAY,  14 * DAY};
    static const int months[] = {1, 2, 3, 6};
    int beyond = coarseness - (int)COUNT_OF(seconds), yearly = beyond - (int)COUNT_OF(months);
    if (beyond >= 0)
        return month_ticks(arena, scale,
                           yearly < 0 ? months[beyond]
                                      : 12 * (int)fmin(round_number(yearly), 10000));
    double step = seconds[coarseness];
    double first = ceil((scale->low - FIRST_MONDAY) * DAY / step);
    AxisTicks ticks = {0};
    for (int i = 0; i < 100; i++) {
        double day = FIRST_MONDAY + (first + i) * step / DAY;
        bool is_time = day != floor(day) || scale->axis->counts == AXIS_TIMES_OF_DAY;
        if (day <= scale->high)
            LIST_PUSH(
                arena, ticks,
                (AxisTick){day, date_text(arena, day, is_time,
                                          is_time && step >= MINUTE ? strlen("12:00") : SIZE_MAX)});
    }
    return ticks;
}

static bool is_calendar(const AxisScale *scale)
{
    return scale->axis->counts != AXIS_NUMBERS && scale->kind == SCALE_LINEAR &&
           scale->low >= FIRST_DAY && scale->high <= LAST_DAY;
}

static bool labels_fit(const AxisScale *scale, AxisTicks ticks, double length)
{
    for (size_t i = 1; i < ticks.count; i++) {
        const AxisTick *it = &ticks.items[i];
        double letters = (double)(strlen(it[-1].label) + strlen(it->label)) / 2 + 1.5;
        if (length * (axis_share(scale, it->value) - axis_share(scale, it[-1].value)) <
            (scale->vertical ? 1.3 * LETTER_HEIGHT : letters * LETTER_WIDTH))
            return false;
    }
    return (double)ticks.count <= fmax(MOST_TICKS, length / PIXELS_FOR_A_TICK);
}

/* The finest that fit.  If those are too few to give a scale, it takes the ends of the next finer.
 */
AxisTicks axis_ticks(Arena *arena, const AxisScale *scale, double length)
{
    AxisTicks finer = {0}, ticks = {0};
    for (int coarseness = 0; coarseness < MOST_COARSENESS; coarseness++, finer = ticks) {
        ticks = (is_calendar(scale)            ? date_ticks
                 : scale->kind == SCALE_LINEAR ? linear_ticks
                                               : logarithmic_ticks)(arena, scale, coarseness);
        if (labels_fit(scale, ticks, length))
            break;
    }
    if (ticks.count >= 2 || finer.count < 2)
        return ticks;
    finer.items[1] = finer.items[finer.count - 1];
    finer.count = 2;
    finer.count -= !labels_fit(scale, finer, length);
    return finer;
}

const char *axis_title(Arena *arena, const AxisScale *scale)
{
    const char *title = scale->axis->title, *remark = NULL;
    if (scale->kind != SCALE_LINEAR)
        remark = "log scale";
    else if (scale->axis->counts == AXIS_DATES && !is_calendar(scale))
        remark = "days since 1970";
    else if (scale->axis->counts == AXIS_DATES && floor(scale->low) == floor(scale->high))
        remark = date_text(arena, floor(scale->low), false, SIZE_MAX);
    return !remark ? title : *title ? string_format(arena, "%s (%s)", title, remark) : remark;
}
