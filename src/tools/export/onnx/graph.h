/* The nodes of a graph in, ONNX values out.
 *
 * Every matrix is transposed, so that rows come first.  A node is translated when it is first asked
 * for, so what no output needs is left out. */
#ifndef NETC_ONNX_GRAPH_H
#define NETC_ONNX_GRAPH_H

#include "core/graph/graph.h"
#include "tools/export/onnx/builder.h"

/* A value of booleans, in its node's shape. */
typedef struct {
    const char *name;
    bool negated;
} Truth;

typedef struct {
    const char *value; /* NULL until it is asked for */
    Truth truth;       /* the same */
    bool is_count;     /* it is known to hold whole numbers, none below 0 */
    bool is_hidden;    /* it goes on into a product, where only absolute errors matter */
} NodeFacts;

typedef struct {
    Arena *arena;
    OnnxBuilder *builder;
    const char *const *columns; /* the units of the graph's one input, each [rows, 1] */
    const char *row_count;
    NodeFacts *facts; /* by node */
} Translation;

/* Needs: a graph that treats each row alone, and draws no random numbers. */
Translation translation_start(const Graph *graph, OnnxBuilder *builder, const char *const *columns);

/* A bare number is given `type`. */
const char *translate(Translation *translation, const Node *node, ElementType type);
const char *translate_units(Translation *translation, const Node *node, int first, int count);

/* onnx_truth.c */

/* Where the node is not 0. */
Truth translate_truth(Translation *translation, const Node *node);
const char *translate_choice(OnnxBuilder *builder, Truth truth, const char *yes, const char *no);
const char *truth_as_number(OnnxBuilder *builder, Truth truth, OnnxType type);

/* Needs: the facts of its operands. */
bool holds_counts(const Translation *translation, const Node *node);

/* onnx_math.c */

const char *translate_map(Translation *translation, const Node *node);

/* onnx_idioms.c */

/* The node as one operator that stands for several, or NULL. */
const char *translate_idiom(Translation *translation, const Node *node);

#endif
