/* Trains a prepared model's members side by side, then fits what depends on them. */
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "core/graph/layout.h"
#include "core/train/jobs.h"
#include "language/stages/quantiles.h"
#include "language/stages/threshold.h"
#include "pipeline/device/conversion.h"
#include "pipeline/fit/adoption.h"
#include "pipeline/fit/balance.h"
#include "pipeline/fit/diversity.h"
#include "pipeline/fit/ensemble.h"
#include "pipeline/fit/examples.h"
#include "pipeline/fit/residuals.h"
#include "pipeline/fit/ridge.h"
#include "pipeline/fit/row_weights.h"
#include "pipeline/fit/shifts.h"
#include "pipeline/fit/thresholds.h"
#include "pipeline/fit/widths.h"
#include "runtime/counts.h"

typedef struct {
    const Member *member;
    bool skips_missing_targets;
    Diagnostics *diags;
} LossContext;

static Node *lower_loss(void *context, Node *examples, Pass pass)
{
    const LossContext *it = context;
    const Model *model = it->member->model;
    Lowering lowering = {examples->graph,
                         &model->tensors,
                         it->diags,
                         pass,
                         .epoch_count = model_settings(model)->train.epochs,
                         .skips_missing_targets = it->skips_missing_targets};
    return member_loss(&lowering, it->member, examples);
}

/* One for each of the inventory's weights. */
static const Parameter *parameters_of(Arena *arena, const Member *member)
{
    const Inventory *inventory = &member->model->inventory;
    Parameter *parameters = ARENA_ARRAY(arena, Parameter, inventory->weights.count);
    for (size_t i = 0; i < inventory->weights.count; i++)
        parameters[i] = member_parameter(member, i);
    return parameters;
}

static Objective objective_of(Arena *arena, LossContext context)
{
    return (Objective){lower_loss, ARENA_COPY(arena, LossContext, &context, 1),
                       parameters_of(arena, context.member),
                       context.member->model->first_width_weights};
}

/* Whether any of the job's rows has only some of the targets. */
static bool lacks_targets(Arena *arena, const Model *model, const FitJob *job)
{
    Batch batch = batch_of_table(arena, job->data->table, &model->columns);
    for (size_t i = 0; i < model->targets.count && model->targets.count > 1; i++)
        if (count_rows_with_target(&batch, &model->columns, i, job->train) < job->train.count ||
            count_rows_with_target(&batch, &model->columns, i, job->validation) <
                job->validation.count)
            return true;
    return false;
}

/* All but their values.  They are the job's training rows, then its validation rows. */
static Examples examples_of(Arena *arena, const Model *model, const FitJob *job)
{
    RowSet all = rows_in_order(arena, job->train.count + job->validation.count);
    return (Examples){NULL, model->example_width, rows_part(all, 0, job->train.count),
                      rows_part(all, job->train.count, job->validation.count)};
}

typedef struct {
    Model *model;
    const FitJob *job;
    RowSet rows; /* one for each example */
    Examples examples;
    const RowSet *folds;
    bool lacks_targets;
    TrainResult *results;
    int *width_epochs;
    uint32_t *example_of_row;
    int first, end;   /* the members that are being trained */
    double tolerance; /* theirs */
} Ensemble;

/* The examples, split so that the member's fold validates. */
static Examples member_examples(Arena *arena, const Ensemble *ensemble, int member)
{
    Examples examples = ensemble->examples;
    if (member == 0)
        return examples;
    RowSet fold = ensemble->folds[member];
    uint32_t *items = ARENA_ARRAY(arena, uint32_t, fold.count);
    for (size_t i = 0; i < fold.count; i++)
        items[i] = ensemble->example_of_row[fold.items[i]];
    RowSet all = {examples.train.items, examples.train.count + examples.validation.count};
    examples.validation = (RowSet){items, fold.count};
    examples.train = rows_without(arena, all, examples.validation);
    return examples;
}

