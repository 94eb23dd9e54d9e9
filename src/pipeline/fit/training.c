/* A prepared model and its rows in; examples and an objective for the trainer out. */
#include <math.h>

#include "base/clock.h"
#include "core/train/jobs.h"
#include "pipeline/fit/checkpoint.h"
#include "pipeline/fit/ensemble.h"
#include "pipeline/fit/intervals.h"
#include "pipeline/fit/row_weights.h"
#include "pipeline/model/network.h"
#include "pipeline/model/row_graph.h"

typedef struct {
    const Model *model;
    int member, epochs;
    Diagnostics *diags;
} LossContext;

static Node *lower_loss(void *context, Node *examples, Pass pass)
{
    const LossContext *it = context;
    Lowering lowering = {examples->graph, &it->model->tensors, it->diags, .pass = pass,
                         .epoch_count = it->epochs};
    return member_loss(&lowering, it->model, it->member, examples);
}

static Objective objective_of(Arena *arena, const Model *model, int member, int epochs,
                              Diagnostics *diags)
{
    const char *prefix = member_prefix(arena, model, member);
    size_t count = model->inventory.weights.count;
    Parameter *parameters = ARENA_ARRAY(arena, Parameter, count);
    for (size_t i = 0; i < count; i++) {
        const Weights *weights = &model->inventory.weights.items[i];
        parameters[i] = weights->treatment;
        parameters[i].tensor =
            store_find(&model->tensors, string_format(arena, "%s%s", prefix, weights->name));
        if (parameters[i].rate_factor == 0)
            parameters[i].rate_factor = 1;
    }
    LossContext *context = ARENA_NEW(arena, LossContext);
    *context = (LossContext){model, member, epochs, diags};
    return (Objective){lower_loss, context, parameters, count};
}

/* All but their values.  They are the job's training rows, then its validation rows. */
static Examples examples_of(Arena *arena, const Model *model, const FitJob *job)
{
    RowSet all = rows_in_order(arena, job->train.count + job->validation.count);
    return (Examples){NULL, model->example_width, rows_part(all, 0, job->train.count),
                      rows_part(all, job->train.count, job->validation.count)};
}

static bool fill_examples(Arena *arena, const Model *model, const FitJob *job, float *values,
                          Diagnostics *diags)
{
    const Design *design = model->design;
    RowGraph *rows = row_graph_new(arena, model, design->field_count, diags);
    rows->lowering.pass.training = true;
    Node *inputs = row_graph_pack(rows, &design->program.inputs);
    Node *targets = row_graph_pack(rows, &design->program.outputs);
    Node *weight = node_broadcast(graph_number(rows->lowering.graph, 1), TYPE_F32, 1, ROWS);
    bool is_weighted = design->settings.weighting != WEIGHTING_NONE;
    graph_output(rows->lowering.graph,
                 node_concat((Node *[]){inputs, targets, weight}, 2 + is_weighted), ORDER_BY_ROW);

    Frame frame = frame_of_table(arena, design, model->fields, job->table);
    RowSet all = rows_joined(arena, job->train, job->validation);
    return row_graph_finish(rows) &&
           row_graph_compile(rows, engine_for_pass(job->engine), all.count) &&
           row_graph_run(rows, &frame, all, drain_rows, values) &&
           (!is_weighted ||
            row_weights_fill(model, job->table, all,
                             ensemble_training_rows(arena, design, job).count, values, diags));
}

bool model_check_rows(const Model *model, const Table *table, RowSet rows, Engine engine,
                      Diagnostics *diags)
{
    Arena *arena = arena_new(model->arena);
    const Design *design = model->design;
    RowGraph *graph = row_graph_new(arena, model, design->field_count, diags);
    row_graph_pack(graph, &design->program.inputs);
    row_graph_pack(graph, &design->program.outputs);
    Frame frame = frame_of_table(arena, design, model->fields, table);
    bool sound = row_graph_finish(graph) &&
                 row_graph_compile(graph, engine_for_pass(engine), rows.count) &&
                 row_graph_run(graph, &frame, rows, NULL, NULL);
    arena_free(arena);
    return sound;
}

typedef struct {
    const Model *model;
    const FitJob *job;
    Examples examples;
    const RowSet *folds;
    uint32_t *example_of_row;
    TrainResult *results;
    const Errors *errors; /* NULL if no output has an interval */
} Members;

/* The examples, dealt so that the member's fold validates. */
static Examples member_examples(Arena *arena, const Members *members, int member)
{
    Examples examples = members->examples;
    if (member == 0)
        return examples;
    RowSet fold = members->folds[member];
    uint32_t *items = ARENA_ARRAY(arena, uint32_t, fold.count);
    for (size_t i = 0; i < fold.count; i++)
        items[i] = members->example_of_row[fold.items[i]];
    RowSet all = {examples.train.items, examples.train.count + examples.validation.count};
    examples.validation = (RowSet){items, fold.count};
    examples.train = rows_without(arena, all, examples.validation);
    return examples;
}

