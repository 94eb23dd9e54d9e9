/* Draws the figures that judge a predicted number, and its bounds or quantiles. */
#include "language/stages/quantiles.h"
#include "runtime/counts.h"
#include "tools/report/sections.h"

enum { TENTHS = 10, FEWEST_IN_TENTH = 10 };

/* The sampled rows that have one target, from the lowest prediction to the highest. */
typedef struct {
    const Target *target;
    const Field *field;
    size_t count;
    const double **answers;
    double *actuals;
} Outcomes;

static Outcomes outcomes_of(Arena *arena, const Model *model, const ScoredRows *sample,
                            size_t position)
{
    const Target *target = &model->targets.items[position];
    size_t width = (size_t)model->answers.count;
    double *predictions = ARENA_ARRAY(arena, double, sample->count);
    for (size_t row = 0; row < sample->count; row++)
        predictions[row] = sample->answers[row * width + target->answer];
    RowSet order = rows_sorted(arena, rows_in_order(arena, sample->count), predictions);
    Outcomes it = {target, &model->answers.fields[target->answer], 0,
                   ARENA_ARRAY(arena, const double *, order.count),
                   ARENA_ARRAY(arena, double, order.count)};
    for (size_t i = 0; i < order.count; i++) {
        it.answers[it.count] = sample->answers + order.items[i] * width;
        it.actuals[it.count] = sample->actuals[order.items[i] * model->targets.count + position];
        it.count += !isnan(it.actuals[it.count]);
    }
    return it;
}

/* Something of one row, given the position of one of its answers. */
typedef double OutcomeMeasure(const Outcomes *it, size_t row, int answer);

static double predicted(const Outcomes *it, size_t row, int answer)
{
    return it->answers[row][answer];
}

static double actual(const Outcomes *it, size_t row, int answer)
{
    (void)answer;
    return it->actuals[row];
}

static double is_at_or_below(const Outcomes *it, size_t row, int answer)
{
    return it->actuals[row] <= it->answers[row][answer];
}

/* `answer` is the lower bound. */
static double is_within(const Outcomes *it, size_t row, int answer)
{
    return it->actuals[row] >= it->answers[row][answer] &&
           is_at_or_below(it, row, it->target->high);
}

static double mean_in_tenth(const Outcomes *it, size_t tenth, OutcomeMeasure *measure, int answer)
{
    size_t first = tenth * it->count / TENTHS, end = (tenth + 1) * it->count / TENTHS;
    double mean = 0;
    for (size_t row = first; row < end; row++)
        mean += measure(it, row, answer) / (double)(end - first);
    return mean;
}

/* Single rows say little of a count or of an amount that is mostly 0, but their means do. */
static void draw_means(Text *page, const Outcomes *it)
{
    Chart chart = {
        page->arena, "From the lowest predictions to the highest",
        "Each dot is a tenth of the rows. On the dashed line, they are right on average.",
        axis_for(it->field, "mean predicted"), .y = axis_for(it->field, "mean actual")};
    chart.x.may_be_skewed = chart.y.may_be_skewed = false;
    ChartSeries *line = chart_series(&chart, SERIES_LINE, 0, NULL);
    for (size_t tenth = 0; tenth < TENTHS; tenth++)
        series_add(line, mean_in_tenth(it, tenth, predicted, it->target->answer),
                   mean_in_tenth(it, tenth, actual, it->target->answer));
    chart_series(&chart, SERIES_DOTS, 0, NULL)->dots = line->dots;
    chart_diagonal(&chart);
    draw_chart(page, &chart);
}

static void add_shares(ChartSeries *line, const Outcomes *it, OutcomeMeasure *measure, int answer)
{
    for (size_t tenth = 0; tenth < TENTHS; tenth++)
        series_add(line, (double)tenth + 1, mean_in_tenth(it, tenth, measure, answer));
}

static void draw_coverage(Text *page, const Model *model, const Outcomes *it)
{
    const Target *target = it->target;
    Chart chart = {page->arena, "Coverage",
                   "Each line should keep near its dashed one, for low predictions and high.",
                   .x = {"tenth of the rows, by prediction", .is_whole = true},
                   .y = {target->quantiles ? "rows at or below it" : "rows within their bounds",
                         .is_share = true, .least_span = 0.3}};
    if (target->head->interval) {
        chart_guide(&chart, (Dot){1, target->coverage}, (Dot){TENTHS, target->coverage});
        add_shares(chart_series(&chart, SERIES_LINE, 0, NULL), it, is_within, target->low);
    }
    int count = target->quantiles ? quantile_count(target->head) : 0;
    int shown = SMALLER(count, CHART_COLOURS);
    for (int i = 0; i < shown; i++) {
        int which = i * (count - 1) / LARGER(shown - 1, 1), answer = target->quantiles + which;
        double level = quantile_level(target->head, which);
        chart_guide(&chart, (Dot){1, level}, (Dot){TENTHS, level});
        add_shares(chart_series(&chart, SERIES_LINE, i, model->answers.fields[answer].name), it,
                   is_at_or_below, answer);
    }
    draw_chart(page, &chart);
}

static void draw_pairs(Text *page, const Outcomes *it)
{
    Chart chart = {
        page->arena, "Predicted against actual",
        it->target->quantiles ? "The prediction is the median, so half of the rows should lie on "
                                "each side of the dashed line."
        : it->target->head->type == &mean_head
            ? "The prediction is a mean, so single rows may lie far from the dashed line."
            : "A perfect model keeps to the dashed line.",
        axis_for(it->field, "predicted"), .y = axis_for(it->field, "actual")};
    ChartSeries *dots = chart_series(&chart, SERIES_DOTS, 0, NULL);
    for (size_t row = 0; row < it->count; row++)
        series_add(dots, predicted(it, row, it->target->answer), it->actuals[row]);
    chart_diagonal(&chart);
    draw_chart(page, &chart);
}

static void draw_residuals(Text *page, const Outcomes *it)
{
    Chart chart = {page->arena, "Residuals",
                   "A bend or a funnel here is a pattern that the model misses.",
                   axis_for(it->field, "predicted"),
                   .y = {it->target->kind == KIND_DATE ? "days late" : "actual less predicted",
                         .may_be_skewed = true}};
    ChartSeries *dots = chart_series(&chart, SERIES_DOTS, 0, NULL);
    for (size_t row = 0; row < it->count; row++) {
        double answer = predicted(it, row, it->target->answer);
        series_add(dots, answer, it->actuals[row] - answer);
    }
    ChartRange x = chart_range(&chart, false);
    chart_guide(&chart, (Dot){x.least, 0}, (Dot){x.most, 0});
    draw_chart(page, &chart);
}

/* Counts, amounts and quantiles have bends and funnels by nature, so they get no residuals. */
void draw_number_figures(Text *page, const Model *model, const Scores *scores, size_t target)
{
    Outcomes it = outcomes_of(page->arena, model, &scores->sample, target);
    bool has_tenths = it.count >= (size_t)TENTHS * FEWEST_IN_TENTH;
    draw_pairs(page, &it);
    if (has_tenths && !it.target->quantiles)
        draw_means(page, &it);
    if (it.target->head->type == &number_head)
        draw_residuals(page, &it);
    if (has_tenths && (it.target->quantiles || it.target->head->interval))
        draw_coverage(page, model, &it);
}
