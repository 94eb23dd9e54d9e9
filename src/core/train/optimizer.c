#include "core/train/optimizer.h"

#include <math.h>

#include "core/graph/arithmetic.h"
#include "core/graph/layout.h"

typedef enum {
    SCALAR_STEP,    /* the rate, negated, with Adam's corrections for its moments' weights */
    SCALAR_EPSILON, /* with the correction for the second moment's weight */
    SCALAR_DECAY,   /* the share of a weight that one step takes off */
    SCALAR_AVERAGE, /* the share of the running average that one step replaces */
    SCALAR_COUNT
} Scalar;

static const double adam_epsilon = 1e-8;
static const double clip_epsilon = 1e-6;

OptimizerState optimizer_new(Arena *arena, const TrainSettings *settings)
{
    Tensor *scalars = tensor_named(arena, "optimizer", TYPE_F32, SCALAR_COUNT);
    return (OptimizerState){settings, .scalars = scalars};
}

static double scheduled_rate(const Schedule *schedule, size_t step, size_t step_count, int epoch)
{
    switch (schedule->kind) {
    case SCHEDULE_CONSTANT:
        break;
    case SCHEDULE_COSINE: {
        /* The last step of the warm-up has the peak, and the fall starts from there. */
        double rising = fmax(1, round(schedule->warmup * (double)step_count));
        double taken = (double)step + 1;
        if (taken <= rising)
            return schedule->rate * taken / rising;
        double fallen = (taken - rising) / ((double)step_count + 1 - rising);
        return schedule->rate * (1 + cos(M_PI * fallen)) / 2;
    }
    case SCHEDULE_STEP: {
        int drops = epoch / schedule->every;
        return schedule->rate * pow(schedule->by, drops);
    }
    }
    return schedule->rate;
}

void optimizer_advance(OptimizerState *state, size_t step, size_t step_count, int epoch)
{
    const Optimizer *optimizer = &state->settings->optimizer;
    float *scalars = state->scalars->data;
    double rate = scheduled_rate(&optimizer->schedule, step, step_count, epoch);
    scalars[SCALAR_DECAY] = (float)(rate * optimizer->decay);
    double memory = fmin((double)step + 1, state->settings->average * (double)step_count);
    scalars[SCALAR_AVERAGE] = (float)(1 / fmax(memory, 1));
    if (optimizer->kind == OPTIMIZER_ADAM) {
        for (int k = 0; k < 2; k++)
            state->moment_weights[k] = state->moment_weights[k] * optimizer->betas[k] + 1;
        double correction = sqrt(state->moment_weights[1]);
        scalars[SCALAR_EPSILON] = (float)(adam_epsilon * correction);
        rate *= correction / state->moment_weights[0];
    }
    scalars[SCALAR_STEP] = (float)-rate;
}

static Node *scalar(const OptimizerState *state, Graph *graph, Scalar which)
{
    return node_slice(state->computed ? state->computed : graph_tensor(graph, state->scalars),
                      which, 1);
}

/* A running sum, kept beside a parameter: `keep` of the last one, plus `term`. */
static Node *accumulate(const Tensor *parameter, const char *suffix, double keep, Node *term)
{
    Tensor *tensor = tensor_like(term->graph->arena, parameter, suffix);
    Node *sum = node_add(node_times(graph_tensor(term->graph, tensor), keep), term);
    graph_assign(term->graph, tensor, sum);
    return sum;
}

OptimizerState optimizer_in_graph(const TrainSettings *settings, Node *rate)
{
    const Optimizer *optimizer = &settings->optimizer;
    Node *scalars[SCALAR_AVERAGE] = {[SCALAR_EPSILON] = node_number(rate, 0),
                                     [SCALAR_DECAY] = node_times(rate, optimizer->decay)};
    if (optimizer->kind == OPTIMIZER_ADAM) {
        const Tensor *total = tensor_named(rate->graph->arena, "adam", TYPE_F32, 1);
        Node *one = node_number(rate, 1);
        Node *first = accumulate(total, ".mean_weight", optimizer->betas[0], one);
        Node *second = accumulate(total, ".square_weight", optimizer->betas[1], one);
        Node *correction = node_unary(OP_SQRT, second);
        scalars[SCALAR_EPSILON] = node_times(correction, adam_epsilon);
        rate = node_mul(rate, node_div(correction, first));
    }
    scalars[SCALAR_STEP] = node_unary(OP_NEG, rate);
    return (OptimizerState){settings, .computed = node_concat(scalars, COUNT_OF(scalars))};
}

