/* Reports the scores of a cross-validation. */
#include "tools/report/results.h"
#include "tools/report/sections.h"

static ScoreTable table_of(Arena *arena, const CvTarget *target, const char *const *headings)
{
    ScoreTable table = {target->positive, headings, .column_count = MOST_SCORE_COLUMNS};
    for (size_t i = 0; i < target->scores.count; i++) {
        const CvScore *it = &target->scores.items[i];
        ScoreRow row = {metric_info(it->name),
                        {it->model.mean, it->model.sd, it->linear.mean, it->constant.mean}};
        LIST_PUSH(arena, table.rows, row);
    }
    return table;
}

static void add_target(Text *out, const CvResult *result, const CvTarget *target)
{
    text_addf(out, "%s%s, on %s in %d folds%s\n", out->length ? "\n" : "",
              string_escaped(out->arena, target->name),
              count_of(out->arena, target->row_count, "held-out row"), result->fold_count,
              weighting_text(out->arena, result->weight));
    static const char *const headings[] = {"mean", "sd", "linear", "constant"};
    ScoreTable table = table_of(out->arena, target, headings);
    add_score_table(out, &table);
}

static json_t *spread_json(const Spread *spread, int count)
{
    json_t *folds = json_array();
    for (int i = 0; i < count; i++)
        json_push(folds, number_json(spread->folds[i]));
    return json_pack("{so so so}", "mean", number_json(spread->mean), "sd", number_json(spread->sd),
                     "folds", folds);
}

static json_t *cv_json(const CvResult *result, double seconds)
{
    json_t *rows = json_array();
    for (int i = 0; i < result->fold_count; i++)
        json_push(rows, count_json(result->fold_rows[i]));
    json_t *all[] = {json_object(), json_object(), json_object()};
    for (size_t which = 0; which < COUNT_OF(all); which++) {
        for (size_t i = 0; i < result->targets.count; i++) {
            const CvTarget *target = &result->targets.items[i];
            json_t *scores = json_object();
            json_put(all[which], target->name, scores);
            for (size_t k = 0; k < target->scores.count; k++) {
                const CvScore *score = &target->scores.items[k];
                const Spread *spreads[] = {&score->model, &score->constant, &score->linear};
                json_put(scores, score->name, spread_json(spreads[which], result->fold_count));
            }
        }
    }
    return json_pack("{si so sf so s{so so}}", "folds", result->fold_count, "rows", rows, "seconds",
                     seconds, "test", all[0], "baseline", "constant", all[1], "linear", all[2]);
}

static void draw_folds(Text *page, const CvScore *score, int fold_count)
{
    static const char *const names[] = {"model", "linear", "constant"};
    const Spread *spreads[] = {&score->model, &score->linear, &score->constant};
    Chart chart = {page->arena, "Each fold", NULL, .x = {"fold", .is_whole = true},
                   .y.title = score_label(score->name)};
    for (int k = 0; k < (int)COUNT_OF(spreads); k++) {
        ChartSeries *dots = chart_series(&chart, SERIES_DOTS, k, names[k]);
        for (int fold = 0; fold < fold_count && spreads[k]->folds; fold++)
            series_add(dots, fold + 1, spreads[k]->folds[fold]);
    }
    draw_chart(page, &chart);
}

static void draw_cv(const Report *report, const CvResult *result)
{
    static const char *const headings[] = {"model", "spread", "linear", "constant"};
    Text *page = report->page;
    page_element(page, "p",
                 "Each of %d folds was scored by a model fitted afresh to the other rows.",
                 result->fold_count);
    for (size_t i = 0, count = page_target_count(report, result->targets.count); i < count; i++) {
        const CvTarget *target = &result->targets.items[i];
        page_section(page, target->name);
        ScoreTable table = table_of(page->arena, target, headings);
        draw_score_table(page, &table, FIGURE_HALF,
                         "Means over the folds, and the model's standard deviation.");
        draw_folds(page, target->scores.items, result->fold_count);
    }
}

void report_cv(const Report *report, const CvResult *result)
{
    for (size_t i = 0; report->text && i < result->targets.count; i++)
        add_target(report->text, result, &result->targets.items[i]);
    if (report->json)
        report_json(report, cv_json(result, report->seconds));
    if (report->page)
        draw_cv(report, result);
}
