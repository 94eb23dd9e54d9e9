/* Sets a forecast beside the naive one in each series. */
#include <math.h>

#include "tools/report/sections.h"

enum { SERIES_IN_TEXT = 10, SERIES_ON_PAGE = 40, CELL_WIDTH = 10, CELLS = 4 };

SeriesTable series_table(Arena *arena, const Model *model, const GroupScores *by, size_t target)
{
    SeriesTable table = {by->name,
                         .metric = metric_info(naive_measure(&model->targets.items[target]))};
    for (size_t i = 0; i < by->groups.count; i++) {
        const GroupScore *group = &by->groups.items[i];
        if (group->naive && is_forecast_target(&model->targets.items[target]) &&
            !isnan(metrics_find(&group->model[target], table.metric->name)))
            LIST_PUSH(arena, table.rows,
                      (SeriesRow){group->label, group->model[target].row_count,
                                  metrics_find(&group->model[target], table.metric->name),
                                  metrics_find(&group->naive[target], table.metric->name)});
    }
    return table;
}

/* The model's error over the naive one's.  Two that are both faultless are level. */
static double error_ratio(const SeriesTable *table, const SeriesRow *row)
{
    double own = table->metric->is_share ? 1 - row->own : row->own;
    double naive = table->metric->is_share ? 1 - row->naive : row->naive;
    return own == naive ? 1 : own / naive;
}

/* All of them in the order of their labels, or else the worst few, worst first. */
static RowSet shown_series(Arena *arena, const SeriesTable *table, size_t most)
{
    RowSet all = rows_in_order(arena, table->rows.count);
    if (all.count <= most)
        return all;
    double *keys = ARENA_ARRAY(arena, double, all.count);
    for (size_t i = 0; i < all.count; i++)
        keys[i] = -error_ratio(table, &table->rows.items[i]);
    return rows_part(rows_sorted(arena, all, keys), 0, most / 2);
}

static const char *verdict(const Report *report, const SeriesTable *table, RowSet shown)
{
    size_t wins = 0, count = table->rows.count;
    for (size_t i = 0; i < count; i++)
        wins += error_ratio(table, &table->rows.items[i]) < 1;
    return string_format(report->arena, "It beats the naive forecast in %s of %s series%s.",
                         count_text(report->arena, wins), count_text(report->arena, count),
                         shown.count < count
                             ? option_advice(report->diags,
                                             ". These are the worst %zu; `{json}` has them all",
                                             shown.count)
                             : "");
}

/* The headings if `row` is NULL. */
static const char **cells_of(Arena *arena, const SeriesTable *table, const SeriesRow *row)
{
    if (!row)
        return ARENA_COPY(arena, const char *,
                          ((const char *[CELLS]){"rows", table->metric->label, "naive", "ratio"}),
                          CELLS);
    double ratio = error_ratio(table, row);
    const char *cells[CELLS] = {count_text(arena, row->row_count),
                                score_text(arena, row->own, table->metric->is_share),
                                score_text(arena, row->naive, table->metric->is_share),
                                isfinite(ratio) ? string_format(arena, "%.2f", ratio) : "-"};
    return ARENA_COPY(arena, const char *, cells, CELLS);
}

static const char *label_of(const SeriesTable *table, const SeriesRow *row)
{
    return !row ? table->name : *row->label ? row->label : "(empty)";
}

/* The `i`th line of the table, of which the first is its head and has none. */
static const SeriesRow *row_at(const SeriesTable *table, RowSet shown, size_t i)
{
    return i > 0 ? &table->rows.items[shown.items[i - 1]] : NULL;
}

void add_series_table(const Report *report, const SeriesTable *table)
{
    Text *out = report->text;
    if (table->rows.count == 0)
        return;
    RowSet shown = shown_series(out->arena, table, SERIES_IN_TEXT);
    size_t width = 0;
    for (size_t i = 0; i <= shown.count; i++)
        width = widened(width, label_of(table, row_at(table, shown, i)));
    for (size_t i = 0; i <= shown.count; i++) {
        const char **cells = cells_of(out->arena, table, row_at(table, shown, i));
        text_add(out, "\n  ");
        add_fitted(out, label_of(table, row_at(table, shown, i)), width, false);
        for (int k = 0; k < CELLS; k++)
            text_addf(out, " %*s", CELL_WIDTH - 1, cells[k]);
    }
    text_addf(out, "\n  %s\n", verdict(report, table, shown));
}

void draw_series_table(const Report *report, const SeriesTable *table)
{
    Text *page = report->page;
    if (table->rows.count == 0)
        return;
    RowSet shown = shown_series(page->arena, table, SERIES_ON_PAGE);
    figure_open(page, FIGURE_HALF, string_format(page->arena, "Scores by %s", table->name),
                string_format(page->arena, "The ratio is of its error to the naive one's. %s",
                              verdict(report, table, shown)));
    text_add(page, "<table>");
    for (size_t i = 0; i <= shown.count; i++) {
        const char **cells = cells_of(page->arena, table, row_at(table, shown, i));
        table_row(page, label_of(table, row_at(table, shown, i)));
        for (int k = 0; k < CELLS; k++)
            table_cell(page, cells[k]);
    }
    table_close(page);
}
