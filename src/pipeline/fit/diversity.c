/* If members differ by a variance V, in units of the loss, the mean of k has V (1 - 1/k) less loss
 * than one.  So a pair shows V / 2, and member k gains V / (k (k - 1)).  For squared error and log
 * loss the targets cancel out of that, and few rows measure it well. */
#include "pipeline/fit/diversity.h"

#include <math.h>

#include "core/graph/arithmetic.h"
#include "core/train/validation.h"

static const double tolerance_for_variance = 0.25, most_tolerance = 0.05;

typedef struct {
    const Model *model;
    bool skips_missing_targets;
    Diagnostics *diags;
} Pilots;

static Node *calibrated_outputs(Lowering *lowering, const Member *member, Node *examples)
{
    const Model *model = member->model;
    Node *outputs = member_outputs(lowering, member, examples);
    Node **parts = ARENA_ARRAY(lowering->graph->arena, Node *, model->head_count);
    for (size_t i = 0; i < model->head_count; i++)
        parts[i] = member_calibrated(lowering, member, &model->heads[i], outputs);
    return node_concat(parts, model->head_count);
}

/* The losses of the first member, of the second, and of their mean. */
static Node *lower_losses(void *context, Node *examples, Pass pass)
{
    const Pilots *it = context;
    const Model *model = it->model;
    Lowering lowering = {examples->graph, &model->tensors, it->diags, .pass = pass,
                         .skips_missing_targets = it->skips_missing_targets};
    Node *first = calibrated_outputs(&lowering, &model->members[0], examples);
    Node *second = calibrated_outputs(&lowering, &model->members[1], examples);
    Node *losses[] = {first, second, node_times(node_add(first, second), 0.5)};
    for (size_t i = 0; i < COUNT_OF(losses); i++)
        losses[i] = outputs_loss(&lowering, model, losses[i], examples);
    return node_concat(losses, COUNT_OF(losses));
}

/* V as a share of the loss of the first member, which alone has not learnt from these rows. */
static double relative_variance(void *context, const Evidence *evidence)
{
    (void)context;
    double variance = 0;
    const float *losses = evidence->values;
    for (size_t row = 0; row < evidence->row_count; row++, losses += evidence->width)
        variance += losses[0] + losses[1] - 2.0 * losses[2];
    return variance / fabs(evidence_sum(evidence));
}

EnsemblePlan plan_ensemble(Arena *arena, const Model *model, TrainJob training,
                           bool skips_missing_targets, Diagnostics *diags)
{
    training.validator = (Validator){lower_losses, relative_variance,
                                     &(Pilots){model, skips_missing_targets, diags}};
    training.settings.epochs = 1;
    Validation *validation = validation_new(arena, &training, diags);
    if (!validation)
        return (EnsemblePlan){0};
    double variance = validation_loss(validation, 0);
    int count = PILOT_MEMBERS;
    while (count < model->member_count &&
           variance / (count * (count + 1)) >= model_settings(model)->min_gain)
        count++;
    return (EnsemblePlan){count, fmin(fmax(variance, 0) * tolerance_for_variance, most_tolerance)};
}
