/* Finds out whether a model survives single precision, and in what form. */
#ifndef NETC_DEVICE_SINGLE_H
#define NETC_DEVICE_SINGLE_H

#include "core/graph/specialize.h"
#include "pipeline/model/row_graph.h"

/* A column for which single precision is too little, and how large its values get. */
typedef struct {
    const Field *field;
    double size;
} WideColumn;

typedef LIST(WideColumn) WideColumns;

WideColumns columns_needing_double(Arena *arena, const Model *model, Diagnostics *diags);

/* The model as it takes a bare time of day for each column whose date it never reads.  Those are
 * marked in `drops_date`. */
const Model *without_unread_dates(Arena *arena, const Model *model, bool *drops_date);

/* With the split date that a model of series needs in single precision, if it does. */
Precision precision_for_model(const Model *model, Precision precision);

/* Report that the column rules single precision out. */
void refuse_single(const Model *model, const WideColumn *column, Diagnostics *diags);

/* The model itself, or else that form of it.  NULL, with errors, if neither has digits enough. */
const Model *model_in_single(Arena *arena, const Model *model, bool *drops_date,
                             Diagnostics *diags);

#endif
