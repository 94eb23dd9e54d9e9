/* Writes rows of values as CSV or JSON, beside cells that are copied from the input. */
#ifndef NETC_REPORT_ROW_WRITER_H
#define NETC_REPORT_ROW_WRITER_H

#include "tools/report/rows.h"

typedef struct {
    const char *heading;
    const Field *field;  /* it takes a row's next value, which this describes, or else: */
    const Cells *kept;   /* it copies the input's text */
    int digits;          /* of a number; 0 for those that its field's spread calls for */
    const char *group;   /* in JSON, neighbours with the same one form an object of that name */
    bool is_by_position; /* `kept` has a cell for each row that is added, and not of the input */
    CellText *labels;    /* the writer's own: a category's levels as CSV, ready to copy */
} OutputColumn;

typedef LIST(OutputColumn) OutputColumns;

/* A category whose levels are the names of a table's files. */
const Field *file_field(Arena *arena, const FileLines *files);

typedef struct RowWriter RowWriter;

/* Needs: kept columns first, and then some others.  `members` is JSON to go before the key "rows".
 * Nothing is written until the first rows are. */
RowWriter *row_writer_new(Arena *arena, const RowsRequest *request, OutputColumns columns,
                          const char *members, FILE *output);

/* `values` has one row after another, and `rows` says where each has its kept cells. */
void row_writer_add(RowWriter *writer, RowSet rows, const double *values);
/* JSON ends with the warnings. */
void row_writer_end(RowWriter *writer, const Diagnostics *diags);

#endif
