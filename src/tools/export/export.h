/* Exports a model as C or as ONNX, and measures what the precision of generated C costs it. */
#ifndef NETC_EXPORT_EXPORT_H
#define NETC_EXPORT_EXPORT_H

#include "data/table/source.h"
#include "pipeline/device/learning.h"
#include "pipeline/model/row_graph.h"
#include "pipeline/score/metrics.h"
#include "tools/export/c/module.h"

/* NULL if the model cannot have that precision, or learn so.  LEARN_NOTHING leaves that to its
 * `device`. */
CModule *c_export(Arena *arena, const Model *model, const char *file, Precision precision,
                  LearnScope scope, Diagnostics *diags);

/* Fill `file`, from whose arena all memory comes. */
bool onnx_export(Text *file, const Model *model, Diagnostics *diags);

/* Give a module the rings, the time and the keys of the model's series.  False after an error, or
 * if `plan` is NULL. */
bool add_series(const Model *model, const RingPlan *plan, CModule *module, Diagnostics *diags);

/* One target, by the model itself and by the generated code. */
typedef struct {
    double largest_change; /* of a number or a probability */
    size_t labels_changed;
} TargetTrial;

typedef struct {
    size_t row_count; /* those that have their targets */
    TargetTrial *targets;
    const Metrics *exact, *generated; /* for each target */
} CTrial;

/* Score the module's precision on a source that has all of the model's columns, and give the module
 * a few of the rows as samples. */
bool c_trial(Arena *arena, const Model *model, CModule *module, RowSource *source, Engine engine,
             CTrial *trial, Diagnostics *diags);

#endif
