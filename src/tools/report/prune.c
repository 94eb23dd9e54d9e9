/* Reports what pruning removed, and what that cost in score. */
#include "tools/report/results.h"

enum { LABEL_WIDTH = 26, VALUE_WIDTH = 12 };

static const char *score_name(const ScoreChange *change)
{
    return change->has_classes ? "accuracy" : "R2";
}

bool prune_is_tolerable(const PruneResult *result, double tolerance, Diagnostics *diags)
{
    Arena *arena = diags->arena;
    for (size_t i = 0; i < result->scores.count; i++) {
        const ScoreChange *it = &result->scores.items[i];
        if (isnan(it->before)) {
            diag_help(diag_error(diags, NO_SPAN,
                                 "`%s` is constant in these rows, so the cost of pruning can't be "
                                 "measured",
                                 it->target),
                      "prune on a table like the one that the model was trained on");
            return false;
        }
        if (change_is_tolerable(it, tolerance))
            continue;
        diag_help(
            diag_error(diags, NO_SPAN,
                       "pruning takes the %s of `%s` from %s to %s, a rise beyond the "
                       "tolerance of %g, so nothing was written",
                       it->error_words, it->target, score_text(arena, it->error_before, false),
                       score_text(arena, it->error_after, false), tolerance),
            "%s",
            option_advice(diags,
                          "remove fewer units with a lower `{threshold}`, or raise `{tolerance}`"));
        return false;
    }
    return true;
}

static void add_change(Text *out, const char *label, const char *before, const char *after,
                       const char *remark)
{
    text_add(out, "  ");
    add_padded(out, label, LABEL_WIDTH, false);
    text_addf(out, "%*s%*s%s\n", VALUE_WIDTH, before, VALUE_WIDTH, after, remark);
}

static void add_counts(Text *out, const char *label, const size_t counts[2], const char *remark)
{
    add_change(out, label, count_text(out->arena, counts[0]), count_text(out->arena, counts[1]),
               remark);
}

static void add_changes(Text *out, const PruneResult *result, const char *path)
{
    Arena *arena = out->arena;
    text_addf(out, "Measured on %s, with a threshold of %.3g\n",
              count_of(arena, result->row_count, "row"), result->threshold);
    add_change(out, "", "before", "after", "");
    for (size_t i = 0; i < result->pruned.layers.count; i++) {
        const PrunedLayer *layer = &result->pruned.layers.items[i];
        add_counts(out, string_format(arena, "units of %s", layer->name),
                   (size_t[]){(size_t)layer->before, (size_t)layer->after},
                   layer->is_tied ? "   tied together by `residual` or `layernorm`" : "");
    }
    add_counts(out, "parameters", result->parameters, "");
    add_counts(out, "bytes of tensors", result->bytes, "");
    for (size_t i = 0; i < result->scores.count && i < TARGETS_SHOWN; i++) {
        const ScoreChange *it = &result->scores.items[i];
        add_change(out, string_format(arena, "%s of %s", score_name(it), it->target),
                   score_text(arena, it->before, it->has_classes),
                   score_text(arena, it->after, it->has_classes), "");
        add_change(out, string_format(arena, "%s of %s", it->error_words, it->target),
                   score_text(arena, it->error_before, false),
                   score_text(arena, it->error_after, false), "");
    }
    if (result->parameters[1] >= result->parameters[0])
        text_add(out,
                 "\nNo unit was idle. Training with `entropy` and a little `l2` makes some so.");
    text_addf(out, "\nSaved %s\n", string_escaped(arena, path));
}

static json_t *change_json(json_t *before, json_t *after)
{
    return json_pack("{so so}", "before", before, "after", after);
}

static json_t *counts_json(size_t before, size_t after)
{
    return change_json(count_json(before), count_json(after));
}

static json_t *prune_json(const PruneResult *result)
{
    json_t *units = json_object();
    for (size_t i = 0; i < result->pruned.layers.count; i++) {
        const PrunedLayer *layer = &result->pruned.layers.items[i];
        json_put(units, layer->name, counts_json((size_t)layer->before, (size_t)layer->after));
    }
    json_t *scores = json_object();
    for (size_t i = 0; i < result->scores.count; i++) {
        const ScoreChange *it = &result->scores.items[i];
        json_put(
            scores, it->target,
            json_pack("{so so}", it->has_classes ? "accuracy" : "r2",
                      change_json(number_json(it->before), number_json(it->after)), it->error_name,
                      change_json(number_json(it->error_before), number_json(it->error_after))));
    }
    return json_pack("{sI sf so so so so}", "rows", (json_int_t)result->row_count, "threshold",
                     result->threshold, "units", units, "parameters",
                     counts_json(result->parameters[0], result->parameters[1]), "bytes",
                     counts_json(result->bytes[0], result->bytes[1]), "scores", scores);
}

void report_prune(const Report *report, const PruneResult *result)
{
    if (report->text)
        add_changes(report->text, result, report->path);
    if (report->json)
        report_json(report, prune_json(result));
}
