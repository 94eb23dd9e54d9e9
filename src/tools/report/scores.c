/* Reports a model's scores beside those of its baselines. */
#include <string.h>

#include "language/stages/threshold.h"
#include "tools/report/results.h"
#include "tools/report/sections.h"

enum { LABEL_WIDTH = 9, VALUE_WIDTH = 10 };

static const char *meaning_of(Arena *arena, const MetricInfo *metric, const char *positive)
{
    bool names_a_class = positive && metric->meaning[strlen(metric->meaning) - 1] == ' ';
    return string_format(arena, "%s%s", metric->meaning, names_a_class ? positive : "");
}

void add_score_table(Text *out, const ScoreTable *table)
{
    Arena *arena = out->arena;
    text_addf(out, "  %*s", LABEL_WIDTH, "");
    for (size_t k = 0; k < table->column_count; k++)
        text_addf(out, "%*s", VALUE_WIDTH, table->headings[k]);
    text_add(out, "\n");
    for (size_t i = 0; i < table->rows.count; i++) {
        const ScoreRow *row = &table->rows.items[i];
        text_addf(out, "  %-*s", LABEL_WIDTH, row->metric->label);
        for (size_t k = 0; k < table->column_count; k++)
            text_addf(out, " %*s", VALUE_WIDTH - 1,
                      score_text(arena, row->values[k], row->metric->is_share));
        text_addf(out, "   %s\n",
                  string_escaped(arena, meaning_of(arena, row->metric, table->positive)));
    }
}

void draw_score_table(Text *page, const ScoreTable *table, FigureWidth width, const char *note)
{
    figure_open(page, width, "Scores", note);
    text_add(page, "<table>");
    table_row(page, "");
    for (size_t k = 0; k < table->column_count; k++)
        table_cell(page, table->headings[k]);
    for (size_t i = 0; i < table->rows.count; i++) {
        const ScoreRow *row = &table->rows.items[i];
        table_remarked_row(page, row->metric->label,
                           meaning_of(page->arena, row->metric, table->positive));
        for (size_t k = 0; k < table->column_count; k++)
            table_score(page, row->values[k], row->metric->is_share);
    }
    table_close(page);
}

static ScoreTable table_of(Arena *arena, const Model *model, const Scores *scores, size_t target)
{
    bool has_naive = scores->naive && is_forecast_target(&model->targets.items[target]);
    const char *names[MOST_SCORE_COLUMNS] = {"model", "full", has_naive ? "naive" : "linear",
                                             "latest", "constant"};
    const Metrics *columns[] = {scores->model, scores->full,
                                has_naive ? scores->naive : scores->linear,
                                has_naive ? scores->latest : NULL, scores->constant};
    const char **headings = ARENA_ARRAY(arena, const char *, MOST_SCORE_COLUMNS);
    ScoreTable table = {positive_class(&model->targets.items[target]), .headings = headings};
    for (size_t k = 0; k < MOST_SCORE_COLUMNS; k++) {
        if (!columns[k])
            continue;
        headings[table.column_count] = names[k];
        columns[table.column_count++] = columns[k];
    }
    for (size_t i = 0; i < scores->model[target].metrics.count; i++) {
        ScoreRow row = {.metric = metric_info(scores->model[target].metrics.items[i].name)};
        for (size_t k = 0; k < table.column_count; k++)
            row.values[k] = metrics_find(&columns[k][target], row.metric->name);
        LIST_PUSH(arena, table.rows, row);
    }
    return table;
}

const char *weighting_text(Arena *arena, const char *weight)
{
    return weight ? string_format(arena, ", weighted by %s", string_escaped(arena, weight)) : "";
}

const char *scores_heading(Arena *arena, const Model *model, const Scores *scores, size_t target,
                           const char *rows, const char *kind)
{
    return string_format(
        arena, "%s, on %s%s%s%s", string_escaped(arena, model->targets.items[target].name),
        count_of(arena, scores->model[target].row_count, row_noun(arena, model, rows)),
        kind ? " " : "", kind ? string_escaped(arena, kind) : "",
        weighting_text(arena, scores->weight));
}

void add_scores(const Report *report, const Model *model, const Scores *scores, const char *rows,
                const char *kind)
{
    Text *out = report->text;
    for (size_t i = 0; i < model->targets.count && i < TARGETS_SHOWN; i++) {
        text_addf(out, "%s%s\n", out->length ? "\n" : "",
                  scores_heading(out->arena, model, scores, i, rows, kind));
        ScoreTable table = table_of(out->arena, model, scores, i);
        add_score_table(out, &table);
        if (scores->model[i].confusion)
            add_confusion(out, &scores->model[i]);
        SeriesTable series = series_table(out->arena, model, &scores->by, i);
        if (scores->by.are_series)
            add_series_table(report, &series);
        else if (scores->by.name)
            add_group_scores(report, model, scores, i);
    }
    if (model->targets.count > TARGETS_SHOWN)
        text_add(out,
                 option_advice(report->diags, "\n`{json}` gives the scores of all %zu outputs.\n",
                               model->targets.count));
}

