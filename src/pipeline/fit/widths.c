/* Each width is a quantile of the errors on its side.  The pinball loss is taken of logarithms, so
 * that rows with small errors count as much as the others. */
#include "pipeline/fit/widths.h"

#include <math.h>

#include "base/numbers.h"
#include "base/order.h"
#include "core/graph/arithmetic.h"
#include "core/train/validation.h"
#include "language/stages/interval.h"

enum { STEPS = 1000, LEAST_EPOCHS = 2, MOST_EPOCHS = 30, MANY_ROWS = 4000, SAMPLE_ROWS = 4000 };

static const Optimizer optimizer = {
    OPTIMIZER_ADAM, {SCHEDULE_COSINE, 0.01, .warmup = 0.05}, .betas = {0.9, 0.99}, .decay = 0.5};

typedef struct {
    const Member *member;
    LIST(const Head *) heads;
    double *values; /* room for one of each row of the evidence */
    Diagnostics *diags;
} WidthFit;

static double level_of(const Head *head)
{
    return (1 + call_number(head->interval, "coverage")) / 2;
}

/* The logarithms of the errors over their widths, head after head.  A missing target gives NaN. */
static Node *lower_misses(void *context, Node *examples, Pass pass)
{
    const WidthFit *it = context;
    const Model *model = it->member->model;
    Lowering lowering = {examples->graph, &model->tensors, it->diags, .pass.epoch = pass.epoch};
    Node *outputs = member_outputs(&lowering, it->member, examples);
    Node **parts = ARENA_ARRAY(examples->graph->arena, Node *, it->heads.count);
    for (size_t i = 0; i < it->heads.count; i++) {
        const Head *head = it->heads.items[i];
        Node *units = head_units(head, outputs), *actual = head_actual(head, examples);
        Node *exposure = head_exposure(head, examples);
        Node *centre = head_centre(&lowering, head, units, exposure);
        Node *errors = interval_log_errors(&lowering, head, centre, actual);
        Node *missing = node_is_nan(node_concat((Node *[]){actual, actual}, 2));
        errors = node_select(missing, node_number(errors, NAN), errors);
        parts[i] = node_sub(errors, interval_log_widths(&lowering, head, units, exposure));
    }
    return node_concat(parts, it->heads.count);
}

static Node *lower_loss(void *context, Node *examples, Pass pass)
{
    const WidthFit *it = context;
    Node *misses = lower_misses(context, examples, pass), *total = NULL;
    int first = 0;
    for (size_t i = 0; i < it->heads.count; i++) {
        Node *own = node_slice(misses, first, 2 * it->heads.items[i]->unit_count);
        Node *each = pinball(own, level_of(it->heads.items[i]));
        total = node_accumulate(total, node_sum(where_known(node_equal(own, own), each), 0));
        first += own->extent[0];
    }
    return total;
}

/* The shift of one unit's widths that suits the evidence best, and the loss that is left. */
static double best_shift(const WidthFit *it, const Evidence *evidence, int unit, double level,
                         double *loss)
{
    for (size_t row = 0; row < evidence->row_count; row++)
        it->values[row] = evidence->values[row * (size_t)evidence->width + (size_t)unit];
    size_t count = drop_missing(it->values, evidence->row_count);
    double shift = count > 0 ? select_quantile(it->values, count, level) : 0;
    for (size_t i = 0; i < count; i++)
        *loss += (it->values[i] - shift) * (level - (it->values[i] < shift)) / (double)count;
    return shift;
}

/* Held-out errors are larger than those in training, but the radius will make up for that. */
static double shifted_loss(void *context, const Evidence *evidence)
{
    const WidthFit *it = context;
    double loss = 0;
    int unit = 0;
    for (size_t i = 0; i < it->heads.count; i++)
        for (int k = 0; k < 2 * it->heads.items[i]->unit_count; k++)
            best_shift(it, evidence, unit++, level_of(it->heads.items[i]), &loss);
    return loss;
}

static double shift_biases(void *context, const Evidence *evidence)
{
    const WidthFit *it = context;
    double loss = 0;
    int unit = 0;
    for (size_t i = 0; i < it->heads.count; i++) {
        const Head *head = it->heads.items[i];
        const Tensor *biases =
            member_tensor(it->member, interval_bias_name(it->diags->arena, head));
        for (int k = 0; k < 2 * head->unit_count; k++)
            tensor_set(biases, k, 0,
                       tensor_get(biases, k, 0) +
                           best_shift(it, evidence, unit++, level_of(head), &loss));
    }
    return loss;
}

static TrainSettings settings_for(size_t rows, uint64_t seed)
{
    size_t batch = rows < MANY_ROWS ? 32 : 128;
    double epochs = round(STEPS * (double)batch / (double)rows);
    return (TrainSettings){optimizer, (int)clamp(epochs, LEAST_EPOCHS, MOST_EPOCHS), .batch = batch,
                           .goal = -INFINITY, .seed = seed};
}

bool widths_train(Arena *arena, const Member *member, TrainJob training, int *epochs,
                  Diagnostics *diags)
{
    const Model *model = member->model;
    const Examples *examples = &training.examples;
    WidthFit it = {member,
                   .values = ARENA_ARRAY(arena, double, SAMPLE_ROWS + examples->validation.count),
                   .diags = diags};
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++)
        if (head->first_width)
            LIST_PUSH(arena, it.heads, head);

    TrainJob start = training;
    start.examples.validation = rows_sample(arena, examples->train, SAMPLE_ROWS);
    if (!validate_once(arena, start, (Validator){lower_misses, shift_biases, &it}, diags))
        return false;

    training.objective.loss = lower_loss;
    training.objective.context = &it;
    training.validator = (Validator){lower_misses, shifted_loss, &it};
    training.settings = settings_for(examples->train.count, training.settings.seed);
    if (examples->validation.count == 0 && *epochs < training.settings.epochs) {
        training.settings.later_epochs = training.settings.epochs - *epochs;
        training.settings.epochs = *epochs;
    }
    TrainResult result;
    bool sound = train(arena, &training, &result, diags);
    *epochs = result.kept_epoch;
    return sound;
}
