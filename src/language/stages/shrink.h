/* Cuts an input line of the default recipe down, for a model that must fit a device. */
#ifndef NETC_STAGES_SHRINK_H
#define NETC_STAGES_SHRINK_H

#include "language/stages/stage.h"

typedef struct {
    double scale;          /* multiplies the counts of sines, steps, bands and the like */
    int levels;            /* the most that any of its columns has */
    const bool *has_item;  /* which to keep of `stages_list`; NULL for all */
    const Call *embedding; /* takes the place of a one-hot code */
} Shrinkage;

/* Stages that only help a large network to train are left out. */
Pipeline stages_shrunk(Arena *arena, Pipeline stages, Shrinkage how);

/* The list of statistics or lags of which each gives a unit for each column, or NULL. */
const Value *stages_list(Pipeline stages);

/* Whether they have no ranks, sines, steps, bands or filters, each of which takes code of its own.
 */
bool stages_are_plain(Pipeline stages);

/* Whether some value makes a whole row invalid. */
bool stages_reject_rows(Pipeline stages);

/* What one column's stages bring to a model. */
typedef struct {
    double units;   /* for each that the full model's line gives it */
    double entries; /* of tables */
} Bulk;

Bulk stages_bulk(Pipeline stages, Shrinkage how);

#endif
