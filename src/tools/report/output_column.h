/* A column of a result that has a row for each row of a table. */
#ifndef NETC_REPORT_OUTPUT_COLUMN_H
#define NETC_REPORT_OUTPUT_COLUMN_H

#include "data/table/batch.h"

typedef struct {
    const char *heading;
    const Field *field;  /* it takes a row's next value, which this describes, or else: */
    const Cells *kept;   /* it copies the input's text */
    const Batch *batch;  /* that `kept` comes from */
    int digits;          /* of a number; 0 for those that its field's spread calls for */
    const char *group;   /* in JSON, neighbours with the same one form an object of that name */
    bool is_by_position; /* `kept` has a cell for each row that is added, and not of the input */
    const char *stored_format; /* for Parquet, the type of a number or a kept cell as Arrow spells
                                  it; may be NULL */
    CellText *labels;          /* the writer's own: a category's levels as CSV, ready to copy */
} OutputColumn;

typedef LIST(OutputColumn) OutputColumns;

static inline CellText kept_cell(const OutputColumn *column, RowSet rows, size_t n)
{
    return column->kept->texts[column->is_by_position ? n : rows.items[n]];
}

#endif
