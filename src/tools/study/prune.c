#include "tools/study/prune.h"

#include "pipeline/device/conversion.h"
#include "pipeline/driver/evaluate.h"

/* On fewer, units seem idle by chance, and a score cannot show the harm. */
enum { LEAST_ROWS = 20 };

/* After so many halvings of the threshold, it becomes 0, which removes nothing. */
enum { MOST_HALVINGS = 10 };

static bool rows_suffice(const Batch *batch, RowSet rows, Diagnostics *diags)
{
    if (rows.count < LEAST_ROWS)
        diag_help(diag_error(diags, NO_SPAN,
                             "it takes %d rows to tell which units are idle, and %s has %zu",
                             LEAST_ROWS, batch->name, rows.count),
                  "prune on a table like the one that the model was trained on");
    return rows.count >= LEAST_ROWS;
}

static size_t tensor_bytes(const Model *model)
{
    size_t bytes = 0;
    for (size_t i = 0; i < model->tensors.tensors.count; i++) {
        const Tensor *tensor = model->tensors.tensors.items[i];
        bytes += (size_t)tensor->extent[0] * (size_t)tensor->extent[1] * element_size(tensor->type);
    }
    return bytes;
}

static bool score(Arena *arena, const Model *model, const PruneRequest *request,
                  const Schema *schema, Scores *scores, Diagnostics *diags)
{
    RowSource *source = source_of_batch(arena, request->batch, schema, request->rows, diags);
    return score_source(arena, model, source, (ScoreOptions){.engine = request->engine}, scores);
}

/* Returns whether every change is tolerable. */
static bool note_changes(Arena *arena, const Model *model, const Scores *before,
                         const Scores *after, double tolerance, PruneResult *result)
{
    bool tolerable = true;
    result->scores.count = 0;
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        const char *metric = has_classes(target) ? "accuracy" : "r2";
        ScoreChange change = {target->name,
                              has_classes(target),
                              metrics_find(&before->model[i], metric),
                              metrics_find(&after->model[i], metric),
                              head_error(target->head),
                              error_words(target),
                              target_error(target, &before->model[i]),
                              target_error(target, &after->model[i])};
        tolerable &= change_is_tolerable(&change, tolerance);
        LIST_PUSH(arena, result->scores, change);
    }
    return tolerable;
}

static bool measure_errors(Arena *arena, const Model *model, size_t head_index,
                           const PruneRequest *request, Residuals *errors, Diagnostics *diags)
{
    const Head *head = &model->heads[head_index];
    size_t count = request->rows.count, width = (size_t)head->unit_count;
    RowGraph *graph = row_graph_new(arena, model, model->columns.count, diags);
    Node *each = prediction_errors(graph, head);
    if (!each)
        return false;
    graph_output(each->graph, each, ORDER_BY_ROW);
    double *by_row = ARENA_ARRAY(arena, double, count *width);
    if (!row_graph_run_once(graph, request->engine, request->batch, request->rows, by_row))
        return false;
    *errors = (Residuals){ARENA_ARRAY(arena, double, count *width), count, count};
    for (size_t i = 0; i < count * width; i++)
        errors->values[i % width * count + i / width] = by_row[i];
    return true;
}

static bool refit_intervals(Arena *arena, const PruneRequest *request, const Model *small,
                            Diagnostics *diags)
{
    for (size_t i = 0; i < small->head_count; i++) {
        const Head *head = &small->heads[i];
        Residuals before, after;
        if (!head->interval)
            continue;
        if (!measure_errors(arena, request->model, i, request, &before, diags) ||
            !measure_errors(arena, small, i, request, &after, diags))
            return false;
        stage_of(head->interval)
            ->after_change(head->interval, &small->tensors,
                           stage_scope(arena, head->line, head->transform_count), before, after);
    }
    return true;
}

static bool lost_units(const Pruned *pruned)
{
    for (size_t i = 0; i < pruned->layers.count; i++)
        if (pruned->layers.items[i].after < pruned->layers.items[i].before)
            return true;
    return false;
}

bool prune_and_score(Arena *arena, const Model *model, RowSource *source, PruneOptions options,
                     PruneResult *result, Diagnostics *diags)
{
    Scores all;
    if (!evaluate_model(arena, model, source,
                        (ScoreOptions){options.engine, .keeps_rows = SIZE_MAX}, &all))
        return false;
    Batch batch = all.kept.whole ? *all.kept.whole : all.kept;
    RowSet rows = all.kept.whole ? all.series_rows : rows_in_order(arena, batch.row_count);
    *result = (PruneResult){.row_count = rows.count};
    PruneRequest request = {model, &batch, rows, options.threshold, options.engine};
    Scores before, after;
    if (!rows_suffice(&batch, rows, diags) ||
        !score(arena, model, &request, &source->schema, &before, diags))
        return false;

    for (int halvings = 0; halvings <= MOST_HALVINGS + 1; halvings++) {
        request.threshold = halvings <= MOST_HALVINGS ? ldexp(options.threshold, -halvings) : 0;
        if (!model_prune(arena, &request, &result->pruned, diags) ||
            !model_convert(result->pruned.model, &batch, rows, diags) ||
            !score(arena, result->pruned.model, &request, &source->schema, &after, diags))
            return false;
        if (note_changes(arena, model, &before, &after, options.tolerance, result) ||
            !options.backs_off)
            break;
    }
    result->threshold = request.threshold;
    const Model *models[] = {model, result->pruned.model};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        result->parameters[i] = model_parameter_count(models[i]);
        result->bytes[i] = tensor_bytes(models[i]);
    }
    return !lost_units(&result->pruned) ||
           (refit_intervals(arena, &request, result->pruned.model, diags) &&
            model_convert(result->pruned.model, &batch, rows, diags));
}
