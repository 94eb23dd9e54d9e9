/* Rows in, answers out, and a tally of the rows that call for care. */
#ifndef NETC_MODEL_PREDICTOR_H
#define NETC_MODEL_PREDICTOR_H

#include "pipeline/model/frame.h"
#include "pipeline/model/model.h"

/* All that a file's reader does not report by itself. */
enum {
    CAUTIONS_OF_A_STREAM = CAUTION_OUT_OF_RANGE | CAUTION_UNSEEN_NUMBER | CAUTION_NEWLY_MISSING,
};

typedef struct {
    Engine engine;
    size_t expected_rows;
    unsigned watched; /* the cautions to count */
} PredictorOptions;

typedef struct Predictor Predictor;

Predictor *predictor_new(Arena *arena, const Model *model, PredictorOptions options,
                         Diagnostics *diags);

/* The most rows that one run takes. */
size_t predictor_capacity(const Predictor *predictor);

/* `answer_count` answers for each row, valid until the next run.  NULL if a row is at fault. */
const double *predictor_run(Predictor *predictor, const Frame *frame, RowSet rows);

/* Report the watched cautions so far, column by column.  False if it reported an error. */
bool predictor_report(const Predictor *predictor, Severity severity);

#endif
