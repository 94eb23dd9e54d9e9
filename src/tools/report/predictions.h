/* A model and a table's file in, a row of CSV or JSON for each of its rows out. */
#ifndef NETC_REPORT_PREDICTIONS_H
#define NETC_REPORT_PREDICTIONS_H

#include "base/file.h"
#include "data/table/source.h"
#include "pipeline/model/model.h"

typedef struct {
    const char *path;
    const TableOptions *options; /* what the user says of that file; may be NULL */
    const char *const *kept;     /* columns to copy to the output */
    size_t kept_count;
    Engine engine;
    bool strict;   /* rows that call for care are errors */
    bool verbatim; /* text that a spreadsheet would run is written as it is */
    bool json;     /* each row is an object, with the headings for keys */
} PredictionJob;

/* Write the predictions and commit the file. */
bool write_predictions(Arena *arena, const Model *model, const PredictionJob *job, OutputFile *file,
                       Diagnostics *diags);

#endif
