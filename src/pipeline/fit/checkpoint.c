#include "pipeline/fit/checkpoint.h"

#include <omp.h>

#include "base/clock.h"
#include "core/graph/layout.h"
#include "pipeline/fit/residuals.h"

/* Members' weights are recorded more often than the copy is saved, so that none is far behind. */
enum { COPIES_IN_PERIOD = 4 };

struct Checkpoint {
    CheckpointPlan plan;
    omp_lock_t lock; /* guards the rest */
    Model *copy;
    double next_save;
};

struct MemberWatch {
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
    Checkpoint *checkpoint = ARENA_NEW(arena, Checkpoint);
    *checkpoint = (Checkpoint){plan, .copy = model_clone(own, model, model->bound),
                               .next_save = clock_seconds() + plan.seconds};
    omp_init_lock(&checkpoint->lock);
    arena_defer(own, release_lock, &checkpoint->lock);
    checkpoint->copy->is_unfinished = true;
    run_after_training(checkpoint->copy, NULL);
    return checkpoint;
}

const Model *checkpoint_model(const Checkpoint *checkpoint)
{
    return checkpoint->copy;
}

bool checkpoint_is_stopping(const Checkpoint *checkpoint)
{
    return *checkpoint->plan.stop != 0;
}

/* `weights` has a tensor for each parameter, or is NULL for the model's own. */
static void copy_member(const MemberWatch *watch, const Tensor *const *weights, int kept_epoch)
{
    Checkpoint *checkpoint = watch->checkpoint;
    const TensorStore *copies = &checkpoint->copy->tensors;
    const Objective *objective = &watch->job->objective;
    for (size_t i = 0; i < objective->parameter_count; i++) {
        const Tensor *own = objective->parameters[i].tensor;
        tensor_copy(store_find(copies, own->name), weights ? weights[i] : own);
    }
    if (watch->calibration)
        calibration_keep(watch->calibration, kept_epoch, copies);
    checkpoint->copy->members[watch->member].epochs_done = watch->epochs_done;
}

static void save(void *context)
{
    const Checkpoint *checkpoint = context;
    checkpoint->plan.save(checkpoint->plan.context, checkpoint->copy);
}

static void record_member(const MemberWatch *watch, const Tensor *const *weights, int kept_epoch)
{
    Checkpoint *checkpoint = watch->checkpoint;
    omp_set_lock(&checkpoint->lock);
    copy_member(watch, weights, kept_epoch);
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

static bool watch_progress(void *context, const Progress *progress)
{
    MemberWatch *watch = context;
    const Checkpoint *checkpoint = watch->checkpoint;
    const TrainSettings *settings = &watch->job->settings;
    watch->epochs_done = settings->earlier_epochs + progress->share_done * settings->epochs;
    if (clock_seconds() >= watch->next_copy &&
        all_finite(progress->weights, watch->job->objective.parameter_count)) {
        record_member(watch, progress->weights, progress->kept_epoch);
        watch->next_copy = clock_seconds() + checkpoint->plan.seconds / COPIES_IN_PERIOD;
    }
    return (!watch->next.report || watch->next.report(watch->next.context, progress)) &&
           !checkpoint_is_stopping(checkpoint);
}

MemberWatch *checkpoint_watch(Arena *arena, Checkpoint *checkpoint, int member, TrainJob *job,
                              const Calibration *calibration)
{
    MemberWatch *watch = ARENA_NEW(arena, MemberWatch);
    *watch = (MemberWatch){
        checkpoint,   member,
        job,          calibration,
        job->monitor, .next_copy = clock_seconds() + checkpoint->plan.seconds / COPIES_IN_PERIOD};
    job->monitor = (Monitor){watch_progress, watch};
    return watch;
}

void checkpoint_record_end(MemberWatch *watch, const TrainResult *result)
{
    const TrainSettings *settings = &watch->job->settings;
    if (result->stop != STOP_CANCELLED)
        watch->epochs_done = settings->earlier_epochs + settings->epochs;
    record_member(watch, NULL, result->kept_epoch);
}
