/* Reports the scores of each group of rows. */
#include <string.h>

#include "runtime/counts.h"
#include "tools/report/sections.h"

enum { GROUPS_SHOWN = 40, CELL_WIDTH = 10 };

/* One target's scores as text: a row for each group that is shown, under a row of headings. */
typedef struct {
    Strings labels;
    LIST(Strings) rows;
    const char *remark; /* on groups that are left out, or NULL */
} GroupTable;

/* The positions of the largest groups, in the order of their labels. */
static RowSet shown_groups(Arena *arena, const GroupScores *by)
{
    double *keys = ARENA_ARRAY(arena, double, by->groups.count);
    for (size_t i = 0; i < by->groups.count; i++)
        keys[i] = -(double)by->groups.items[i].row_count;
    RowSet all = rows_in_order(arena, by->groups.count);
    return rows_without(
        arena, all,
        rows_part(rows_sorted(arena, all, keys), SMALLER(all.count, GROUPS_SHOWN), all.count));
}

static GroupTable table_of(const Report *report, const Model *model, const Scores *scores,
                           size_t position)
{
    Arena *arena = report->arena;
    const Target *target = &model->targets.items[position];
    const Metrics *whole = &scores->model[position];
    GroupTable table = {0};
    Strings headings = {0};
    LIST_PUSH(arena, headings, answers_for_windows(model->bound) ? "windows" : "rows");
    if (positive_class(target))
        LIST_PUSH(arena, headings, "positive");
    for (size_t k = 0; k < whole->metrics.count; k++)
        LIST_PUSH(arena, headings, score_label(whole->metrics.items[k].name));
    const MetricInfo *brief =
        scores->naive && is_forecast_target(target) ? metric_info(naive_measure(target)) : NULL;
    if (brief)
        LIST_PUSH(arena, headings,
                  has_classes(target) ? "naive acc"
                  : target->quantiles ? "naive"
                                      : "naive MAE");
    LIST_PUSH(arena, table.labels, scores->by.name);
    LIST_PUSH(arena, table.rows, headings);

    RowSet shown = shown_groups(arena, &scores->by);
    for (size_t i = 0; i < shown.count; i++) {
        const GroupScore *group = &scores->by.groups.items[shown.items[i]];
        const Metrics *own = &group->model[position];
        Strings cells = {0};
        LIST_PUSH(arena, cells, count_text(arena, own->row_count));
        if (positive_class(target))
            LIST_PUSH(arena, cells, count_text(arena, own->ranked[1].chances.count));
        for (size_t k = 0; k < whole->metrics.count; k++) {
            const MetricInfo *metric = metric_info(whole->metrics.items[k].name);
            LIST_PUSH(arena, cells,
                      score_text(arena, metrics_find(own, metric->name), metric->is_share));
        }
        if (brief)
            LIST_PUSH(arena, cells,
                      score_text(arena, metrics_find(&group->naive[position], brief->name),
                                 brief->is_share));
        LIST_PUSH(arena, table.labels, *group->label ? group->label : "(empty)");
        LIST_PUSH(arena, table.rows, cells);
    }
    if (shown.count < scores->by.groups.count)
        table.remark = string_format(arena, "These are the largest %zu of %s%s.", shown.count,
                                     count_of(arena, scores->by.groups.count, "group"),
                                     option_advice(report->diags, "; `{json}` has them all"));
    return table;
}

void add_group_scores(const Report *report, const Model *model, const Scores *scores, size_t target)
{
    Text *out = report->text;
    GroupTable table = table_of(report, model, scores, target);
    size_t width = 0;
    for (size_t i = 0; i < table.labels.count; i++)
        width = widened(width, table.labels.items[i]);
    for (size_t i = 0; i < table.rows.count; i++) {
        text_add(out, "\n  ");
        add_fitted(out, table.labels.items[i], width, false);
        for (size_t k = 0; k < table.rows.items[i].count; k++)
            text_addf(out, " %*s", CELL_WIDTH - 1, table.rows.items[i].items[k]);
    }
    text_add(out, "\n");
    if (table.remark)
        text_addf(out, "  %s\n", table.remark);
}

void draw_group_scores(const Report *report, const Model *model, const Scores *scores,
                       size_t target)
{
    Text *page = report->page;
    GroupTable table = table_of(report, model, scores, target);
    figure_open(page, FIGURE_WHOLE, string_format(page->arena, "Scores by %s", scores->by.name),
                table.remark);
    text_add(page, "<table>");
    for (size_t i = 0; i < table.rows.count; i++) {
        table_row(page, table.labels.items[i]);
        for (size_t k = 0; k < table.rows.items[i].count; k++)
            table_cell(page, table.rows.items[i].items[k]);
    }
    table_close(page);
}
