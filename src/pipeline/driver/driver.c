#include "pipeline/driver/driver.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/render.h"
#include "data/open.h"
#include "data/table/ahead.h"
#include "data/table/format.h"
#include "data/table/stack.h"
#include "pipeline/advice/advice.h"
#include "pipeline/fit/examples.h"
#include "pipeline/fit/resume.h"
#include "pipeline/model/periods.h"
#include "pipeline/model/weight_column.h"
#include "pipeline/recipe/recipe.h"
#include "pipeline/score/learnt_rows.h"
#include "pipeline/score/linear.h"
#include "pipeline/score/naive.h"
#include "pipeline/split/choose.h"

const Program *resolve(Arena *arena, const Source *source, const Overrides *overrides,
                       Diagnostics *diags)
{
    return program_resolve(arena, source, overrides, recipe_outline(arena), diags);
}

static bool read_table(Arena *arena, const RunRequest *request, Experiment *it, Diagnostics *diags)
{
    TableOptions *options = ARENA_COPY(arena, TableOptions, &request->program->table_options, 1);
    options->threads = request->engine.threads;
    if (request->test_options)
        options->held = request->test_options->held;
    double start = clock_seconds();
    Schema saved = request->start ? schema_as_read(&request->start->columns) : (Schema){0};
    it->table = request->table   ? request->table
                : request->start ? table_read_as(arena, request->paths, &saved, options, diags)
                                 : table_read(arena, request->paths, options, diags);
    it->read_seconds = clock_seconds() - start;
    return it->table;
}

static bool choose_split(Arena *arena, const RunRequest *request, Experiment *it,
                         Diagnostics *diags)
{
    Dataset *data = dataset_new(arena, it->bound, it->table, diags);
    if (data)
        split_choose(arena, it->bound, data, request->test_paths, request->test_options, diags);
    return (it->data = data);
}

static bool split(Arena *arena, Experiment *it, bool holds_test_rows, Diagnostics *diags)
{
    const Program *program = &it->bound->program;
    SplitShares shares = {validation_share(program, it->data),
                          holds_test_rows ? program->settings.test : 0,
                          program->settings.train.seed};
    return split_rows(arena, it->data, it->data->rows, shares, &it->split, diags);
}

/* The passes profile, recipe and bind.  Test rows have no part in the recipe. */
static const BoundProgram *apply_recipe(Arena *arena, const Experiment *it, const BoundProgram *own,
                                        Diagnostics *diags)
{
    const Program *program = &own->program;
    if (!program->recipe)
        return bind_finish(arena, own, NULL, it->table, diags);

    Arena *scratch = arena_new(arena);
    Profile profile = profile_rows(scratch, own, it->data, &it->split);
    const Source *recipe = recipe_for(arena, &profile, own);
    arena_free(scratch);
    program = program_resolve(arena, program->source, &program->overrides, recipe, diags);
    return program && program_uses_overrides(program, diags)
               ? bind_finish(arena, own, program, it->table, diags)
               : NULL;
}

bool experiment_open(Arena *arena, const RunRequest *request, Experiment *it, Diagnostics *diags)
{
    Program *program = ARENA_COPY(arena, Program, request->program, 1);
    if (request->start)
        program->settings =
            settings_with_series(arena, &program->settings, model_settings(request->start));
    bool sound = read_table(arena, request, it, diags) &&
                 (it->bound = bind_own_lines(arena, program, it->table, diags)) &&
                 choose_split(arena, request, it, diags) &&
                 split(arena, it, !request->test_paths, diags) &&
                 (it->bound = apply_recipe(arena, it, it->bound, diags));
    if (sound)
        advise_on_table(arena, it->bound, it->table, diags);
    return sound;
}

bool experiment_can_learn(Arena *arena, const Experiment *it, Diagnostics *diags)
{
    RowSet training = rows_joined(arena, it->split.train, it->split.validation);
    return check_targets(it->bound, it->table, training, diags);
}

void experiment_advise(Arena *arena, const Experiment *it, Engine engine, Diagnostics *diags)
{
    Arena *scratch = arena_new(arena);
    FitJob job = {it->data, it->split.train, it->split.validation, engine, .shapes_only = true};
    const Model *model = model_prepare(scratch, it->bound, &job, diagnostics_new(scratch));
    if (model)
        advise_before_training(scratch, (AdviceInput){model, it->data, .split = it->split}, diags);
    else
        advise_on_program(scratch, &it->bound->program, diags);
    arena_free(scratch);
}