static json_t *target_metrics_json(const Target *target, const Metrics *metrics)
{
    json_t *object = json_object();
    for (size_t k = 0; k < metrics->metrics.count; k++)
        json_put(object, metrics->metrics.items[k].name,
                 number_json(metrics->metrics.items[k].value));
    json_put(object, "rows", count_json(metrics->row_count));
    if (positive_class(target))
        json_put(object, "positive", json_string(positive_class(target)));
    if (metrics->confusion)
        put_confusion(object, metrics);
    return object;
}

json_t *metrics_json(const Model *model, const Metrics *metrics)
{
    json_t *all = json_object();
    for (size_t i = 0; metrics && i < model->targets.count; i++)
        json_put(all, model->targets.items[i].name,
                 target_metrics_json(&model->targets.items[i], &metrics[i]));
    return all;
}

static json_t *group_scores_json(const Model *model, const GroupScores *by, size_t target)
{
    json_t *groups = json_object();
    const Target *own = &model->targets.items[target];
    for (size_t i = 0; i < by->groups.count; i++) {
        const GroupScore *group = &by->groups.items[i];
        json_t *scores = target_metrics_json(own, &group->model[target]);
        if (group->naive && is_forecast_target(own))
            json_put(scores, "naive", target_metrics_json(own, &group->naive[target]));
        json_put(groups, group->label, scores);
    }
    return json_pack("{ss so}", "column", by->name, "groups", groups);
}

json_t *scores_json(const Model *model, const Scores *scores)
{
    json_t *all = metrics_json(model, scores->model);
    for (size_t i = 0; scores->model && i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        json_t *object = json_object_get(all, target->name);
        if (positive_class(target))
            json_put(object, "threshold",
                     number_json(threshold_of(target->head, &model->tensors).value));
        if (scores->by.name)
            json_put(object, "by", group_scores_json(model, &scores->by, i));
    }
    return all;
}

void draw_overview(Text *page, const Model *model, const Scores *scores, size_t target,
                   const char *heading, const Explanation *importance)
{
    page_section(page, heading);
    const char *threshold = threshold_sentence(page->arena, model, &model->targets.items[target]);
    if (threshold)
        page_element(page, "p", "%s.", threshold);
    ScoreTable table = table_of(page->arena, model, scores, target);
    const char *rival =
        scores->naive && is_forecast_target(&model->targets.items[target])
            ? scores->latest
                  ? "the naive forecast, which repeats the latest season, the latest value, "
                  : "the naive forecast, which repeats the latest value, "
        : scores->linear ? "a linear model, "
                         : "";
    draw_score_table(page, &table, FIGURE_HALF,
                     string_format(page->arena, "Beside %s%s%sa constant that ignores the inputs.",
                                   scores->full ? "the full model, " : "", rival,
                                   scores->full || *rival ? "and " : ""));
    if (importance)
        draw_importance(page, importance, target);
}

void draw_scores(const Report *report, const Model *model, const Scores *scores, const char *rows,
                 const char *kind, const Explanation *importance)
{
    Text *page = report->page;
    size_t count = scores->row_count > 0 ? page_target_count(report, model->targets.count) : 0;
    for (size_t i = 0; i < count; i++) {
        const Target *target = &model->targets.items[i];
        draw_overview(page, model, scores, i,
                      scores_heading(page->arena, model, scores, i, rows, kind), importance);
        if (scores->kept.whole)
            draw_time_plots(page, model, scores, i);
        SeriesTable series = series_table(page->arena, model, &scores->by, i);
        if (scores->by.are_series)
            draw_series_table(report, &series);
        else if (scores->by.name)
            draw_group_scores(report, model, scores, i);
        (has_classes(target) ? draw_class_figures : draw_number_figures)(page, model, scores, i);
        if (scores->sample.count < scores->row_count && !positive_class(target))
            page_element(
                page, "small", "The charts draw on a sample of %s.",
                count_of(page->arena, scores->sample.count, row_noun(page->arena, model, "row")));
    }
}

static json_t *with_naive(json_t *all, const Model *model, const Scores *scores)
{
    for (size_t i = 0; scores->naive && i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        json_t *own = json_object_get(all, target->name);
        if (is_forecast_target(target))
            json_put(own, "naive", target_metrics_json(target, &scores->naive[i]));
        if (is_forecast_target(target) && scores->latest)
            json_put(own, "latest", target_metrics_json(target, &scores->latest[i]));
    }
    return all;
}

void report_scores(const Report *report, const Model *model, const Scores *scores,
                   const Explanation *importance)
{
    if (report->text) {
        add_thresholds(report->text, model);
        add_scores(report, model, scores, "row", NULL);
    }
    if (report->json)
        report_json(report, with_naive(scores_json(model, scores), model, scores));
    if (report->page) {
        draw_scores(report, model, scores, "row", NULL, importance);
        draw_model(report->page, model, NULL);
    }
}
