/* Keeps a copy of a model in training, with each member's best weights so far.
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

typedef struct Checkpoint Checkpoint;

/* Needs: a model that is prepared, and not yet in training. */
Checkpoint *checkpoint_new(Arena *arena, const Model *model, CheckpointPlan plan);

/* The copy as it stands.  Needs: no training under way. */
const Model *checkpoint_model(const Checkpoint *checkpoint);

bool checkpoint_is_stopping(const Checkpoint *checkpoint);

/* Watches one member's training. */
typedef struct MemberWatch MemberWatch;

/* Puts itself in front of the job's monitor.  `calibration` may be NULL. */
MemberWatch *checkpoint_watch(Arena *arena, Checkpoint *checkpoint, int member, TrainJob *job,
                              const Calibration *calibration);

/* After the member's training has ended well, or has been cancelled. */
void checkpoint_record_end(MemberWatch *watch, const TrainResult *result);

#endif
