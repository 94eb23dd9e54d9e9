/* Writes the rows of a RowWriter as Parquet, with a type for each column. */
#ifndef NETC_REPORT_PARQUET_ROWS_H
#define NETC_REPORT_PARQUET_ROWS_H

#include "data/parquet/library.h"
#include "tools/report/output_column.h"

typedef struct ParquetRows ParquetRows;

/* These are as in row_writer.h.  A failure stops the writing, and is reported at the end. */
ParquetRows *parquet_rows_new(Arena *arena, const ParquetLibrary *library, OutputColumns columns,
                              FILE *output);
void parquet_rows_add(ParquetRows *it, RowSet rows, const double *values);
bool parquet_rows_end(ParquetRows *it, Diagnostics *diags);

#endif
