#include "pipeline/driver/run.h"

#include "base/render.h"
#include "data/csv/write.h"
#include "data/table/stack.h"
#include "pipeline/advice/advice.h"
#include "pipeline/driver/rows_seen.h"
#include "pipeline/fit/resume.h"
#include "pipeline/score/linear.h"

static bool resume(Arena *arena, Outcome *run, Diagnostics *diags)
{
    Project *project = &run->project;
    run->model = model_resume(arena, run->start, project->design, project->table, diags);
    if (!run->model)
        return false;
    project->design = run->model->design;
    return model_knows_classes(run->model, project->table, project->rows, diags);
}

/* Rows that the saved model learnt from would flatter it, so then none are held back. */
static bool split_fairly(Arena *arena, Outcome *run, Diagnostics *diags)
{
    Project *project = &run->project;
    if (!split_rows(arena, project->design, project->table, project->rows, &project->settings,
                    &run->split, diags))
        return false;
    if (!run->start ||
        !rows_were_seen(run->model, run->start->rows_seen, project->table, run->split.test))
        return true;
    diag_help(diag_warning(diags, NO_SPAN,
                           "the saved model has learnt from rows of %s that would be test rows, so "
                           "none are held back",
                           project->table->name),
              "for scores, give rows that it has never seen with `--test`");
    project->settings.test = 0;
    return split_fairly(arena, run, diags);
}

static Setup setup_of(const Outcome *run)
{
    return (Setup){run->model,
                   run->project.table,
                   run->split,
                   {run->test_path, run->test_options, .with_targets = true}};
}

bool run_prepare(Arena *arena, Outcome *run, Diagnostics *diags)
{
    Project *project = &run->project;
    if (run->test_path)
        project->settings.test = 0;
    if (run->start && !resume(arena, run, diags))
        return false;
    if (!split_fairly(arena, run, diags))
        return false;
    run->job = project_fit_job(project, &run->split, run->engine);
    if (!run->start)
        run->model = model_prepare(arena, project->design, &run->job, diags);
    if (!run->model ||
        !model_check_rows(run->model, project->table, run->split.test, run->engine, diags))
        return false;
    run->model->rows_seen =
        rows_seen_extend(run->model, run->start ? run->start->rows_seen : NULL, &run->job);
    Setup setup = setup_of(run);
    if (run->test_path) {
        run->test =
            frame_stream_open(arena, project->design, run->model->fields, &setup.test, diags);
        if (!run->test)
            return false;
    }
    if (run->with_advice)
        advise_on_setup(arena, &setup, diags);
    return true;
}

static const char *scores_text(Arena *arena, const Model *model, const Scores *scores)
{
    enum { DIGITS = 4 };
    Text text = {.arena = arena};
    for (size_t i = 0; i < model->targets.count; i++) {
        text_addf(&text,
                  "%s, on %zu test row%s:", string_escaped(arena, model->targets.items[i].name),
                  scores->row_count, plural_ending(scores->row_count));
        for (size_t k = 0; k < scores->model[i].metrics.count; k++) {
            Metric metric = scores->model[i].metrics.items[k];
            char value[CSV_NUMBER_ROOM + 1];
            *csv_put_number(value, metric.value, DIGITS) = 0;
            text_addf(&text, "%s %s %s", k ? "," : "", metric.name, *value ? value : "undefined");
        }
        text_add(&text, "\n");
    }
    return text_string(&text);
}

bool run_finish(Arena *arena, Outcome *run, Monitor monitor, Diagnostics *diags)
{
    FitJob job = run->job;
    job.monitor = monitor;
    if (!model_train(run->model, &job, &run->training, diags))
        return false;
    if (run->training.stop == STOP_CANCELLED)
        return true;
    if (run->with_linear && (run->test || run->split.test.count > 0))
        run->model->linear = linear_baseline(arena, run->model, &job);
    bool scored =
        run->test ? score_stream(arena, run->model, run->test, job.engine, &run->scores, diags)
                  : score_rows(arena, run->model, job.table, run->split.test, job.engine,
                               CAUTION_UNSEEN_LEVEL | CAUTION_UNSEEN_NUMBER, &run->scores, diags);
    if (scored && run->scores.row_count > 0)
        run->model->test_scores = scores_text(arena, run->model, &run->scores);
    Setup setup = setup_of(run);
    if (scored && run->with_advice)
        advise_on_training(arena, &setup, &run->training, &run->scores, diags);
    return scored;
}

static Table *with_test_file(Arena *arena, const Outcome *run, Diagnostics *diags)
{
    const Design *design = run->project.design;
    const Table *table = run->project.table;
    bool *wanted = ARENA_ARRAY(arena, bool, table->column_count);
    for (int i = 0; i < design->field_count; i++)
        wanted[design->fields[i].column] = true;
    for (size_t i = 0; i < design->group_columns.count; i++)
        wanted[design->group_columns.items[i]] = true;
    if (design->settings.weighting == WEIGHTING_COLUMN)
        wanted[design->weight_column] = true;
    Table *test = table_read(arena, run->test_path, &design->program.table_options, diags);
    return test ? table_stack(arena, table, test, wanted, diags) : NULL;
}

static bool prepare_refit(Arena *arena, const Outcome *run, Outcome *again, Diagnostics *diags)
{
    *again = (Outcome){run->project, run->engine, .start = run->start};
    if (run->test_path) {
        Program program = run->project.design->program;
        program.from_recipe = false; /* it has had its say, and the lines are whole */
        Table *table = with_test_file(arena, run, diags);
        if (!table || !project_of_table(arena, ARENA_COPY(arena, Program, &program, 1), table,
                                        &again->project, diags))
            return false;
    }
    again->project.settings.test = 0;
    return run_prepare(arena, again, diags);
}

bool run_prepare_refit(Arena *arena, const Outcome *run, Outcome *again, Diagnostics *diags)
{
    /* Its notes would repeat those of the first run. */
    Diagnostics *own = ARENA_COPY(arena, Diagnostics, &(Diagnostics){.arena = arena}, 1);
    bool sound = prepare_refit(arena, run, again, own);
    for (size_t i = 0; i < own->list.count; i++)
        if (own->list.items[i]->severity == SEVERITY_ERROR)
            LIST_PUSH(diags->arena, diags->list, own->list.items[i]);
    diags->error_count += own->error_count;
    return sound;
}
