#include "tools/study/idle_units.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "core/graph/layout.h"
#include "pipeline/model/member.h"
#include "pipeline/model/prediction.h"

enum { CELLS_AT_A_TIME = 1 << 22 };

typedef struct {
    int unit;
    double mean, sd;
} Activity;

/* A `dense` or the `output`, in the order in which they run. */
typedef struct {
    const Call **call;       /* its place in the new network */
    const LayerShape *layer; /* as it was */
    bool feeds_next;         /* each of its units reaches the next of these, and nothing else */
    Activity **activity;     /* for each member: the liveliest unit first */
} Connection;

typedef struct {
    Arena *arena;
    const PruneRequest *request;
    Model *small;
    LIST(Connection) connections;
} Pruner;

/* A copy with each `repeat` written out, since its layers may now differ in width. */
static void unroll(Arena *arena, const Pipeline *layers, Pipeline *copy)
{
    for (size_t i = 0; i < layers->count; i++) {
        const Call *call = layers->items[i];
        if (call_has(call, TRAIT_REPEATS)) {
            for (int round = 0; round < call_number(call, "n"); round++)
                unroll(arena, &call_argument(call, "layers")->pipeline, copy);
            continue;
        }
        int count = signature_param_count(call->signature);
        Value *arguments = ARENA_COPY(arena, Value, call->arguments, count);
        for (int k = 0; k < count; k++) {
            arguments[k].pipeline = (Pipeline){0};
            unroll(arena, &call->arguments[k].pipeline, &arguments[k].pipeline);
        }
        LIST_PUSH(arena, *copy,
                  ARENA_COPY(arena, Call, (&(Call){call->signature, call->span, arguments}), 1));
    }
}

static void find_connections(Pruner *pruner, const Pipeline *layers)
{
    bool apart = false; /* since the last connection */
    for (size_t i = 0; i < layers->count; i++) {
        const Call *call = layers->items[i];
        for (int k = 0; k < signature_param_count(call->signature); k++)
            find_connections(pruner, &call->arguments[k].pipeline);
        if (!call_has(call, TRAIT_HIDDEN | TRAIT_OUTPUT)) {
            apart &= call_has(call, TRAIT_PER_UNIT);
            continue;
        }
        size_t count = pruner->connections.count;
        if (apart)
            pruner->connections.items[count - 1].feeds_next = true;
        const LayerShape *layer = count ? pruner->connections.items[count - 1].layer + 1
                                        : pruner->request->model->inventory.layers.items;
        while (!call_has(layer->call, TRAIT_HIDDEN | TRAIT_OUTPUT))
            layer++;
        LIST_PUSH(pruner->arena, pruner->connections,
                  (Connection){&layers->items[i], layer,
                               .activity = ARENA_ARRAY(pruner->arena, Activity *,
                                                       pruner->small->member_count)});
        apart = true;
    }
}

static int liveliest_first(const void *left, const void *right)
{
    const Activity *a = left;
    const Activity *b = right;
    return a->sd != b->sd ? (a->sd < b->sd) - (a->sd > b->sd) : a->unit - b->unit;
}

static int by_unit(const void *left, const void *right)
{
    return ((const Activity *)left)->unit - ((const Activity *)right)->unit;
}

/* The means and deviations of the graph's first output, which is `width` wide. */
static bool measure_units(const PruneRequest *request, RowGraph *graph, Activity *units, int width)
{
    size_t step = 1 + CELLS_AT_A_TIME / (size_t)width;
    float *values = ARENA_ARRAY(graph->lowering.graph->arena, float, step *(size_t)width);
    for (size_t first = 0; first < request->rows.count; first += step) {
        RowSet part = rows_part(request->rows, first, step);
        if (!row_graph_run(graph, request->batch, part, drain_rows, values))
            return false;
        for (size_t row = 0; row < part.count; row++) {
            for (int unit = 0; unit < width; unit++) {
                double value = values[row * width + unit];
                units[unit].mean += value;
                units[unit].sd += value * value;
            }
        }
    }
    for (Activity *it = units; it < units + width; it++) {
        it->mean /= (double)request->rows.count;
        it->sd = sqrt(fmax(0, it->sd / (double)request->rows.count - it->mean * it->mean));
    }
    return true;
}

static bool measure_member(Pruner *pruner, Arena *scratch, int member, Diagnostics *diags)
{
    const PruneRequest *request = pruner->request;
    const Model *model = request->model;
    RowGraph *graph = row_graph_new(scratch, model, model->inputs.count, diags);
    member_outputs(&graph->lowering, &model->members[member], prediction_inputs(graph));
    Node **taken = graph->lowering.network.dense_inputs.items + 1;
    size_t count = pruner->connections.count - 1;
    Node *all = node_concat(taken, count);
    graph_output(all->graph, all, ORDER_BY_ROW);

    Activity *units = ARENA_ARRAY(pruner->arena, Activity, all->extent[0]);
    if (!row_graph_finish(graph) ||
        !row_graph_compile(graph, request->engine, request->rows.count) ||
        !measure_units(request, graph, units, all->extent[0]))
        return false;
    for (size_t i = 0; i < count; units += taken[i++]->extent[0]) {
        for (int unit = 0; unit < taken[i]->extent[0]; unit++)
            units[unit].unit = unit;
        qsort(units, (size_t)taken[i]->extent[0], sizeof *units, liveliest_first);
        pruner->connections.items[i].activity[member] = units;
    }
    return true;
}

