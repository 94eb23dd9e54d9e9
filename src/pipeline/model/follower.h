/* Follows series a row at a time, as generated code does, with no allocation and no message. */
#ifndef NETC_MODEL_FOLLOWER_H
#define NETC_MODEL_FOLLOWER_H

#include "pipeline/model/row_graph.h"

/* The compiled graphs, and room to work in.  It serves any number of series. */
typedef struct Follower Follower;

/* NULL after an error.  Needs: a model of series. */
Follower *follower_new(Arena *arena, const Model *model, Engine engine, size_t expected_rows,
                       Diagnostics *diags);

/* What one series remembers. */
typedef struct SeriesState SeriesState;

SeriesState *series_state_new(Arena *arena, const Follower *follower);
void series_state_reset(SeriesState *state);

typedef enum {
    PUSH_ANSWERED,
    PUSH_PENDING,
    PUSH_BAD_TIME, /* it is no later than the last, and the state is as it was */
    PUSH_FAULT,    /* the row is a step all the same, with gaps where a stage could not take it */
} PushResult;

/* `row` starts as `model_row_schema` does, up to the time.  `answers` and `cautions` are set only
 * if an answer is due.  Needs: the floating-point mode of kernels. */
PushResult follower_push(Follower *it, SeriesState *state, const double *row, double *answers,
                         uint32_t *cautions);

/* Say why the latest push failed, as if its row were on that line of a file. */
void follower_report(const Follower *it, const SeriesState *state, const double *row,
                     const char *file, size_t line, Diagnostics *diags);

#endif
