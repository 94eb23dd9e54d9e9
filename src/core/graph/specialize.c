/* Nodes are copied in order.  A copy may be smaller than its original, down to a bare number, which
 * lets its users fold too; it is broadcast again only for a user that needs its shape. */
#include "core/graph/specialize.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "core/graph/arithmetic.h"
#include "core/graph/layout.h"
#include "core/graph/verify.h"

enum { INT8_LIMIT = 127 };

/* A subtrahend that float32 misses by more than this is subtracted in two parts. */
#define NEGLIGIBLE_REMAINDER 1e-5

typedef struct {
    Graph *graph;
    Precision precision;
    StateTensors state;
    Node **copies; /* by id.  Constants keep their own type until `operand` narrows them */
} Copier;

static ElementType type_of(const Copier *copier, const Node *node)
{
    return copier->precision.single ? TYPE_F32 : node->type;
}

static bool is_constant(const Copier *copier, const Node *node)
{
    return node->kind == NODE_NUMBER ||
           (node->kind == NODE_TENSOR && !node_is_state(node, copier->state));
}

static double constant_at(const Node *node, int i, int j)
{
    if (node->kind == NODE_NUMBER)
        return node->number;
    return tensor_get(node->tensor, node->extent[0] == 1 ? 0 : i, node->extent[1] == 1 ? 0 : j);
}

static Tensor *tensor_for(const Node *node, ElementType type, const char *suffix)
{
    Arena *arena = node->graph->arena;
    Tensor *tensor = tensor_new(arena, type, node->extent[0], node->extent[1]);
    tensor->name = string_format(arena, "%s%s", node->tensor->name, suffix);
    return tensor;
}

/* A number if all of the tensor is one.  A lone fitted value stays a tensor, to keep its name, and
 * so does a matrix of weights. */
static Node *constant_of(Graph *graph, const Tensor *tensor)
{
    double first = tensor_get(tensor, 0, 0);
    bool uniform = tensor->extent[1] == 1 && (tensor->extent[0] > 1 || first == 0 || first == 1);
    for (int i = 1; i < tensor->extent[0] && uniform; i++)
        uniform = tensor_get(tensor, i, 0) == first;
    return uniform ? graph_number(graph, first) : graph_tensor(graph, tensor);
}

/* The largest double serves as a bound on finite values, so it becomes the largest float. */
static double narrowed(double value)
{
    return isfinite(value) && fabs(value) > FLT_MAX ? copysign(FLT_MAX, value) : (float)value;
}

/* The copy of `node`, in the type that its users compute in. */
static Node *operand(const Copier *copier, const Node *node)
{
    Node **copy = &copier->copies[node->id];
    if (!copier->precision.single || !is_constant(copier, *copy) || (*copy)->type == TYPE_F32)
        return *copy;
    if ((*copy)->kind == NODE_NUMBER)
        return graph_number(copier->graph, narrowed((*copy)->number));

    /* Narrowed once, however many users it has. */
    copy += node->graph->nodes.count;
    if (!*copy) {
        const Node *wide = copier->copies[node->id];
        Tensor *tensor = tensor_for(wide, TYPE_F32, "");
        for (int j = 0; j < wide->extent[1]; j++)
            for (int i = 0; i < wide->extent[0]; i++)
                tensor_set(tensor, i, j, narrowed(constant_at(wide, i, j)));
        *copy = graph_tensor(copier->graph, tensor);
    }
    return *copy;
}

/* The same, in the original's shape. */
static Node *whole(const Copier *copier, const Node *node)
{
    int units = node->extent[0] == ROWS ? copier->graph->rows : node->extent[0];
    return node_broadcast(operand(copier, node), type_of(copier, node), units, node->extent[1]);
}

static const char *derived_name(Arena *arena, const char *name)
{
    const char *dot = strrchr(name, '.');
    const char *last = dot ? dot + 1 : name;
    if (starts_with(last, "from_"))
        return name;
    return string_format(arena, "%.*sfrom_%s", (int)(last - name), name, last);
}

