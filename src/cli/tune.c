/* netc tune: searches for better values of a program's `let`s, and writes the program. */
#include "base/clock.h"
#include "cli/cli.h"
#include "tools/report/results.h"

static struct {
    int trials;
    double seconds;
} options = {.seconds = INFINITY};

static const Option own_options[] = {
    {"trials", "COUNT", "the most trials to run; 30 unless `--time` is given",
     .count = &options.trials},
    {"time", "SECONDS", "search for about this long: 90, 90s, 5m or 1h",
     .seconds = &options.seconds},
    {0},
};

/* The file that is there may be the result of a whole search, so part of one goes beside it. */
static OutputFile *spare_earlier_result(Invocation *invocation, OutputFile *file)
{
    if (!output_replaces_file(file))
        return file;
    const char *stem = without_extension(invocation->arena, invocation->written, "net");
    return open_file(invocation, unfinished_path(invocation->arena, stem, "net"), "-o",
                     FILE_PROGRAM);
}

static bool tune_program(Invocation *invocation)
{
    const Program *program = read_program(invocation);
    OutputFile *file = program ? open_output(invocation, ".tuned.net", FILE_PROGRAM) : NULL;
    Experiment experiment;
    if (!file || !open_experiment(invocation, program, &experiment))
        return false;

    TuneRequest request = {&experiment,
                           options.trials ? options.trials : usual_trials(options.seconds),
                           fmax(options.seconds - (clock_seconds() - invocation->start), 0),
                           invocation->engine,
                           show_progress(invocation, 0),
                           catch_signals()};
    TuneResult result;
    bool searched = tune(invocation->arena, &request, &result, invocation->diags);
    invocation->signal = *request.interrupt;
    if (!searched || (result.was_interrupted && !(file = spare_earlier_result(invocation, file))))
        return false;
    show_diagnostics(invocation);
    fputs(result.program, output_stream(file));
    if (!output_commit(file, invocation->diags))
        return false;
    report_tune(report_begin(invocation), &result);
    return true;
}

const Command tune_command = {
    "tune",
    "MODEL.net DATA.csv...",
    "Search for better hyperparameters (`let`s), and write the program with them.",
    .run = tune_program,
    .shared = WITH_OUTPUT | WITH_SET | WITH_ENGINE | WITH_REPORT | WITH_JSON | WITH_TABLE |
              WITH_RANKS | WITH_VERBOSE,
    .options = own_options,
};
