#include "pipeline/score/held_out.h"

bool score_held_out(Arena *arena, const Model *model, const FitJob *job, RowSet held,
                    ScoreOptions options, Scores scores[KEY_KINDS], Diagnostics *diags)
{
    RowSet rows[KEY_KINDS] = {[KEYS_NEW] = held};
    if (job->data->rule.kind == SPLIT_KEY) {
        const Column *key = &job->data->table->columns[job->data->rule.groups.items[0]];
        rows[KEYS_NEW] =
            rows_with_new_values(arena, key, rows_joined(arena, job->train, job->validation), held);
        rows[KEYS_KNOWN] = rows_without(arena, held, rows[KEYS_NEW]);
        options.noted = 0; /* new keys are the point of it */
    }
    for (KeyKind kind = 0; kind < KEY_KINDS; kind++) {
        scores[kind] = (Scores){0};
        if (rows[kind].count > 0 &&
            !score_rows(arena, model, job->data->table, rows[kind], options, &scores[kind], diags))
            return false;
    }
    return true;
}

double shortfall(const Model *model, const Scores scores[KEY_KINDS])
{
    double sum = 0;
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        double first = target_error(target, &scores[KEYS_NEW].model[i]);
        double second = target_error(target, &scores[KEYS_KNOWN].model[i]);
        sum += first + second > 0 ? (first - second) / (first + second) : 0;
    }
    return sum;
}

KeyKind worse_kind(const Model *model, const Scores scores[KEY_KINDS])
{
    if (scores[KEYS_KNOWN].row_count == 0)
        return KEYS_NEW;
    return scores[KEYS_NEW].row_count > 0 && shortfall(model, scores) >= 0 ? KEYS_NEW : KEYS_KNOWN;
}