/* The settings for what is left of this member's training. */
static TrainSettings member_settings(const Member *member, const FitJob *job)
{
    const Model *model = member->model;
    TrainSettings settings = model_settings(model)->train;
    if (member != model->members)
        settings.seed = random_stream(settings.seed, member->prefix).state;
    if (job->scored_fit) {
        settings.later_epochs =
            settings.epochs - job->scored_fit->kept_epochs[member - model->members];
        settings.epochs -= settings.later_epochs;
        settings.patience = 0;
        return settings;
    }
    if (model->is_unfinished)
        settings.earlier_epochs = (int)fmin(member->epochs_done, settings.epochs);
    int settled = (int)lround(model->inventory.settling_share * settings.epochs);
    settings.first_eligible_epoch =
        LARGER(settled, SMALLER(settings.first_eligible_epoch, settings.epochs - 1)) -
        settings.earlier_epochs;
    settings.epochs -= settings.earlier_epochs;
    return settings;
}

static TrainJob member_job(Arena *arena, const Ensemble *ensemble, int index, Diagnostics *diags)
{
    const Member *member = &ensemble->model->members[index];
    return (TrainJob){objective_of(arena, (LossContext){member, ensemble->lacks_targets, diags}),
                      member_examples(arena, ensemble, index),
                      member_settings(member, ensemble->job), .engine = ensemble->job->engine};
}

static bool train_member(void *context, const Job *job)
{
    const Ensemble *ensemble = context;
    const Model *model = ensemble->model;
    int index = ensemble->first + (int)job->index;
    const Member *member = &model->members[index];
    Checkpoint *checkpoint = ensemble->job->checkpoint;
    TrainResult *result = &ensemble->results[index];
    if (checkpoint && checkpoint_is_stopping(checkpoint)) {
        result->stop = STOP_CANCELLED;
        return true;
    }

    Arena *arena = arena_new(job->arena);
    TrainJob training = member_job(arena, ensemble, index, job->diags);
    training.engine = job->engine;
    training.monitor = job->monitor;
    training.settings.tolerance = ensemble->tolerance;
    const Distillation *distillation = ensemble->job->distillation;
    if (distillation) { /* it runs to its last epoch, so no rows validate */
        training.objective.loss = distillation->loss;
        training.objective.context = distillation->context;
        training.examples = distillation->examples;
        training.examples.validation.count = 0;
    }
    Calibration *calibration =
        ensemble->job->scored_model
            ? NULL
            : calibration_new(arena, member, ensemble->lacks_targets, job->diags);
    if (calibration)
        training.validator = calibration_validator(calibration);
    MemberWatch *watch =
        checkpoint ? checkpoint_watch(arena, checkpoint, index, &training, calibration) : NULL;

    bool sound = row_weights_can_validate(model, &training.examples, job->diags) &&
                 train(job->arena, &training, result, job->diags);
    if (sound && calibration)
        calibration_keep(calibration, result->kept_epoch, &model->tensors);
    if (sound && watch)
        checkpoint_record_end(watch, result);
    arena_free(arena);
    return sound;
}

static void transfer_weights(const Member *member, Wire *wire)
{
    const TensorStore *store = &member->model->tensors;
    for (size_t i = 0; i < store->tensors.count; i++) {
        const Tensor *tensor = store->tensors.items[i];
        if (starts_with(tensor->name, member->prefix))
            wire_bytes(wire, tensor->data, tensor_span(tensor));
    }
    WIRE_VALUE(wire, member->epochs_done);
}

static void transfer_member(void *context, size_t position, Wire *wire)
{
    const Ensemble *it = context;
    size_t index = (size_t)it->first + position;
    TrainResult *result = &it->results[index];
    WIRE_VALUE(wire, *result);
    WIRE_ARRAY(wire, result->history.items, result->history.count);
    result->history.capacity = 0;
    transfer_weights(&it->model->members[index], wire);
    if (it->job->checkpoint)
        transfer_weights(&checkpoint_model(it->job->checkpoint)->members[index], wire);
}

