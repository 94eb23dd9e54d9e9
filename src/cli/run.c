/* netc run: trains a program on a table, scores it and saves the model. */
#include "cli/cli.h"
#include "data/open.h"
#include "pipeline/model/model_file.h"
#include "tools/report/results.h"

static struct {
    Strings test;
    const char *from;
    bool refit;
    double checkpoint;
} options = {.checkpoint = 60};

static const Option own_options[] = {
    {"test", "FILE", "use this table as the test set, instead of splitting one off",
     .table = &options.test},
    {"refit", NULL, "after scoring, train again with the test rows too", .flag = &options.refit},
    {"from", "OLD.netm", "warm start: continue from this model's preprocessing and weights",
     .text = &options.from, .is_input = true},
    {"checkpoint", "SECONDS", "save the weights so far this often; the default is 60",
     .seconds = &options.checkpoint},
    {0},
};

static bool run_program(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Diagnostics *diags = invocation->diags;
    if (options.refit && !table_can_be_read_twice(&options.test))
        return wrong_call(invocation,
                          "`--refit` reads the `--test` file twice, so it can't be a pipe");
    RunRequest request = {read_program(invocation),
                          invocation->table,
                          .engine = invocation->engine,
                          .test_paths = options.test.count ? &options.test : NULL,
                          .test_options = &invocation->table_options,
                          .refits_on_test = options.refit,
                          .with_linear = true,
                          .with_advice = true,
                          .keeps_test_rows = invocation->report_path};
    OutputFile *file = request.program ? open_output(invocation, ".netm", FILE_MODEL) : NULL;
    RunResult run;
    if (!file || (options.from && !(request.start = model_load(arena, options.from, diags))) ||
        !run_prepare(arena, &request, &run, diags) ||
        !ranks_agree(invocation, &run.experiment, request.start) ||
        (run.refit && !ranks_agree(invocation, &run.refit->experiment, NULL)) ||
        !train_and_save(invocation, &run, file, options.checkpoint))
        return false;
    report_run(report_begin(invocation), &run);
    return true;
}

const Command run_command = {
    "run",
    "MODEL.net DATA.csv...",
    "Train a model, score it on a held-out test set, and save it.",
    .run = run_program,
    .shared = WITH_OUTPUT | WITH_SET | WITH_ENGINE | WITH_REPORT | WITH_JSON | WITH_TABLE |
              WITH_RANKS | WITH_VERBOSE,
    .options = own_options,
};
