#include "core/integer/scalars.h"

#include <math.h>

#include "base/numbers.h"
#include "runtime/counts.h"

enum { KEPT_SAMPLES = 128 };

ScalarGraph *scalar_graph_new(Arena *arena, const Graph *graph)
{
    ScalarGraph *it = ARENA_NEW(arena, ScalarGraph);
    *it = (ScalarGraph){arena, .by_node = ARENA_ARRAY(arena, ScalarNode **, graph->nodes.count)};
    LIST_PUSH(arena, it->all, NULL);
    for (size_t i = 0; i < graph->inputs.count; i++)
        scalars_of(it, graph->inputs.items[i].node);
    return it;
}

static ScalarNode *largest_argument(const ScalarNode *scalar, int *position)
{
    *position = 0;
    for (int k = 1; k < scalar->arg_count; k++)
        if (scalar->args[k]->value > scalar->args[*position]->value)
            *position = k;
    return scalar->args[*position];
}

double scalar_evaluate(const ScalarNode *scalar)
{
    ScalarNode *const *args = scalar->args;
    int count = scalar->arg_count, position;
    double sum = 0;
    switch (scalar->kind) {
    case SCALAR_CONSTANT:
    case SCALAR_INPUT:
        break;
    case SCALAR_MAP:
        return op_evaluate(scalar->op, args[0]->value, args[count > 1]->value,
                           args[count - 1]->value);
    case SCALAR_ENTRY:
        return scalar->numbers[(int)clamp(args[0]->value, 0, scalar->number_count - 1)];
    case SCALAR_DOT:
    case SCALAR_TOTAL:
        for (int k = 0; k < count; k++)
            sum += args[k]->value * (scalar->numbers ? scalar->numbers[k] : 1);
        return sum;
    case SCALAR_LARGEST:
        return largest_argument(scalar, &position)->value;
    case SCALAR_ARGMAX:
        largest_argument(scalar, &position);
        return position;
    case SCALAR_SOFTMAX:
        for (int k = 0; k < count; k++)
            sum += exp(args[k]->value - args[scalar->unit]->value);
        return 1 / sum;
    }
    return scalar->value;
}

static ScalarNode *constant(const ScalarGraph *it, const Node *node, double value)
{
    return ARENA_COPY(it->arena, ScalarNode,
                      (&(ScalarNode){SCALAR_CONSTANT, .node = node, .value = value}), 1);
}

/* The nearest scalar that decides both, or NULL. */
static ScalarNode *common_ancestor(ScalarNode *a, ScalarNode *b)
{
    while (a && b && a != b) {
        if (a->id > b->id)
            a = a->parent;
        else
            b = b->parent;
    }
    return a == b ? a : NULL;
}

/* A table of a wave would have to hold every turn.  The square of a difference or the like, as in a
 * variance, would take a table for each unit. */
static bool is_computed(const ScalarNode *scalar)
{
    const ScalarNode *x = scalar->args[0];
    bool is_square = scalar_is_map(scalar, OP_MUL) && x == scalar->args[1];
    return scalar->kind == SCALAR_DOT || scalar->kind >= SCALAR_ARGMAX || scalar_is_wave(scalar) ||
           (is_square && !x->parent && x->kind == SCALAR_MAP);
}

static ScalarNode *add(ScalarGraph *it, ScalarNode scalar)
{
    int variables = 0;
    for (int k = 0; k < scalar.arg_count; k++)
        if (scalar.args[k]->kind != SCALAR_CONSTANT)
            scalar.parent =
                variables++ ? common_ancestor(scalar.parent, scalar.args[k]) : scalar.args[k];
    if (variables == 0 && scalar.kind != SCALAR_INPUT)
        return constant(it, scalar.node, scalar_evaluate(&scalar));
    if (variables > 0 && is_computed(&scalar))
        scalar.parent = NULL;
    for (int k = 0; k < scalar.arg_count; k++)
        scalar.args[k]->users++;
    scalar.id = it->all.count;
    scalar.measured = ARENA_NEW(it->arena, Measured);
    LIST_PUSH(it->arena, it->all, ARENA_COPY(it->arena, ScalarNode, &scalar, 1));
    return it->all.items[scalar.id];
}

