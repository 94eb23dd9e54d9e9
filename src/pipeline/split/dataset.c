#include "pipeline/split/dataset.h"

#include <math.h>

#include "base/keys.h"
#include "base/numbers.h"
#include "base/order.h"
#include "pipeline/model/row_graph.h"
#include "runtime/counts.h"

/* The first head whose classes can be told with nothing fitted yet, or NULL. */
static const Head *stratifying_head(const BoundProgram *bound)
{
    for (size_t i = 0; i < bound->program.outputs.count; i++) {
        const Head *head = &bound->heads[i];
        size_t unfitted = 0;
        while (unfitted + 1 < head->transform_count &&
               !stage_of(head->line->stages.items[unfitted])->fit)
            unfitted++;
        if (head->type == &class_head && unfitted + 1 == head->transform_count)
            return head;
    }
    return NULL;
}

/* A class of one row can give no share of its own, so all such classes give one together. */
static void pool_lone_classes(Arena *scratch, Dataset *data, uint32_t *strata)
{
    size_t *sizes = ARENA_ARRAY(scratch, size_t, data->stratum_count);
    for (size_t i = 0; i < data->rows.count; i++)
        sizes[strata[data->rows.items[i]]]++;
    uint32_t pool = (uint32_t)data->stratum_count;
    for (size_t i = 0; i < data->rows.count; i++) {
        if (sizes[strata[data->rows.items[i]]] == 1) {
            strata[data->rows.items[i]] = pool;
            data->stratum_count = (int)pool + 1;
        }
    }
}

static bool find_strata(Arena *arena, Arena *scratch, const BoundProgram *bound, const Head *head,
                        const Batch *batch, Dataset *data, Diagnostics *diags)
{
    RowGraph *graph =
        row_graph_of_line(scratch, model_new(scratch, bound, NULL), head->line, diags);
    graph_output(graph->lowering.graph,
                 row_graph_line(graph, head->line, head->transform_count - 1).node, ORDER_BY_ROW);
    double *labels = ARENA_ARRAY(scratch, double, data->rows.count);
    if (!row_graph_run_once(graph, SMALL_JOB, batch, data->rows, labels))
        return false;

    /* Labels are numbered as they come, and then in rising order, so only the distinct ones are
     * sorted. */
    KeyIndex seen = keys_new(scratch, 0);
    LIST(double) distinct = {0};
    uint32_t *strata = ARENA_ARRAY(arena, uint32_t, data->table->row_count);
    for (size_t i = 0; i < data->rows.count; i++) {
        /* Rows that lack this target are a stratum of their own, and -0 is 0. */
        double label = isnan(labels[i]) ? INFINITY : labels[i] + 0.0;
        size_t number = keys_add(seen, number_bits(label));
        if (number == distinct.count)
            LIST_PUSH(scratch, distinct, label);
        strata[data->rows.items[i]] = (uint32_t)number;
    }
    sort_values(distinct.items, distinct.count);
    uint32_t *ranks = ARENA_ARRAY(scratch, uint32_t, distinct.count);
    for (uint32_t rank = 0; rank < distinct.count; rank++)
        ranks[keys_find(seen, number_bits(distinct.items[rank]))] = rank;
    for (size_t i = 0; i < data->rows.count; i++)
        strata[data->rows.items[i]] = ranks[strata[data->rows.items[i]]];
    data->strata = strata;
    data->stratum_count = (int)distinct.count;
    if (distinct.count > 2)
        pool_lone_classes(scratch, data, strata);
    return true;
}

/* How far through its series each row is, from 0 to 1. */
static const double *times_in_series(Arena *arena, const Dataset *data)
{
    double *times = ARENA_ARRAY(arena, double, data->table->row_count);
    Arena *scratch = arena_new(arena);
    const Table *table = data->table;
    RowSet rows = table->timeline
                      ? data->rows
                      : rows_sorted(scratch, data->rows, table->columns[data->rule.clock].numbers);
    KeyIndex keys = keys_new(scratch, 0);
    size_t *series = ARENA_ARRAY(scratch, size_t, rows.count);
    double *sizes = ARENA_ARRAY(scratch, double, rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        series[i] = keys_add(keys, columns_hash(table, data->rule.groups.items,
                                                data->rule.groups.count, rows.items[i]));
        times[rows.items[i]] = sizes[series[i]]++;
    }
    for (size_t i = 0; i < rows.count; i++)
        times[rows.items[i]] /= sizes[series[i]];
    arena_free(scratch);
    return times;
}

double time_with_part(double time, const Field *part, double value)
{
    return time * (part->maximum + 2) + clamp(value, 0, part->maximum + 1);
}

