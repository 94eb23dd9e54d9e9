#include "tools/study/prune.h"

#include <string.h>

#include "pipeline/score/score.h"

/* On fewer, units seem idle by chance, and a score cannot show the harm. */
enum { LEAST_ROWS = 20 };

static bool rows_suffice(const Frame *frame, RowSet rows, Diagnostics *diags)
{
    if (rows.count < LEAST_ROWS)
        diag_help(diag_error(diags, NO_SPAN,
                             "it takes %d rows to tell which units are idle, and %s has %zu",
                             LEAST_ROWS, frame->name, rows.count),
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

static double score_of(const Metrics *metrics, bool has_classes)
{
    const Metric *metric = metrics->metrics.items;
    while (strcmp(metric->name, has_classes ? "accuracy" : "r2") != 0)
        metric++;
    return metric->value;
}

bool prune_and_score(Arena *arena, const Model *model, FrameStream *stream, double threshold,
                     Engine engine, PruneResult *result, Diagnostics *diags)
{
    Frame frame;
    if (!frame_stream_collect(arena, stream, &frame, diags))
        return false;
    RowSet rows =
        rows_with_targets(arena, model->design, &frame, rows_in_order(arena, frame.row_count));
    *result = (PruneResult){.row_count = rows.count};
    PruneRequest request = {model, &frame, rows, threshold, engine};
    if (!report_lacking_targets(frame.name, rows.count, frame.row_count - rows.count, diags) ||
        !rows_suffice(&frame, rows, diags) || !model_prune(arena, &request, &result->pruned, diags))
        return false;

    const Model *models[] = {model, result->pruned.model};
    Scores scores[2];
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        result->parameters[i] = model_parameter_count(models[i]);
        result->bytes[i] = tensor_bytes(models[i]);
        if (!score_frame(arena, models[i], &frame, rows, engine, 0, &scores[i], diags))
            return false;
    }
    for (size_t i = 0; i < model->targets.count; i++) {
        bool has_classes = model->targets.items[i].classes.count > 0;
        LIST_PUSH(arena, result->scores,
                  (ScoreChange){model->targets.items[i].name, has_classes,
                                score_of(&scores[0].model[i], has_classes),
                                score_of(&scores[1].model[i], has_classes)});
    }
    return true;
}
