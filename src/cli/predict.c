/* netc predict: writes a saved model's answers for each row of a table. */
#include "cli/cli.h"
#include "tools/report/rows.h"

static struct {
    Strings keep;
    bool strict, verbatim;
} options;

static const Option own_options[] = {
    {"keep", "COLUMN,...", "copy these columns into the output", .names = &options.keep},
    {"strict", NULL, "fail on unseen categories, unexpected missing values and extreme values",
     .flag = &options.strict},
    {"verbatim", NULL, "don't escape text that a spreadsheet would run as a formula",
     .flag = &options.verbatim},
    {0},
};

static bool predict(Invocation *invocation)
{
    const Model *model = read_model(invocation);
    FileKind kind = invocation->json ? FILE_TEXT : FILE_TABLE;
    OutputFile *file = model ? open_output(invocation, NULL, kind) : NULL;
    RowsRequest request = {invocation->table, &invocation->table_options,
                           options.keep,      invocation->engine,
                           options.verbatim,  .json = invocation->json};
    return file && choose_rows_format(&request, invocation->output, invocation->diags) &&
           write_predictions(invocation->arena, model, &request, options.strict,
                             output_stream(file), invocation->diags) &&
           output_commit(file, invocation->diags);
}

const Command predict_command = {
    "predict",
    "MODEL.netm DATA.csv...",
    "Write a saved model's prediction for each row of a table, as CSV or Parquet.",
    .run = predict,
    .shared = WITH_OUTPUT | WITH_ENGINE | WITH_JSON | WITH_TABLE | WITH_THRESHOLD,
    .options = own_options,
};
