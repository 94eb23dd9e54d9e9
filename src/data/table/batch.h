/* Rows in memory, laid out as the fields of a schema. */
#ifndef NETC_TABLE_BATCH_H
#define NETC_TABLE_BATCH_H

#include "base/rows.h"
#include "data/table/table.h"

/* One field's cells.  One of the three arrays is set; free text has `numbers` and `texts`. */
typedef struct {
    const double *numbers; /* as the field's Kind says, whatever that is */
    const int32_t *codes;  /* positions of levels, or LEVEL_MISSING or LEVEL_UNSEEN */
    const CellText *texts; /* without their quotes */
    const int32_t *recode; /* the field's code for each of `codes`; NULL if they are the same */
} Cells;

typedef struct Batch {
    const char *name; /* of the file, for messages */
    size_t row_count;
    Cells *columns;         /* by field */
    const Table *table;     /* that these are the rows of, or else: */
    const size_t *lines;    /* the line on which each row starts */
    const FileLines *files; /* as a Table's */

    /* Of series */
    const Timeline *timeline;
    const struct History *history; /* what a model recalls from, if it is recorded already */
    const struct Batch *whole;     /* of a sample: the batch with the timeline that it is from */
    const uint32_t *origins;       /* and each row's place there */
} Batch;

/* All the rows of the table that the schema's fields are bound to. */
Batch batch_of_table(Arena *arena, const Table *table, const Schema *schema);

/* A field's values on some rows, `stride` apart, coded as its Kind says. */
void batch_read(const Batch *batch, int field, RowSet rows, double *values, size_t stride);
double batch_value(const Batch *batch, int field, uint32_t row);

/* A cell of free text. */
static inline CellText batch_text(const Batch *batch, int field, uint32_t row)
{
    const CellText *texts = batch->columns[field].texts;
    return texts ? texts[row] : cell_text("");
}

size_t batch_line(const Batch *batch, size_t row);
FilePlace batch_place(const Batch *batch, size_t row);

/* Mix each row's fields from `first` up to `end` into its hash, which is then not 0.  Missing is a
 * value like any other. */
void batch_hash(const Batch *batch, RowSet rows, int first, int end, uint64_t *hashes);

/* Those of the rows that have at least one of the targets. */
RowSet rows_with_targets(Arena *arena, const Batch *batch, const Schema *schema, RowSet rows);

/* How many of them have that one. */
size_t count_rows_with_target(const Batch *batch, const Schema *schema, size_t target, RowSet rows);

#endif