/* Progress among the members at hand becomes progress of the whole ensemble. */
static bool report_progress(void *context, const Progress *progress)
{
    const Ensemble *it = context;
    Progress whole = *progress;
    whole.share_done =
        (it->first + progress->share_done * (it->end - it->first)) / it->model->member_count;
    return it->job->monitor.report(it->job->monitor.context, &whole);
}

/* Train the members after those done, up to `end`. */
static JobsOutcome train_up_to(Arena *arena, Ensemble *it, int end, int *threads,
                               Diagnostics *diags)
{
    it->first = it->end;
    it->end = end;
    JobList list = {(size_t)(end - it->first),
                    train_member,
                    it,
                    true,
                    it->job->engine,
                    .monitor = {it->job->monitor.report ? report_progress : NULL, it},
                    .transfer = transfer_member};
    *threads = (int)fmax(*threads, jobs_threads(&list));
    JobsOutcome outcome = list.count > 0 ? jobs_run(arena, &list, diags) : JOBS_DONE;
    for (int member = it->first; member < end && outcome == JOBS_DONE; member++)
        if (it->results[member].stop == STOP_CANCELLED)
            outcome = JOBS_CANCELLED;
    return outcome;
}

/* So many held-out rows set the coverage of bounds to within about a point.  A threshold needs
 * more, since only the rows of a class that may be rare tell where it belongs. */
static bool wants_more_folds(const Ensemble *it, int count)
{
    enum { ROWS_FOR_BOUNDS = 2000, ROWS_FOR_THRESHOLD = 10000 };
    const Model *model = it->model;
    size_t wanted = 0, held = (size_t)count * it->job->validation.count;
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++) {
        if (threshold_rule(head))
            wanted = ROWS_FOR_THRESHOLD;
        else if (wanted == 0 && (head->interval || head->type == &quantile_head))
            wanted = ROWS_FOR_BOUNDS;
    }
    return !setting_is_stated(model_settings(model), "min_gain") &&
           folds_differ(model_settings(model), it->job) && held < wanted && held < it->rows.count;
}

/* Drop the members that would gain too little, unless their validation rows are needed. */
static bool drop_idle_members(Arena *arena, Ensemble *it, Diagnostics *diags)
{
    Model *model = it->model;
    EnsemblePlan plan =
        plan_ensemble(arena, model, member_job(arena, it, 0, diags), it->lacks_targets, diags);
    it->tolerance = plan.tolerance;
    int count = plan.members;
    if (count == 0)
        return false;
    while (count < model->member_count && !residuals_suffice(arena, model, it->job->data, it->folds,
                                                             count, diagnostics_new(arena)))
        count++;
    while (count < model->member_count && wants_more_folds(it, count))
        count++;
    model_keep_members(model, count);
    return true;
}

static bool start_at_ridge(Arena *arena, const Ensemble *it, Diagnostics *diags)
{
    const Model *model = it->model;
    bool are_alike = !folds_differ(model_settings(model), it->job);
    for (int i = 0; i < model->member_count && model_settings(model)->ridge > 0; i++)
        if (!ridge_start(&model->members[i], i > 0 && are_alike ? model->members : NULL,
                         member_examples(arena, it, i), diags))
            return false;
    return true;
}

