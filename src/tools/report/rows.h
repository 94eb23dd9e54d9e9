/* Results that have a row for each row of a table.  They are streamed to a file, as CSV, JSON or
 * Parquet, and stop early once a write has failed, which `output_commit` then reports. */
#ifndef NETC_REPORT_ROWS_H
#define NETC_REPORT_ROWS_H

#include <stdio.h>

#include "data/parquet/library.h"
#include "data/table/source.h"
#include "pipeline/model/model.h"
#include "tools/report/report.h"
#include "tools/study/cv.h"

typedef struct {
    const Strings *paths;
    const TableOptions *options; /* what the user says of that file; may be NULL */
    Strings kept;                /* columns to copy to the output */
    Engine engine;
    bool verbatim;                 /* text that a spreadsheet would run is written as it is */
    bool json;                     /* each row is an object, with the headings for keys */
    const ParquetLibrary *parquet; /* NULL unless that is the format */
} RowsRequest;

/* row_writer.c.  Ask for Parquet if the output's path, which may be NULL, ends in .parquet.  False
 * if netc can't write it. */
bool choose_rows_format(RowsRequest *request, const char *path, Diagnostics *diags);

/* predictions.c.  If `strict`, rows that call for care are errors. */
bool write_predictions(Arena *arena, const Model *model, const RowsRequest *request, bool strict,
                       FILE *output, Diagnostics *diags);

/* The heading of a kept column.  One that a prediction's name would clash with is the actual value.
 */
const char *kept_heading(Arena *arena, const Schema *answers, const char *name);

/* fold_predictions.c.  `kept` is NULL if the request keeps no columns, and else from the first of
 * these.  Needs: a result with its `answers`. */
RowSource *open_kept_columns(Arena *arena, const BoundProgram *bound, const RowsRequest *request,
                             Diagnostics *diags);
bool write_fold_predictions(Arena *arena, const CvResult *result, const RowsRequest *request,
                            RowSource *kept, FILE *output, Diagnostics *diags);

/* attributions.c: each input's contribution to each prediction.  Opening says what the baseline
 * rests on: rows of the file `against`, or if that is NULL, of the table itself. */
typedef struct RowExplainer RowExplainer;

RowExplainer *row_explainer_open(Arena *arena, const Model *model, const RowsRequest *request,
                                 const Strings *against, Diagnostics *diags);
bool write_attributions(RowExplainer *explainer, FILE *output);

/* Once they are written, add a waterfall for each of the first few to the report's page. */
void draw_attributions(const Report *report, const RowExplainer *explainer);

#endif
