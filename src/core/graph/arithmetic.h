/* Shorthand for maps, so that a formula reads as one. */
#ifndef NETC_GRAPH_ARITHMETIC_H
#define NETC_GRAPH_ARITHMETIC_H

#include <float.h>

#include "core/graph/graph.h"

/* A number in the graph of `beside`. */
static inline Node *node_number(const Node *beside, double value)
{
    return graph_number(beside->graph, value);
}

static inline Node *node_unary(Op op, Node *x)
{
    return node_map(op, x, NULL, NULL);
}

static inline Node *node_add(Node *a, Node *b)
{
    return node_map(OP_ADD, a, b, NULL);
}

static inline Node *node_sub(Node *a, Node *b)
{
    return node_map(OP_SUB, a, b, NULL);
}

static inline Node *node_mul(Node *a, Node *b)
{
    return node_map(OP_MUL, a, b, NULL);
}

static inline Node *node_div(Node *a, Node *b)
{
    return node_map(OP_DIV, a, b, NULL);
}

static inline Node *node_less(Node *a, Node *b)
{
    return node_map(OP_LESS, a, b, NULL);
}

static inline Node *node_equal(Node *a, Node *b)
{
    return node_map(OP_EQUAL, a, b, NULL);
}

static inline Node *node_select(Node *condition, Node *yes, Node *no)
{
    return node_map(OP_SELECT, condition, yes, no);
}

static inline Node *node_times(Node *x, double factor)
{
    return node_mul(x, node_number(x, factor));
}

static inline Node *node_plus(Node *x, double term)
{
    return node_add(x, node_number(x, term));
}

static inline Node *node_not(Node *x)
{
    return node_equal(x, node_number(x, 0));
}

static inline Node *node_is_nan(Node *x)
{
    return node_not(node_equal(x, x));
}

static inline Node *node_is_finite(Node *x)
{
    return node_map(OP_AT_MOST, node_unary(OP_ABS, x), node_number(x, DBL_MAX), NULL);
}

static inline Node *node_sign(Node *x)
{
    Node *zero = node_number(x, 0);
    Node *positive = node_less(zero, x);
    Node *negative = node_less(x, zero);
    return node_select(negative, node_number(x, -1), positive);
}

/* In these two, NULL stands for 0: their sum, and the first of them that is not 0. */
static inline Node *node_accumulate(Node *a, Node *b)
{
    return a && b ? node_add(a, b) : a ? a : b;
}

static inline Node *node_either(Node *a, Node *b)
{
    return a && b ? node_select(a, a, b) : a ? a : b;
}

/* Unlike fmin and fmax, these keep a NaN in `a`. */
static inline Node *node_min(Node *a, Node *b)
{
    return node_select(node_less(b, a), b, a);
}

static inline Node *node_max(Node *a, Node *b)
{
    return node_select(node_less(a, b), b, a);
}

static inline Node *node_clamp(Node *x, double least, double most)
{
    return node_min(node_max(x, node_number(x, least)), node_number(x, most));
}

#endif
