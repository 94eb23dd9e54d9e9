/* A model goes in; out comes all that the C back end needs to know of it. */
#ifndef NETC_EXPORT_EXPORT_H
#define NETC_EXPORT_EXPORT_H

#include "data/table/source.h"
#include "pipeline/model/row_graph.h"
#include "pipeline/score/metrics.h"
#include "tools/export/c/module.h"

/* export.c */

/* NULL if the model cannot have that precision. */
CModule *c_export(Arena *arena, const Model *model, const char *file, Precision precision,
                  Diagnostics *diags);

/* The same rows, computed as generated code with that precision does.  Needs: `row_graph_finish`.
 */
RowGraph *row_graph_with_precision(const RowGraph *rows, Precision precision);

/* float_check.c */

/* Whether single precision is enough for every column.  Those that need more are reported. */
bool model_suits_float(Arena *arena, const Model *model, Diagnostics *diags);

/* trial.c */

/* One target, by the model itself and by the generated code. */
typedef struct {
    double largest_change; /* of a number or a probability */
    size_t labels_changed;
} TargetTrial;

typedef struct {
    size_t row_count; /* those that have their targets */
    TargetTrial *targets;
    const Metrics *exact, *generated; /* for each target */
} Trial;

/* Score the module's precision on a source that has all of the model's columns, and give the module
 * a few of the rows as samples. */
bool c_trial(Arena *arena, const Model *model, CModule *module, RowSource *source, Engine engine,
             Trial *trial, Diagnostics *diags);

#endif