bool study_open(Arena *arena, const RunRequest *request, Experiment *it, Diagnostics *diags)
{
    if (!experiment_open(arena, request, it, diags) || !experiment_can_learn(arena, it, diags))
        return false;
    experiment_advise(arena, it, request->engine, diags);
    return true;
}

const BoundProgram *experiment_bind(Arena *arena, const Experiment *experiment,
                                    const Program *program, Diagnostics *diags)
{
    const BoundProgram *own = bind_own_lines(arena, program, experiment->table, diags);
    return own ? apply_recipe(arena, experiment, own, diags) : NULL;
}

/* A hash of the rows that a split gives the model to learn from, in any order. */
static const char *training_digest(const Model *model, const Table *table, Split split)
{
    Arena *arena = arena_new(model->arena);
    RowSet rows = rows_joined(arena, split.train, split.validation);
    Batch batch = batch_of_table(arena, table, &model->columns);
    uint64_t *hashes = ARENA_ARRAY(arena, uint64_t, rows.count);
    batch_hash(&batch, rows, 0, model->columns.count, hashes);
    uint64_t sum = 0;
    for (size_t i = 0; i < rows.count; i++)
        sum += hashes[i];
    arena_free(arena);
    return string_format(model->arena, "%016" PRIx64, sum);
}

static bool has_learnt(const Model *model, const Table *table, Split split)
{
    return model->training_digest &&
           strcmp(model->training_digest, training_digest(model, table, split)) == 0;
}

/* No trace of a model's rows could tell them once they are rounded or edited.  So test rows count
 * as new only if the saved model has learnt from just the rows that this run trains on. */
static bool resume(Arena *arena, RunResult *run, Diagnostics *diags)
{
    Experiment *it = &run->experiment;
    Model *model = run->model =
        model_resume(arena, run->request.start, it->bound, it->table, it->data->rows, diags);
    if (!model || has_learnt(model, it->table, it->split))
        return model;
    const Field *text = first_text_field(&model->inputs);
    if (!text || !has_learnt(model, it->table, (Split){.train = it->data->rows}))
        model->training_digest = NULL;
    /* A refit has no program, and only adds rows that were held out. */
    if (text && !model->training_digest && run->request.program) {
        diag_help(diag_error(diags, NO_SPAN,
                             "the saved model has learnt the free text in `%s` from other rows "
                             "than this run trains on",
                             text->name),
                  "a text's weights are fitted once, so train afresh on all the rows");
        return false;
    }
    if (it->split.test.count == 0 && !run->request.test_paths)
        return true;
    diag_help(diag_warning(diags, NO_SPAN,
                           "the saved model has learnt from other rows than this run trains on, "
                           "and the test rows may be among them, so there are no scores"),
              "score the result with `netc eval`, on rows that you know to be new to it");
    run->is_unscored = true;
    return it->split.test.count == 0 || split(arena, it, false, diags);
}

static AdviceInput advice_input(const RunResult *run)
{
    return (AdviceInput){run->model, run->experiment.data, run->experiment.split, run->test,
                         run->request.start != NULL};
}

/* A saved model is the full model of a search only if this same search was interrupted. */
static bool run_searches(const RunResult *run)
{
    const Model *start = run->request.start;
    if (!program_searches(&run->experiment.bound->program))
        return false;
    Device device = start ? model_settings(start)->device : (Device){0};
    return !start ||
           (start->is_unfinished && run->model->training_digest && device_has_limits(device));
}

/* The model that is found reads other columns than the full one, so each opens the test file. */
static bool begin_search(Arena *arena, RunResult *run, Diagnostics *diags)
{
    run->search = ARENA_NEW(arena, DeviceSearch);
    run->search->job = run->job;
    run->job = teacher_job(arena, run->experiment.bound, &run->job);
    if (!run->request.test_paths || table_can_be_read_twice(run->request.test_paths))
        return true;
    diag_error(diags, NO_SPAN,
               "the search for a model that fits reads the test file twice, so it can't be a pipe");
    return false;
}

