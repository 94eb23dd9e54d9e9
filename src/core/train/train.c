/* The epoch loop: descend, validate, keep the best weights, and decide when to stop. */
#include "core/train/train.h"

#include <math.h>

#include "base/clock.h"
#include "core/graph/layout.h"
#include "core/train/descent.h"
#include "core/train/lbfgs.h"
#include "core/train/validation.h"

static const double seconds_between_reports = 0.1;

typedef struct {
    Arena *arena;
    const TrainJob *job;
    TrainResult *result;
    Descent *descent;
    Lbfgs *lbfgs;           /* NULL for the other optimisers */
    Validation *validation; /* NULL if no rows validate */
    Tensor **best_weights;  /* NULL until an epoch is kept */
    double best_loss;
    int best_epoch; /* counted from 1 */
    double next_report;
    const Tensor **reported_weights;
} Trainer;

static void offer_weights(const Trainer *trainer, Progress *progress)
{
    const Objective *objective = &trainer->job->objective;
    for (size_t i = 0; i < objective->parameter_count; i++) {
        const Parameter *parameter = &objective->parameters[i];
        trainer->reported_weights[i] = trainer->best_weights ? trainer->best_weights[i]
                                       : parameter->average  ? parameter->average
                                                             : parameter->tensor;
    }
    progress->weights = trainer->reported_weights;
    progress->kept_epoch = trainer->best_weights ? trainer->best_epoch : progress->epoch;
}

static bool should_continue(Trainer *trainer, int epoch, double share_of_epoch)
{
    Monitor monitor = trainer->job->monitor;
    if (!monitor.report || clock_seconds() < trainer->next_report)
        return true;
    trainer->next_report = clock_seconds() + seconds_between_reports;
    Progress progress = {.share_done = (epoch + share_of_epoch) / trainer->job->settings.epochs,
                         .epoch = epoch + 1,
                         .latest = {NAN, NAN}};
    if (epoch > 0)
        progress.latest = trainer->result->history.items[epoch - 1];
    offer_weights(trainer, &progress);
    return monitor.report(monitor.context, &progress);
}

static double training_loss(const Trainer *trainer)
{
    return trainer->lbfgs ? lbfgs_loss(trainer->lbfgs) : descent_loss(trainer->descent);
}

/* False if it was cancelled or the loss left the finite numbers. */
static bool descend(Trainer *trainer, int epoch)
{
    if (trainer->lbfgs)
        lbfgs_iterate(trainer->lbfgs, epoch);
    else
        descent_begin_epoch(trainer->descent, epoch);
    for (double done = 0; done < 1;) {
        done = trainer->lbfgs ? 1 : descent_continue(trainer->descent);
        if (!isfinite(training_loss(trainer)))
            return false;
        if (!should_continue(trainer, epoch, done)) {
            trainer->result->stop = STOP_CANCELLED;
            return false;
        }
    }
    return true;
}

static void keep_weights(Trainer *trainer)
{
    const Objective *objective = &trainer->job->objective;
    if (!trainer->best_weights) {
        trainer->best_weights = ARENA_ARRAY(trainer->arena, Tensor *, objective->parameter_count);
        for (size_t i = 0; i < objective->parameter_count; i++)
            trainer->best_weights[i] =
                tensor_like(trainer->arena, objective->parameters[i].tensor, "");
    }
    for (size_t i = 0; i < objective->parameter_count; i++)
        tensor_copy(trainer->best_weights[i], objective->parameters[i].tensor);
}

static void restore_weights(Trainer *trainer)
{
    const Objective *objective = &trainer->job->objective;
    for (size_t i = 0; i < objective->parameter_count; i++)
        tensor_copy(objective->parameters[i].tensor, trainer->best_weights[i]);
    trainer->result->kept_epoch = trainer->best_epoch;
}

/* The same job, with a running average beside each parameter. */
static const TrainJob *with_averages(Arena *arena, const TrainJob *job)
{
    if (job->settings.average == 0)
        return job;
    size_t count = job->objective.parameter_count;
    Parameter *parameters = ARENA_COPY(arena, Parameter, job->objective.parameters, count);
    for (size_t i = 0; i < count; i++) {
        parameters[i].average = tensor_like(arena, parameters[i].tensor, ".average");
        tensor_copy(parameters[i].average, parameters[i].tensor);
    }
    TrainJob *averaged = ARENA_COPY(arena, TrainJob, job, 1);
    averaged->objective.parameters = parameters;
    return averaged;
}

/* Averages are what is validated and kept, so they stand in for the weights between epochs. */
static void swap_averages(const Objective *objective)
{
    for (size_t i = 0; i < objective->parameter_count; i++)
        if (objective->parameters[i].average)
            tensor_swap(objective->parameters[i].tensor, objective->parameters[i].average);
}