static bool train_members(Arena *arena, Ensemble *ensemble, TrainResult *result, Diagnostics *diags)
{
    const FitJob *job = ensemble->job;
    const Model *model = ensemble->model;
    if (model->member_count > 1) {
        ensemble->example_of_row = ARENA_ARRAY(arena, uint32_t, job->data->table->row_count);
        for (size_t i = 0; i < ensemble->rows.count; i++)
            ensemble->example_of_row[ensemble->rows.items[i]] = (uint32_t)i;
    }
    if (!start_at_ridge(arena, ensemble, diags))
        return false;
    if (model->member_count == 1) {
        bool sound = train_member(ensemble, &(Job){0, arena, diags, job->engine, job->monitor});
        *result = ensemble_result(model->arena, ensemble->results, 1);
        return sound;
    }

    double start = clock_seconds();
    int threads = 1;
    JobsOutcome outcome = JOBS_DONE;
    if (model_settings(model)->min_gain > 0 && job->validation.count > 0 &&
        model->member_count > PILOT_MEMBERS) {
        outcome = train_up_to(arena, ensemble, PILOT_MEMBERS, &threads, diags);
        if (outcome == JOBS_DONE && !drop_idle_members(arena, ensemble, diags))
            return false;
    }
    if (outcome == JOBS_DONE)
        outcome = train_up_to(arena, ensemble, model->member_count, &threads, diags);
    *result = ensemble_result(model->arena, ensemble->results, model->member_count);
    result->train_seconds = clock_seconds() - start - result->compile_seconds;
    result->threads = threads;
    if (outcome == JOBS_CANCELLED)
        result->stop = STOP_CANCELLED;
    return outcome != JOBS_FAILED;
}

/* Make totals and quantiles come out right on the whole. */
static bool correct_predictions(Arena *arena, const Ensemble *it, Diagnostics *diags)
{
    TrainJob all = member_job(arena, it, 0, diags);
    all.examples.validation = rows_in_order(arena, it->rows.count);
    /* Later rows mostly show a drift.  A shift for that would improve the test scores, and harm the
     * model that is saved, which learns the drift itself.  A forecast follows its series' level. */
    const Series *series = it->model->bound->series;
    bool folds_tell = it->job->validation.count > 0 &&
                      (!splits_in_time(&it->job->data->rule) || (series && series->horizon > 0));
    RowSet *folds = folds_tell ? ARENA_ARRAY(arena, RowSet, it->model->member_count) : NULL;
    for (int i = 0; folds && i < it->model->member_count; i++)
        folds[i] = member_examples(arena, it, i).validation;
    return balance_totals(arena, it->model, all, diags) &&
           (it->job->scored_model || shift_quantiles(arena, it->model, all, folds, diags));
}

static bool train_widths_of_member(void *context, const Job *job)
{
    const Ensemble *it = context;
    const Model *model = it->model;
    const Member *member = &model->members[job->index];
    Arena *arena = arena_new(job->arena);
    TrainJob training = member_job(arena, it, (int)job->index, job->diags);
    training.engine = job->engine;
    training.objective.parameters = parameters_of(arena, member) + model->first_width_weights;
    training.objective.parameter_count =
        model->inventory.weights.count - model->first_width_weights;
    int *epochs = &it->width_epochs[job->index];
    *epochs = it->job->scored_fit ? it->job->scored_fit->width_epochs[job->index] : 0;
    bool sound = widths_train(arena, member, training, epochs, job->diags);
    arena_free(arena);
    return sound;
}

static void transfer_widths(void *context, size_t index, Wire *wire)
{
    const Ensemble *it = context;
    WIRE_VALUE(wire, it->width_epochs[index]);
    transfer_weights(&it->model->members[index], wire);
}

static bool train_widths(Arena *arena, Ensemble *it, Diagnostics *diags)
{
    JobList list = {(size_t)it->model->member_count, train_widths_of_member,     it, true,
                    .engine = it->job->engine,       .transfer = transfer_widths};
    return it->model->first_width_weights == it->model->inventory.weights.count ||
           jobs_run(arena, &list, diags) != JOBS_FAILED;
}

/* Complete the intervals from the errors of each member on its own fold. */
static bool fit_intervals(Arena *arena, const Ensemble *it, Diagnostics *diags)
{
    const Model *model = it->model;
    bool has_rows = residuals_suffice(arena, model, it->job->data, it->folds, model->member_count,
                                      diagnostics_new(arena));
    const HeldOutErrors *errors = has_rows ? residuals_new(arena, model, it->folds) : NULL;
    for (int i = 0; errors && i < model->member_count; i++) {
        Arena *own = arena_new(arena);
        bool sound = residuals_measure(errors, &model->members[i], member_job(own, it, i, diags),
                                       own, diags);
        arena_free(own);
        if (!sound)
            return false;
    }
    run_after_training(model, errors);
    return true;
}

