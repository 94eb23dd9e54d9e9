/* What the library's files share. */
#ifndef NETC_LIBRARY_HANDLES_H
#define NETC_LIBRARY_HANDLES_H

#include "data/table/array_source.h"
#include "library/entry.h"
#include "pipeline/score/metrics.h"

struct netc_model {
    Arena *arena;
    const Source *file;
    const Model *model;
    netc_field *inputs, *outputs;
    Coder coder;
    Metrics *scores; /* for each output; NULL if there are none */
};

/* model.c: make the call's handle from a copy of a model's file.  NULL after an error. */
netc_model *model_handle_of_bytes(ApiCall *call, const char *bytes, size_t size);

/* columns.c: the caller's columns, checked for all but their cells.  NULL after an error. */
const ColumnArray *columns_taken(ApiCall *call, const netc_column *columns, size_t count);

#endif
