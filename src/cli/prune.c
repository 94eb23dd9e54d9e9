/* netc prune: saves a model without its idle units. */
#include <math.h>

#include "cli/cli.h"
#include "pipeline/model/model_file.h"
#include "tools/report/results.h"

#define DEFAULT_THRESHOLD 0.05

static struct {
    double threshold, tolerance;
} options = {.threshold = NAN, .tolerance = 0.01};

static const Option own_options[] = {
    {"threshold", "SD",
     "remove units that vary less than this; by default, 0.05 or what is tolerable",
     .amount = &options.threshold, .expects = "a number of 0 or more"},
    {"tolerance", "SHARE", "the most that an output's error may rise; the default is 0.01",
     .amount = &options.tolerance, .expects = "a number of 0 or more"},
    {0},
};

static bool prune(Invocation *invocation)
{
    Diagnostics *diags = invocation->diags;
    if (!invocation->output)
        return wrong_call(invocation, "`netc prune` needs a file to write, as in `-o small.netm`");
    const Model *model = read_model(invocation);
    OutputFile *file = model ? open_output(invocation, NULL, FILE_MODEL) : NULL;
    RowSource *rows = file ? open_rows(invocation, model) : NULL;
    bool backs_off = isnan(options.threshold);
    PruneOptions how = {backs_off ? DEFAULT_THRESHOLD : options.threshold, options.tolerance,
                        backs_off, invocation->engine};
    PruneResult result;
    if (!rows || !prune_and_score(invocation->arena, model, rows, how, &result, diags) ||
        !prune_is_tolerable(&result, options.tolerance, diags) ||
        !model_save(result.pruned.model, file, diags))
        return false;
    report_prune(report_begin(invocation), &result);
    return true;
}

const Command prune_command = {
    "prune",
    "MODEL.netm DATA.csv...",
    "Remove the units that hardly vary on a table, and save the smaller model.",
    .run = prune,
    .shared = WITH_OUTPUT | WITH_ENGINE | WITH_JSON | WITH_TABLE,
    .options = own_options,
};