static bool open_test_file(Arena *arena, RunResult *run, Diagnostics *diags)
{
    const RunRequest *request = &run->request;
    if (!request->test_paths || run->is_unscored)
        return true;
    run->test =
        open_scored_rows(arena, run->model, request->test_paths, request->test_options, diags);
    return run->test && (!run->experiment.bound->series ||
                         skip_learnt_rows(run->test, run->model, run->experiment.table));
}

/* What can't fit its device is refused before the time is spent on it. */
static bool expect_footprint(Arena *arena, RunResult *run, Diagnostics *diags)
{
    const Model *model = run->model;
    if (model_settings(model)->device.arithmetic == ARITHMETIC_HOST)
        return true;
    if (run->search)
        return search_can_succeed(model, &run->search->job, diags);
    Batch batch = batch_of_table(arena, run->experiment.table, &model->columns);
    RowSet rows = rows_joined(arena, run->job.train, run->job.validation);
    return model_expected_footprint(arena, model, &batch, rows, &run->footprint, diags) &&
           check_footprint(model, &run->footprint, diags);
}

static bool fits_device(Arena *arena, RunResult *run, Diagnostics *diags)
{
    return model_settings(run->model)->device.arithmetic == ARITHMETIC_HOST ||
           (model_footprint(arena, run->model, &run->footprint, diags) &&
            check_footprint(run->model, &run->footprint, diags));
}

/* The texts of an unscored run's model have been learnt from every row, its validation rows too. */
static bool score_texts_again(const RunResult *run, Diagnostics *diags)
{
    FitJob learnt = run->job;
    if (run->is_unscored) {
        learnt.train = learnt.data->rows;
        learnt.validation = (RowSet){0};
    }
    return model_score_texts_again(run->model, &learnt, diags);
}

bool run_fit(Arena *arena, RunResult *run, Diagnostics *diags)
{
    const RunRequest *request = &run->request;
    const Experiment *it = &run->experiment;
    if (request->start && !resume(arena, run, diags))
        return false;
    run->job = (FitJob){it->data, it->split.train, it->split.validation, request->engine,
                        .shapes_only = request->shapes_only};
    if (run_searches(run) && !begin_search(arena, run, diags))
        return false;
    if (!request->start)
        run->model = model_prepare(arena, it->bound, &run->job, diags);
    else if (!score_texts_again(run, diags))
        return false;
    /* Training checks its own rows. */
    if (!run->model ||
        !examples_check(run->model, run->job.data->table, run->job.engine,
                        request->shapes_only ? it->data->rows : it->split.test, diags) ||
        (request->shapes_only && !model_check_validation(run->model, &run->job, diags)) ||
        !expect_footprint(arena, run, diags) || !open_test_file(arena, run, diags))
        return false;
    if (!request->shapes_only && !request->start)
        run->model->training_digest = training_digest(run->model, it->table, it->split);
    if (!request->shapes_only && it->bound->series)
        model_add_periods(run->model, it->table);
    if (request->with_advice)
        advise_before_training(arena, advice_input(run), diags);
    return true;
}

/* Bind the finished program again, to the table with the test file's rows after its own. */
static bool add_test_file(Arena *arena, const RunResult *run, Experiment *it, Diagnostics *diags)
{
    const BoundProgram *bound = it->bound;
    bool *wanted = ARENA_ARRAY(arena, bool, it->table->column_count);
    for (int i = 0; i < bound->columns.count; i++)
        wanted[bound->columns.fields[i].column] = true;
    if (bound->program.settings.weighting == WEIGHTING_COLUMN)
        wanted[bound->weight_column] = true;

    Schema columns = schema_as_read(&run->model->columns);
    Table *test =
        table_read_as(arena, run->request.test_paths, &columns, run->request.test_options, diags);
    if (!test)
        return false;
    SplitRule rule = it->data->rule;
    if (splits_in_time(&rule))
        rule = (SplitRule){.kind = SPLIT_ORDERED}; /* no rows will be held out, so any order does */
    for (size_t i = 0; i < rule.groups.count; i++) {
        size_t column = rule.groups.items[i];
        const char *name = it->table->columns[column].field.name;
        if (!bound->program.settings.groups && table_find_column(test, name) == NAME_NOT_FOUND)
            rule = (SplitRule){.kind = SPLIT_RANDOM};
        else
            wanted[column] = true;
    }
    if (bound->program.settings.clock)
        wanted[bound->clock_column] = true;

    Dataset *data = NULL;
    Table top = table_as_read(it->table);
    bool sound = (it->table = table_stack(arena, &top, test, wanted, diags)) &&
                 (it->bound = bind_own_lines(arena, &bound->program, it->table, diags)) &&
                 (it->data = data = dataset_new(arena, it->bound, it->table, diags));
    if (sound)
        dataset_set_rule(arena, data, rule);
    return sound && (it->bound = bind_finish(arena, it->bound, NULL, it->table, diags));
}

