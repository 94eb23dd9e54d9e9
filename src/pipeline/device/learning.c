/* A step is training's own for a batch of one row, without dropout or noise, and each member of an
 * ensemble takes one. */
#include "pipeline/device/learning.h"

#include <math.h>

#include "core/graph/arithmetic.h"
#include "core/graph/gradient.h"
#include "core/graph/layout.h"
#include "core/train/optimizer.h"
#include "pipeline/device/exported.h"
#include "pipeline/model/member.h"

/* Of the rate that training took.  A tenth is usual for fine-tuning, but on single rows it is too
 * much for a whole network. */
static const double rate_shares[] = {[LEARN_OUTPUT] = 0.1, [LEARN_ALL] = 0.03};

/* A row with larger values could overflow a squared gradient, which would spoil the weights. */
#define LARGEST_UNIT 1e9
#define LARGEST_LOSS 1e18

/* L-BFGS needs all the rows at once, so Adam stands in for it. */
static const Optimizer usual_adam = {OPTIMIZER_ADAM, {.rate = 0.01}, .betas = {0.9, 0.999}};

/* A stretch of the inventory's weights. */
typedef struct {
    size_t first, end;
} LearntWeights;

static LearntWeights learnt_weights(const Model *model, LearnScope scope)
{
    const Inventory *inventory = &model->inventory;
    LearntWeights span = {0, model->first_width_weights};
    for (size_t i = 0; i < inventory->layers.count && scope == LEARN_OUTPUT; i++) {
        const LayerShape *layer = &inventory->layers.items[i];
        if (!call_has(layer->call, TRAIT_OUTPUT))
            continue;
        span.first = span.end = layer->first_weights;
        for (size_t count = 0; count < layer->parameter_count; span.end++) {
            const int *extent = inventory->weights.items[span.end].extent;
            count += (size_t)extent[0] * (size_t)extent[1];
        }
    }
    return span;
}

/* What the row counts for: as in training under `weight = balanced`, and otherwise 1. */
static Node *row_weight(const Model *model, Node *actuals)
{
    Graph *graph = actuals->graph;
    Node *sum = NULL;
    int count = 0;
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        if (model_settings(model)->weighting != WEIGHTING_BALANCED || !has_classes(target))
            continue;
        Tensor *weights =
            tensor_named(graph->arena, "balance.weight", TYPE_F64, target->classes.count);
        for (int k = 0; k < target->classes.count; k++)
            tensor_set(weights, k, 0, fmin(balancing_weight(model, target, k), LARGEST_UNIT));
        sum = node_accumulate(
            sum, node_lookup(graph_tensor(graph, weights), node_slice(actuals, (int)i, 1)));
        count++;
    }
    return sum ? node_cast(node_times(sum, 1.0 / count), TYPE_F32)
               : node_broadcast(graph_number(graph, 1), TYPE_F32, 1, ROWS);
}

/* Whether a class is none of the model's, or the row has no target at all. */
static Node *lacks_sound_targets(const Model *model, Node *actuals)
{
    Node *is_unsound = node_not(node_largest(node_equal(actuals, actuals), 0));
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        Node *actual = node_slice(actuals, (int)i, 1);
        if (has_classes(target))
            is_unsound = node_either(
                is_unsound,
                node_not(node_equal(actual, node_clamp(actual, 0, target->classes.count - 1))));
    }
    return is_unsound;
}

static Node *lower_example(RowGraph *rows)
{
    const Model *model = rows->model;
    Node *inputs = row_graph_pack(rows, &model->bound->program.inputs);
    Node *parts[] = {inputs, row_graph_targets(rows), row_weight(model, rows->actuals)};
    return node_concat(parts, 2 + (model_settings(model)->weighting != WEIGHTING_NONE));
}

static void lower_update(const OptimizerState *optimizer, const Member *member, Node *loss,
                         LearntWeights span, const TensorLabels *labels)
{
    Graph *graph = loss->graph;
    size_t count = span.end - span.first;
    Parameter *parameters = ARENA_ARRAY(graph->arena, Parameter, count);
    Node **variables = ARENA_ARRAY(graph->arena, Node *, count);
    for (size_t i = 0; i < count; i++) {
        parameters[i] = member_parameter(member, span.first + i);
        size_t label = dictionary_find(labels->names, cell_text(parameters[i].tensor->name));
        parameters[i].tensor = labels->copies.items[label];
        variables[i] = graph_tensor(graph, parameters[i].tensor);
    }
    optimizer_lower(optimizer, &(Objective){.parameters = parameters, .parameter_count = count},
                    graph_gradients(loss, graph_number(graph, 1), variables, count));
}

