/* The tensor graph that every stage lowers to.
 *
 * Each value is a matrix.  Data is `units` by ROWS, where ROWS is known only when the plan runs;
 * weights are outputs by inputs; a value for each unit is `units` by 1.  Nodes are immutable,
 * equal nodes are one node, and constants are folded as the graph is built.  A shape or type
 * mismatch is the caller's mistake, and fails an assertion. */
#ifndef NETC_GRAPH_GRAPH_H
#define NETC_GRAPH_GRAPH_H

#include "base/hash.h"
#include "runtime/op.h"
#include "runtime/tensor.h"

enum { ROWS = -1 };

typedef enum {
    /* Sources */
    NODE_NUMBER, /* takes the type of what it is combined with */
    NODE_TENSOR,
    NODE_INPUT,
    /* Element by element; an extent of 1 is broadcast */
    NODE_RANDOM,
    NODE_MAP,
    NODE_BROADCAST,
    NODE_DETACH,
    NODE_CAST,
    NODE_LOOKUP,
    /* Sums over an axis */
    NODE_MATMUL,
    NODE_SUM,
    NODE_MAX,
    NODE_GATHER,
    NODE_SCATTER,
    /* Rearrangements */
    NODE_SLICE,
    NODE_TRANSPOSE,
    NODE_CONCAT,
} NodeKind;

typedef struct Graph Graph;

typedef struct Node {
    Graph *graph;
    size_t id; /* its place in the graph: operands come before their users */
    NodeKind kind;
    ElementType type;
    int extent[2];
    struct Node **args;
    int arg_count;
    Op op;                /* of a map */
    int index;            /* an input's port, a random site, a reduced axis, a slice's start */
    double number;        /* of a number */
    const Tensor *tensor; /* of a tensor */
} Node;

/* How the caller finds an input or output in memory. */
typedef enum {
    ORDER_BY_UNIT, /* a unit's rows are adjacent, as in a table's column */
    ORDER_BY_ROW,  /* a row's units are adjacent */
} Order;

typedef struct {
    Node *node;
    Order order;
} Port;

typedef struct {
    const Tensor *tensor;
    Node *value;
} Assignment;

struct Graph {
    Arena *arena;
    LIST(Node *) nodes;
    LIST(Port) inputs;
    LIST(Port) outputs;
    LIST(Assignment) assignments;
    int rows; /* ROWS, or 1 */
    int random_sites;
    HashIndex *index; /* of the nodes */
};

Graph *graph_new(Arena *arena);

/* A graph in which ROWS is known to be 1, so that more of it folds away. */
Graph *graph_new_for_one_row(Arena *arena);

/* `units` by ROWS, supplied at each run.  Ports are numbered in the order of these calls. */
Node *graph_input(Graph *graph, ElementType type, int units, Order order);

/* Deliver `node`, which is some units by ROWS, at each run, as the next port. */
void graph_output(Graph *graph, Node *node, Order order);

/* Write `value` into `tensor` at each run.  Every read of the tensor sees what it held before. */
void graph_assign(Graph *graph, const Tensor *tensor, Node *value);

/* For each node, whether an output or an assignment depends on it. */
const bool *graph_live_nodes(Arena *arena, const Graph *graph);

Node *graph_number(Graph *graph, double value);

/* The tensor's contents when the plan runs.  It must outlive the plan. */
Node *graph_tensor(Graph *graph, const Tensor *tensor);

/* `units` by 1, holding 0, 1, 2 and so on. */
Node *graph_iota(Graph *graph, ElementType type, int units);

/* `units` by ROWS, uniform in [0, 1): fresh for each call, run, row and unit. */
Node *graph_random(Graph *graph, ElementType type, int units);

/* Arguments beyond the operation's arity are NULL. */
Node *node_map(Op op, Node *a, Node *b, Node *c);

Node *node_broadcast(Node *x, ElementType type, int extent0, int extent1);
Node *node_cast(Node *x, ElementType type);

/* `x`, with no gradient passing through. */
Node *node_detach(Node *x);

/* result[u][r] = table[index[u][r]][r], where the table, the index or both may have one column.
 * An index out of range or NaN reads some entry of the table.  It has no gradient. */
Node *node_lookup(Node *table, Node *index);

Node *node_matmul(Node *a, Node *b);

/* The reduced axis is left with extent 1. */
Node *node_sum(Node *x, int axis);
Node *node_largest(Node *x, int axis);

/* A product with sparse data: result[u][r] = sum over j of weights[u][index[j][r]] * value[j][r].
 * `index` and `value` have one shape, and indices are in range.  Only `weights` gets a gradient. */
Node *node_gather(Node *weights, Node *index, Node *value);

/* The gradient of a gather: result[u][index[j][r]] += x[u][r] * value[j][r], `width` wide. */
Node *node_scatter(Node *x, Node *index, Node *value, int width);

/* Slices and concatenations run along axis 0. */
Node *node_slice(Node *x, int first, int count);
Node *node_concat(Node *const *parts, size_t count);
Node *node_transpose(Node *x);

static inline bool node_is_map(const Node *node, Op op)
{
    return node->kind == NODE_MAP && node->op == op;
}

static inline bool node_is_number(const Node *node, double value)
{
    return node->kind == NODE_NUMBER && node->number == value;
}

static inline bool node_is_elementwise(const Node *node)
{
    return node->kind >= NODE_RANDOM && node->kind <= NODE_LOOKUP;
}

static inline bool node_is_sum(const Node *node)
{
    return node->kind >= NODE_MATMUL && node->kind <= NODE_SCATTER;
}

static inline bool node_has_shape(const Node *node, const int extent[2])
{
    return node->extent[0] == extent[0] && node->extent[1] == extent[1];
}

#endif
