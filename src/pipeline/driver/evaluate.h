/* Scores a saved model on a file, with the warnings that every command gives of that pair. */
#ifndef NETC_DRIVER_EVALUATE_H
#define NETC_DRIVER_EVALUATE_H

#include "pipeline/score/score.h"

/* `score_source`, and advice on the scores. */
bool evaluate_model(Arena *arena, const Model *model, RowSource *source, ScoreOptions options,
                    Scores *scores);

/* The same for its warnings alone, keeping the rows that `source_sample` would. */
bool evaluate_and_sample(Arena *arena, const Model *model, RowSource *source, Engine engine,
                         size_t most, Batch *sample);

#endif
