/* The constructors of operations: each checks its operands, works out the shape and simplifies. */
#include <assert.h>
#include <math.h>

#include "core/graph/arithmetic.h"
#include "core/graph/intern.h"

enum { LARGEST_UNROLLED_POWER = 64 };

Node *graph_number(Graph *graph, double value)
{
    return graph_intern(
        graph, (Node){.kind = NODE_NUMBER, .type = TYPE_F64, .extent = {1, 1}, .number = value});
}

static int broadcast_extent(int a, int b)
{
    assert(a == b || a == 1 || b == 1);
    return a == 1 ? b : a;
}

/* A node over `args` with their type and their common shape. */
static Node combine(NodeKind kind, Node **args, int count)
{
    Node node = {
        .kind = kind, .type = TYPE_F64, .extent = {1, 1}, .args = args, .arg_count = count};
    for (int k = 0, typed = 0; k < count; k++) {
        if (args[k]->kind == NODE_NUMBER)
            continue;
        assert(typed == 0 || args[k]->type == node.type);
        typed++;
        node.type = args[k]->type;
        for (int axis = 0; axis < 2; axis++)
            node.extent[axis] = broadcast_extent(node.extent[axis], args[k]->extent[axis]);
    }
    return node;
}

static Node *intern(NodeKind kind, Node **args, int count, int extent0, int extent1, int index)
{
    return graph_intern(args[0]->graph, (Node){.kind = kind,
                                               .type = args[0]->type,
                                               .extent = {extent0, extent1},
                                               .args = args,
                                               .arg_count = count,
                                               .index = index});
}

static Node *whole_power(Node *base, int exponent)
{
    if (exponent < 0)
        return node_div(node_number(base, 1), whole_power(base, -exponent));
    if (exponent == 0)
        return node_number(base, 1);
    Node *half = whole_power(base, exponent / 2);
    return exponent % 2 ? node_mul(node_mul(half, half), base) : node_mul(half, half);
}

/* A cheaper node with the same value, perhaps in a smaller shape, or NULL. */
static Node *simplify(Op op, Node *a, Node *b, Node *c)
{
    if ((op == OP_ADD && node_is_number(a, 0)) || (op == OP_MUL && node_is_number(a, 1)))
        return b;
    if ((op == OP_ADD || op == OP_SUB) && node_is_number(b, 0))
        return a;
    if ((op == OP_MUL || op == OP_DIV) && node_is_number(b, 1))
        return a;
    if (op == OP_DIV && b->kind == NODE_NUMBER && a->type == TYPE_F32)
        return node_times(a, 1 / b->number);
    if (op == OP_NEG && node_is_map(a, OP_NEG))
        return a->args[0];
    if (op == OP_SELECT && (a->kind == NODE_NUMBER || b == c))
        return node_is_number(a, 0) ? c : b;
    if (op == OP_POW && b->kind == NODE_NUMBER && b->number == floor(b->number) &&
        fabs(b->number) <= LARGEST_UNROLLED_POWER)
        return whole_power(a, (int)b->number);
    return NULL;
}

Node *node_map(Op op, Node *a, Node *b, Node *c)
{
    Node *args[3] = {a, b, c};
    int arity = op_info[op].arity;
    assert(a && (arity < 2 || b) && (arity < 3 || c) && arity <= 3);
    double numbers[3] = {0};
    int number_count = 0;
    for (int k = 0; k < arity; k++) {
        numbers[k] = args[k]->number;
        number_count += args[k]->kind == NODE_NUMBER;
    }
    if (number_count == arity)
        return node_number(a, op_evaluate(op, numbers[0], numbers[1], numbers[2]));

    Node node = combine(NODE_MAP, args, arity);
    node.op = op;
    Node *simpler = simplify(op, a, b, c);
    if (simpler)
        return node_broadcast(simpler, node.type, node.extent[0], node.extent[1]);
    return graph_intern(a->graph, node);
}

Node *node_broadcast(Node *x, ElementType type, int extent0, int extent1)
{
    Node node = {.kind = NODE_BROADCAST,
                 .type = type,
                 .extent = {extent0, extent1 == ROWS ? x->graph->rows : extent1},
                 .args = &x,
                 .arg_count = 1};
    if (x->kind == NODE_NUMBER)
        return graph_intern(x->graph, node);
    assert(x->type == type);
    for (int axis = 0; axis < 2; axis++)
        assert(x->extent[axis] == 1 || x->extent[axis] == node.extent[axis]);
    return node_has_shape(x, node.extent) ? x : graph_intern(x->graph, node);
}

