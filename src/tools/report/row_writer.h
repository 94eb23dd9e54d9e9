/* Writes rows of values as CSV, JSON or Parquet, beside cells that are copied from the input. */
#ifndef NETC_REPORT_ROW_WRITER_H
#define NETC_REPORT_ROW_WRITER_H

#include "tools/report/output_column.h"
#include "tools/report/rows.h"

/* A column that copies one of a source's fields. */
OutputColumn kept_column(const char *heading, const RowSource *source, size_t field);

/* A category whose levels are the names of a table's files. */
const Field *file_field(Arena *arena, const FileLines *files);

typedef struct RowWriter RowWriter;

/* Needs: kept columns first, and then some others.  `members` is JSON to go before the key "rows".
 * Nothing is written until the first rows are. */
RowWriter *row_writer_new(Arena *arena, const RowsRequest *request, OutputColumns columns,
                          const char *members, FILE *output);

/* `values` has one row after another, and `rows` says where each has its kept cells. */
void row_writer_add(RowWriter *writer, RowSet rows, const double *values);
/* JSON ends with the warnings.  False after an error. */
bool row_writer_end(RowWriter *writer, Diagnostics *diags);

#endif