/* An operation ignores the arguments beyond its arity. */
static const Node *argument_or_first(const Node *map, int k)
{
    return map->args[k < map->arg_count ? k : 0];
}

/* The value of a map of constants, or NULL unless it has a tensor as large as the result. */
static Node *fold(const Copier *copier, const Node *map)
{
    const Node *args[3];
    const Node *source = NULL;
    for (int k = 3; k-- > 0;) {
        args[k] = copier->copies[argument_or_first(map, k)->id];
        if (!is_constant(copier, args[k]))
            return NULL;
        if (args[k]->kind == NODE_TENSOR && node_has_shape(args[k], map->extent))
            source = args[k];
    }
    if (!source)
        return NULL;
    Tensor *result = tensor_for(source, map->type, "");
    result->name = derived_name(copier->graph->arena, result->name);
    for (int j = 0; j < map->extent[1]; j++)
        for (int i = 0; i < map->extent[0]; i++)
            tensor_set(result, i, j,
                       op_evaluate(map->op, constant_at(args[0], i, j), constant_at(args[1], i, j),
                                   constant_at(args[2], i, j)));
    return constant_of(copier->graph, result);
}

/* What narrowing takes off a constant, or NULL if that is negligible.  Taking it off too keeps the
 * difference between a date or a serial number and its mean exact. */
static Node *remainder_of(const Node *constant)
{
    if (constant->kind != NODE_TENSOR || constant->extent[1] > 1)
        return NULL;
    Tensor *rest = tensor_for(constant, TYPE_F32, "_rest");
    double largest = 0;
    for (int i = 0; i < constant->extent[0]; i++) {
        double value = constant_at(constant, i, 0);
        tensor_set(rest, i, 0, narrowed(value - narrowed(value)));
        largest = fmax(largest, fabs(tensor_get(rest, i, 0)));
    }
    return largest > NEGLIGIBLE_REMAINDER ? graph_tensor(constant->graph, rest) : NULL;
}

static Node *copy_map(const Copier *copier, const Node *map)
{
    Node *folded = fold(copier, map);
    if (folded)
        return folded;
    Node *args[3];
    for (int k = 0; k < 3; k++)
        args[k] = operand(copier, argument_or_first(map, k));
    bool is_narrowed = type_of(copier, map) != map->type;

    /* A bare divisor would become a factor, and floor(7 * n * (1 / 7)) is not always n. */
    if (is_narrowed && map->op == OP_DIV && args[1]->kind == NODE_NUMBER)
        args[1] = node_broadcast(args[1], TYPE_F32, 1, 1);
    Node *result = node_map(map->op, args[0], args[1], args[2]);
    Node *rest = is_narrowed && map->op == OP_SUB && !is_constant(copier, args[0])
                     ? remainder_of(copier->copies[map->args[1]->id])
                     : NULL;
    return rest ? node_sub(result, rest) : result;
}

typedef struct {
    Node *weights;
    Node *scales; /* the number 1 if the weights are as they were */
} Scaled;

/* There is one scale, or one for each unit. */
static Scaled weights_of(const Copier *copier, const Node *node, int scale_count)
{
    Node *weights = whole(copier, node);
    if (!copier->precision.int8 || node->type != TYPE_F32 || !is_constant(copier, weights))
        return (Scaled){weights, graph_number(copier->graph, 1)};

    Tensor *steps = tensor_for(weights, TYPE_F32, "");
    Tensor *scales = tensor_new(copier->graph->arena, TYPE_F32, scale_count, 1);
    scales->name = string_format(copier->graph->arena, "%s_scale", steps->name);
    for (int j = 0; j < weights->extent[1]; j++)
        for (int i = 0; i < weights->extent[0]; i++)
            tensor_set(scales, i % scale_count, 0,
                       fmax(tensor_get(scales, i % scale_count, 0),
                            fabs(constant_at(weights, i, j)) / INT8_LIMIT));
    for (int j = 0; j < weights->extent[1]; j++)
        for (int i = 0; i < weights->extent[0]; i++)
            if (tensor_get(scales, i % scale_count, 0) >= FLT_MIN)
                tensor_set(
                    steps, i, j,
                    round(constant_at(weights, i, j) / tensor_get(scales, i % scale_count, 0)) +
                        0.0);
    return (Scaled){graph_tensor(copier->graph, steps), graph_tensor(copier->graph, scales)};
}

