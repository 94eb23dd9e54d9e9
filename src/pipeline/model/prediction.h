/* A model as one graph, from a raw row to its answers.  Predictions, scores and exported code all
 * come from it. */
#ifndef NETC_MODEL_PREDICTION_H
#define NETC_MODEL_PREDICTION_H

#include "pipeline/model/row_graph.h"

/* The outputs, all float64. */
enum {
    PORT_ANSWERS,  /* `answer_count` units, laid out as a Target says */
    PORT_CAUTIONS, /* the sum of the Caution bits that apply */
    PORT_FAULT,    /* 0, or else the row has no prediction */
};

/* Its input has the model's first `input_field_count` fields, coded as their Kind says.
 * NULL if the model's tensors do not suit its program. */
RowGraph *prediction_graph(Arena *arena, const Model *model, Diagnostics *diags);

/* The same with only the answers and then the fault, which spares a wide model much work. */
RowGraph *answer_graph(Arena *arena, const Model *model, Diagnostics *diags);

/* Its first part alone: the network's packed inputs, with their faults and cautions noted. */
Node *prediction_inputs(RowGraph *rows);

#endif
