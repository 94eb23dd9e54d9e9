/* Hands a stage that is being fitted its input: some rows, part of the way along its line. */
#ifndef NETC_FIT_LINE_FIT_H
#define NETC_FIT_LINE_FIT_H

#include "data/table/source.h"
#include "pipeline/model/model.h"

typedef struct {
    const Model *model;
    TensorStore *tensors; /* the model's, to add to */
    const Batch *batch;
    RowSet rows;
    Engine engine;
    Diagnostics *diags;
    const Relevance *relevance; /* of each input, if some stage is supervised */
} FitRows;

/* A Fit whose input is the result of the line's first `stage_count` stages, which are fitted. */
Fit *line_fit_begin(const FitRows *sample, const Line *line, size_t stage_count);

/* Free it.  False if it failed. */
bool line_fit_end(Fit *fit);

#endif