/* The job's settings, for what is left of this member's training. */
static TrainSettings member_settings(Arena *arena, const Members *members, int member)
{
    const Model *model = members->model;
    TrainSettings settings = members->job->settings;
    if (member > 0)
        settings.seed = random_stream(settings.seed, member_prefix(arena, model, member)).state;
    if (model->epochs_done)
        settings.earlier_epochs = (int)fmin(model->epochs_done[member], settings.epochs);
    settings.first_eligible_epoch =
        (int)lround(model->inventory.settling_share * settings.epochs) - settings.earlier_epochs;
    settings.epochs -= settings.earlier_epochs;
    return settings;
}

static bool train_member(const Members *members, int member, const Job *job)
{
    const Model *model = members->model;
    Checkpoint *checkpoint = members->job->checkpoint;
    TrainResult *result = &members->results[member];
    if (checkpoint && checkpoint_is_stopping(checkpoint)) {
        result->stop = STOP_CANCELLED;
        return true;
    }
    Arena *arena = arena_new(job->arena);
    int epochs = members->job->settings.epochs;
    TrainJob training = {objective_of(arena, model, member, epochs, job->diags),
                         member_examples(arena, members, member),
                         member_settings(arena, members, member), job->engine,
                         .monitor = job->monitor};
    Calibration *calibration = calibration_new(arena, model, member, job->diags);
    if (calibration)
        training.validator = calibration_validator(calibration);

    Follower *follower =
        checkpoint ? checkpoint_follow(arena, checkpoint, member, &training, calibration) : NULL;

    bool sound = row_weights_can_validate(model, &training.examples, job->diags) &&
                 train(job->arena, &training, result, job->diags);
    if (sound && calibration)
        calibration_keep(calibration, result->kept_epoch);
    if (sound && follower)
        follower_finish(follower, result);
    if (sound && members->errors)
        sound = errors_measure(members->errors, member, training, arena, job->diags);
    arena_free(arena);
    return sound;
}

static bool run_member(void *members, const Job *job)
{
    return train_member(members, (int)job->index, job);
}

static bool train_members(Arena *arena, Members *members, TrainResult *result, Diagnostics *diags)
{
    const FitJob *job = members->job;
    Arena *lasting = members->model->arena;
    int count = members->model->design->settings.ensemble;
    if (count == 1) {
        bool sound = train_member(members, 0, &(Job){0, arena, diags, job->engine, job->monitor});
        *result = ensemble_result(lasting, members->results, count);
        return sound;
    }

    members->example_of_row = ARENA_ARRAY(arena, uint32_t, job->table->row_count);
    RowSet rows = rows_joined(arena, job->train, job->validation);
    for (size_t i = 0; i < rows.count; i++)
        members->example_of_row[rows.items[i]] = (uint32_t)i;
    double start = clock_seconds();
    JobList list = {(size_t)count, run_member, members, true, job->engine, job->monitor};
    JobsOutcome outcome = jobs_run(arena, &list, diags);
    *result = ensemble_result(lasting, members->results, count);
    result->train_seconds = clock_seconds() - start - result->compile_seconds;
    result->threads = jobs_threads(&list);
    for (int member = 0; member < count; member++)
        if (outcome == JOBS_CANCELLED || members->results[member].stop == STOP_CANCELLED)
            result->stop = STOP_CANCELLED;
    return outcome != JOBS_FAILED;
}

bool model_train(Model *model, const FitJob *job, TrainResult *result, Diagnostics *diags)
{
    Arena *arena = arena_new(model->arena);
    int count = model->design->settings.ensemble;
    Members members = {model, job, examples_of(arena, model, job),
                       ensemble_folds(arena, model->design, job),
                       .results = ARENA_ARRAY(arena, TrainResult, count)};
    size_t cells = (job->train.count + job->validation.count) * (size_t)model->example_width;
    float *values = ARENA_ARRAY(arena, float, cells);
    members.examples.values = values;

    Arena *scratch = arena_new(arena);
    members.errors = errors_new(arena, model, members.folds, diags);
    bool sound = (!members.errors || errors_suffice(members.errors)) &&
                 fill_examples(scratch, model, job, values, diags);
    arena_free(scratch);
    sound = sound && train_members(arena, &members, result, diags);
    if (sound && members.errors)
        errors_set_radii(members.errors);
    int *kept_epochs = ARENA_ARRAY(model->arena, int, count);
    for (int member = 0; member < count; member++)
        kept_epochs[member] = members.results[member].kept_epoch;
    model->kept_epochs = kept_epochs;
    model->epochs_done = NULL;
    arena_free(arena);
    return sound;
}

Model *model_fit(Arena *arena, const Design *design, const FitJob *job, TrainResult *result,
                 Diagnostics *diags)
{
    Model *model = model_prepare(arena, design, job, diags);
    return model && model_train(model, job, result, diags) ? model : NULL;
}

const char *model_listing(const Model *model, const FitJob *job, Listing listing,
                          Diagnostics *diags)
{
    TrainJob training = {objective_of(model->arena, model, 0, job->settings.epochs, diags),
                         examples_of(model->arena, model, job), job->settings,
                         .engine = job->engine};
    return train_listing(model->arena, &training, listing, diags);
}