static ScalarNode *refuse(ScalarGraph *it, const Node *node)
{
    it->obstacle = it->obstacle ? it->obstacle : node;
    return constant(it, node, 0);
}

/* A comparison of two unrelated values becomes a function of their difference. */
static ScalarNode *map(ScalarGraph *it, const Node *node, int unit, Op op, ScalarNode **args)
{
    if (op == OP_SELECT && args[0]->kind == SCALAR_CONSTANT)
        return args[args[0]->value != 0 ? 1 : 2];
    bool compares = op == OP_LESS || op == OP_AT_MOST || op == OP_EQUAL;
    if (compares && args[0]->id && args[1]->id && !common_ancestor(args[0], args[1])) {
        args[0] = map(it, node, unit, OP_SUB, args);
        args[1] = constant(it, node, 0);
    }
    int arity = op_info[op].arity;
    return add(it,
               (ScalarNode){SCALAR_MAP, op, node, unit,
                            ARENA_COPY(it->arena, ScalarNode *, args, arity), .arg_count = arity});
}

static int column_count(const Node *node)
{
    return node->extent[1] == ROWS ? 1 : node->extent[1];
}

/* With broadcasting. */
static ScalarNode *element(ScalarGraph *it, const Node *node, int i, int j)
{
    size_t column = column_count(node) == 1 ? 0 : (size_t)j;
    return scalars_of(it, node)[column * (size_t)node->extent[0] + (node->extent[0] == 1 ? 0 : i)];
}

/* The elements along `axis`, at `place` on the other one. */
static Scalars line_of(ScalarGraph *it, const Node *node, int axis, int place)
{
    if (axis == 0)
        return (Scalars){scalars_of(it, node) +
                             (column_count(node) == 1 ? 0 : (size_t)place * node->extent[0]),
                         .count = (size_t)node->extent[0]};
    Scalars line = {0};
    for (int k = 0; k < column_count(node); k++)
        LIST_PUSH(it->arena, line, element(it, node, place, k));
    return line;
}

/* NULL unless all are constants. */
static const double *numbers_of(const ScalarGraph *it, Scalars line)
{
    double *numbers = ARENA_ARRAY(it->arena, double, line.count);
    for (size_t k = 0; k < line.count; k++) {
        if (line.items[k]->kind != SCALAR_CONSTANT)
            return NULL;
        numbers[k] = line.items[k]->value;
    }
    return numbers;
}

static ScalarNode *entry(ScalarGraph *it, const Node *node, int unit, Scalars table,
                         ScalarNode *index)
{
    if (index->kind == SCALAR_CONSTANT)
        return table.items[(size_t)clamp(index->value, 0, (double)table.count - 1)];
    /* The units of a node mostly share their table. */
    const ScalarNode *last = it->all.items[it->all.count - 1];
    const double *numbers =
        last->node == node && node->kind == NODE_LOOKUP && column_count(node) == 1
            ? last->numbers
            : numbers_of(it, table);
    if (!numbers)
        return refuse(it, node);
    return add(it, (ScalarNode){SCALAR_ENTRY, .node = node, unit,
                                ARENA_COPY(it->arena, ScalarNode *, &index, 1), 1, numbers,
                                (int)table.count});
}

static ScalarNode *reduction(ScalarGraph *it, ScalarKind kind, const Node *node, int unit,
                             Scalars args)
{
    return add(it, (ScalarNode){kind, .node = node, unit, args.items, (int)args.count});
}

static ScalarNode *dot(ScalarGraph *it, const Node *node, int i, int j)
{
    const double *weights = numbers_of(it, line_of(it, node->args[0], 1, i));
    Scalars args = line_of(it, node->args[1], 0, j);
    return weights ? add(it, (ScalarNode){SCALAR_DOT, .node = node, i, args.items, (int)args.count,
                                          weights, (int)args.count})
                   : refuse(it, node);
}