/* Makes each of the graph's assignments only if the row is sound.  Returns their tensors. */
static StateTensors guard_assignments(Graph *graph, Node *is_invalid)
{
    StateTensors state = {0};
    size_t count = graph->assignments.count;
    const Assignment *plain = ARENA_COPY(graph->arena, Assignment, graph->assignments.items, count);
    graph->assignments.count = 0;
    for (const Assignment *it = plain; it < plain + count; it++) {
        graph_assign(graph, it->tensor,
                     node_select(is_invalid, graph_tensor(graph, it->tensor), it->value));
        LIST_PUSH(graph->arena, state, it->tensor);
    }
    return state;
}

static bool lower_step(RowGraph *rows, LearnScope scope, Learning *learning)
{
    const Model *model = rows->model;
    Lowering *lowering = &rows->lowering;
    Graph *graph = learning->step = lowering->graph;
    rows->actuals = graph_input(graph, TYPE_F64, (int)model->targets.count, ORDER_BY_ROW);
    Node *rate = graph_input(graph, TYPE_F32, 1, ORDER_BY_ROW);
    lowering->skips_missing_targets = model->targets.count > 1;
    lowering->weights_are_final = scope == LEARN_OUTPUT;

    Node *example = lower_example(rows);
    Node *fault = node_either(lowering->checks.fault, lacks_sound_targets(model, rows->actuals));
    Node *is_large = node_less(node_number(example, LARGEST_UNIT), node_unary(OP_ABS, example));
    Node *is_invalid = node_either(node_cast(fault, TYPE_F32), node_largest(is_large, 0));
    Node **losses = ARENA_ARRAY(graph->arena, Node *, model->member_count);
    for (int i = 0; i < model->member_count; i++) {
        if (!member_predicts(&model->members[i]))
            continue;
        losses[i] = member_loss(lowering, &model->members[i], example);
        Node *size = node_unary(OP_ABS, losses[i]);
        is_invalid = node_either(
            is_invalid,
            node_not(node_map(OP_AT_MOST, size, node_number(size, LARGEST_LOSS), NULL)));
    }
    if (lowering->failed)
        return false;
    graph_output(graph, is_invalid, ORDER_BY_ROW);

    TrainSettings settings = model_settings(model)->train;
    if (settings.optimizer.kind == OPTIMIZER_LBFGS)
        settings.optimizer = usual_adam;
    /* With one row, a sum over the rows just drops that axis. */
    OptimizerState optimizer = optimizer_in_graph(&settings, node_sum(rate, 1));
    for (int i = 0; i < model->member_count; i++)
        if (losses[i])
            lower_update(&optimizer, &model->members[i], losses[i], learnt_weights(model, scope),
                         lowering->labels);
    learning->state = guard_assignments(graph, node_sum(is_invalid, 1));
    learning->rate = rate_shares[scope] * settings.optimizer.schedule.rate;
    learning->is_whole = scope == LEARN_ALL;
    return true;
}

static bool is_zero(const Tensor *tensor)
{
    bool zero = true;
    for (int j = 0; j < tensor->extent[1]; j++)
        for (int i = 0; i < tensor->extent[0]; i++)
            zero &= tensor_get(tensor, i, j) == 0;
    return zero;
}

/* Gives each tensor the values that it has now. */
static Graph *starting_graph(Arena *arena, StateTensors state)
{
    Graph *graph = graph_new(arena);
    for (size_t i = 0; i < state.count; i++) {
        Tensor *start = tensor_like(arena, state.items[i], "");
        tensor_copy(start, state.items[i]);
        graph_assign(graph, state.items[i],
                     is_zero(start) ? graph_number(graph, 0) : graph_tensor(graph, start));
    }
    return graph;
}

Learning *learning_of(Arena *arena, const Model *model, LearnScope scope, Diagnostics *diags)
{
    Learning *learning = ARENA_NEW(arena, Learning);
    RowGraph *rows = labelled_rows(arena, model, NULL, diags);
    rows->goes_on_learning = scope == LEARN_ALL;
    learning->prediction = exported_graph(rows, &(Strings){0});
    rows = labelled_rows(arena, model, rows->lowering.labels, diags);
    if (!learning->prediction || !lower_step(rows, scope, learning))
        return NULL;
    learning->start = starting_graph(arena, learning->state);
    return learning;
}

size_t learnt_bytes(const Learning *learning)
{
    size_t bytes = 0;
    for (size_t i = 0; i < learning->state.count; i++) {
        const int *extent = learning->state.items[i]->extent;
        bytes += sizeof(float) * (size_t)extent[0] * (size_t)extent[1];
    }
    return bytes;
}

bool model_can_learn(const Model *model, Diagnostics *diags)
{
    bool is_integer = model_settings(model)->device.arithmetic == ARITHMETIC_INTEGER;
    const char *obstacle = model->bound->series ? "series"
                           : is_integer         ? "integer arithmetic"
                                                : NULL;
    if (!obstacle)
        return true;
    Diag *diag = diag_error(diags, NO_SPAN, "generated C can't train a model with %s", obstacle);
    diag_help(diag, model->bound->series
                        ? "collect the new rows, and train on them with `netc run --from`"
                        : "train it with `learn = last` and `arithmetic = float32` in `device`");
    return false;
}
