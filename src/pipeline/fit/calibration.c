/* The fit is of a sharpness s, one over the temperature, in which the log loss is convex.
 *
 * A row's evidence is the loss of the heads that are not calibrated; then, for each head that is,
 * the row's weight and its margins: each logit less that of the actual class. */
#include "pipeline/fit/calibration.h"

#include <math.h>

#include "core/graph/arithmetic.h"
#include "language/stages/losses.h"
#include "pipeline/fit/row_weights.h"
#include "pipeline/model/network.h"

/* A penalty of PRIOR * (s - log s) holds s near 1 when rows are few, and finite when all of them
 * are classed rightly. */
#define PRIOR 4.0
#define TOLERANCE 2e-3
enum { MOST_STEPS = 40 };

typedef struct {
    const OutputHead *head;
    Tensor *temperature;
    LIST(double) sharpness; /* after each epoch */
} Dial;

struct Calibration {
    Arena *arena;
    const Model *model;
    int member;
    Diagnostics *diags;
    LIST(Dial) dials;
};

bool head_is_calibrated(const Model *model, const OutputHead *head)
{
    return model->design->settings.calibrate && loss_has_softmax(line_loss(head->line));
}

bool calibration_applies(const Model *model, Diagnostics *diags)
{
    const Program *program = &model->design->program;
    if (!model->design->settings.calibrate)
        return true;
    for (size_t i = 0; i < program->outputs.count; i++)
        if (head_is_calibrated(model, &model->heads[i]))
            return true;
    Span span = program->settings[setting_find("calibrate") - setting_table].span;
    diag_help(diag_error(diags, span,
                         "`calibrate` would do nothing: no output has classes under "
                         "`cross_entropy`"),
              "leave it out; a number's uncertainty comes from `interval`");
    return false;
}

const char *temperature_scope(Arena *arena, const Model *model, const OutputHead *head, int member)
{
    return string_format(arena, "%s%s", member_prefix(arena, model, member), head->line->scope);
}

static const char *temperature_name(Arena *arena, const Model *model, const OutputHead *head,
                                    int member)
{
    return string_format(arena, "%s.temperature", temperature_scope(arena, model, head, member));
}

void temperatures_create(Model *model)
{
    for (size_t i = 0; i < model->design->program.outputs.count; i++) {
        const OutputHead *head = &model->heads[i];
        int count = head_is_calibrated(model, head) ? model->design->settings.ensemble : 0;
        for (int member = 0; member < count; member++) {
            const char *name = temperature_name(model->arena, model, head, member);
            if (!store_find(&model->tensors, name))
                tensor_set(store_add(&model->tensors, name, TYPE_F64, 1, 1), 0, 0, 1);
        }
    }
}

Calibration *calibration_new(Arena *arena, const Model *model, int member, Diagnostics *diags)
{
    Calibration *calibration = ARENA_NEW(arena, Calibration);
    *calibration = (Calibration){arena, model, member, .diags = diags};
    for (size_t i = 0; i < model->design->program.outputs.count; i++) {
        const OutputHead *head = &model->heads[i];
        if (head_is_calibrated(model, head))
            LIST_PUSH(arena, calibration->dials,
                      (Dial){head, .temperature =
                                       store_find(&model->tensors,
                                                  temperature_name(arena, model, head, member))});
    }
    return calibration->dials.count > 0 ? calibration : NULL;
}

static Node *lower_evidence(void *context, Node *examples, Pass pass)
{
    const Calibration *calibration = context;
    const Model *model = calibration->model;
    Graph *graph = examples->graph;
    Lowering lowering = {graph, &model->tensors, calibration->diags, .pass = pass};
    Node *outputs = member_outputs(&lowering, model, calibration->member, examples);

    Node *other_losses = node_broadcast(graph_number(graph, 0), TYPE_F32, 1, ROWS);
    LIST(Node *) parts = {0};
    LIST_PUSH(graph->arena, parts, NULL);
    for (size_t i = 0; i < model->design->program.outputs.count; i++) {
        const OutputHead *head = &model->heads[i];
        Node *units = node_slice(outputs, head->first_unit, head->unit_count);
        Node *actual = head_actual(head, examples);
        if (!head_is_calibrated(model, head)) {
            other_losses =
                node_add(other_losses, loss_lower(&lowering, line_loss(head->line), units, actual));
            continue;
        }
        /* A class that training never saw has no unit, so its row weighs nothing. */
        LIST_PUSH(graph->arena, parts, row_weights_apply(model, examples, node_sum(actual, 0)));
        LIST_PUSH(graph->arena, parts, node_sub(units, node_sum(node_mul(actual, units), 0)));
    }
    parts.items[0] = row_weights_apply(model, examples, other_losses);
    return node_concat(parts.items, parts.count);
}

/* The summed log loss at some sharpness, and its first two derivatives. */
typedef struct {
    double value, slope, curvature;
} Curve;

/* A head's evidence starts at unit `first`. */
static Curve log_loss_at(const Evidence *evidence, int first, int classes, double sharpness)
{
    Curve curve = {0};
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
        Curve curve = log_loss_at(evidence, first, classes, now);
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
    for (size_t i = 0; i < calibration->dials.count; i++) {
        Dial *dial = &calibration->dials.items[i];
        size_t epochs = dial->sharpness.count;
        double sharpness = epochs > 0 ? dial->sharpness.items[epochs - 1] : 1;
        total += call_number(line_loss(dial->head->line), "weight") *
                 fit_sharpness(evidence, first, dial->head->unit_count, &sharpness);
        LIST_PUSH(calibration->arena, dial->sharpness, sharpness);
        first += 1 + dial->head->unit_count;
    }
    return total / (double)evidence->row_count;
}

Validator calibration_validator(Calibration *calibration)
{
    return (Validator){lower_evidence, calibrated_loss, calibration};
}

void calibration_keep(const Calibration *calibration, int epoch)
{
    for (size_t i = 0; i < calibration->dials.count; i++) {
        const Dial *dial = &calibration->dials.items[i];
        if (epoch >= 1 && (size_t)epoch <= dial->sharpness.count)
            tensor_set(dial->temperature, 0, 0, 1 / dial->sharpness.items[epoch - 1]);
    }
}

void calibration_copy(const Calibration *calibration, const TensorStore *clone)
{
    for (size_t i = 0; i < calibration->dials.count; i++) {
        const Tensor *temperature = calibration->dials.items[i].temperature;
        tensor_set(store_find(clone, temperature->name), 0, 0, tensor_get(temperature, 0, 0));
    }
}
