/* Predicts for rows of series that have some columns' histories taken from other rows.
 *
 * A row's episode is the last steps of its series, as far back as the model reads.  Mixed episodes
 * are replayed through the model as series of their own, so no stage needs to know of this. */
#ifndef NETC_EXPLAIN_EPISODES_H
#define NETC_EXPLAIN_EPISODES_H

#include "tools/explain/swap.h"

/* From `first` steps back up to `end`, where 0 is the row's own step. */
typedef struct {
    int first, end;
} LagRange;

#define ALL_LAGS ((LagRange){0, INT32_MAX})

typedef struct Mixer Mixer;

typedef struct {
    RowGraph *graph;
    int depth;         /* the steps in an episode */
    bool *is_recalled; /* of each input: whether the model reads its earlier values */
    Mixer *mixer;
} Episodes;

/* For a compiled graph whose first output is its answers.  NULL after an error. */
Episodes *episodes_new(Arena *arena, RowGraph *graph, size_t expected_rows);

/* Fill in the rows' answers, where each takes those lags of its swap's fields from the donor.  The
 * first answer of an invalid mixture is NaN.  Needs: a timeline in, or behind, each batch that a
 * recalled field is read from. */
void episodes_run(const Episodes *it, Arena *arena, Mixture mixture, LagRange lags,
                  double *answers);

#endif