/* Leaves a tensor with only these units along an axis. */
static void keep_units(Arena *arena, Tensor *tensor, int axis, const Activity *kept, int count)
{
    int extent[2] = {tensor->extent[0], tensor->extent[1]};
    extent[axis] = count;
    Tensor *small = tensor_new(arena, tensor->type, extent[0], extent[1]);
    for (int j = 0; j < extent[1]; j++)
        for (int i = 0; i < extent[0]; i++)
            tensor_set(small, i, j,
                       axis == 0 ? tensor_get(tensor, kept[i].unit, j)
                                 : tensor_get(tensor, i, kept[j].unit));
    small->name = tensor->name;
    *tensor = *small;
}

static void fold_into_biases(const Tensor *weights, const Tensor *biases, const Activity *gone,
                             int count)
{
    for (int next = 0; next < weights->extent[0]; next++) {
        double bias = tensor_get(biases, next, 0);
        for (int i = 0; i < count; i++)
            bias += gone[i].mean * tensor_get(weights, next, gone[i].unit);
        tensor_set(biases, next, 0, bias);
    }
}

static void cut_member(Pruner *pruner, const Connection *connection, int member, PrunedLayer layer)
{
    Arena *arena = pruner->arena;
    const Member *it = &pruner->small->members[member];
    const Weights *inventory = pruner->request->model->inventory.weights.items;
    const LayerShape *next = connection[1].layer;
    Tensor *weights = member_tensor(it, inventory[next->first_weights].name);
    const char *bias_name = string_format(arena, "%s%s.bias", it->prefix, next->scope);
    const Tensor *biases = store_find(&pruner->small->tensors, bias_name);
    if (!biases)
        biases = store_add(&pruner->small->tensors, bias_name, TYPE_F32, weights->extent[0], 1);

    Activity *units = connection->activity[member];
    fold_into_biases(weights, biases, units + layer.after, layer.before - layer.after);
    qsort(units, (size_t)layer.after, sizeof *units, by_unit);
    keep_units(arena, weights, 1, units, layer.after);

    /* The layer's own tensors, and those of the layers up to the next connection. */
    for (size_t i = connection->layer->first_weights; i < next->first_weights; i++)
        keep_units(arena, member_tensor(it, inventory[i].name), 0, units, layer.after);
}

static PrunedLayer cut(Pruner *pruner, const Connection *connection)
{
    int width = (int)call_number(*connection->call, "n");
    if (!connection->feeds_next)
        return (PrunedLayer){connection->layer->scope, width, width, .is_tied = true};
    PrunedLayer layer = {connection->layer->scope, width, .after = 1};
    int members = pruner->small->member_count;
    for (int member = 0; member < members; member++)
        while (layer.after < width &&
               connection->activity[member][layer.after].sd >= pruner->request->threshold)
            layer.after++;
    if (layer.after == width)
        return layer;
    for (int member = 0; member < members; member++)
        cut_member(pruner, connection, member, layer);
    *connection->call = call_with(pruner->arena, *connection->call, "n", layer.after);
    *connection[1].call = call_with(pruner->arena, *connection[1].call, "bias", 1);
    return layer;
}

/* A copy that is not yet described, with tensors and a network of its own. */
static Model *copy_model(Arena *arena, const Model *model)
{
    BoundProgram *bound = ARENA_COPY(arena, BoundProgram, model->bound, 1);
    bound->program.network = (Pipeline){0};
    unroll(arena, &model->bound->program.network, &bound->program.network);
    Model *copy = model_clone(arena, model, bound);
    copy->test_scores = NULL;
    copy->is_unfinished = false;
    return copy;
}

bool model_prune(Arena *arena, const PruneRequest *request, Pruned *pruned, Diagnostics *diags)
{
    Pruner pruner = {arena, request, .small = copy_model(arena, request->model)};
    const BoundProgram *bound = pruner.small->bound;
    find_connections(&pruner, &bound->program.network);
    assert(pruner.connections.count > 0); /* a network has its `output` */
    size_t dense_count = pruner.connections.count - 1;
    for (int member = 0; member < pruner.small->member_count && dense_count > 0; member++) {
        Arena *scratch = arena_new(arena);
        bool sound = measure_member(&pruner, scratch, member, diags);
        arena_free(scratch);
        if (!sound)
            return false;
    }
    *pruned = (Pruned){.model = pruner.small};
    pruned->layers.items = ARENA_ARRAY(arena, PrunedLayer, dense_count);
    pruned->layers.count = dense_count;
    /* Backwards, so that a layer has its last width before it is given any new biases. */
    for (size_t i = dense_count; i-- > 0;)
        pruned->layers.items[i] = cut(&pruner, &pruner.connections.items[i]);
    return model_describe(pruner.small, diags);
}
