/* Writes a graph as an ONNX file, given the schemas of its inputs and its answers.  docs/onnx.md
 * describes the file. */
#ifndef NETC_ONNX_ONNX_H
#define NETC_ONNX_ONNX_H

#include "core/graph/graph.h"
#include "data/table/schema.h"

/* Fill `file`, from whose arena all memory comes.  The graph's input has a unit for each of
 * `inputs`.  Its first output has one for each of `answers`, and its second is 0 in a valid row. */
bool onnx_write(Text *file, const Graph *graph, const Schema *inputs, const Schema *answers,
                Diagnostics *diags);

#endif
