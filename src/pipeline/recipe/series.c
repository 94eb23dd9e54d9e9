#include "pipeline/recipe/series.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "base/order.h"
#include "data/table/step.h"
#include "data/table/time_units.h"
#include "language/stages/series.h"
#include "language/syntax/literal.h"
#include "language/syntax/print.h"
#include "runtime/counts.h"

enum {
    RECENT_LAGS = 4,
    LAGS_WITHOUT_SEASON = 24,
    MOST_SEASONS = 8,
    MOST_LAGS = 256,
    MOST_AMOUNTS = 10000,
    MOST_BANDS = 32,
    BANDS_IN_ALL = 256,
    LEAST_WINDOW_FOR_SHAPES = 12,
};

/* Neighbouring windows and lags are much alike, so a small network soon has all that they tell. */
static const struct {
    int filters, width, members;
    double examples; /* that a member sees in all its epochs */
} efforts[] = {
    [EFFORT_QUICK] = {64, 32, 2, 3e4},
    [EFFORT_NORMAL] = {160, 32, 4, 8e4},
    [EFFORT_THOROUGH] = {400, 64, 8, 4e5},
};

static void put_number(TemplateValues *values, const char *name, double value)
{
    template_set(values, name, number_literal(values->arena, value));
}

/* The steps in the series of a usual row, as far as the profiled rows reach. */
static int usual_length(Arena *arena, const Profile *profile)
{
    const Timeline *timeline = profile->table->timeline;
    int *lengths = ARENA_ARRAY(arena, int, timeline->series_count);
    for (size_t i = 0; i < profile->rows.count; i++) {
        const Tick *tick = &timeline->ticks[profile->rows.items[i]];
        lengths[tick->series] = LARGER(lengths[tick->series], tick->known);
    }
    double sum = 0;
    for (size_t i = 0; i < profile->rows.count; i++)
        sum += lengths[timeline->ticks[profile->rows.items[i]].series];
    return (int)(sum / (double)profile->rows.count);
}

typedef struct {
    int season;
    int seasons; /* that lags go back */
    int weeks;   /* that they go back besides, if the season is a day */
    int days_in_week;
    bool *is_taken; /* for each lag */
    int longest;
} LagChoice;

static void take(LagChoice *it, int lag)
{
    if (lag > 0 && lag <= it->longest)
        it->is_taken[lag] = true;
}

/* For each of `count` earlier periods, the target's place in it and the row's own.  Their
 * difference is how the series moved over the horizon then. */
static void take_period(LagChoice *it, int period, int count, int horizon, bool with_neighbours)
{
    int phase = (period - horizon % period) % period;
    for (int i = 0; i < count; i++) {
        take(it, phase + i * period);
        take(it, i * period);
    }
    if (!with_neighbours)
        return;
    take(it, phase - 1);
    take(it, phase + 1);
    take(it, period);
    take(it, period + 1);
}

/* The row's own value is left out, since `relative` makes it 0. */
static const char *lags_text(Arena *arena, const BoundProgram *own, LagChoice it, int length)
{
    it.longest =
        SMALLER((MOST_SEASONS + 2 * DAYS_IN_WEEK) * it.season + LAGS_WITHOUT_SEASON, MAX_STEPS);
    it.is_taken = ARENA_ARRAY(arena, bool, it.longest + 1U);
    int recent = it.season > 1 ? RECENT_LAGS : SMALLER(LAGS_WITHOUT_SEASON, 2 + length / 8);
    for (int lag = 1; lag < recent; lag++)
        take(&it, lag);
    const Lines *outputs = &own->program.outputs;
    it.seasons =
        LARGER(1, SMALLER(it.seasons, MOST_LAGS / SMALLER((int)outputs->count, it.season)));
    for (size_t i = 0; i < outputs->count && it.season > 1; i++) {
        const Line *line = &outputs->items[i];
        int horizon = own->columns.fields[line->fields[0]].ahead;
        take_period(&it, it.season, it.seasons, horizon, true);
        if (it.weeks > 0)
            take_period(&it, it.days_in_week * it.season, it.weeks, horizon, true);
    }
    Text text = {.arena = arena};
    for (int lag = 1; lag <= it.longest; lag++)
        if (it.is_taken[lag])
            text_addf(&text, "%s%d", text.length ? ", " : "", lag);
    return text_string(&text);
}

static bool is_read(Arena *arena, const BoundProgram *own, int field)
{
    bool *marks = ARENA_ARRAY(arena, bool, own->columns.count);
    lines_mark_fields(&own->program.inputs, marks);
    return marks[field];
}

