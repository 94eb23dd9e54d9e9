/* Scores a saved model on a file, with the warnings that every command gives of that pair. */
#ifndef NETC_DRIVER_EVALUATE_H
#define NETC_DRIVER_EVALUATE_H

#include "pipeline/score/score.h"

/* `score_source`, and advice on the scores. */
bool evaluate_model(Arena *arena, const Model *model, RowSource *source, ScoreOptions options,
                    Scores *scores);

/* The same for the table at `paths`, and for the rows of each value of its column `by`, unless that
 * is NULL.  Of series, it leaves out the periods of training. */
bool evaluate_table(Arena *arena, const Model *model, const Strings *paths,
                    const TableOptions *table_options, const char *by, ScoreOptions options,
                    Scores *scores, Diagnostics *diags);

#endif
