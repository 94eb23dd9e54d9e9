/* Translates the nodes of a graph into ONNX operators.
 *
 * Every matrix is transposed, so that rows come first.  A node is translated when it is first asked
 * for, so what no output needs is left out. */
#ifndef NETC_ONNX_TRANSLATE_H
#define NETC_ONNX_TRANSLATE_H

#include "core/graph/graph.h"
#include "tools/export/onnx/builder.h"

typedef struct OnnxTranslator OnnxTranslator;

/* `columns` are the units of the graph's one input, each [rows, 1].
 * Needs: a graph that treats each row alone, and draws no random numbers. */
OnnxTranslator *onnx_translator_new(const Graph *graph, OnnxBuilder *builder,
                                    const char *const *columns);

const char *translate_units(OnnxTranslator *it, const Node *node, int first, int count);

/* `yes` where the condition is not 0, and `no` elsewhere. */
const char *translate_select(OnnxTranslator *it, const Node *condition, const char *yes,
                             const char *no);

#endif
