#include "tools/study/prune.h"

#include "pipeline/driver/evaluate.h"

/* On fewer, units seem idle by chance, and a score cannot show the harm. */
enum { LEAST_ROWS = 20 };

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

bool prune_and_score(Arena *arena, const Model *model, RowSource *source, double threshold,
                     Engine engine, PruneResult *result, Diagnostics *diags)
{
    Batch batch;
    if (!evaluate_and_sample(arena, model, source, engine, SIZE_MAX, &batch))
        return false;
    RowSet rows = rows_in_order(arena, batch.row_count);
    *result = (PruneResult){.row_count = rows.count};
    PruneRequest request = {model, &batch, rows, threshold, engine};
    if (!rows_suffice(&batch, rows, diags) || !model_prune(arena, &request, &result->pruned, diags))
        return false;

    const Model *models[] = {model, result->pruned.model};
    Scores scores[2];
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        result->parameters[i] = model_parameter_count(models[i]);
        result->bytes[i] = tensor_bytes(models[i]);
        if (!score_source(arena, models[i],
                          source_of_batch(arena, &batch, &source->schema, rows, diags),
                          (ScoreOptions){.engine = engine}, &scores[i]))
            return false;
    }
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        const char *metric = has_classes(target) ? "accuracy" : "r2";
        LIST_PUSH(arena, result->scores,
                  (ScoreChange){target->name, has_classes(target),
                                metrics_find(&scores[0].model[i], metric),
                                metrics_find(&scores[1].model[i], metric)});
    }
    return true;
}
