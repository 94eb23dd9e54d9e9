/* netc run: a program and a table in; a trained model and its scores out. */
#include <string.h>

#include "base/clock.h"
#include "base/render.h"
#include "cli/cli.h"
#include "cli/pictures.h"
#include "cli/rescue.h"
#include "cli/summary.h"
#include "pipeline/driver/driver.h"
#include "pipeline/fit/ensemble.h"
#include "pipeline/model/model_file.h"
#include "tools/report/report.h"

static bool train_with_progress(Invocation *invocation, RunResult *run, Rescue *rescue)
{
    show_diagnostics(invocation);
    Monitor monitor = progress_begin(invocation, model_settings(run->model)->train.epochs);
    bool sound = run_finish(invocation->arena, run, monitor, invocation->diags);
    progress_end(monitor);
    if (sound && run->fit.overall.stop == STOP_CANCELLED)
        rescue_and_exit(rescue);
    return sound;
}

/* `refit` is left with no model, unless one is asked for and there are test rows to add. */
static bool prepare(Invocation *invocation, const Program *program, RunResult *run,
                    RunResult *refit)
{
    Arena *arena = invocation->arena;
    RunRequest request = {program,
                          invocation->operands[1],
                          .engine = invocation->engine,
                          .test_path = invocation->test,
                          .test_options = &invocation->table_options,
                          .with_linear = true,
                          .with_advice = true};
    if (invocation->from &&
        !(request.start = model_load(arena, invocation->from, invocation->diags)))
        return false;
    if (!run_prepare(arena, &request, run, invocation->diags))
        return false;
    bool refits = invocation->refit && (run->test || run->experiment.split.test.count > 0);
    return !refits || run_prepare_refit(arena, run, refit, invocation->diags);
}

/* A refit has seen the test rows, so only the first model is fit to go on from. */
static bool train_and_save(Invocation *invocation, RunResult *run, RunResult *refit,
                           const char *path, OutputFile *file)
{
    Rescue *rescue = rescue_begin(invocation, run->model, path);
    run->job.checkpoint = rescue_checkpoint(rescue);
    refit->job.checkpoint = refit->model ? rescue_stopper(rescue, refit->model) : NULL;
    bool saved = train_with_progress(invocation, run, rescue) &&
                 (!refit->model || train_with_progress(invocation, refit, rescue)) &&
                 model_save(refit->model ? refit->model : run->model, file, invocation->diags);
    rescue_end(rescue, saved);
    return saved;
}

static size_t rows_in_all(const RunResult *run)
{
    return run->experiment.split.train.count + run->experiment.split.validation.count;
}

static void add_kept_epochs(Text *out, const RunResult *run)
{
    int count = run->model->member_count;
    text_add(out, count == 1 ? "Kept epoch " : "Kept epochs ");
    for (int i = 0; i < count; i++)
        text_addf(out, "%d, ", run->fit.kept_epochs[i]);
    text_addf(out, "%s best on %s\n", count == 1 ? "the" : "each member's",
              count_of(out->arena, run->experiment.split.validation.count, "validation row"));
}

static void add_training(Text *out, const RunResult *run)
{
    const TrainResult *training = &run->fit.overall;
    text_addf(out, "Trained on %s for %s in %.2f s (%s, %s)",
              count_of(out->arena, run->fit.row_count, "row"),
              count_of(out->arena, training->history.count, "epoch"),
              training->compile_seconds + training->train_seconds, engine_name(training->engine),
              count_of(out->arena, (size_t)training->threads, "thread"));
    text_add(out, training->stop == STOP_PATIENCE    ? ", until it stopped gaining\n"
                  : training->stop == STOP_CONVERGED ? ", until it converged\n"
                  : training->stop == STOP_GOAL      ? ", until it reached the goal\n"
                                                     : "\n");
    if (run->experiment.split.validation.count > 0 && training->kept_epoch > 0)
        add_kept_epochs(out, run);
    else if (training->history.count > 0)
        text_addf(out, "The last epoch's training loss was %.4g\n",
                  training->history.items[training->history.count - 1].train);
}

