/* Works out what a graph's text port is fed for each row.
 *
 * It remembers the texts that it has lately scored, since explanations ask for the same many times
 * over. */
#ifndef NETC_MODEL_TEXT_SCORER_H
#define NETC_MODEL_TEXT_SCORER_H

#include "data/table/batch.h"
#include "pipeline/model/model.h"

typedef struct TextScorer TextScorer;

/* Where each of some rows has its scores. */
typedef const float **RowScores;

TextScorer *text_scorer_new(Arena *arena, const Model *model, const TextPort *port, int threads);

/* Keep its memory in bounds.  This ends the life of all scores so far. */
void text_scorer_tidy(TextScorer *it);

/* A row that the model has learnt from gets its held-out scores. */
RowScores text_scorer_run(TextScorer *it, Arena *arena, const Batch *batch, RowSet rows);

/* Fill in the port's tensor for `count` rows. */
void feed_scores(const Tensor *input, RowScores scores, size_t count);

#endif
