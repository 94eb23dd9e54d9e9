/* netc cv: scores a program by cross-validation. */
#include "cli/cli.h"
#include "tools/report/results.h"
#include "tools/report/rows.h"

static struct {
    int folds;
    const char *predictions;
    Strings keep;
    bool verbatim;
} options = {.folds = USUAL_FOLDS};

static const Option own_options[] = {
    {"folds", "COUNT", "the number of folds; the default is 5", .count = &options.folds},
    {"predictions", "FILE", "write each row's out-of-fold prediction",
     .text = &options.predictions},
    {"keep", "COLUMN,...", "copy these columns into the predictions", .names = &options.keep},
    {"verbatim", NULL, "don't escape text that a spreadsheet would run as a formula",
     .flag = &options.verbatim},
    {0},
};

static bool cv(Invocation *invocation)
{
    if (options.folds < 2 || options.folds > MAX_FOLDS)
        return wrong_call(invocation, "`--folds` takes a number from 2 to %d", MAX_FOLDS);
    if (options.keep.count > 0 && !options.predictions)
        return wrong_call(invocation, "`--keep` goes with `--predictions`");
    Arena *arena = invocation->arena;
    Diagnostics *diags = invocation->diags;
    OutputFile *file = NULL;
    Experiment experiment;
    if ((options.predictions &&
         !(file = open_file(invocation, options.predictions, "--predictions", FILE_TABLE))) ||
        !open_experiment(invocation, read_program(invocation), &experiment))
        return false;
    RowsRequest rows = {invocation->table, &invocation->table_options, options.keep,
                        invocation->engine, .verbatim = options.verbatim};
    if (!choose_rows_format(&rows, options.predictions, diags))
        return false;
    RowSource *kept = NULL;
    if (options.keep.count > 0 &&
        !(kept = open_kept_columns(arena, experiment.bound, &rows, diags)))
        return false;

    CvRequest request = {&experiment, options.folds, invocation->engine,
                         show_progress(invocation, 0), .keeps_answers = file != NULL};
    CvResult result;
    if (!cross_validate(arena, &request, &result, diags) ||
        (file &&
         (!write_fold_predictions(arena, &result, &rows, kept, output_stream(file), diags) ||
          !output_commit(file, diags))))
        return false;
    report_cv(report_begin(invocation), &result);
    return true;
}

const Command cv_command = {
    "cv",
    "MODEL.net DATA.csv...",
    "Score a program by cross-validation.",
    .run = cv,
    .shared =
        WITH_SET | WITH_ENGINE | WITH_REPORT | WITH_JSON | WITH_TABLE | WITH_RANKS | WITH_VERBOSE,
    .options = own_options,
};
