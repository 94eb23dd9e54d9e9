/* Draws the curves that judge probabilities: precision against recall, ROC, and calibration. */
#include "base/numbers.h"
#include "tools/report/sections.h"

enum { FEWEST_BINS = 3, MOST_BINS = 10 };

/* Corners that are closer than this share of the picture are left out. */
static const double least_move = 0.003;

/* A class that has under this share of the rows needs logarithmic axes. */
static const double rare_share = 0.1;

/* Each of the classes from `first` to `end` against the rest, pooled, on the sampled rows. */
static const RankedRows *sampled_ranking(Arena *arena, const Model *model, const Scores *scores,
                                         size_t target, int first, int end)
{
    RankedRows *sides = ARENA_ARRAY(arena, RankedRows, 2);
    for (size_t row = 0; row < scores->sample.count; row++) {
        const double *chances = scores->sample.answers + row * model->answers.count +
                                model->targets.items[target].probabilities;
        double actual = scores->sample.actuals[row * model->targets.count + target];
        for (int which = first; which < end && !isnan(actual); which++) {
            RankedRows *side = &sides[actual == which];
            LIST_PUSH(arena, side->chances, chances[which]);
        }
    }
    ranked_sort(arena, sides);
    return sides;
}

static void add_corner(ChartSeries *line, double x, double y, bool is_last)
{
    const Dot *last = line->dots.count > 0 ? &line->dots.items[line->dots.count - 1] : NULL;
    if (!last || is_last || fabs(x - last->x) + fabs(y - last->y) > least_move)
        series_add(line, x, y);
}

static bool is_done(const RankSweep *sweep)
{
    return sweep->left[0] + sweep->left[1] == 0;
}

static void add_roc_line(Chart *chart, const RankedRows *sides, int colour, const char *name)
{
    ChartSeries *line = chart_series(chart, SERIES_LINE, colour, name);
    RankSweep sweep = sweep_start(sides);
    do
        add_corner(line, sweep.passed[0] / sweep.total[0], sweep_recall(&sweep), is_done(&sweep));
    while (sweep_next(&sweep));
}

static void draw_roc(Text *page, const Model *model, const Scores *scores, size_t target,
                     const RankedRows *pooled)
{
    const Target *own = &model->targets.items[target];
    Chart chart = {page->arena, "ROC", "The nearer the top left corner, the better.",
                   .x = {"false positive rate", .is_share = true},
                   .y = {"true positive rate", .is_share = true}};
    if (positive_class(own) || own->classes.count > CHART_COLOURS)
        add_roc_line(&chart, pooled, 0, positive_class(own) ? NULL : "all classes pooled");
    else
        for (int which = 0; which < own->classes.count; which++)
            add_roc_line(&chart,
                         sampled_ranking(page->arena, model, scores, target, which, which + 1),
                         which, own->classes.names[which]);
    chart_guide(&chart, (Dot){0, 0}, (Dot){1, 1});
    draw_chart(page, &chart);
}

/* In steps, so that the area under it is the average precision. */
static void draw_precision_recall(Text *page, const Metrics *metrics)
{
    Chart chart = {page->arena, "Precision and recall",
                   "A lower threshold finds more, with more false alarms. Guessing gives the "
                   "dashed line.",
                   .x = {"recall: share found", .is_share = true, .least_span = 1},
                   .y = {"precision: share right", .is_share = true, .least_span = 1}};
    ChartSeries *line = chart_series(&chart, SERIES_LINE, 0, "at each threshold");
    RankSweep sweep = sweep_start(metrics->ranked);
    while (sweep_next(&sweep)) {
        add_corner(line, sweep_recall(&sweep) - sweep.step[1] / sweep.total[1],
                   sweep_precision(&sweep), false);
        add_corner(line, sweep_recall(&sweep), sweep_precision(&sweep), is_done(&sweep));
    }
    series_add(chart_series(&chart, SERIES_DOTS, 1, "at the model's"),
               metrics_find(metrics, "recall"), metrics_find(metrics, "precision"));
    chart_guide(&chart, (Dot){0, sweep_precision(&sweep)}, (Dot){1, sweep_precision(&sweep)});
    draw_chart(page, &chart);
}

/* The variance of the count of positives among the rows that passed last. */
static double step_variance(const RankSweep *sweep)
{
    return (sweep->step[0] + sweep->step[1]) * sweep->chance * (1 - sweep->chance);
}

/* The bins hold equal shares of the variance.  So each has about as many of the rarer outcome to
 * judge by, however rare that is. */
static void add_calibration_bins(ChartSeries *line, const RankedRows *sides)
{
    enum { LEAST_VARIANCE = 4 };
    RankSweep sweep = sweep_start(sides);
    double variance = 0;
    while (sweep_next(&sweep))
        variance += step_variance(&sweep);
    double bins = clamp(floor(variance * sweep_rows_per_weight(&sweep) / LEAST_VARIANCE),
                        FEWEST_BINS, MOST_BINS);

    double so_far = 0, weight = 0, predicted = 0, positive = 0;
    for (sweep = sweep_start(sides); sweep_next(&sweep);) {
        so_far += step_variance(&sweep);
        weight += sweep.step[0] + sweep.step[1];
        predicted += (sweep.step[0] + sweep.step[1]) * sweep.chance;
        positive += sweep.step[1];
        double filled = (double)line->dots.count + 1;
        if (is_done(&sweep) || (filled < bins && so_far > variance * filled / bins)) {
            series_add(line, predicted / weight, positive / weight);
            weight = predicted = positive = 0;
        }
    }
}

static void draw_calibration(Text *page, const RankedRows *sides, bool may_be_rare)
{
    RankSweep all = sweep_start(sides);
    bool is_rare = may_be_rare && all.total[1] < rare_share * (all.total[0] + all.total[1]);
    Chart chart = {page->arena, "Calibration",
                   "Probabilities on the dashed line come true as often as they say.",
                   .x = {"predicted probability", is_rare, .is_share = true},
                   .y = {"share that came true", is_rare, .is_share = true}};
    ChartSeries *line = chart_series(&chart, SERIES_LINE, 0, NULL);
    add_calibration_bins(line, sides);
    chart_series(&chart, SERIES_DOTS, 0, NULL)->dots = line->dots;
    chart_diagonal(&chart);
    draw_chart(page, &chart);
}

void draw_class_curves(Text *page, const Model *model, const Scores *scores, size_t target)
{
    const Target *own = &model->targets.items[target];
    const RankedRows *pooled = positive_class(own) ? scores->model[target].ranked
                                                   : sampled_ranking(page->arena, model, scores,
                                                                     target, 0, own->classes.count);
    if (positive_class(own))
        draw_precision_recall(page, &scores->model[target]);
    draw_roc(page, model, scores, target, pooled);
    draw_calibration(page, pooled, positive_class(own));
}