/* A split in time holds out the rows that matter most, and one by key holds out keys that may
 * recur.  So after those the second fit holds out nothing. */
static bool prepare_refit(Arena *arena, RunResult *run, Diagnostics *diags)
{
    const RunRequest *request = &run->request;
    const Split *held = &run->experiment.split;
    const SplitRule *rule = &run->experiment.data->rule;
    bool takes_all = (splits_in_time(rule) && held->test.count + held->validation.count > 0) ||
                     (rule->kind == SPLIT_KEY && held->test.count > 0);
    bool adds_file = request->refits_on_test && request->test_paths;
    if (!takes_all && !adds_file && !(request->refits_on_test && held->test.count > 0))
        return true;

    RunResult *again = run->refit = ARENA_NEW(arena, RunResult);
    *again = (RunResult){{.engine = request->engine, .start = request->start},
                         .experiment = run->experiment};
    Experiment *it = &again->experiment;
    const Settings *settings = &it->bound->program.settings;
    SplitShares shares = {takes_all ? 0 : settings->validation, .seed = settings->train.seed};

    /* Its notes would repeat those of the first run. */
    Diagnostics *own = diagnostics_new(arena);
    own->spell = diags->spell;
    bool sound = (!adds_file || add_test_file(arena, run, it, own)) &&
                 split_rows(arena, it->data, it->data->rows, shares, &it->split, own) &&
                 run_fit(arena, again, own);
    diagnostics_add_errors(diags, own);
    if (takes_all) {
        again->job.scored_model = run->model;
        again->job.scored_fit = run->search ? &run->search->full_fit : &run->fit;
        if (again->search)
            again->search->scored = run->search;
    }
    return sound;
}

/* A split that the user never wrote can leave too little to learn from, such as one class. */
static bool blame_split(const RunResult *run, Diagnostics *diags)
{
    const Experiment *it = &run->experiment;
    if (run->model || run->request.start || it->bound->program.settings.split != SPLIT_AUTO ||
        it->data->rule.kind == SPLIT_RANDOM)
        return false;
    FitJob job = {it->data, it->data->rows, .engine = run->request.engine, .shapes_only = true};
    if (model_prepare(diags->arena, it->bound, &job, diagnostics_new(diags->arena)))
        diag_note(diags->list.items[diags->list.count - 1], NO_SPAN,
                  "it lacks the rows that `split = auto` holds out; choose another `split`, or a "
                  "smaller share for `test`");
    return false;
}

bool run_prepare(Arena *arena, const RunRequest *request, RunResult *run, Diagnostics *diags)
{
    *run = (RunResult){.request = *request};
    return experiment_open(arena, request, &run->experiment, diags) &&
           (request->start || experiment_can_learn(arena, &run->experiment, diags)) &&
           (run_fit(arena, run, diags) || blame_split(run, diags)) &&
           (request->shapes_only || prepare_refit(arena, run, diags));
}

static const char *scores_text(Arena *arena, const Model *model, const Scores *scores)
{
    enum { DIGITS = 4 };
    Text text = {.arena = arena};
    for (size_t i = 0; i < model->targets.count; i++) {
        text_addf(&text,
                  "%s, on %zu test row%s:", string_escaped(arena, model->targets.items[i].name),
                  scores->model[i].row_count, plural_ending(scores->model[i].row_count));
        for (size_t k = 0; k < scores->model[i].metrics.count; k++) {
            Metric metric = scores->model[i].metrics.items[k];
            char value[NUMBER_ROOM + 1];
            *format_number(value, metric.value, DIGITS) = 0;
            text_addf(&text, "%s %s %s", k ? "," : "", metric.name, *value ? value : "undefined");
        }
        text_add(&text, "\n");
    }
    return text_string(&text);
}