/* Records the epoch, and returns why to stop after it, or STOP_FINISHED to go on. */
static StopReason finish_epoch(Trainer *trainer, int epoch)
{
    const TrainSettings *settings = &trainer->job->settings;
    EpochLoss loss = {training_loss(trainer),
                      trainer->validation
                          ? validation_loss(trainer->validation, settings->earlier_epochs + epoch)
                          : NAN};
    LIST_PUSH(trainer->arena, trainer->result->history, loss);

    double watched = trainer->validation ? loss.validation : loss.train;
    if (epoch < settings->first_eligible_epoch) {
        trainer->best_epoch = epoch + 1;
    } else if (watched - settings->tolerance * fabs(watched) < trainer->best_loss) {
        trainer->best_loss = fmin(watched, trainer->best_loss);
        trainer->best_epoch = epoch + 1;
        if (trainer->validation)
            keep_weights(trainer);
    }
    if (loss.train <= settings->goal)
        return STOP_GOAL;
    if (trainer->lbfgs && lbfgs_has_converged(trainer->lbfgs))
        return STOP_CONVERGED;
    bool stale = settings->patience > 0 && epoch + 1 - trainer->best_epoch >= settings->patience;
    return stale ? STOP_PATIENCE : STOP_FINISHED;
}

static bool weights_are_finite(const Objective *objective)
{
    for (size_t k = 0; k < objective->parameter_count; k++)
        if (!tensor_is_finite(objective->parameters[k].tensor))
            return false;
    return true;
}

static bool report_divergence(const Trainer *trainer, const char *symptom, Diagnostics *diags)
{
    Diag *diag =
        diag_error(diags, NO_SPAN, "training diverged in epoch %d: the loss %s",
                   trainer->job->settings.earlier_epochs + trainer->result->kept_epoch, symptom);
    if (trainer->lbfgs)
        diag_help(diag, "check that inputs and outputs are scaled");
    else
        diag_help(
            diag,
            "lower the learning rate, say to %g, and check that inputs and outputs are scaled",
            fmin(trainer->job->settings.optimizer.schedule.rate / 10, 0.01));
    return false;
}

static bool report_overflow(const Trainer *trainer, Diagnostics *diags)
{
    return report_divergence(trainer, "is no longer finite", diags);
}

static double largest_value(const Examples *examples, RowSet rows)
{
    float largest = 1;
    for (size_t i = 0; i < rows.count; i++)
        for (int k = 0; k < examples->width; k++)
            largest = fmaxf(largest,
                            fabsf(examples->values[rows.items[i] * (size_t)examples->width + k]));
    return largest;
}

/* Weights can run away and yet stay finite.  No sane network misses by a thousand times the largest
 * value that it is shown. */
static bool check_kept_loss(const Trainer *trainer, Diagnostics *diags)
{
    const double absurd = 1e6;
    const TrainResult *result = trainer->result;
    if (result->kept_epoch < 1 || (size_t)result->kept_epoch > result->history.count)
        return true;
    EpochLoss kept = result->history.items[result->kept_epoch - 1];
    double loss = trainer->validation ? kept.validation : kept.train;
    if (loss < absurd)
        return true;
    const Examples *examples = &trainer->job->examples;
    double scale = fmax(largest_value(examples, examples->train),
                        largest_value(examples, examples->validation));
    return loss < absurd * scale * scale ||
           report_divergence(trainer, string_format(trainer->arena, "grew to %.2g", loss), diags);
}

static bool run_epochs(Trainer *trainer, Diagnostics *diags)
{
    TrainResult *result = trainer->result;
    for (int epoch = 0; epoch < trainer->job->settings.epochs && result->stop == STOP_FINISHED;
         epoch++) {
        result->kept_epoch = epoch + 1;
        swap_averages(&trainer->job->objective);
        bool finished = descend(trainer, epoch);
        swap_averages(&trainer->job->objective);
        if (finished)
            result->stop = finish_epoch(trainer, epoch);
        else if (result->stop != STOP_CANCELLED)
            return report_overflow(trainer, diags);
    }
    if (trainer->best_weights)
        restore_weights(trainer);
    return weights_are_finite(&trainer->job->objective) ? check_kept_loss(trainer, diags)
                                                        : report_overflow(trainer, diags);
}

bool train(Arena *arena, const TrainJob *job, TrainResult *result, Diagnostics *diags)
{
    *result = (TrainResult){.stop = STOP_FINISHED};
    double start = clock_seconds();
    Arena *scratch = arena_new(arena);
    job = with_averages(scratch, job);
    Trainer trainer = {.arena = arena,
                       .job = job,
                       .result = result,
                       .descent = descent_new(scratch, job),
                       .best_loss = INFINITY,
                       .reported_weights =
                           ARENA_ARRAY(scratch, const Tensor *, job->objective.parameter_count)};
    bool ok = descent_compile(trainer.descent, &result->engine, diags);
    if (ok && job->settings.optimizer.kind == OPTIMIZER_LBFGS)
        ok = (trainer.lbfgs = lbfgs_new(scratch, job, trainer.descent, diags)) != NULL;
    if (ok && job->examples.validation.count > 0)
        ok = (trainer.validation = validation_new(scratch, job, diags)) != NULL;
    result->compile_seconds = clock_seconds() - start;

    start = clock_seconds();
    trainer.next_report = start + seconds_between_reports;
    ok = ok && run_epochs(&trainer, diags);
    result->train_seconds = clock_seconds() - start;
    result->threads = descent_threads(trainer.descent);
    arena_free(scratch);
    return ok;
}

const char *train_listing(Arena *arena, const TrainJob *job, Listing listing, Diagnostics *diags)
{
    return descent_listing(descent_new(arena, with_averages(arena, job)), listing, diags);
}
