/* Notices a column that, as a whole, has moved far from training: another unit, a stuck sensor, or
 * nothing but gaps.  It judges by a small sample of the rows. */
#ifndef NETC_MODEL_DRIFT_H
#define NETC_MODEL_DRIFT_H

#include "data/table/batch.h"
#include "pipeline/model/model.h"

enum {
    DRIFT_LEAST_ROWS = 100, /* fewer say too little, in training or afterwards */
    DRIFT_QUANTILES = 21,   /* from the least value to the greatest, in steps of 5% */
};

typedef struct DriftWatch DriftWatch;

DriftWatch *drift_new(Arena *arena, const Model *model);

/* The batch starts with the model's `inputs`. */
void drift_add(DriftWatch *watch, const Batch *batch, RowSet rows);

/* False if it reported an error. */
bool drift_report(const DriftWatch *watch, Severity severity, Diagnostics *diags);

#endif
