/* Scores a saved model on a file, with the warnings that every command gives of that pair. */
#ifndef NETC_DRIVER_EVALUATE_H
#define NETC_DRIVER_EVALUATE_H

#include "pipeline/score/score.h"

/* `score_source`, and advice on the scores. */
bool evaluate_model(Arena *arena, const Model *model, RowSource *source, ScoreOptions options,
                    Scores *scores);

#endif
