/* Draws a model's predictions against time, beside the actual values, for a few of its series. */
#include <math.h>

#include "pipeline/model/prediction.h"
#include "runtime/counts.h"
#include "tools/report/sections.h"

enum { SERIES_DRAWN = 4, MOST_POINTS = 400 };

/* Above the probabilities, where dots show the actual classes. */
static const double class_line = 1.06;

/* The latest scored rows of one series, in the order of time. */
typedef struct {
    const char *title;
    RowSet rows;
    bool is_cut; /* it has earlier ones too */
    double *times, *answers;
    const double *actuals;
} TimeTrace;

typedef struct {
    Arena *arena;
    const Model *model;
    const Batch *batch;
    size_t position; /* of the target */
    ChartAxis axis;
    double *times;  /* of each row */
    uint32_t *when; /* for each row, that of its target's time, or NO_ROW */
    Predictor predictor;
} Plotter;

/* A time of day comes round, so only a date or a number serves; otherwise steps are counted. */
static void set_times(Plotter *it)
{
    const Timeline *timeline = it->batch->timeline;
    const Column *clock = timeline->columns.time;
    if (clock && (clock->field.kind != KIND_DATE || clock->field.has_date)) {
        it->axis = axis_for(&clock->field, clock->field.name);
        it->axis.may_be_skewed = false;
        it->times = clock->numbers;
        return;
    }
    it->axis = (ChartAxis){"step", .is_whole = true};
    it->times = ARENA_ARRAY(it->arena, double, it->batch->row_count);
    const uint32_t *rows = timeline->order.items;
    for (size_t i = 0; i < timeline->order.count; i++) {
        const Tick *tick = &timeline->ticks[rows[i]];
        bool goes_on = i > 0 && timeline->ticks[rows[i - 1]].series == tick->series;
        it->times[rows[i]] = goes_on ? it->times[rows[i - 1]] + tick->steps : 1;
    }
}

static RowSets rows_of_each_series(const Plotter *it, RowSet scored)
{
    const Timeline *timeline = it->batch->timeline;
    RowSet rows =
        rows_without(it->arena, timeline->order, rows_without(it->arena, timeline->order, scored));
    return timeline_by_series(it->arena, timeline, rows);
}

static bool trace_of(Plotter *it, RowSet rows, TimeTrace *trace)
{
    Arena *arena = it->arena;
    const Timeline *timeline = it->batch->timeline;
    size_t count = SMALLER(rows.count, MOST_POINTS);
    *trace = (TimeTrace){"Against time", rows_part(rows, rows.count - count, count),
                         count < rows.count, ARENA_ARRAY(arena, double, count),
                         .answers = ARENA_ARRAY(arena, double, count * it->model->answers.count)};
    if (timeline->columns.keys.count > 0)
        trace->title = string_format(arena, "%s %s", timeline_key_names(arena, timeline),
                                     timeline_label(arena, timeline, rows.items[0]));
    for (size_t i = 0; i < count; i++) {
        uint32_t row = it->when[trace->rows.items[i]];
        trace->times[i] = row == NO_ROW ? NAN : it->times[row];
    }
    Diagnostics *muted = diagnostics_new(arena);
    return (trace->actuals = read_actuals(arena, it->model, it->batch, trace->rows, muted)) &&
           predictor_run(&it->predictor, it->batch, trace->rows, trace->answers, NULL, muted);
}

static double actual_at(const Plotter *it, const TimeTrace *trace, size_t i)
{
    return trace->actuals[i * (size_t)it->model->actual_width + it->position];
}

static double answer_at(const Plotter *it, const TimeTrace *trace, size_t i, int answer)
{
    return trace->answers[i * (size_t)it->model->answers.count + (size_t)answer];
}

static void add_numbers(const Plotter *it, const TimeTrace *trace, Chart *chart)
{
    const Target *target = &it->model->targets.items[it->position];
    chart->y = axis_for(&it->model->answers.fields[target->answer], target->name);
    ChartSeries *band = chart_series(
        chart, SERIES_BAND, 1, string_format(it->arena, "%.4g%% interval", 100 * target->coverage));
    ChartSeries *actual = chart_series(chart, SERIES_LINE, 0, "actual");
    ChartSeries *predicted =
        chart_series(chart, SERIES_LINE, 1, is_forecast_target(target) ? "forecast" : "predicted");
    for (size_t i = 0; i < trace->rows.count; i++) {
        if (target->coverage > 0)
            band_add(band, trace->times[i], answer_at(it, trace, i, target->low),
                     answer_at(it, trace, i, target->high));
        series_add(actual, trace->times[i], actual_at(it, trace, i));
        series_add(predicted, trace->times[i], answer_at(it, trace, i, target->answer));
    }
}