static ScalarNode *gathered(ScalarGraph *it, const Node *node, int i, int j)
{
    Scalars weights = line_of(it, node->args[0], 1, i), terms = {0};
    for (int k = 0; k < node->args[1]->extent[0]; k++) {
        ScalarNode *weight = entry(it, node, i, weights, element(it, node->args[1], k, j));
        ScalarNode *term =
            map(it, node, i, OP_MUL, (ScalarNode *[]){weight, element(it, node->args[2], k, j)});
        LIST_PUSH(it->arena, terms, term);
    }
    return reduction(it, SCALAR_TOTAL, node, i, terms);
}

static bool is_largest_of(const Node *node, const Node *x)
{
    while (node->kind == NODE_DETACH)
        node = node->args[0];
    return node->kind == NODE_MAX && node->index == 0 && node->args[0] == x;
}

/* The `x` of exp(x - max(x)) / sum(exp(x - max(x))), or NULL. */
static const Node *softmax_operand(const Node *node)
{
    if (!node_is_map(node, OP_DIV) || node->args[1]->kind != NODE_SUM ||
        node->args[1]->index != 0 || node->args[1]->args[0] != node->args[0] ||
        !node_is_map(node->args[0], OP_EXP))
        return NULL;
    const Node *shifted = node->args[0]->args[0];
    return node_is_map(shifted, OP_SUB) && is_largest_of(shifted->args[1], shifted->args[0])
               ? shifted->args[0]
               : NULL;
}

/* The `x` of n - max((x == max(x)) * (n - iota)), or NULL. */
static const Node *argmax_operand(ScalarGraph *it, const Node *node)
{
    if (!node_is_map(node, OP_SUB) || node->args[1]->kind != NODE_MAX ||
        !node_is_map(node->args[1]->args[0], OP_MUL))
        return NULL;
    Node *const *factors = node->args[1]->args[0]->args;
    const Node *x = node_is_map(factors[0], OP_EQUAL) ? factors[0]->args[0] : NULL;
    if (!x || !is_largest_of(factors[0]->args[1], x) ||
        !node_is_number(node->args[0], x->extent[0]))
        return NULL;
    for (int i = 0; i < x->extent[0]; i++) {
        const ScalarNode *from_end = element(it, factors[1], i, 0);
        if (from_end->kind != SCALAR_CONSTANT || from_end->value != x->extent[0] - i)
            return NULL;
    }
    return x;
}

static ScalarNode *mapped(ScalarGraph *it, const Node *node, int i, int j)
{
    const Node *x = softmax_operand(node);
    if (x)
        return reduction(it, SCALAR_SOFTMAX, node, i, line_of(it, x, 0, j));
    x = argmax_operand(it, node);
    if (x)
        return reduction(it, SCALAR_ARGMAX, node, i, line_of(it, x, 0, j));
    ScalarNode *args[3];
    for (int k = 0; k < 3; k++)
        args[k] = element(it, node->args[SMALLER(k, node->arg_count - 1)], i, j);
    return map(it, node, i, node->op, args);
}

static ScalarNode *concatenated(ScalarGraph *it, const Node *node, int i, int j)
{
    Node *const *part = node->args;
    for (; i >= (*part)->extent[0]; part++)
        i -= (*part)->extent[0];
    return element(it, *part, i, j);
}

static ScalarNode *take_apart(ScalarGraph *it, const Node *node, int i, int j)
{
    const Node *x = node->arg_count > 0 ? node->args[0] : node;
    if (x->extent[0] == ROWS || (node->kind == NODE_MATMUL && x->extent[1] == ROWS))
        return refuse(it, node);
    switch (node->kind) {
    case NODE_NUMBER:
        return constant(it, node, node->number);
    case NODE_TENSOR:
        return constant(it, node, tensor_get(node->tensor, i, j));
    case NODE_INPUT:
        return add(it, (ScalarNode){SCALAR_INPUT, .node = node, .unit = (int)it->input_count++});
    case NODE_MAP:
        return mapped(it, node, i, j);
    case NODE_BROADCAST:
    case NODE_DETACH:
    case NODE_CAST:
        return element(it, x, i, j);
    case NODE_LOOKUP:
        return entry(it, node, i, line_of(it, x, 0, j), element(it, node->args[1], i, j));
    case NODE_MATMUL:
        return dot(it, node, i, j);
    case NODE_SUM:
    case NODE_MAX:
        return reduction(it, node->kind == NODE_SUM ? SCALAR_TOTAL : SCALAR_LARGEST, node, i,
                         line_of(it, x, node->index, node->index == 0 ? j : i));
    case NODE_GATHER:
        return gathered(it, node, i, j);
    case NODE_SLICE:
        return element(it, x, node->index + i, j);
    case NODE_TRANSPOSE:
        return element(it, x, j, i);
    case NODE_CONCAT:
        return concatenated(it, node, i, j);
    case NODE_RANDOM:
    case NODE_SCATTER:
        break;
    }
    return refuse(it, node);
}

