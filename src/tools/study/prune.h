/* Prunes a model, and measures what that costs in score. */
#ifndef NETC_STUDY_PRUNE_H
#define NETC_STUDY_PRUNE_H

#include "tools/study/idle_units.h"

typedef struct {
    const char *target;
    bool has_classes; /* the score is then the accuracy, and else R2 */
    double before, after;
    const char *error_name, *error_words; /* of the target's own score */
    double error_before, error_after;
} ScoreChange;

typedef struct {
    Pruned pruned;
    size_t row_count;
    double threshold;               /* that was used */
    size_t parameters[2], bytes[2]; /* before and after; bytes of all tensors, as a file has them */
    LIST(ScoreChange) scores;
} PruneResult;

typedef struct {
    double threshold;
    double tolerance; /* the share by which a target's error may rise */
    bool backs_off;   /* the threshold is lowered until the tolerance is met */
    Engine engine;
} PruneOptions;

static inline bool change_is_tolerable(const ScoreChange *change, double tolerance)
{
    /* Sums in another order move an error by about this share. */
    const double rounding = 1e-6;
    return !(change->error_after - change->error_before >
             fabs(change->error_before) * (tolerance + rounding));
}

/* `source` has all of the model's columns.  It is read once, and held in memory. */
bool prune_and_score(Arena *arena, const Model *model, RowSource *source, PruneOptions options,
                     PruneResult *result, Diagnostics *diags);

#endif
