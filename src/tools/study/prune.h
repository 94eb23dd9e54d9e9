/* Prunes a model, and measures what that costs in score. */
#ifndef NETC_STUDY_PRUNE_H
#define NETC_STUDY_PRUNE_H

#include "tools/study/idle_units.h"

typedef struct {
    const char *target;
    bool has_classes; /* the score is then the accuracy, and else R2 */
    double before, after;
} ScoreChange;

typedef struct {
    Pruned pruned;
    size_t row_count;
    size_t parameters[2], bytes[2]; /* before and after; bytes of all tensors, as a file has them */
    LIST(ScoreChange) scores;
} PruneResult;

/* `source` has all of the model's columns.  It is read once, and held in memory. */
bool prune_and_score(Arena *arena, const Model *model, RowSource *source, double threshold,
                     Engine engine, PruneResult *result, Diagnostics *diags);

#endif
