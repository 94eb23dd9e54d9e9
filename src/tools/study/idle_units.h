/* Makes a smaller model, without the units that hardly vary on some rows. */
#ifndef NETC_STUDY_IDLE_UNITS_H
#define NETC_STUDY_IDLE_UNITS_H

#include "data/table/source.h"
#include "pipeline/model/model.h"

typedef struct {
    const char *name; /* such as "dense2" */
    int before, after;
    bool is_tied; /* its units go into something that needs them all, such as `layernorm` */
} PrunedLayer;

typedef struct {
    Model *model;
    LIST(PrunedLayer) layers; /* for each `dense` */
} Pruned;

typedef struct {
    const Model *model;
    const Batch *batch;
    RowSet rows;
    double threshold; /* a unit goes if its standard deviation is below this */
    Engine engine;
} PruneRequest;

/* A unit is measured where the next layer takes it, and its mean there goes into that layer's
 * biases.  A layer keeps one unit at least, and as many in each member of an ensemble. */
bool model_prune(Arena *arena, const PruneRequest *request, Pruned *pruned, Diagnostics *diags);

#endif