/* The target's weekday matters, and the row's own serves as well for a cycle that never jumps. */
static void put_calendar(TemplateValues *values, const Profile *profile, const BoundProgram *own,
                         int length)
{
    const double minute = 1.0 / (24 * 60), two_years = 700, two_weeks = 14;
    const Series *series = own->series;
    const Field *time = &own->columns.fields[series->time];
    double step = series->rhythm.step, days = step * length;
    if (time->kind != KIND_DATE || is_read(values->arena, own, series->time) ||
        profile->groups[GROUP_TIMES].count > 0)
        return;
    const char *name = name_in_program(values->arena, time->name);
    template_set(values, "daily", time->has_time && step < 1 && days > 2 ? name : NULL);
    template_set(values, "yearly", time->has_date && days > two_years && step < 100 ? name : NULL);
    if (!time->has_date || step > 1 || days < two_weeks)
        return;
    double lead = step < 1 ? fmod(step * series->horizon, 1) : 0;
    if (lead < minute || lead > 1 - minute)
        template_setf(values, "weekly", "%s | weekday", name);
    else
        template_setf(values, "weekly", "%s | weekday(%s)", name,
                      number_literal(values->arena, round(24e5 * lead) / 1e5));
}

static bool is_relative(const Line *line)
{
    return line->present && line_recalls(line);
}

/* The functions that a target goes through, such as `log`, which its past should too. */
static const char *functions_text(Arena *arena, const Line *line)
{
    Text text = {.arena = arena};
    for (size_t i = 0; i < line->stages.count && !call_has(line->stages.items[i], TRAIT_RECALLS);
         i++)
        if (stage_of(line->stages.items[i])->screen ||
            (is_relative(line) && call_has(line->stages.items[i], TRAIT_FUNCTION)))
            text_addf(&text, " | %s", call_summary(arena, line->stages.items[i]));
    return text_string(&text);
}

/* The template's variable for the past of a forecast's column. */
static const char *kind_of_past(const Head *head, const Field *field)
{
    return field->kind == KIND_CATEGORY ? "past_labels"
           : head->type == &mean_head   ? "past_amounts"
           : is_relative(head->line)    ? "relative_past"
                                        : "absolute_past";
}

/* What stands in for 0 under a logarithm: half of a small value of those above 0. */
static double floor_of_amounts(Arena *arena, const Profile *profile, const Field *field)
{
    const double small = 0.05;
    LIST(double) amounts = {0};
    RowSet rows = rows_sample(arena, profile->rows, MOST_AMOUNTS);
    for (size_t i = 0; i < rows.count; i++)
        if (profile->table->columns[field->column].numbers[rows.items[i]] > 0)
            LIST_PUSH(arena, amounts,
                      profile->table->columns[field->column].numbers[rows.items[i]]);
    return amounts.count > 0 ? select_quantile(amounts.items, amounts.count, small) / 2 : 1;
}

/* Where a ridge regression can be fitted, it leaves the shortcuts little to learn. */
static void put_pasts(TemplateValues *values, const Profile *profile, const BoundProgram *own)
{
    bool *is_done = ARENA_ARRAY(values->arena, bool, own->columns.count);
    lines_mark_fields(&own->program.inputs, is_done);
    for (const Head *head = own->heads; head < own->heads + own->program.outputs.count; head++) {
        const Line *line = head->line;
        for (size_t i = 0; line->present && i < line->selectors.count; i++) {
            const Field *field = &own->columns.fields[line->present[i]];
            if (is_done[line->present[i]])
                continue;
            is_done[line->present[i]] = true;
            TemplateValues *item = template_add_item(values, "pasts");
            template_setf(item, kind_of_past(head, field), "%s%s",
                          name_in_program(values->arena, field->name),
                          functions_text(values->arena, line));
            if (head->type == &mean_head)
                put_number(item, "floor", floor_of_amounts(values->arena, profile, field));
            if (head->type == &number_head && is_relative(line)) {
                put_number(values, "ridge", 100);
                put_number(values, "settled_rate", 0.01);
            }
        }
    }
}

