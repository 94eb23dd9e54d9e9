/* A model and rows with known targets in, scores in the user's units out. */
#ifndef NETC_SCORE_SCORE_H
#define NETC_SCORE_SCORE_H

#include "pipeline/model/predictor.h"
#include "pipeline/model/row_graph.h"
#include "pipeline/score/metrics.h"

/* A random few of the rows that were scored, one after another, for drawing. */
typedef struct {
    size_t count;
    double *answers, *actuals; /* as `meter_add` takes them, for all the targets */
} ScoredRows;

typedef struct {
    size_t row_count;
    Metrics *model;    /* for each target; NULL if there are no rows */
    Metrics *baseline; /* the same, for always answering with the training mean or class shares */
    Metrics *linear;   /* the same, for the model's `linear`; NULL if that gave no answers */
    ScoredRows sample;
} Scores;

/* Score some rows of the table that the model's design was bound to.  `watched` cautions are
 * reported as notes. */
bool score_rows(Arena *arena, const Model *model, const Table *table, RowSet rows, Engine engine,
                unsigned watched, Scores *scores, Diagnostics *diags);

/* The same for any frame that has all of the model's fields. */
bool score_frame(Arena *arena, const Model *model, const Frame *frame, RowSet rows, Engine engine,
                 unsigned watched, Scores *scores, Diagnostics *diags);

/* Score the rows of a stream opened `with_targets`, and warn of those that call for care. */
bool score_stream(Arena *arena, const Model *model, FrameStream *stream, Engine engine,
                  Scores *scores, Diagnostics *diags);

/* From all of a model's fields to each target's actual value, as `meter_add` takes it. */
RowGraph *truth_graph(Arena *arena, const Model *model, Diagnostics *diags);

/* Those values for a few rows, one row after another.  NULL if a row is at fault. */
const double *read_actuals(Arena *arena, const Model *model, const Frame *frame, RowSet rows,
                           Diagnostics *diags);

/* One loss for each of those rows, or NULL after an error: the log loss or the squared error, times
 * the row's weight.  Several targets' are added, with each number's over its training variance. */
const double *score_each_row(Arena *arena, const Model *model, const Table *table, RowSet rows,
                             Engine engine, Diagnostics *diags);

#endif