static Node *copy_product(const Copier *copier, const Node *node)
{
    if (node->kind == NODE_GATHER && node->args[0]->extent[1] == 1) /* there is nothing to choose */
        return node_mul(whole(copier, node->args[0]), node_sum(whole(copier, node->args[2]), 0));
    Scaled left = weights_of(copier, node->args[0], node->extent[0]);
    Node *right = whole(copier, node->args[1]);
    return node_mul(node->kind == NODE_MATMUL
                        ? node_matmul(left.weights, right)
                        : node_gather(left.weights, right, whole(copier, node->args[2])),
                    left.scales);
}

/* A table of weights has one scale for all its entries. */
static Node *copy_lookup(const Copier *copier, const Node *node)
{
    const Node *table = node->args[0];
    if (operand(copier, table)->extent[0] == 1)
        return operand(copier, table);
    Scaled entries = weights_of(copier, table, 1);
    return node_mul(node_lookup(entries.weights, operand(copier, node->args[1])), entries.scales);
}

static Node *copy_concat(const Copier *copier, const Node *node)
{
    Node **parts = ARENA_ARRAY(copier->graph->arena, Node *, node->arg_count);
    for (int k = 0; k < node->arg_count; k++)
        parts[k] = whole(copier, node->args[k]);
    return node_concat(parts, (size_t)node->arg_count);
}

static Node *copy_node(const Copier *copier, const Node *node)
{
    const Node *x = node->arg_count > 0 ? node->args[0] : node;
    switch (node->kind) {
    case NODE_NUMBER:
        return graph_number(copier->graph, node->number);
    case NODE_TENSOR:
        return is_constant(copier, node) ? constant_of(copier->graph, node->tensor)
                                         : graph_tensor(copier->graph, node->tensor);
    case NODE_MAP:
        return copy_map(copier, node);
    case NODE_BROADCAST:
    case NODE_DETACH:
        return copier->copies[x->id];
    case NODE_CAST:
        return node_cast(operand(copier, x), type_of(copier, node));
    case NODE_LOOKUP:
        return copy_lookup(copier, node);
    case NODE_MATMUL:
    case NODE_GATHER:
        return copy_product(copier, node);
    case NODE_SUM:
        return node_sum(whole(copier, x), node->index);
    case NODE_MAX:
        return operand(copier, x)->kind == NODE_NUMBER
                   ? operand(copier, x)
                   : node_largest(whole(copier, x), node->index);
    case NODE_SLICE:
        return node_slice(whole(copier, x), node->index, node->extent[0]);
    case NODE_TRANSPOSE:
        return node_transpose(whole(copier, x));
    case NODE_CONCAT:
        return copy_concat(copier, node);
    case NODE_SCATTER:
        return node_scatter(whole(copier, x), whole(copier, node->args[1]),
                            whole(copier, node->args[2]), node->extent[1]);
    case NODE_INPUT:
    case NODE_RANDOM:
        break;
    }
    assert(node->kind == NODE_INPUT);
    return copier->copies[node->id];
}

typedef enum { PORTS_KEPT, PORTS_NARROWED, PORTS_JOINED } PortChoice;

static void copy_inputs(const Copier *copier, const Graph *graph, bool keeps_types)
{
    for (size_t i = 0; i < graph->inputs.count; i++) {
        Port port = graph->inputs.items[i];
        ElementType type = type_of(copier, port.node);
        Node *input = graph_input(copier->graph, keeps_types ? port.node->type : type,
                                  port.node->extent[0], port.order);
        copier->copies[port.node->id] = node_cast(input, type);
    }
}