static bool score(Arena *arena, RunResult *run, Diagnostics *diags)
{
    const Experiment *it = &run->experiment;
    Model *model = run->model;
    if (!run->test && it->split.test.count == 0)
        return true;
    bool has_linear = run->request.with_linear && !run_has_student(run) && !model_forecasts(model);
    ScoreOptions options = {
        run->job.engine, has_linear ? linear_baseline(arena, model, &run->job) : NULL,
        .noted = CAUTION_UNSEEN_LEVEL | CAUTION_UNSEEN_NUMBER,
        .keeps_rows = run->request.keeps_test_rows ? ROWS_TO_EXPLAIN : 0, .by_series = true};
    Scores scores[KEY_KINDS] = {0};
    if (run->test
            ? !score_source(arena, model, run->test, options, scores)
            : !score_held_out(arena, model, &run->job, it->split.test, options, scores, diags))
        return false;
    run->leading_kind = worse_kind(model, scores);
    run->scores = scores[run->leading_kind];
    run->other_scores = scores[!run->leading_kind];
    if (has_linear)
        linear_baseline_note(model, run->scores.linear != NULL, diags);
    model->test_scores = scores_text(arena, model, &run->scores);
    if (run->refit && run->refit->job.scored_model)
        run->refit->model->test_scores = string_format(
            arena, "%sIt was scored so before it learnt from all the rows.\n", model->test_scores);
    return true;
}

/* Score the full model, and put the one that the search finds in its place.  Both keep the linear
 * baseline of all the columns. */
static bool finish_search(Arena *arena, RunResult *run, Diagnostics *diags)
{
    DeviceSearch *search = run->search;
    const char *earlier_scores = run->model->test_scores;
    search->full_model = run->model;
    search->full_fit = run->fit;
    if (!search_run(arena, run->model, &search->job, search->scored ? &search->scored->found : NULL,
                    &search->found, diags))
        return false;
    if (search->found.fit.overall.stop == STOP_CANCELLED)
        run->fit.overall.stop = STOP_CANCELLED;
    if (run->fit.overall.stop == STOP_CANCELLED)
        return true;
    if (search->scored && search->found.model == search->scored->found.model) {
        run->model = search->full_model = search->found.model;
        return fits_device(arena, run, diags);
    }
    if (!score(arena, run, diags))
        return false;
    if (search->found.model == run->model)
        return fits_device(arena, run, diags);

    Scores full[KEY_KINDS];
    full[run->leading_kind] = run->scores;
    full[!run->leading_kind] = run->other_scores;
    run->model = search->found.model;
    run->model->training_digest = search->full_model->training_digest;
    run->model->periods = search->full_model->periods;
    run->model->test_scores = earlier_scores;
    run->fit = search->found.fit;
    Diagnostics *own = diagnostics_new(arena); /* its notes would repeat the full model's */
    own->spell = diags->spell;
    bool sound =
        fits_device(arena, run, own) && open_test_file(arena, run, own) && score(arena, run, own);
    diagnostics_add_errors(diags, own);
    search->full_scores = full[run->leading_kind];
    Scores *own_scores[] = {&run->scores, &run->other_scores};
    for (KeyKind i = 0; i < KEY_KINDS; i++) {
        own_scores[i]->full = full[i ^ run->leading_kind].model;
        own_scores[i]->linear = full[i ^ run->leading_kind].linear;
    }
    return sound;
}

bool run_finish(Arena *arena, RunResult *run, Monitor monitor, Diagnostics *diags)
{
    run->job.monitor = monitor;
    if (run->search) {
        run->search->job.monitor = monitor;
        run->search->job.checkpoint = run->job.checkpoint;
        run->job.monitor = teacher_monitor(arena, &run->job);
    }
    if (!model_train(run->model, &run->job, &run->fit, diags))
        return false;
    if (run->fit.overall.stop == STOP_CANCELLED)
        return true;
    if (run->search ? !finish_search(arena, run, diags)
                    : !fits_device(arena, run, diags) || !score(arena, run, diags))
        return false;
    if (!run->request.with_advice || run->fit.overall.stop == STOP_CANCELLED)
        return true;
    AdviceInput input = advice_input(run);
    input.model = run_has_student(run) ? run->search->full_model : run->model;
    advise_after_training(arena, input,
                          run_has_student(run) ? &run->search->full_fit.overall : &run->fit.overall,
                          run_has_student(run) ? &run->search->full_scores : &run->scores, diags);
    advise_on_scores(run->model, &run->scores, diags);
    return true;
}