static void put_forecast(TemplateValues *values, const Profile *profile, const BoundProgram *own,
                         int length)
{
    enum { WEEKS_FOR_SECOND = 26, SEASONS_FOR_LAG = 3 };
    int season = own->program.settings.series.season, seasons = length / season;
    const Field *time =
        own->series->time == NO_FIELD ? NULL : &own->columns.fields[own->series->time];
    bool is_day = time && !is_time_of_day(time) && season > 1 &&
                  fabs(season * own->series->rhythm.step / units_in_day(time) - 1) < 0.01;
    int week = own->series->rhythm.skips_weekends ? WORKING_DAYS : DAYS_IN_WEEK;
    LagChoice choice = {season, LARGER(2, SMALLER(seasons / SEASONS_FOR_LAG, MOST_SEASONS)),
                        .weeks = !is_day || seasons < 3 * week       ? 0
                                 : seasons < WEEKS_FOR_SECOND * week ? 1
                                                                     : 2,
                        .days_in_week = week};
    put_number(values, "season", season);
    template_set(values, "lags", lags_text(values->arena, own, choice, length));
    put_number(values, "far_lag", LARGER(season, RECENT_LAGS));
    put_pasts(values, profile, own);
}

/* Classes differ in the shapes of their windows, while a number mostly goes with their level. */
static void put_window(TemplateValues *values, const Profile *profile, const BoundProgram *own)
{
    int window = own->program.settings.series.window;
    int channels = (int)LARGER(profile->groups[GROUP_CHANNELS].count, 1U);
    bool has_shapes = window >= LEAST_WINDOW_FOR_SHAPES && bound_has_classes(own);
    put_number(values, "window", window);
    template_set(values, "statistics",
                 has_shapes ? "mean, log_sd, min, max, slope, skewness, log_kurtosis, log_change, "
                              "crossings, above"
                            : "mean, log_sd, min, max, slope, latest");
    if (!has_shapes)
        return;
    put_number(
        values, "bands",
        LARGER(SMALLER(SMALLER(transform_size(window) / 4, MOST_BANDS), BANDS_IN_ALL / channels),
               2));
    put_number(values, "filters", efforts[own->program.settings.effort].filters);
}

/* No ridge regression starts these off, and a network would bend their logarithms. */
static bool forecasts_amounts(const BoundProgram *own)
{
    for (size_t i = 0; i < own->program.outputs.count; i++)
        if (own->heads[i].type == &mean_head && own->heads[i].line->present)
            return true;
    return false;
}

/* These replace the sizes for a plain table. */
static void put_sizes(TemplateValues *values, const Profile *profile, const BoundProgram *own)
{
    const double least_epochs = 5, most_epochs = 30, most_for_forecast = 12;
    Effort effort = own->program.settings.effort;
    bool forecasts = own->series->horizon > 0, has_classes = bound_has_classes(own);
    double epochs = round(efforts[effort].examples *
                          (forecasts     ? 2
                           : has_classes ? 0.3
                                         : 1) /
                          (double)profile->example_count);
    epochs = clamp(epochs, least_epochs, forecasts ? most_for_forecast : most_epochs);
    epochs *= forecasts_amounts(own) ? 2 : 1;
    double decay = forecasts_amounts(own) ? 8 : forecasts ? 1.5 : 0.2;
    put_number(values, "width", efforts[effort].width);
    put_number(values, "more_width", 2 * efforts[effort].width);
    put_number(values, "depth", has_classes && !forecasts ? 1 : 2);
    put_number(values, "more_depth", has_classes && !forecasts ? 2 : 3);
    put_number(values, "decay", decay);
    put_number(values, "most_decay", fmax(4, 2 * decay));
    put_number(values, "masking", has_classes && !forecasts ? 0.3 : 0);
    put_number(values, "rate", forecasts ? 0.005 : 0.003);
    put_number(values, "epochs", epochs);
    put_number(values, "more_epochs", 2 * epochs);
    put_number(values, "patience", fmax(least_epochs, round(epochs / 3)));
    /* Windows of one recording are right or wrong together, so the few recordings that validate
     * can fit a temperature, but not tell one epoch from another. */
    template_set(values, "min_epochs", has_classes && !forecasts ? "passes" : NULL);
    put_number(values, "members", efforts[effort].members);
}

void put_series(TemplateValues *values, const Profile *profile, const BoundProgram *own)
{
    int length = usual_length(values->arena, profile);
    put_number(values, "settled_rate", 1);
    if (own->program.settings.series.window || own->series->horizon)
        put_sizes(values, profile, own);
    if (own->program.settings.series.window)
        put_window(values, profile, own);
    if (own->series->horizon)
        put_forecast(values, profile, own, length);
    if (own->series->time != NO_FIELD && (own->series->horizon || !bound_has_classes(own)))
        put_calendar(values, profile, own, length);
}

void put_series_outline(TemplateValues *values)
{
    static const char *const names[] = {"bands", "filters", "lags"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        template_set(values, names[i], "1");
}
