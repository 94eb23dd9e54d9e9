#include "pipeline/fit/checkpoint.h"

#include <omp.h>
#include <string.h>

#include "base/clock.h"
#include "core/graph/layout.h"
#include "pipeline/fit/intervals.h"

/* Members hand in their weights more often than the copy is saved, so that none is far behind. */
enum { COPIES_IN_PERIOD = 4 };

struct Checkpoint {
    CheckpointPlan plan;
    omp_lock_t lock; /* guards the rest */
    Model copy;
    double *epochs_done;
    double next_save;
};

struct Follower {
    Checkpoint *checkpoint;
    int member;
    const TrainJob *job;
    const Calibration *calibration;
    Monitor next;
    double epochs_done, next_copy;
};

static void release_lock(void *lock)
{
    omp_destroy_lock(lock);
}

Checkpoint *checkpoint_new(Arena *arena, const Model *model, CheckpointPlan plan)
{
    Arena *own = arena_new(arena);
    int members = model->design->settings.ensemble;
    Checkpoint *checkpoint = ARENA_NEW(arena, Checkpoint);
    *checkpoint =
        (Checkpoint){plan, .copy = *model, .epochs_done = ARENA_ARRAY(own, double, members),
                     .next_save = clock_seconds() + plan.seconds};
    omp_init_lock(&checkpoint->lock);
    arena_defer(own, release_lock, &checkpoint->lock);
    if (model->epochs_done)
        memcpy(checkpoint->epochs_done, model->epochs_done, (size_t)members * sizeof(double));
    checkpoint->copy.arena = own;
    checkpoint->copy.tensors = store_clone(own, &model->tensors);
    checkpoint->copy.epochs_done = checkpoint->epochs_done;
    intervals_widen(&checkpoint->copy);
    return checkpoint;
}

const Model *checkpoint_model(const Checkpoint *checkpoint)
{
    return &checkpoint->copy;
}

bool checkpoint_is_stopping(const Checkpoint *checkpoint)
{
    return *checkpoint->plan.stop != 0;
}

/* `weights` has a tensor for each parameter, or is NULL for the model's own. */
static void copy_member(const Follower *follower, const Tensor *const *weights)
{
    Checkpoint *checkpoint = follower->checkpoint;
    const TensorStore *copies = &checkpoint->copy.tensors;
    const Objective *objective = &follower->job->objective;
    for (size_t i = 0; i < objective->parameter_count; i++) {
        const Tensor *own = objective->parameters[i].tensor;
        tensor_copy(store_find(copies, own->name), weights ? weights[i] : own);
    }
    if (follower->calibration)
        calibration_copy(follower->calibration, copies);
    checkpoint->epochs_done[follower->member] = follower->epochs_done;
}

static void save(void *context)
{
    const Checkpoint *checkpoint = context;
    checkpoint->plan.save(checkpoint->plan.context, &checkpoint->copy);
}

static void hand_in(const Follower *follower, const Tensor *const *weights)
{
    Checkpoint *checkpoint = follower->checkpoint;
    omp_set_lock(&checkpoint->lock);
    copy_member(follower, weights);
    if (clock_seconds() >= checkpoint->next_save && !checkpoint_is_stopping(checkpoint)) {
        arena_try(save, checkpoint); /* with no memory for this one, training still goes on */
        checkpoint->next_save = clock_seconds() + checkpoint->plan.seconds;
    }
    omp_unset_lock(&checkpoint->lock);
}

static bool all_finite(const Tensor *const *weights, size_t count)
{
    bool finite = true;
    for (size_t i = 0; i < count; i++)
        finite &= tensor_is_finite(weights[i]);
    return finite;
}

static bool follow(void *context, const Progress *progress)
{
    Follower *follower = context;
    const Checkpoint *checkpoint = follower->checkpoint;
    const TrainSettings *settings = &follower->job->settings;
    follower->epochs_done = settings->earlier_epochs + progress->share_done * settings->epochs;
    if (clock_seconds() >= follower->next_copy &&
        all_finite(progress->weights, follower->job->objective.parameter_count)) {
        if (follower->calibration)
            calibration_keep(follower->calibration, progress->kept_epoch);
        hand_in(follower, progress->weights);
        follower->next_copy = clock_seconds() + checkpoint->plan.seconds / COPIES_IN_PERIOD;
    }
    return (!follower->next.report || follower->next.report(follower->next.context, progress)) &&
           !checkpoint_is_stopping(checkpoint);
}

Follower *checkpoint_follow(Arena *arena, Checkpoint *checkpoint, int member, TrainJob *job,
                            const Calibration *calibration)
{
    Follower *follower = ARENA_NEW(arena, Follower);
    *follower = (Follower){
        checkpoint,   member,
        job,          calibration,
        job->monitor, .next_copy = clock_seconds() + checkpoint->plan.seconds / COPIES_IN_PERIOD};
    job->monitor = (Monitor){follow, follower};
    return follower;
}

void follower_finish(Follower *follower, const TrainResult *result)
{
    const TrainSettings *settings = &follower->job->settings;
    if (result->stop != STOP_CANCELLED)
        follower->epochs_done = settings->earlier_epochs + settings->epochs;
    hand_in(follower, NULL);
}
