/* Finds the layout of a file that goes with a model, which may differ from the training file's. */
#ifndef NETC_CSV_REFIT_H
#define NETC_CSV_REFIT_H

#include "data/csv/layout.h"
#include "data/gather/match.h"

/* The one that shows the most of the schema's columns.  False after an error. */
bool layout_refit(Arena *arena, const TextWindow *window, const Schema *schema,
                  const ModelOptions *options, FileLayout *layout, Diagnostics *diags);

#endif
