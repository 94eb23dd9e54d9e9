/* netc cv: scores a program by cross-validation. */
#include "cli/cli.h"
#include "tools/report/results.h"

static struct {
    int folds;
} options = {.folds = 5};

static const Option own_options[] = {
    {"folds", "COUNT", "how many folds; 5 unless given", .count = &options.folds},
    {0},
};

static bool cv(Invocation *invocation)
{
    if (options.folds < 2 || options.folds > MAX_FOLDS)
        return wrong_call(invocation, "`--folds` takes a number from 2 to %d", MAX_FOLDS);
    Experiment experiment;
    if (!open_experiment(invocation, read_program(invocation), &experiment))
        return false;

    CvRequest request = {&experiment, options.folds, invocation->engine,
                         show_progress(invocation, 0)};
    CvResult result;
    if (!cross_validate(invocation->arena, &request, &result, invocation->diags))
        return false;
    report_cv(report_begin(invocation), &result);
    return true;
}

const Command cv_command = {
    "cv",
    "MODEL.net DATA.csv",
    "Score a program by cross-validation.",
    .run = cv,
    .shared = WITH_SET | WITH_ENGINE | WITH_REPORT | WITH_JSON | WITH_TABLE,
    .options = own_options,
};