Node *node_cast(Node *x, ElementType type)
{
    if (x->kind == NODE_NUMBER || x->type == type)
        return x;
    Node node = combine(NODE_CAST, &x, 1);
    node.type = type;
    return graph_intern(x->graph, node);
}

Node *node_detach(Node *x)
{
    return x->kind == NODE_NUMBER ? x : graph_intern(x->graph, combine(NODE_DETACH, &x, 1));
}

Node *node_lookup(Node *table, Node *index)
{
    assert(index->kind == NODE_NUMBER || index->type == table->type);
    table = node_broadcast(table, table->type, table->extent[0], table->extent[1]);
    return intern(NODE_LOOKUP, (Node *[]){table, index}, 2, index->extent[0],
                  broadcast_extent(table->extent[1], index->extent[1]), 0);
}

Node *node_matmul(Node *a, Node *b)
{
    assert(a->extent[1] == b->extent[0] && a->extent[0] != ROWS);
    if (a->extent[1] == 1)
        return node_mul(a, b);
    assert(a->type == b->type);
    return intern(NODE_MATMUL, (Node *[]){a, b}, 2, a->extent[0], b->extent[1], 0);
}

static Node *reduce(NodeKind kind, Node *x, int axis)
{
    if (x->extent[axis] == 1)
        return x;
    return intern(kind, &x, 1, axis == 0 ? 1 : x->extent[0], axis == 1 ? 1 : x->extent[1], axis);
}

Node *node_sum(Node *x, int axis)
{
    return reduce(NODE_SUM, x, axis);
}

Node *node_largest(Node *x, int axis)
{
    return reduce(NODE_MAX, x, axis);
}

static Node *sparse(NodeKind kind, Node *x, Node *index, Node *value, int extent1)
{
    value = node_broadcast(value, x->type, index->extent[0], index->extent[1]);
    assert(index->type == x->type);
    return intern(kind, (Node *[]){x, index, value}, 3, x->extent[0], extent1, 0);
}

Node *node_gather(Node *weights, Node *index, Node *value)
{
    return sparse(NODE_GATHER, weights, index, value, index->extent[1]);
}

Node *node_scatter(Node *x, Node *index, Node *value, int width)
{
    assert(x->extent[1] == index->extent[1]);
    return sparse(NODE_SCATTER, x, index, value, width);
}

Node *node_slice(Node *x, int first, int count)
{
    assert(first >= 0 && count > 0 && first + count <= x->extent[0]);
    if (count == x->extent[0])
        return x;
    if (x->kind == NODE_SLICE)
        return node_slice(x->args[0], x->index + first, count);
    return intern(NODE_SLICE, &x, 1, count, x->extent[1], first);
}

typedef LIST(Node *) ConcatParts;

/* Nested concatenations are flattened and adjacent slices joined, since each part costs a copy. */
static void add_part(ConcatParts *parts, Node *part)
{
    Node **last = parts->count ? &parts->items[parts->count - 1] : NULL;
    if (part->kind == NODE_CONCAT) {
        for (int k = 0; k < part->arg_count; k++)
            add_part(parts, part->args[k]);
    } else if (last && part->kind == NODE_SLICE && (*last)->kind == NODE_SLICE &&
               part->args[0] == (*last)->args[0] &&
               part->index == (*last)->index + (*last)->extent[0]) {
        *last = node_slice(part->args[0], (*last)->index, (*last)->extent[0] + part->extent[0]);
    } else {
        LIST_PUSH(part->graph->arena, *parts, part);
    }
}

Node *node_concat(Node *const *parts, size_t count)
{
    assert(count > 0);
    if (count == 1)
        return parts[0];
    ElementType type = TYPE_F64;
    int units = 0;
    int columns = 1;
    for (size_t k = 0; k < count; k++) {
        type = parts[k]->kind == NODE_NUMBER ? type : parts[k]->type;
        units += parts[k]->extent[0];
        columns = broadcast_extent(columns, parts[k]->extent[1]);
    }
    ConcatParts args = {0};
    for (size_t k = 0; k < count; k++)
        add_part(&args, node_broadcast(parts[k], type, parts[k]->extent[0], columns));
    if (args.count == 1)
        return args.items[0];
    return intern(NODE_CONCAT, args.items, (int)args.count, units, columns, 0);
}

Node *node_transpose(Node *x)
{
    if (x->kind == NODE_TRANSPOSE)
        return x->args[0];
    if (x->extent[0] == 1 && x->extent[1] == 1)
        return x;
    return intern(NODE_TRANSPOSE, &x, 1, x->extent[1], x->extent[0], 0);
}
