/* netc predict: a saved model and a table in, a CSV row for each of its rows out. */
#include "cli/cli.h"
#include "pipeline/model/model_file.h"
#include "tools/report/predictions.h"

static Status predict(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Diagnostics *diags = invocation->diags;
    const Model *model = model_load(arena, invocation->operands[0], diags);
    OutputFile *file =
        model ? open_output(invocation, invocation->output ? invocation->output : "-") : NULL;
    PredictionJob job = {invocation->operands[1], &invocation->table_options,
                         invocation->keep.items,  invocation->keep.count,
                         invocation->engine,      invocation->strict,
                         invocation->verbatim,    invocation->json};
    return file && write_predictions(arena, model, &job, file, diags) ? STATUS_OK : STATUS_FAILED;
}

const Command predict_command = {
    "predict",
    "MODEL.netm DATA.csv",
    "Write a saved model's prediction for each row of a table, as CSV.",
    "output keep strict verbatim engine threads json data",
    predict,
};
