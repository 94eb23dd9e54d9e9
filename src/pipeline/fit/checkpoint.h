/* Members in training in; a copy of the model with their best weights so far out.
 *
 * The copy is an unfinished model: it predicts, and `model_train` takes each of its members up
 * where it left off. */
#ifndef NETC_FIT_CHECKPOINT_H
#define NETC_FIT_CHECKPOINT_H

#include <stdatomic.h>

#include "pipeline/fit/calibration.h"

typedef struct {
    const atomic_int *stop; /* training is cancelled once this is not 0 */
    double seconds;         /* between calls of `save` */

    /* Called on any of the training threads, one at a time.  It may use the model's arena. */
    void (*save)(void *context, const Model *unfinished);
    void *context;
} CheckpointPlan;

/* Needs: a model that is prepared, and not yet in training. */
Checkpoint *checkpoint_new(Arena *arena, const Model *model, CheckpointPlan plan);

/* The copy as it stands.  Needs: no training under way. */
const Model *checkpoint_model(const Checkpoint *checkpoint);

bool checkpoint_is_stopping(const Checkpoint *checkpoint);

/* What follows one member. */
typedef struct Follower Follower;

/* Puts itself in front of the job's monitor.  `calibration` may be NULL. */
Follower *checkpoint_follow(Arena *arena, Checkpoint *checkpoint, int member, TrainJob *job,
                            const Calibration *calibration);

/* After the member's training has ended well, or has been cancelled. */
void follower_finish(Follower *follower, const TrainResult *result);

#endif
