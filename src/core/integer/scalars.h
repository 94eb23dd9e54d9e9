/* A graph taken apart into one expression for each unit, with the values that each takes on some
 * rows.  At this grain it shows which units are functions of a single other one. */
#ifndef NETC_INTEGER_SCALARS_H
#define NETC_INTEGER_SCALARS_H

#include "core/graph/graph.h"

typedef enum {
    SCALAR_CONSTANT,
    SCALAR_INPUT,
    SCALAR_MAP,
    SCALAR_ENTRY, /* of `numbers`, at the position that its argument gives */
    SCALAR_DOT,   /* its arguments, weighted by `numbers` */
    SCALAR_TOTAL,
    SCALAR_LARGEST,
    SCALAR_ARGMAX,
    SCALAR_SOFTMAX,
} ScalarKind;

/* What a scalar came to on the measured rows, apart from NaN and infinity. */
typedef struct {
    double minimum, maximum, sum;
    size_t count;
    LIST(double) samples; /* the first few */
} Measured;

typedef struct ScalarNode {
    ScalarKind kind;
    Op op;
    const Node *node; /* that made it */
    int unit;
    struct ScalarNode **args;
    int arg_count;
    const double *numbers;
    int number_count;
    double value; /* of a constant, or as last evaluated */

    size_t id; /* arguments come before their users; 0 for a constant */
    int users;
    struct ScalarNode
        *parent; /* the nearest scalar that alone decides it, or NULL if it is computed */
    Measured *measured;
} ScalarNode;

typedef LIST(ScalarNode *) Scalars;

typedef struct {
    Arena *arena;
    Scalars all; /* by id, from 1, starting with the units of the inputs */
    size_t input_count;
    ScalarNode ***by_node; /* column after column; NULL for a node that was not needed */
    const Node *obstacle;  /* the first node that could not be taken apart */
} ScalarGraph;

ScalarGraph *scalar_graph_new(Arena *arena, const Graph *graph);

/* A scalar for each unit of the node. */
ScalarNode **scalars_of(ScalarGraph *it, const Node *node);

/* Evaluate all the scalars so far on each row, which has a value for each unit of the inputs. */
void scalars_measure(ScalarGraph *it, const double *rows, size_t row_count);

/* From the values of its arguments. */
double scalar_evaluate(const ScalarNode *scalar);

static inline bool scalar_is_map(const ScalarNode *scalar, Op op)
{
    return scalar->kind == SCALAR_MAP && scalar->op == op;
}

static inline bool scalar_is_wave(const ScalarNode *scalar)
{
    return scalar_is_map(scalar, OP_SIN) || scalar_is_map(scalar, OP_COS);
}

/* Whether it is a layer's weighted sum: a dot product, or a linear function of some that nothing
 * else uses, as with a bias, a shortcut or the mean of an ensemble. */
bool scalar_is_layer(const ScalarNode *scalar);

/* `gain * base + offset` */
typedef struct {
    ScalarNode *base;
    double gain, offset;
} Affine;

/* False unless its own operation only shifts or stretches one argument. */
bool scalar_as_affine(const ScalarNode *scalar, Affine *affine);

/* The scalar in terms of the furthest base that such operations lead to, short of a layer. */
Affine scalar_stripped(ScalarNode *scalar);

#endif
