/* Lowers a model to one graph, from a raw row to its answers.  Predictions, scores and exported
 * code all come from it.  Its input has a unit for each of the model's `inputs`. */
#ifndef NETC_MODEL_PREDICTION_H
#define NETC_MODEL_PREDICTION_H

#include "pipeline/model/row_graph.h"

/* The outputs, all float64. */
enum {
    PORT_ANSWERS,  /* a unit for each of the model's `answers` */
    PORT_CAUTIONS, /* the sum of the Caution bits that apply */
    PORT_FAULT,    /* 0, or else the row has no prediction */
};

/* NULL if the model's tensors do not suit its program. */
RowGraph *prediction_graph(Arena *arena, const Model *model, Diagnostics *diags);

/* Its parts, for a graph with other outputs: the network's packed inputs, with their faults and
 * cautions noted; and all the way to the answers, which is NULL if the lowering fails. */
Node *prediction_inputs(RowGraph *rows);
Node *prediction_answers(RowGraph *rows);

/* What generated code tells of a row.  An integer program has these flags. */
typedef enum {
    STATUS_INVALID,
    STATUS_IMPUTED,
    STATUS_OUT_OF_RANGE,
    STATUS_UNSEEN_LEVEL,
    STATUS_COUNT
} RowStatus;

/* 0 unless the status applies.  Needs: `prediction_answers`. */
Node *prediction_status(const RowGraph *rows, RowStatus status);

/* From all of a model's `columns` to the errors that set a head's interval; or NULL. */
Node *prediction_errors(RowGraph *rows, const Head *head);

/* From all of a model's `columns` to each target's actual value: a number, or the position of a
 * class, which is -1 for one that training never saw.  Any exposures follow, which makes
 * `actual_width`.  It is yet to be finished. */
RowGraph *actuals_graph(Arena *arena, const Model *model, Diagnostics *diags);

/* Those values for a few rows, one row after another.  NULL if a row is at fault. */
const double *read_actuals(Arena *arena, const Model *model, const Batch *batch, RowSet rows,
                           Diagnostics *diags);

#endif
