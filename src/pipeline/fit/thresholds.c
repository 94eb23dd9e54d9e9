#include "pipeline/fit/thresholds.h"

#include <math.h>

#include "base/render.h"
#include "language/stages/threshold.h"
#include "pipeline/fit/ensemble.h"
#include "pipeline/model/prediction.h"
#include "pipeline/model/predictor.h"
#include "pipeline/model/weight_column.h"

/* With fewer rows of either class, the choice draws a warning. */
enum { FEWEST_OF_A_CLASS = 10 };

static const Call *first_rule(const Model *model)
{
    for (size_t i = 0; i < model->head_count; i++)
        if (threshold_rule(&model->heads[i]))
            return threshold_rule(&model->heads[i]);
    return NULL;
}

bool thresholds_have_rows(const Model *model, const FitJob *job, Diagnostics *diags)
{
    if (!first_rule(model) || job->validation.count > 0 || job->is_baseline)
        return true;
    diag_help(diag_error(diags, first_rule(model)->span,
                         "`best` chooses a threshold on validation rows, and there are none"),
              "raise `validation` in `train`, or give `threshold` a number");
    return false;
}

/* For each target, the held-out rows of its two classes. */
typedef struct {
    RankedRows sides[2];
} HeldOutChances;

static bool add_rows(Arena *arena, const Model *model, const FitJob *job, RowSet rows,
                     HeldOutChances *chances, Diagnostics *diags)
{
    Arena *scratch = arena_new(arena);
    Batch batch = batch_of_table(scratch, job->data->table, &model->columns);
    Predictor predictor = {scratch, model, engine_for_pass(job->engine),
                           .expected_rows = rows.count};
    size_t width = (size_t)model->answers.count, count = model->targets.count;
    double *answers = ARENA_ARRAY(scratch, double, rows.count *width);
    const double *actuals = read_actuals(scratch, model, &batch, rows, diags);
    const double *weights =
        actuals ? read_weights(scratch, model, &batch, &model->columns, rows, diags) : NULL;
    bool sound = weights && predictor_run(&predictor, &batch, rows, answers, NULL, diags);
    for (size_t i = 0; sound && i < rows.count * count; i++) {
        const Target *target = &model->targets.items[i % count];
        size_t row = i / count;
        double actual = actuals[row * (size_t)model->actual_width + i % count];
        if (!threshold_rule(target->head) || isnan(actual) || weights[row] == 0)
            continue;
        RankedRows *side = &chances[i % count].sides[actual == target->positive];
        LIST_PUSH(arena, side->chances, answers[row * width + target->explained]);
        LIST_PUSH(arena, side->weights, weights[row]);
    }
    arena_free(scratch);
    return sound;
}

/* Where each member holds out rows of its own, the others have trained on those.  So each row is
 * predicted by the first member that holds it out, and all the folds count. */
static bool add_held_out_rows(Arena *arena, const Model *model, const FitJob *job,
                              const RowSet *folds, HeldOutChances *chances, Diagnostics *diags)
{
    if (job->is_baseline || job->validation.count == 0)
        return add_rows(arena, model, job, job->train, chances, diags);
    if (!folds_differ(model_settings(model), job))
        return add_rows(arena, model, job, job->validation, chances, diags);
    RowSet seen = {0};
    for (int i = 0; i < model->member_count; i++) {
        Model alone = *model;
        alone.members += i;
        alone.member_count = 1;
        RowSet rows = i == 0 ? folds[i] : rows_without(arena, folds[i], seen);
        if (rows.count > 0 && !add_rows(arena, &alone, job, rows, chances, diags))
            return false;
        seen = i == 0 ? rows : rows_joined(arena, seen, rows);
    }
    return true;
}

/* What balancing the classes adds to the log odds of the positive one. */
static double training_shift(const Model *model, const Target *target)
{
    if (model_settings(model)->weighting != WEIGHTING_BALANCED)
        return 0;
    return log(balancing_weight(model, target, target->positive) /
               balancing_weight(model, target, !target->positive));
}

static void warn_of_choice(const Target *target, ThresholdChoice choice, Diagnostics *diags)
{
    const Call *rule = threshold_rule(target->head);
    size_t positives = choice.threshold.positives, negatives = choice.threshold.rows - positives;
    bool lacks_positives = positives <= negatives;
    if ((lacks_positives ? positives : negatives) < FEWEST_OF_A_CLASS) {
        Diag *diag =
            diag_warning(diags, rule->span,
                         "the threshold of `%s` rests on too few validation rows", target->name);
        diag_note(diag, NO_SPAN, "\"%s\" has %zu of the %s",
                  target->classes.names[target->positive == lacks_positives],
                  lacks_positives ? positives : negatives,
                  count_text(diags->arena, choice.threshold.rows));
        diag_help(diag, "raise `validation` in `train`; `netc cv` shows how the threshold varies");
    }
    if (!choice.meets_goal) {
        Diag *diag =
            diag_warning(diags, rule->span, "no threshold gives `%s` that precision", target->name);
        diag_note(diag, NO_SPAN, "the surest is used, at about %.2f on the validation rows",
                  floor(100 * choice.precision) / 100);
        diag_help(diag, "ask for less, or the model will hardly ever predict \"%s\"",
                  positive_class(target));
    }
}

bool thresholds_choose(Model *model, const FitJob *job, const RowSet *folds, Diagnostics *diags)
{
    if (!first_rule(model))
        return true;
    Arena *arena = arena_new(model->arena);
    HeldOutChances *chances = ARENA_ARRAY(arena, HeldOutChances, model->targets.count);
    bool sound = job->scored_model || add_held_out_rows(arena, model, job, folds, chances, diags);
    for (size_t i = 0; sound && i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        if (!threshold_rule(target->head))
            continue;
        if (job->scored_model) {
            threshold_store(target->head, &model->tensors,
                            threshold_of(target->head, &job->scored_model->tensors));
            continue;
        }
        ranked_sort(arena, chances[i].sides);
        ThresholdChoice choice = threshold_choose(threshold_rule(target->head), chances[i].sides,
                                                  training_shift(model, target));
        threshold_store(target->head, &model->tensors, choice.threshold);
        warn_of_choice(target, choice, diags);
    }
    arena_free(arena);
    return sound;
}
