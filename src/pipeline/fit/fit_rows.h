/* The rows that a model's preprocessing is being fitted to. */
#ifndef NETC_FIT_FIT_ROWS_H
#define NETC_FIT_FIT_ROWS_H

#include "data/table/source.h"
#include "pipeline/model/model.h"
#include "pipeline/split/dataset.h"

typedef struct {
    const Model *model;
    TensorStore *tensors; /* the model's, to add to */
    const Batch *batch;
    RowSet rows;
    Engine engine;
    Diagnostics *diags;
    const Relevance *relevance; /* of each input, if some stage is supervised */

    /* For a stage that takes a Lesson */
    const Dataset *data;
    TensorStore *held_out; /* the model's */
    bool shapes_only;
} FitRows;

#endif