static bool folds_suffice(Arena *arena, const Model *model, const FitJob *job, const RowSet *folds,
                          Diagnostics *diags)
{
    return job->scored_model || job->is_trial ||
           (residuals_suffice(arena, model, job->data, folds, model->member_count, diags) &&
            thresholds_have_rows(model, job, diags));
}

bool model_check_validation(const Model *model, const FitJob *job, Diagnostics *diags)
{
    Arena *arena = arena_new(model->arena);
    bool sound =
        folds_suffice(arena, model, job, ensemble_folds(arena, model_settings(model), job), diags);
    arena_free(arena);
    return sound;
}

bool model_train(Model *model, const FitJob *job, FitResult *result, Diagnostics *diags)
{
    Arena *arena = arena_new(model->arena);
    model->integer = NULL;
    if (job->scored_model && job->scored_model->member_count < model->member_count)
        model_keep_members(model, job->scored_model->member_count);
    const Settings *settings = model_settings(model);
    RowSet rows = rows_joined(arena, job->train, job->validation);
    Ensemble ensemble = {model,
                         job,
                         rows,
                         examples_of(arena, model, job),
                         ensemble_folds(arena, settings, job),
                         lacks_targets(arena, model, job),
                         .results = ARENA_ARRAY(arena, TrainResult, model->member_count)};
    float *values = ARENA_ARRAY(arena, float, rows.count *(size_t)model->example_width);
    ensemble.examples.values = values;
    if (job->scored_model)
        adopt_held_out_tensors(model, job->scored_model);
    *result = (FitResult){.kept_epochs = ARENA_ARRAY(model->arena, int, model->member_count),
                          .width_epochs = ARENA_ARRAY(model->arena, int, model->member_count),
                          .row_count = folds_differ(settings, job) ? rows.count : job->train.count};
    ensemble.width_epochs = result->width_epochs;

    bool sound =
        folds_suffice(arena, model, job, ensemble.folds, diags) &&
        examples_fill(model, job->data->table, job->engine, rows, result->row_count, values,
                      diags) &&
        train_members(arena, &ensemble, &result->overall, diags) &&
        (result->overall.stop == STOP_CANCELLED ||
         (correct_predictions(arena, &ensemble, diags) && train_widths(arena, &ensemble, diags))) &&
        (job->scored_model || fit_intervals(arena, &ensemble, diags));
    for (int i = 0; i < model->member_count; i++)
        result->kept_epochs[i] = member_settings(&model->members[i], job).earlier_epochs +
                                 ensemble.results[i].kept_epoch;
    model->is_unfinished = false;
    sound = sound && (result->overall.stop == STOP_CANCELLED ||
                      thresholds_choose(model, job, ensemble.folds, diags));
    if (sound && !job->is_baseline && !job->stays_on_host &&
        result->overall.stop != STOP_CANCELLED) {
        Batch batch = batch_of_table(arena, job->data->table, &model->columns);
        sound = model_convert(model, &batch, rows, diags);
    }
    arena_free(arena);
    return sound;
}

Model *model_fit(Arena *arena, const BoundProgram *bound, const FitJob *job, FitResult *result,
                 Diagnostics *diags)
{
    Model *model = model_prepare(arena, bound, job, diags);
    return model && model_train(model, job, result, diags) ? model : NULL;
}

const char *model_listing(const Model *model, const FitJob *job, Listing listing,
                          Diagnostics *diags)
{
    LossContext loss = {model->members, lacks_targets(model->arena, model, job), diags};
    TrainJob training = {objective_of(model->arena, loss), examples_of(model->arena, model, job),
                         model_settings(model)->train, .engine = job->engine};
    return train_listing(model->arena, &training, listing, diags);
}
