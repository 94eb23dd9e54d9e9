#include "pipeline/recipe/series.h"

#include <math.h>
#include <string.h>

#include "language/stages/series.h"
#include "language/syntax/literal.h"
#include "language/syntax/print.h"
#include "runtime/counts.h"

enum {
    RECENT_LAGS = 4,
    LAGS_WITHOUT_SEASON = 24,
    MOST_SEASONS = 8,
    DAYS_IN_WEEK = 7,
    MOST_LAGS = 256,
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
    int seasons;    /* that lags go back */
    int weeks;      /* that they go back besides, if the season is a day */
    bool *is_taken; /* for each lag */
    int longest;
} LagChoice;

static void take(LagChoice *it, int lag)
{
    if (lag > 0 && lag <= it->longest)
        it->is_taken[lag] = true;
}

/* A lag that stands to the target as the row stands to a lag of whole periods, and that lag: so
 * the model can tell how far the row is from its like in an earlier period. */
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
            take_period(&it, DAYS_IN_WEEK * it.season, it.weeks, horizon, true);
    }
    Text text = {.arena = arena};
    for (int lag = 1; lag <= it.longest; lag++)
        if (it.is_taken[lag])
            text_addf(&text, "%s%d", text.length ? ", " : "", lag);
    return text_string(&text);
}

static const char *quoted(Arena *arena, const char *name)
{
    Text text = {.arena = arena};
    print_name(&text, name);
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
    const char *name = quoted(values->arena, time->name);
    template_set(values, "daily", time->has_time && step < 1 && days > 2 ? name : NULL);
    template_set(values, "yearly", time->has_date && days > two_years && step < 100 ? name : NULL);
    if (!time->has_date || step > 1 || days < two_weeks)
        return;
    double lead = step < 1 ? fmod(step * series->horizon, 1) : 0;
    if (lead < minute || lead > 1 - minute || strchr(time->name, '`'))
        template_setf(values, "weekly", "%s | weekday", name);
    else
        template_setf(values, "weekly", "`the forecast's day` = floor(`%s` + %s)", time->name,
                      number_literal(values->arena, ceil(lead * 1e6 + 1) / 1e6));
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

static void put_pasts(TemplateValues *values, const BoundProgram *own)
{
    bool *is_done = ARENA_ARRAY(values->arena, bool, own->columns.count);
    lines_mark_fields(&own->program.inputs, is_done);
    const Lines *lines = &own->program.outputs;
    for (const Line *line = lines->items; line < lines->items + lines->count; line++) {
        for (size_t i = 0; line->present && i < line->selectors.count; i++) {
            const Field *field = &own->columns.fields[line->present[i]];
            if (is_done[line->present[i]])
                continue;
            is_done[line->present[i]] = true;
            template_setf(template_add_item(values, "pasts"),
                          field->kind == KIND_CATEGORY ? "past_labels"
                          : is_relative(line)          ? "relative_past"
                                                       : "absolute_past",
                          "%s%s", quoted(values->arena, field->name),
                          functions_text(values->arena, line));
        }
    }
}

static void put_forecast(TemplateValues *values, const BoundProgram *own, int length)
{
    enum { WEEKS_FOR_SECOND = 26, SEASONS_FOR_LAG = 3 };
    int season = own->program.settings.series.season, seasons = length / season;
    bool is_day = fabs(season * own->series->rhythm.step - 1) < 0.01 && season > 1 &&
                  own->columns.fields[own->series->time].has_date;
    LagChoice choice = {season, LARGER(2, SMALLER(seasons / SEASONS_FOR_LAG, MOST_SEASONS)),
                        .weeks = !is_day || seasons < 3 * DAYS_IN_WEEK       ? 0
                                 : seasons < WEEKS_FOR_SECOND * DAYS_IN_WEEK ? 1
                                                                             : 2};
    put_number(values, "season", season);
    template_set(values, "lags", lags_text(values->arena, own, choice, length));
    put_number(values, "far_lag", LARGER(season, RECENT_LAGS));
    put_pasts(values, own);

    /* A ridge regression leaves the shortcuts little to learn. */
    for (size_t i = 0; i < own->program.outputs.count; i++) {
        if (own->heads[i].type == &number_head) {
            put_number(values, "ridge", 100);
            put_number(values, "settled_rate", 0.01);
        }
    }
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
    epochs = fmin(fmax(epochs, least_epochs), forecasts ? most_for_forecast : most_epochs);
    put_number(values, "width", efforts[effort].width);
    put_number(values, "more_width", 2 * efforts[effort].width);
    put_number(values, "depth", has_classes && !forecasts ? 1 : 2);
    put_number(values, "more_depth", has_classes && !forecasts ? 2 : 3);
    put_number(values, "decay", forecasts ? 1.5 : 0.2);
    put_number(values, "most_decay", 4);
    put_number(values, "masking", has_classes && !forecasts ? 0.3 : 0);
    put_number(values, "rate", forecasts ? 0.005 : 0.003);
    put_number(values, "epochs", epochs);
    put_number(values, "more_epochs", 2 * epochs);
    put_number(values, "patience", fmax(least_epochs, round(epochs / 3)));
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
        put_forecast(values, own, length);
    if (own->series->time != NO_FIELD && (own->series->horizon || !bound_has_classes(own)))
        put_calendar(values, profile, own, length);
}

void put_series_outline(TemplateValues *values)
{
    static const char *const names[] = {"bands", "filters", "lags"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        template_set(values, names[i], "1");
}
