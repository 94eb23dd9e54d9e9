#include "pipeline/driver/driver.h"

#include "base/clock.h"
#include "base/render.h"
#include "data/open.h"
#include "data/table/format.h"
#include "data/table/stack.h"
#include "pipeline/advice/advice.h"
#include "pipeline/driver/rows_seen.h"
#include "pipeline/fit/resume.h"
#include "pipeline/model/weight_column.h"
#include "pipeline/recipe/recipe.h"
#include "pipeline/score/linear.h"

const Program *resolve(Arena *arena, const Source *source, const Overrides *overrides,
                       Diagnostics *diags)
{
    return program_resolve(arena, source, overrides, recipe_outline(arena), diags);
}

static bool read_table(Arena *arena, const RunRequest *request, Experiment *it, Diagnostics *diags)
{
    TableOptions *options = ARENA_COPY(arena, TableOptions, &request->program->table_options, 1);
    options->threads = request->engine.threads;
    double start = clock_seconds();
    it->table = request->table ? request->table
                : request->start
                    ? table_read_as(arena, request->path, &request->start->columns, options, diags)
                    : table_read(arena, request->path, options, diags);
    it->read_seconds = clock_seconds() - start;
    return it->table;
}

static bool split(Arena *arena, Experiment *it, bool holds_test_rows, Diagnostics *diags)
{
    const Program *program = &it->bound->program;
    SplitShares shares = {validation_share(program, it->table->row_count),
                          holds_test_rows ? program->settings.test : 0,
                          program->settings.train.seed};
    return split_rows(arena, it->data, it->data->rows, shares, &it->split, diags);
}

/* The passes profile, recipe and bind.  Test rows have no part in the recipe. */
static const BoundProgram *apply_recipe(Arena *arena, const Experiment *it, const BoundProgram *own,
                                        int small_width, Diagnostics *diags)
{
    const Program *program = &own->program;
    if (!program->recipe)
        return bind_finish(arena, own, NULL, it->table, diags);

    Arena *scratch = arena_new(arena);
    Profile profile = profile_rows(scratch, own, it->table,
                                   rows_without(scratch, it->data->rows, it->split.test));
    const Source *recipe = recipe_for(arena, &profile, own, small_width);
    arena_free(scratch);
    program = program_resolve(arena, program->source, &program->overrides, recipe, diags);
    return program && program_uses_overrides(program, diags)
               ? bind_finish(arena, own, program, it->table, diags)
               : NULL;
}

bool experiment_open(Arena *arena, const RunRequest *request, Experiment *it, Diagnostics *diags)
{
    bool sound = read_table(arena, request, it, diags) &&
                 (it->bound = bind_own_lines(arena, request->program, it->table, diags)) &&
                 (it->data = dataset_new(arena, it->bound, it->table, diags)) &&
                 split(arena, it, !request->test_path, diags) &&
                 (it->bound = apply_recipe(arena, it, it->bound, 0, diags));
    if (sound)
        advise_on_table(arena, it->bound, it->table, diags);
    return sound;
}

void experiment_advise(Arena *arena, const Experiment *it, Engine engine, Diagnostics *diags)
{
    Arena *scratch = arena_new(arena);
    FitJob job = {it->data, it->split.train, it->split.validation, engine, .shapes_only = true};
    const Model *model = model_prepare(scratch, it->bound, &job, diagnostics_new(scratch));
    if (model)
        advise_before_training(scratch, (AdviceInput){model, it->table, .split = it->split}, diags);
    else
        advise_on_program(scratch, &it->bound->program, diags);
    arena_free(scratch);
}

const BoundProgram *experiment_bind(Arena *arena, const Experiment *experiment,
                                    const Program *program, int small_width, Diagnostics *diags)
{
    const BoundProgram *own = bind_own_lines(arena, program, experiment->table, diags);
    return own ? apply_recipe(arena, experiment, own, small_width, diags) : NULL;
}

/* Rows that the saved model learnt from would flatter it, so then none are held back. */
static bool resume(Arena *arena, RunResult *run, Diagnostics *diags)
{
    Experiment *it = &run->experiment;
    run->model =
        model_resume(arena, run->request.start, it->bound, it->table, it->data->rows, diags);
    if (!run->model || !rows_were_seen(run->model, it->table, it->split.test))
        return run->model;
    diag_help(diag_warning(diags, NO_SPAN,
                           "the saved model has learnt from rows of %s that would be test rows, so "
                           "none are held back",
                           it->table->name),
              "%s",
              option_advice(diags, "for scores, give rows that it has never seen with `{test}`"));
    return split(arena, it, false, diags);
}