/* `screen` is the terminal that will show it, or NULL if it is to have no pictures. */
static void summarize(Text *out, const RunResult *run, const RunResult *refit, const char *path,
                      FILE *screen)
{
    summarize_model(out, run->model);
    add_training(out, run);
    if (screen)
        add_run_pictures(out, run, takes_colour(screen));
    if (run->scores.row_count > 0)
        summarize_scores(out, run->model, &run->scores, "test row");
    else
        text_add(out, "No rows were held back for testing, so there are no scores\n");
    text_add(out, "\n");
    if (refit->model)
        text_addf(out, "Trained again with the test rows, on %s in all; that model has no scores\n",
                  count_of(out->arena, rows_in_all(refit), "row"));
    text_addf(out, "Saved %s\n", string_escaped(out->arena, path));
}

static json_t *run_json(const RunResult *run, const RunResult *refit, double start)
{
    const TrainResult *training = &run->fit.overall;
    json_t *history = json_array();
    for (size_t i = 0; i < training->history.count; i++)
        json_push(history, json_pack("{sI so so}", "epoch", (json_int_t)i + 1, "train",
                                     number_json(training->history.items[i].train), "validation",
                                     number_json(training->history.items[i].validation)));

    json_t *json = json_object();
    json_put(json, "engine", json_string(engine_name(training->engine)));
    json_put(json, "threads", json_integer(training->threads));
    json_put(json, "parameters", json_integer((json_int_t)model_parameter_count(run->model)));
    json_put(json, "epochs", json_integer((json_int_t)training->history.count));
    json_put(json, "kept_epoch", json_integer(training->kept_epoch));
    json_put(json, "rows",
             json_pack("{sI sI sI}", "train", (json_int_t)run->experiment.split.train.count,
                       "validation", (json_int_t)run->experiment.split.validation.count, "test",
                       (json_int_t)run->scores.row_count));
    json_put(json, "seconds",
             json_pack("{sf sf sf sf}", "read", run->experiment.read_seconds, "compile",
                       training->compile_seconds, "train", training->train_seconds, "total",
                       clock_seconds() - start));
    json_put(json, "history", history);
    json_put(json, "test", metrics_json(run->model, run->scores.model));
    json_put(json, "baseline",
             json_pack("{so so}", "constant", metrics_json(run->model, run->scores.constant),
                       "linear", metrics_json(run->model, run->scores.linear)));
    if (refit->model)
        json_put(json, "refit",
                 json_pack("{sI sf}", "rows", (json_int_t)rows_in_all(refit), "seconds",
                           refit->fit.overall.compile_seconds + refit->fit.overall.train_seconds));
    return json;
}

static Status run_program(Invocation *invocation)
{
    double start = clock_seconds();
    RunResult run, refit = {0};
    if (invocation->refit && invocation->test && !file_can_be_read_twice(invocation->test))
        return wrong_call(invocation,
                          "`--refit` reads the `--test` file twice, so it can't be a pipe");
    const char *path = invocation->output;
    if (!path)
        path = default_output(invocation, ".netm");
    const Program *program = read_program(invocation, invocation->operands[0]);
    OutputFile *file = program ? open_output(invocation, path) : NULL;
    if (!file || !prepare(invocation, program, &run, &refit) ||
        !train_and_save(invocation, &run, &refit, path, file))
        return STATUS_FAILED;

    show_diagnostics(invocation);
    if (invocation->report)
        invocation->report_page = report_run(invocation->arena, report_title(invocation), run.model,
                                             &run.fit.overall, &run.scores);
    Text out = {.arena = invocation->arena};
    FILE *stream = strcmp(path, "-") == 0 ? stderr : stdout;
    if (invocation->json)
        print_json(&out, run_json(&run, &refit, start));
    else
        summarize(&out, &run, &refit, path,
                  is_terminal(stream) && !invocation->quiet ? stream : NULL);
    fputs(text_string(&out), stream);
    return STATUS_OK;
}

const Command run_command = {
    "run",
    "MODEL.net DATA.csv",
    "Train a network, score it on rows that it has not seen, and save it.",
    "output test refit from checkpoint set engine threads json report data",
    run_program,
};