/* Those that are most often actual or chosen, as far as the colours go. */
static RowSet classes_in(const Plotter *it, const TimeTrace *trace, const Target *target)
{
    double *keys = ARENA_ARRAY(it->arena, double, target->classes.count);
    for (size_t i = 0; i < trace->rows.count; i++) {
        keys[(int)answer_at(it, trace, i, target->answer)]--;
        if (actual_at(it, trace, i) >= 0)
            keys[(int)actual_at(it, trace, i)] -= 2;
    }
    RowSet classes =
        rows_sorted(it->arena, rows_in_order(it->arena, (size_t)target->classes.count), keys);
    classes = rows_part(classes, 0, CHART_COLOURS);
    while (keys[classes.items[classes.count - 1]] == 0)
        classes.count--;
    return classes;
}

static void add_classes(const Plotter *it, const TimeTrace *trace, Chart *chart)
{
    const Target *target = &it->model->targets.items[it->position];
    chart->y = (ChartAxis){"probability", .is_share = true};
    RowSet classes = classes_in(it, trace, target);
    for (int k = 0; k < (int)classes.count; k++) {
        int which = (int)classes.items[k];
        ChartSeries *line = chart_series(chart, SERIES_LINE, k, target->classes.names[which]);
        ChartSeries *dots = chart_series(chart, SERIES_DOTS, k, NULL);
        for (size_t i = 0; i < trace->rows.count; i++) {
            series_add(line, trace->times[i],
                       answer_at(it, trace, i, target->probabilities + which));
            if (actual_at(it, trace, i) == which)
                series_add(dots, trace->times[i], class_line);
        }
    }
    ChartRange x = chart_range(chart, false);
    chart_guide(chart, (Dot){x.least, 0}, (Dot){x.most, 0});
}

static const char *note_for(const Plotter *it, const TimeTrace *trace, int horizon)
{
    Text note = {.arena = it->arena};
    if (trace->is_cut)
        text_addf(&note, "The latest %d answers. ", MOST_POINTS);
    if (horizon > 0)
        text_addf(&note,
                  "Each forecast stands at the time that it is for, and was made %s before. ",
                  count_of(it->arena, (size_t)horizon, "step"));
    if (has_classes(&it->model->targets.items[it->position]))
        text_add(&note, "Dots along the top show the actual class.");
    return note.length > 0 ? text_string(&note) : NULL;
}

void draw_time_plots(Text *page, const Model *model, const Scores *scores, size_t position)
{
    Arena *arena = page->arena;
    const Target *target = &model->targets.items[position];
    const Batch *batch = scores->kept.whole;
    int horizon = target_horizon(model, target);
    Plotter it = {arena,
                  model,
                  batch,
                  position,
                  .when = timeline_shifted(arena, batch->timeline, batch->row_count, horizon),
                  .predictor = {arena, model, SMALL_JOB, .expected_rows = MOST_POINTS}};
    set_times(&it);
    RowSets all = rows_of_each_series(&it, scores->series_rows);
    size_t count = SMALLER(all.count, SERIES_DRAWN);
    for (size_t i = 0; i < count; i++) {
        TimeTrace trace;
        if (!trace_of(&it, all.items[i * all.count / count], &trace))
            return;
        Chart chart = {arena, trace.title, note_for(&it, &trace, horizon), it.axis,
                       .width = count == 1 || trace.is_cut ? FIGURE_WHOLE : FIGURE_HALF};
        (has_classes(target) ? add_classes : add_numbers)(&it, &trace, &chart);
        if (chart_range(&chart, true).least < INFINITY)
            draw_chart(page, &chart);
    }
    if (count < all.count)
        page_element(page, "small", "The charts against time show %zu of the %s series.", count,
                     count_text(arena, all.count));
}
