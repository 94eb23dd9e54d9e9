/* Warns of what is legal, but probably a mistake.
 *
 * Each warning has a place and a fix.  A sound program draws none: where a check is unsure, it is
 * silent. Advice changes no result, never fails, and looks at a sample of a large table. */
#ifndef NETC_ADVICE_ADVICE_H
#define NETC_ADVICE_ADVICE_H

#include "pipeline/score/score.h"
#include "pipeline/split/split.h"

/* What can be told with no table. */
void advise_on_program(Arena *arena, const Program *program, Diagnostics *diags);

/* What matters to every use of a table: its gaps and its missing-value codes. */
void advise_on_table(Arena *arena, const BoundProgram *bound, const Table *table,
                     Diagnostics *diags);

/* An output line that may suit a column better than the bare one, and what the column looks like.
 */
typedef struct {
    const char *line, *looks_like; /* NULL unless it is a skewed count or amount */
} OutputOffer;

OutputOffer offer_for_target(Arena *arena, const Table *table, size_t column, RowSet rows);

/* Suggest a program for windows or forecasts, if the table suits one.  Needs: a program, as it was
 * resolved, that has been bound to the table. */
void advise_on_unread_series(Arena *arena, const Program *program, Table *table,
                             Diagnostics *diags);

typedef struct {
    const Model *model; /* prepared, at least */
    const Dataset *data;
    Split split;
    const RowSource *test; /* the file that takes the place of the test share, or NULL */
    bool is_resumed;       /* it goes on from a saved model, whose network can't change */
} AdviceInput;

/* This includes all that `advise_on_program` says. */
void advise_before_training(Arena *arena, AdviceInput input, Diagnostics *diags);

/* What scores on rows that it has not learnt from say of a model. */
void advise_on_scores(const Model *model, const Scores *scores, Diagnostics *diags);

/* What training has shown, with the scores on the test rows as a sign of overfitting. */
void advise_after_training(Arena *arena, AdviceInput input, const TrainResult *training,
                           const Scores *scores, Diagnostics *diags);

#endif
