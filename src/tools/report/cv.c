/* Reports the scores of a cross-validation. */
#include <string.h>

#include "tools/report/results.h"
#include "tools/report/sections.h"

static const MetricInfo threshold_row = {"threshold", "threshold",
                                         .meaning = "chosen by each fold"};

/* The baseline that stands beside the constant. */
static const char *rival_name(const CvResult *result)
{
    return result->has_naive ? "naive" : "linear";
}

static const Spread *rival_of(const CvResult *result, const CvScore *score)
{
    return result->has_naive ? &score->naive : &score->linear;
}

static SeriesTable series_of(Arena *arena, const CvResult *result, const CvTarget *target)
{
    SeriesTable table = {result->series_name, .metric = metric_info(target->naive_measure)};
    for (size_t i = 0; i < target->series.count; i++) {
        const CvTarget *own = &target->series.items[i];
        for (const CvScore *it = own->scores.items; it < own->scores.items + own->scores.count;
             it++)
            if (own->row_count > 0 && strcmp(it->name, table.metric->name) == 0)
                LIST_PUSH(arena, table.rows,
                          (SeriesRow){own->name, own->row_count, it->model.mean, it->naive.mean});
    }
    return table;
}

static ScoreTable table_of(Arena *arena, const CvResult *result, const CvTarget *target,
                           const char *mean, const char *sd)
{
    const char *names[MOST_SCORE_COLUMNS] = {
        mean, sd, rival_name(result), result->has_latest ? "latest" : "constant", "constant"};
    const char **headings = ARENA_COPY(arena, const char *, names, MOST_SCORE_COLUMNS);
    ScoreTable table = {target->positive, headings,
                        .column_count = MOST_SCORE_COLUMNS - !result->has_latest};
    for (size_t i = 0; i < target->scores.count; i++) {
        const CvScore *it = &target->scores.items[i];
        ScoreRow row = {metric_info(it->name),
                        {it->model.mean, it->model.sd, rival_of(result, it)->mean,
                         result->has_latest ? it->latest.mean : it->constant.mean,
                         it->constant.mean}};
        LIST_PUSH(arena, table.rows, row);
    }
    if (target->threshold.folds)
        LIST_PUSH(arena, table.rows,
                  (ScoreRow){&threshold_row,
                             {target->threshold.mean, target->threshold.sd, NAN, NAN, NAN}});
    return table;
}

/* What follows "rows", to say which kind they are. */
static const char *kind_words(Arena *arena, const CvResult *result, KeyKind kind)
{
    return result->data->rule.kind == SPLIT_KEY
               ? string_format(arena, " %s", key_kind_words(arena, result->data, kind))
               : "";
}

static void add_target(const Report *report, const CvResult *result, KeyKind kind,
                       const CvTarget *target)
{
    Text *out = report->text;
    text_addf(out, "%s%s, on %s%s in %d folds%s\n", out->length ? "\n" : "",
              string_escaped(out->arena, target->name),
              count_of(out->arena, target->row_count,
                       result->counts_windows ? "held-out window" : "held-out row"),
              string_escaped(out->arena, kind_words(out->arena, result, kind)), result->fold_count,
              weighting_text(out->arena, result->weight));
    ScoreTable table = table_of(out->arena, result, target, "mean", "sd");
    add_score_table(out, &table);
    SeriesTable series = series_of(out->arena, result, target);
    add_series_table(report, &series);
}

static json_t *spread_json(const Spread *spread, int count)
{
    json_t *folds = json_array();
    for (int i = 0; i < count; i++)
        json_push(folds, number_json(spread->folds[i]));
    return json_pack("{so so so}", "mean", number_json(spread->mean), "sd", number_json(spread->sd),
                     "folds", folds);
}

typedef enum { OF_MODEL, OF_CONSTANT, OF_LINEAR, OF_NAIVE, OF_LATEST } ScoreColumn;

static json_t *spreads_json(const CvResult *result, const CvTarget *target, ScoreColumn which)
{
    json_t *scores = json_object();
    for (size_t k = 0; k < target->scores.count; k++) {
        const CvScore *score = &target->scores.items[k];
        const Spread *spreads[] = {&score->model, &score->constant, &score->linear, &score->naive,
                                   &score->latest};
        json_put(scores, score->name, spread_json(spreads[which], result->fold_count));
    }
    return scores;
}

static json_t *series_json(const CvResult *result, const CvTarget *target)
{
    json_t *groups = json_object();
    for (size_t i = 0; i < target->series.count; i++) {
        const CvTarget *own = &target->series.items[i];
        json_t *scores = spreads_json(result, own, OF_MODEL);
        json_put(scores, "rows", count_json(own->row_count));
        json_put(scores, "naive", spreads_json(result, own, OF_NAIVE));
        json_put(groups, own->name, scores);
    }
    return json_pack("{ss so}", "column", result->series_name, "groups", groups);
}

