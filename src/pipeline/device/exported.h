/* The graph of a prediction as it leaves netc.  Generated C, the estimate of its size and ONNX all
 * start from it. */
#ifndef NETC_DEVICE_EXPORTED_H
#define NETC_DEVICE_EXPORTED_H

#include "pipeline/model/row_graph.h"

/* Its checks raise flags, and its tensors have labels: those given, or new ones for NULL. */
RowGraph *labelled_rows(Arena *arena, const Model *model, TensorLabels *labels, Diagnostics *diags);

/* The answers, and then a flag for each status.  Given `range_names` to fill, the flag for a value
 * out of range also says which.  NULL after an error. */
Graph *exported_graph(RowGraph *rows, Strings *range_names);

#endif
