/* Follows a model's series through rows that come a batch at a time, in any mixture of series.
 *
 * Its memory grows with the number of series, and not with the rows. */
#ifndef NETC_MODEL_STREAMS_H
#define NETC_MODEL_STREAMS_H

#include "pipeline/model/row_graph.h"

/* What a model reads of each row that it predicts for: its `inputs`, and then for series whichever
 * of the time and the keys those lack.  A key that is a category is read as text. */
Schema model_row_schema(Arena *arena, const Model *model);

/* Where the time is in such a row, or NO_FIELD.  Needs: a model of series. */
int model_time_place(const Model *model);

typedef struct Streams Streams;

/* NULL after an error.  Needs: a model of series. */
Streams *streams_new(Arena *arena, const Model *model, Engine engine, size_t expected_rows,
                     Diagnostics *diags);

/* The rows on which an answer is due, in their order, and a batch on which a graph finds their
 * history.  Both last until the next rows are taken. */
typedef struct {
    Batch batch;
    RowSet rows;
} DueRows;

/* Take the next rows, whose fields start with those of `model_row_schema`.  False after an error,
 * such as a time that goes back. */
bool streams_take(Streams *streams, const Batch *batch, RowSet rows, DueRows *due,
                  Diagnostics *diags);

/* From the answers for the due rows to those for all that were taken.  A row between two answers
 * repeats its series' last one, and one before the first gets NaN. */
void streams_spread(Streams *it, RowSet rows, const double *due_answers, double *answers);

/* Report what only all of a file's rows show.  False if that is an error. */
bool streams_report(const Streams *streams, const char *file, Severity severity,
                    Diagnostics *diags);

#endif