ScalarNode **scalars_of(ScalarGraph *it, const Node *node)
{
    if (it->by_node[node->id])
        return it->by_node[node->id];
    size_t units = (size_t)node->extent[0];
    ScalarNode **scalars = ARENA_ARRAY(it->arena, ScalarNode *, units * (size_t)column_count(node));
    for (int j = 0; j < column_count(node); j++)
        for (size_t i = 0; i < units; i++)
            scalars[j * units + i] = take_apart(it, node, (int)i, j);
    return it->by_node[node->id] = scalars;
}

static void measure(Arena *arena, Measured *it, double value)
{
    if (!isfinite(value))
        return;
    it->minimum = it->count && it->minimum < value ? it->minimum : value;
    it->maximum = it->count && it->maximum > value ? it->maximum : value;
    it->sum += value;
    if (it->count++ < KEPT_SAMPLES)
        LIST_PUSH(arena, it->samples, value);
}

void scalars_measure(ScalarGraph *it, const double *rows, size_t row_count)
{
    for (size_t row = 0; row < row_count; row++) {
        for (size_t id = 1; id < it->all.count; id++) {
            ScalarNode *scalar = it->all.items[id];
            scalar->value = scalar->kind == SCALAR_INPUT
                                ? rows[row * it->input_count + (size_t)scalar->unit]
                                : scalar_evaluate(scalar);
            measure(it->arena, scalar->measured, scalar->value);
        }
    }
}

bool scalar_as_affine(const ScalarNode *scalar, Affine *affine)
{
    if (scalar_is_map(scalar, OP_NEG)) {
        *affine = (Affine){scalar->args[0], -1, 0};
        return true;
    }
    if (scalar->kind != SCALAR_MAP || scalar->op > OP_DIV)
        return false;
    bool is_first = scalar->args[1]->kind == SCALAR_CONSTANT; /* the variable is */
    const ScalarNode *other = scalar->args[is_first];
    double c = other->value;
    ScalarNode *x = scalar->args[!is_first];
    *affine = scalar->op == OP_ADD   ? (Affine){x, 1, c}
              : scalar->op == OP_MUL ? (Affine){x, c, 0}
              : scalar->op == OP_DIV ? (Affine){x, 1 / c, 0}
              : is_first             ? (Affine){x, 1, -c}
                                     : (Affine){x, -1, c};
    return other->kind == SCALAR_CONSTANT && (is_first || scalar->op != OP_DIV) &&
           isfinite(affine->gain) && isfinite(affine->offset);
}

/* A cast ends a layer, so that answers in unlike units do not share one scale. */
static bool belongs_to(const ScalarNode *part, const ScalarNode *sum)
{
    return part->users == 1 && part->node->type == sum->node->type && scalar_is_layer(part);
}

bool scalar_is_layer(const ScalarNode *scalar)
{
    Affine affine;
    if (scalar_as_affine(scalar, &affine))
        return belongs_to(affine.base, scalar);
    if (scalar_is_map(scalar, OP_ADD) || scalar_is_map(scalar, OP_SUB))
        return belongs_to(scalar->args[0], scalar) && belongs_to(scalar->args[1], scalar);
    return scalar->kind == SCALAR_DOT;
}

Affine scalar_stripped(ScalarNode *scalar)
{
    Affine whole = {scalar, 1, 0}, inner;
    while (scalar_as_affine(whole.base, &inner) && !scalar_is_layer(whole.base))
        whole =
            (Affine){inner.base, whole.gain * inner.gain, whole.offset + whole.gain * inner.offset};
    return whole;
}