static void join_inputs(const Copier *copier, const Graph *graph, const bool *live)
{
    const Port *ports = graph->inputs.items;
    ElementType type = type_of(copier, ports->node);
    int width = ports->node->extent[0], total = 0;
    Node *first =
        graph_input(copier->graph, type, width + 2 * copier->precision.splits_date, ports->order);
    copier->copies[ports->node->id] = node_slice(first, 0, width);
    for (size_t i = 1; i < graph->inputs.count; i++)
        total += live[ports[i].node->id] ? ports[i].node->extent[0] : 0;
    Node *joined = total > 0 ? graph_input(copier->graph, type, total, ports->order) : NULL;
    for (size_t i = graph->inputs.count; i-- > 1;) {
        const Node *input = ports[i].node;
        if (live[input->id]) {
            total -= input->extent[0];
            copier->copies[input->id] = node_slice(joined, total, input->extent[0]);
        }
    }
}

static bool is_whole_days(const Node *node, int date)
{
    if (!node_is_map(node, OP_FLOOR) || node->extent[0] != 1)
        return false;
    const Node *x = node->args[0], *input = node->graph->inputs.items->node;
    return x == input || (x->kind == NODE_SLICE && x->args[0] == input && x->index == date);
}

/* The copy of the split date's whole days or its fraction, or NULL if the node is neither. */
static Node *copy_date_part(const Copier *copier, const Node *node, PortChoice ports)
{
    int date = copier->precision.date;
    bool is_fraction = node_is_map(node, OP_SUB) && is_whole_days(node->args[1], date) &&
                       node->args[1]->args[0] == node->args[0];
    if (!is_fraction && !is_whole_days(node, date))
        return NULL;
    Node *input = copier->graph->inputs.items->node;
    if (ports == PORTS_JOINED)
        return node_slice(input, input->extent[0] - 2 + is_fraction, 1);
    Node *exact = node_slice(input, date, 1), *days = node_unary(OP_FLOOR, exact);
    return node_cast(is_fraction ? node_sub(exact, days) : days, type_of(copier, node));
}

static Graph *specialize(const Graph *graph, Precision precision, StateTensors state,
                         PortChoice ports)
{
    graph_verify(graph, "building");
    bool keeps_ports = ports == PORTS_KEPT;
    Graph *copy = keeps_ports ? graph_new(graph->arena) : graph_new_for_one_row(graph->arena);
    Copier copier = {copy, precision, state,
                     ARENA_ARRAY(graph->arena, Node *, 2 * graph->nodes.count)};
    const bool *live = graph_live_nodes(graph->arena, graph);
    if (ports == PORTS_JOINED)
        join_inputs(&copier, graph, live);
    else
        copy_inputs(&copier, graph, keeps_ports);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        if (!live[i])
            continue;
        const Node *original = graph->nodes.items[i];
        Node *node = precision.splits_date ? copy_date_part(&copier, original, ports) : NULL;
        node = node ? node : copy_node(&copier, original);
        while (node->kind == NODE_BROADCAST)
            node = node->args[0];
        copier.copies[i] = node;
    }
    for (size_t i = 0; i < graph->outputs.count; i++) {
        Port port = graph->outputs.items[i];
        Node *output = whole(&copier, port.node);
        graph_output(copy, keeps_ports ? node_cast(output, port.node->type) : output, port.order);
    }
    for (size_t i = 0; i < graph->assignments.count; i++) {
        Assignment it = graph->assignments.items[i];
        graph_assign(copy, it.tensor, whole(&copier, it.value));
    }
    graph_verify(copy, "specialising");
    return copy;
}

Graph *specialize_for_one_row(const Graph *graph, Precision precision)
{
    return specialize_with_state(graph, precision, (StateTensors){0});
}

Graph *specialize_with_state(const Graph *graph, Precision precision, StateTensors state)
{
    return specialize(graph, precision, state, PORTS_NARROWED);
}

Graph *specialize_for_one_step(const Graph *graph, Precision precision)
{
    return specialize(graph, precision, (StateTensors){0}, PORTS_JOINED);
}

Graph *specialize_for_trial(const Graph *graph, Precision precision)
{
    return specialize(graph, precision, (StateTensors){0}, PORTS_KEPT);
}