static AdviceInput advice_input(const RunResult *run)
{
    return (AdviceInput){run->model, run->experiment.table, run->experiment.split, run->test};
}

bool run_fit(Arena *arena, RunResult *run, Diagnostics *diags)
{
    const RunRequest *request = &run->request;
    const Experiment *it = &run->experiment;
    if (request->start && !resume(arena, run, diags))
        return false;
    run->job = (FitJob){it->data, it->split.train, it->split.validation, request->engine,
                        .shapes_only = request->shapes_only};
    if (!request->start)
        run->model = model_prepare(arena, it->bound, &run->job, diags);
    /* Training checks its own rows. */
    if (!run->model ||
        !model_check_rows(run->model, &run->job,
                          request->shapes_only ? it->data->rows : it->split.test, diags))
        return false;
    if (request->test_path && !(run->test = open_scored_rows(arena, run->model, request->test_path,
                                                             request->test_options, diags)))
        return false;
    if (!request->shapes_only)
        rows_seen_extend(run->model, &run->job);
    if (request->with_advice)
        advise_before_training(arena, advice_input(run), diags);
    return true;
}

bool run_prepare(Arena *arena, const RunRequest *request, RunResult *run, Diagnostics *diags)
{
    *run = (RunResult){.request = *request};
    return experiment_open(arena, request, &run->experiment, diags) && run_fit(arena, run, diags);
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
    ScoreOptions options = {
        run->job.engine, run->request.with_linear ? linear_baseline(arena, model, &run->job) : NULL,
        .noted = CAUTION_UNSEEN_LEVEL | CAUTION_UNSEEN_NUMBER};
    RowSource *test =
        run->test ? run->test
                  : source_of_table(arena, it->table, &model->columns, it->split.test, diags);
    if (!score_source(arena, model, test, options, &run->scores))
        return false;
    if (run->request.with_linear && !run->scores.linear)
        diag_inform(diags, NO_SPAN,
                    "there is no linear baseline: some column's values are too large or too small "
                    "for one");
    model->test_scores = scores_text(arena, model, &run->scores);
    return true;
}

bool run_finish(Arena *arena, RunResult *run, Monitor monitor, Diagnostics *diags)
{
    run->job.monitor = monitor;
    if (!model_train(run->model, &run->job, &run->fit, diags))
        return false;
    if (run->fit.overall.stop == STOP_CANCELLED)
        return true;
    if (!score(arena, run, diags))
        return false;
    if (run->request.with_advice)
        advise_after_training(arena, advice_input(run), &run->fit.overall, &run->scores, diags);
    return true;
}

/* Bind the finished program again, to the table with the test file's rows after its own. */
static bool add_test_file(Arena *arena, const RunResult *run, Experiment *it, Diagnostics *diags)
{
    const BoundProgram *bound = it->bound;
    bool *wanted = ARENA_ARRAY(arena, bool, it->table->column_count);
    for (int i = 0; i < bound->columns.count; i++)
        wanted[bound->columns.fields[i].column] = true;
    for (size_t i = 0; i < bound->group_columns.count; i++)
        wanted[bound->group_columns.items[i]] = true;
    if (bound->program.settings.weighting == WEIGHTING_COLUMN)
        wanted[bound->weight_column] = true;

    Table *test = table_read_as(arena, run->request.test_path, &run->model->columns,
                                run->request.test_options, diags);
    return test && (it->table = table_stack(arena, it->table, test, wanted, diags)) &&
           (it->bound = bind_own_lines(arena, &bound->program, it->table, diags)) &&
           (it->data = dataset_new(arena, it->bound, it->table, diags)) &&
           (it->bound = bind_finish(arena, it->bound, NULL, it->table, diags));
}

bool run_prepare_refit(Arena *arena, const RunResult *run, RunResult *again, Diagnostics *diags)
{
    *again = (RunResult){{.engine = run->request.engine, .start = run->request.start},
                         .experiment = run->experiment};
    Experiment *it = &again->experiment;
    const Settings *settings = &it->bound->program.settings;
    SplitShares shares = {settings->validation, .seed = settings->train.seed};

    /* Its notes would repeat those of the first run. */
    Diagnostics *own = diagnostics_new(arena);
    own->spell = diags->spell;
    bool sound = (!run->test || add_test_file(arena, run, it, own)) &&
                 split_rows(arena, it->data, it->data->rows, shares, &it->split, own) &&
                 run_fit(arena, again, own);
    diagnostics_add_errors(diags, own);
    return sound;
}
