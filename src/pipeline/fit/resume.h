/* A saved model, and a program bound to a table, in; a model that is ready to train further out. */
#ifndef NETC_FIT_RESUME_H
#define NETC_FIT_RESUME_H

#include "pipeline/model/model.h"

/* The result has the saved model's lines, preprocessing, members and weights,
 * and the other settings of `design`.  Its own design is bound to `table`.  NULL after an error. */
Model *model_resume(Arena *arena, const Model *saved, const Design *design, Table *table,
                    Diagnostics *diags);

/* Whether the model has a unit for each class in these rows. */
bool model_knows_classes(const Model *model, const Table *table, RowSet rows, Diagnostics *diags);

#endif