static json_t *targets_json(const CvResult *result, KeyKind kind, ScoreColumn which)
{
    json_t *all = json_object();
    for (size_t i = 0; i < result->targets[kind].count; i++) {
        const CvTarget *target = &result->targets[kind].items[i];
        json_t *scores = spreads_json(result, target, which);
        json_put(all, target->name, scores);
        if (which == OF_MODEL && target->series.count > 0)
            json_put(scores, "by", series_json(result, target));
        if (which == OF_MODEL && target->threshold.folds)
            json_put(scores, threshold_row.name,
                     spread_json(&target->threshold, result->fold_count));
    }
    return all;
}

static json_t *cv_json(const CvResult *result, double seconds)
{
    json_t *rows = json_array();
    for (int i = 0; i < result->fold_count; i++)
        json_push(rows, count_json(result->fold_rows[i]));
    KeyKind lead = result->leading_kind;
    json_t *json = json_pack("{si so sf so s{so so}}", "folds", result->fold_count, "rows", rows,
                             "seconds", seconds, "test", targets_json(result, lead, OF_MODEL),
                             "baseline", "constant", targets_json(result, lead, OF_CONSTANT),
                             "linear", targets_json(result, lead, OF_LINEAR));
    if (result->has_naive)
        json_put(json_object_get(json, "baseline"), "naive", targets_json(result, lead, OF_NAIVE));
    if (result->has_latest)
        json_put(json_object_get(json, "baseline"), "latest",
                 targets_json(result, lead, OF_LATEST));
    if (result->data->rule.kind == SPLIT_KEY)
        json_put(json, "by_key",
                 json_pack("{s{so} s{so}}", key_kind_name(KEYS_NEW), "test",
                           targets_json(result, KEYS_NEW, OF_MODEL), key_kind_name(KEYS_KNOWN),
                           "test", targets_json(result, KEYS_KNOWN, OF_MODEL)));
    return json;
}

/* Accuracy says little of a rare class. */
static const CvScore *judging_score(const CvTarget *target)
{
    const CvScore *score = target->scores.items;
    while (strcmp(score->name, target->error) != 0)
        score++;
    return score;
}

static void draw_folds(Text *page, const CvResult *result, const CvScore *score)
{
    const char *names[] = {"model", rival_name(result), "constant"};
    const Spread *spreads[] = {&score->model, rival_of(result, score), &score->constant};
    Chart chart = {page->arena, "Each fold", NULL, .x = {"fold", .is_whole = true},
                   .y.title = score_label(score->name)};
    for (int k = 0; k < (int)COUNT_OF(spreads); k++) {
        ChartSeries *dots = chart_series(&chart, SERIES_DOTS, k, names[k]);
        for (int fold = 0; fold < result->fold_count && spreads[k]->folds; fold++)
            series_add(dots, fold + 1, spreads[k]->folds[fold]);
    }
    draw_chart(page, &chart);
}

static void draw_targets(const Report *report, const CvResult *result, KeyKind kind)
{
    Text *page = report->page;
    const CvTargets *targets = &result->targets[kind];
    for (size_t i = 0, count = page_target_count(report, targets->count); i < count; i++) {
        const CvTarget *target = &targets->items[i];
        page_section(page, string_format(page->arena, "%s%s", target->name,
                                         kind_words(page->arena, result, kind)));
        ScoreTable table = table_of(page->arena, result, target, "model", "spread");
        draw_score_table(page, &table, FIGURE_HALF,
                         "Means over the folds, and the model's standard deviation.");
        draw_folds(page, result, judging_score(target));
        SeriesTable series = series_of(page->arena, result, target);
        draw_series_table(report, &series);
    }
}

void report_cv(const Report *report, const CvResult *result)
{
    if (report->text)
        add_split(report, result->data);
    if (report->json)
        report_json(report,
                    with_split(report->arena, cv_json(result, report->seconds), result->data));
    if (report->page) {
        draw_split(report, result->data);
        page_element(report->page, "p",
                     "Each of %d folds was scored by a model fitted afresh without it.",
                     result->fold_count);
    }
    for (KeyKind i = 0; i < KEY_KINDS; i++) {
        KeyKind kind = i ^ result->leading_kind;
        for (size_t k = 0; report->text && k < result->targets[kind].count; k++)
            add_target(report, result, kind, &result->targets[kind].items[k]);
        if (report->page)
            draw_targets(report, result, kind);
    }
}