double *clock_times(Arena *arena, const Table *table, size_t clock, ColumnList parts)
{
    double *times = table->columns[clock].numbers;
    if (parts.count > 0)
        times = ARENA_COPY(arena, double, times, table->row_count);
    for (size_t i = 0; i < parts.count; i++) {
        const Column *part = &table->columns[parts.items[i]];
        for (size_t row = 0; row < table->row_count; row++)
            times[row] = time_with_part(times[row], &part->field, part->numbers[row]);
    }
    return times;
}

void dataset_set_rule(Arena *arena, Dataset *data, SplitRule rule)
{
    data->rule = rule;
    data->times = rule.kind == SPLIT_TIME ? clock_times(arena, data->table, rule.clock, rule.groups)
                  : rule.kind == SPLIT_ENDS ? times_in_series(arena, data)
                                            : NULL;
    if (data->times)
        data->rows = rows_sorted(arena, data->rows, data->times);
}

/* More windows help where they are few, until they all but coincide.  Where they are very many, a
 * few for each window's length tell as much as all. */
static int stride_for(const Series *series, size_t due)
{
    const double few = 5000, many = 50000, most_overlaps = 8, least_overlaps = 4;
    double hop = series->rhythm.hop, steps = (double)due * hop;
    double shortest = fmax(1, fmax(steps / few, series->window / most_overlaps));
    if ((double)due < few)
        return (int)ceil(hop / fmax(1, floor(hop / shortest)));
    return (int)(hop * fmax(1, floor(fmin(steps / many, series->window / least_overlaps) / hop)));
}

/* The rows that are a stride apart; with a short one, all that are due too. */
static RowSet strided_rows(Arena *arena, const BoundProgram *bound, const Table *table, RowSet due)
{
    const Series *series = bound->series;
    int hop = series->rhythm.hop, stride = bound->program.settings.series.stride;
    stride = stride ? stride : stride_for(series, due.count);
    if (stride == hop)
        return due;
    LIST(uint32_t) rows = {0};
    for (uint32_t row = 0; row < table->row_count; row++) {
        const Tick *tick = &table->timeline->ticks[row];
        int since = tick->known - series->rhythm.warmup;
        if (stride < hop ? tick->is_due || (since >= 0 && since % hop % stride == 0)
                         : tick->is_due && since % stride < hop)
            LIST_PUSH(arena, rows, row);
    }
    return (RowSet){rows.items, rows.count};
}

/* Those that the intervals need, unless the program has chosen its share.  Of several horizons, the
 * latest rows have only the nearest. */
static size_t least_validation(const BoundProgram *bound)
{
    size_t least = 0, count = bound->program.outputs.count;
    size_t lacking = bound->series && count > 1 ? (size_t)bound->series->horizon : 0;
    for (const Head *head = bound->heads; head < bound->heads + count; head++)
        if (head->interval && !setting_is_stated(&bound->program.settings, "validation"))
            least =
                LARGER(least, stage_of(head->interval)->held_out_rows(head->interval) + lacking);
    return least;
}

Dataset *dataset_new(Arena *arena, const BoundProgram *bound, const Table *table,
                     Diagnostics *diags)
{
    Dataset *data = ARENA_NEW(arena, Dataset);
    const Settings *settings = &bound->program.settings;
    Arena *scratch = arena_new(arena);
    Batch batch = batch_of_table(scratch, table, &bound->columns);
    const Series *series = bound->series;
    RowSet due = series ? (RowSet){0} : rows_in_order(scratch, table->row_count);
    if (series && !timeline_due_rows(scratch, table, &due, diags))
        return NULL;
    if (series)
        due = strided_rows(scratch, bound, table, due);
    RowSet rows = rows_with_targets(arena, &batch, &bound->columns, due);
    *data = (Dataset){table,
                      rows,
                      .rule_span = setting_value(settings, "split")->span,
                      .stratum_count = 1,
                      .reach = series ? series->window - 1 + series->horizon : 0,
                      .least_validation = least_validation(bound)};
    SplitRule rule = {settings->split == SPLIT_AUTO ? SPLIT_RANDOM : settings->split,
                      bound->group_columns, bound->clock_column, .reason = "the program says so"};
    dataset_set_rule(arena, data, rule);
    const Head *head = stratifying_head(bound);
    bool sound = report_due_rows(bound, table->name, rows.count, due.count, diags) &&
                 (!head || find_strata(arena, scratch, bound, head, &batch, data, diags));
    arena_free(scratch);
    return sound ? data : NULL;
}
