/* The fit is of a sharpness s, one over the temperature, in which the log loss is convex.
 *
 * A row's evidence is the loss of the heads that are not calibrated; then, for each head that is,
 * the row's weight and its margins: each logit less that of the actual class. */
#include "pipeline/fit/calibration.h"

#include <math.h>

#include "core/graph/arithmetic.h"

/* A penalty of PRIOR * (s - log s) holds s near 1 when rows are few, and finite when all of them
 * are classed rightly. */
#define PRIOR 4.0
#define TOLERANCE 2e-3
enum { MOST_STEPS = 40 };

typedef struct {
    const Head *head;
    const char *name;
    LIST(double) sharpness; /* after each epoch */
} Temperature;

struct Calibration {
    Arena *arena;
    const Member *member;
    bool skips_missing_targets;
    Diagnostics *diags;
    LIST(Temperature) temperatures;
};

void temperatures_create(Model *model)
{
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++) {
        for (int i = 0; i < model->member_count && head_is_calibrated(model, head); i++) {
            const char *name = temperature_name(model->arena, &model->members[i], head);
            if (!store_find(&model->tensors, name))
                tensor_set(store_add(&model->tensors, name, TYPE_F64, 1, 1), 0, 0, 1);
        }
    }
}

Calibration *calibration_new(Arena *arena, const Member *member, bool skips_missing_targets,
                             Diagnostics *diags)
{
    const Model *model = member->model;
    Calibration *calibration = ARENA_NEW(arena, Calibration);
    *calibration = (Calibration){arena, member, skips_missing_targets, .diags = diags};
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++)
        if (head_is_calibrated(model, head))
            LIST_PUSH(arena, calibration->temperatures,
                      (Temperature){head, .name = temperature_name(arena, member, head)});
    return calibration->temperatures.count > 0 ? calibration : NULL;
}

static Node *lower_evidence(void *context, Node *examples, Pass pass)
{
    const Calibration *calibration = context;
    const Model *model = calibration->member->model;
    Graph *graph = examples->graph;
    Lowering lowering = {graph, &model->tensors, calibration->diags, .pass = pass,
                         .skips_missing_targets = calibration->skips_missing_targets};
    Node *outputs = member_outputs(&lowering, calibration->member, examples);

    Node *other_losses = node_broadcast(graph_number(graph, 0), TYPE_F32, 1, ROWS);
    LIST(Node *) parts = {0};
    LIST_PUSH(graph->arena, parts, NULL);
    for (size_t i = 0; i < model->head_count; i++) {
        const Head *head = &model->heads[i];
        Node *units = head_units(head, outputs);
        Node *actual = head_actual(head, examples);
        if (!head_is_calibrated(model, head)) {
            other_losses = node_add(other_losses, head_loss(&lowering, head, outputs, examples));
            continue;
        }
        /* A missing class, or one that training never saw, has no unit, so its row weighs nothing.
         */
        LIST_PUSH(graph->arena, parts, weighted_losses(model, examples, node_sum(actual, 0)));
        LIST_PUSH(graph->arena, parts, node_sub(units, node_sum(node_mul(actual, units), 0)));
    }
    parts.items[0] = weighted_losses(model, examples, other_losses);
    return node_concat(parts.items, parts.count);
}

/* The summed log loss at some sharpness, and its first two derivatives. */
typedef struct {
    double value, slope, curvature;
} LossCurve;

/* A head's evidence starts at unit `first`. */
static LossCurve log_loss_at(const Evidence *evidence, int first, int classes, double sharpness)
{
    LossCurve curve = {0};
    for (size_t row = 0; row < evidence->row_count; row++) {
        const float *weight = evidence->values + row * (size_t)evidence->width + first;
        const float *margins = weight + 1;
        float largest = margins[0];
        for (int i = 1; i < classes; i++)
            largest = margins[i] > largest ? margins[i] : largest;
        double total = 0;
        double sum = 0;
        double squares = 0;
        for (int i = 0; i < classes; i++) {
            double odds = expf((float)sharpness * (margins[i] - largest));
            total += odds;
            sum += odds * margins[i];
            squares += odds * margins[i] * margins[i];
        }
        double mean = sum / total;
        curve.value += *weight * (sharpness * largest + log(total));
        curve.slope += *weight * mean;
        curve.curvature += *weight * (squares / total - mean * mean);
    }
    return curve;
}

/* Newton's method, kept inside what is known to hold the minimum.  Returns the loss there. */
static double fit_sharpness(const Evidence *evidence, int first, int classes, double *sharpness)
{
    double low = 0;
    double high = INFINITY;
    for (int step = 0;; step++) {
        double now = *sharpness;
        LossCurve curve = log_loss_at(evidence, first, classes, now);
        double slope = curve.slope + PRIOR * (1 - 1 / now);
        double next = now - slope / (fmax(curve.curvature, 0) + PRIOR / (now * now));
        if (!(fabs(next - now) > TOLERANCE * now) || step == MOST_STEPS)
            return curve.value;
        *(slope > 0 ? &high : &low) = now;
        *sharpness = next > low && next < high ? next : (low + high) / 2;
    }
}

static double calibrated_loss(void *context, const Evidence *evidence)
{
    Calibration *calibration = context;
    double total = evidence_sum(evidence);
    int first = 1;
    for (size_t i = 0; i < calibration->temperatures.count; i++) {
        Temperature *it = &calibration->temperatures.items[i];
        size_t epochs = it->sharpness.count;
        double sharpness = epochs > 0 ? it->sharpness.items[epochs - 1] : 1;
        total += call_number(it->head->loss, "weight") *
                 fit_sharpness(evidence, first, it->head->unit_count, &sharpness);
        LIST_PUSH(calibration->arena, it->sharpness, sharpness);
        first += 1 + it->head->unit_count;
    }
    return total / (double)evidence->row_count;
}

Validator calibration_validator(Calibration *calibration)
{
    return (Validator){lower_evidence, calibrated_loss, calibration};
}

void calibration_keep(const Calibration *calibration, int epoch, const TensorStore *tensors)
{
    for (size_t i = 0; i < calibration->temperatures.count; i++) {
        const Temperature *it = &calibration->temperatures.items[i];
        if (epoch >= 1 && (size_t)epoch <= it->sharpness.count)
            tensor_set(store_find(tensors, it->name), 0, 0, 1 / it->sharpness.items[epoch - 1]);
    }
}
