/* The pages of `cv`, `curve` and `tune`. */
#include <math.h>

#include "base/render.h"
#include "runtime/counts.h"
#include "tools/report/chart.h"
#include "tools/report/report.h"
#include "tools/report/score_words.h"
#include "tools/report/sections.h"

enum { TRIALS_LISTED = 20 };

static void add_fold_table(Text *page, const CvTarget *target)
{
    figure_open(page, FIGURE_HALF, "Scores",
                "Means over the folds, and the model's standard deviation.");
    text_add(page, "<table><tr><th><td>model<td>spread<td>linear<td>constant");
    for (size_t i = 0; i < target->scores.count; i++) {
        const CvScore *score = &target->scores.items[i];
        const double values[] = {score->model.mean, score->model.sd, score->linear.mean,
                                 score->constant.mean};
        add_score_name(page, score->name, target->positive);
        for (size_t k = 0; k < COUNT_OF(values); k++)
            table_cell(page, "%s", score_text(page->arena, values[k], score_is_share(score->name)));
    }
    text_add(page, "</table>");
    figure_close(page);
}

static void add_folds(Text *page, const CvScore *score, int fold_count)
{
    static const char *const names[] = {"model", "linear", "constant"};
    const Spread *spreads[] = {&score->model, &score->linear, &score->constant};
    Chart chart = {page, "Each fold", NULL, .x = {"fold", .is_whole = true},
                   .y.title = score_label(score->name)};
    for (int k = 0; k < (int)COUNT_OF(spreads); k++) {
        Series *dots = chart_series(&chart, SERIES_DOTS, k, names[k]);
        for (int fold = 0; fold < fold_count && spreads[k]->folds; fold++)
            chart_dot(&chart, dots, fold + 1, spreads[k]->folds[fold]);
    }
    chart_draw(&chart);
}

const char *report_cv(Arena *arena, const char *title, const CvResult *result)
{
    Text page = page_open(arena, "cv", title);
    page_element(&page, "p",
                 "Each of %d folds was scored by a model fitted afresh to the other rows.",
                 result->fold_count);
    size_t count = targets_reported(&page, result->targets.count);
    for (size_t i = 0; i < count; i++) {
        page_section(&page, "%s", result->targets.items[i].name);
        add_fold_table(&page, &result->targets.items[i]);
        add_folds(&page, result->targets.items[i].scores.items, result->fold_count);
    }
    return page_close(&page);
}

static void add_errors(Chart *chart, const Curve *curve, size_t count, bool on_test)
{
    Series *band = chart_series(chart, SERIES_BAND, on_test, NULL);
    Series *line = chart_series(chart, SERIES_LINE, on_test, on_test ? "test" : "training");
    for (size_t i = 0; i < 2 * count; i++) {
        const CurvePoint *point = &curve->points[i < count ? i : 2 * count - 1 - i];
        const Quartiles *error = on_test ? &point->test : &point->train;
        chart_dot(chart, band, (double)point->size, i < count ? error->low : error->high);
        if (i < count)
            chart_dot(chart, line, (double)point->size, error->median);
    }
}

static void add_curve(Text *page, const Curve *curve, size_t count)
{
    enum { SIZES_LISTED = 12 };
    const char *error = curve->has_classes ? "share of rows wrong" : "RMSE";
    Chart chart = {page, "Learning curve",
                   "Lines are medians, and bands hold the middle half of the repeats.",
                   .x = {"training rows", .may_be_logarithmic = true, .is_whole = true},
                   .y = {error, .may_be_logarithmic = true}};
    add_errors(&chart, curve, count, false);
    add_errors(&chart, curve, count, true);
    chart_draw(&chart);

    figure_open(page, FIGURE_HALF, "Median errors", error);
    text_add(page, "<table><tr><th>rows<td>training<td>test");
    size_t listed = SMALLER(count, SIZES_LISTED);
    for (size_t i = 0; i < listed; i++) {
        const CurvePoint *point = &curve->points[listed > 1 ? i * (count - 1) / (listed - 1) : 0];
        table_row(page, count_text(page->arena, point->size));
        table_cell(page, "%s", score_text(page->arena, point->train.median, curve->has_classes));
        table_cell(page, "%s", score_text(page->arena, point->test.median, curve->has_classes));
    }
    text_add(page, "</table>");
    figure_close(page);
}

const char *report_curve(Arena *arena, const char *title, const CurveResult *result)
{
    Text page = page_open(arena, "curve", title);
    page_element(&page, "p", "Each size was fitted %s, and tested on the rows left over.",
                 count_of(arena, (size_t)result->repeats, "time"));
    size_t count = targets_reported(&page, result->curves.count);
    for (size_t i = 0; i < count; i++) {
        page_section(&page, "%s", result->curves.items[i].name);
        add_curve(&page, &result->curves.items[i], result->point_count);
    }
    return page_close(&page);
}

static void add_trial_chart(Text *page, const TuneResult *result)
{
    Chart chart = {page, "Trials", "Lower is better. Trial 0 has the program's own values.",
                   .x = {"trial", .is_whole = true},
                   .y = {score_label(result->metric), .may_be_logarithmic = true}};
    Series *finished = chart_series(&chart, SERIES_DOTS, 0, "scored on every fold");
    Series *stopped = chart_series(&chart, SERIES_DOTS, 1, "stopped early");
    Series *chosen = chart_series(&chart, SERIES_DOTS, 2, "chosen");
    for (size_t i = 0; i < result->trials.count; i++) {
        const Trial *trial = &result->trials.items[i];
        Series *series = trial->number == result->chosen->number ? chosen
                         : trial->end == TRIAL_FINISHED          ? finished
                                                                 : stopped;
        chart_dot(&chart, series, trial->number, trial->score);
    }
    chart_draw(&chart);
}

static void add_trial_table(Text *page, const TuneResult *result)
{
    figure_open(page, FIGURE_WHOLE, "Best first", NULL);
    text_add(page, "<table>");
    table_row(page, "trial");
    table_cell(page, "%s", score_label(result->metric));
    table_cell(page, "folds");
    for (size_t k = 0; k < result->spaces.count; k++)
        table_cell(page, "%s", result->spaces.items[k].name);
    for (size_t i = 0; i < result->trials.count && i < TRIALS_LISTED; i++) {
        const Trial *trial = &result->trials.items[i];
        table_row(page, string_format(page->arena, "%d%s", trial->number,
                                      trial->number == result->chosen->number ? ", chosen" : ""));
        table_cell(page, "%s",
                   trial->end == TRIAL_FAILED ? "failed"
                                              : score_text(page->arena, trial->score, false));
        table_cell(page, "%d", trial->folds);
        for (size_t k = 0; k < result->spaces.count; k++)
            table_cell(page, "%s", trial->values[k]);
    }
    text_add(page, "</table>");
    figure_close(page);
}

const char *report_tune(Arena *arena, const char *title, const TuneResult *result)
{
    Text page = page_open(arena, "tune", title);
    page_element(&page, "p", "%s on %s, none of them a test row.",
                 count_of(arena, result->trials.count, "trial"),
                 count_of(arena, result->row_count, "row"));
    if (!isnan(result->gain))
        page_element(&page, "p", "On fresh folds the best one gained %.1f%%, give or take %.1f%%.",
                     100 * result->gain, 100 * result->gain_error);
    page_section(&page,
                 result->chosen->number == 0 ? "The program's own values stand"
                                             : "Trial %d is chosen",
                 result->chosen->number);
    add_trial_chart(&page, result);
    add_trial_table(&page, result);
    return page_close(&page);
}