/* The way that a parameter should move, for each unit of rate.  Adam's moments are kept as decaying
 * sums, and the scalars divide them by their total weights, which saves two products. */
static Node *direction(const OptimizerState *state, const Tensor *parameter, Node *gradient)
{
    const Optimizer *optimizer = &state->settings->optimizer;
    if (optimizer->kind == OPTIMIZER_ADAM) {
        const double *betas = optimizer->betas;
        Node *mean = accumulate(parameter, ".mean", betas[0], gradient);
        Node *square = accumulate(parameter, ".square", betas[1], node_mul(gradient, gradient));
        Node *epsilon = scalar(state, gradient->graph, SCALAR_EPSILON);
        return node_div(mean, node_add(node_unary(OP_SQRT, square), epsilon));
    }
    if (optimizer->momentum == 0)
        return gradient;
    Node *velocity = accumulate(parameter, ".velocity", optimizer->momentum, gradient);
    return optimizer->nesterov ? node_add(node_times(velocity, optimizer->momentum), gradient)
                               : velocity;
}

/* The factor, at most 1, that brings a length with this square within `limit`. */
static Node *shrinkage(Node *square, double limit)
{
    Node *length = node_plus(node_unary(OP_SQRT, square), clip_epsilon);
    return node_min(node_div(node_number(square, limit), length), node_number(square, 1));
}

static Node *line_squares(Node *x)
{
    return node_sum(node_mul(x, x), 1);
}

static void clip(Node **gradients, size_t count, double limit)
{
    Node *square = node_number(gradients[0], 0);
    for (size_t i = 0; i < count; i++)
        square = node_add(square, node_sum(line_squares(gradients[i]), 0));
    Node *factor = shrinkage(square, limit);
    for (size_t i = 0; i < count; i++)
        gradients[i] = node_mul(gradients[i], factor);
}

static void update(const OptimizerState *state, const Parameter *parameter, Node *gradient)
{
    Graph *graph = gradient->graph;
    Node *weights = graph_tensor(graph, parameter->tensor);
    if (parameter->l1 > 0)
        gradient = node_add(gradient, node_times(node_sign(weights), parameter->l1));
    if (parameter->l2 > 0)
        gradient = node_add(gradient, node_times(weights, parameter->l2));
    if (parameter->decays && state->settings->optimizer.decay > 0) {
        Node *decay = node_times(scalar(state, graph, SCALAR_DECAY), parameter->rate_factor);
        weights = node_mul(weights, node_sub(node_number(decay, 1), decay));
    }
    Node *step = node_times(scalar(state, graph, SCALAR_STEP), parameter->rate_factor);
    weights = node_add(node_mul(direction(state, parameter->tensor, gradient), step), weights);
    if (parameter->max_norm > 0)
        weights = node_mul(weights, shrinkage(line_squares(weights), parameter->max_norm));
    graph_assign(graph, parameter->tensor, weights);
    if (parameter->average) {
        Node *average = graph_tensor(graph, parameter->average);
        Node *change = node_mul(node_sub(weights, average), scalar(state, graph, SCALAR_AVERAGE));
        graph_assign(graph, parameter->average, node_add(change, average));
    }
}

void optimizer_lower(const OptimizerState *state, const Objective *objective, Node **gradients)
{
    if (state->settings->clip > 0 && objective->parameter_count > 0)
        clip(gradients, objective->parameter_count, state->settings->clip);
    for (size_t i = 0; i < objective->parameter_count; i++)
        update(state, &objective->parameters[i], gradients[i]);
}
