/* netc explain: shows what a saved model's predictions rest on. */
#include "cli/cli.h"
#include "tools/report/results.h"
#include "tools/report/rows.h"

static struct {
    Strings keep;
    bool rows, verbatim;
    Strings against;
} options;

static const Option own_options[] = {
    {"keep", "COLUMN,...", "copy these columns into the output", .names = &options.keep},
    {"rows", NULL, "write each column's contribution (Shapley value) to each prediction",
     .flag = &options.rows},
    {"against", "DATA.csv", "with --rows: take the baseline from this table",
     .table = &options.against},
    {"verbatim", NULL, "don't escape text that a spreadsheet would run as a formula",
     .flag = &options.verbatim},
    {0},
};

static bool explain_rows(Invocation *invocation, const Model *model, OutputFile *file)
{
    RowsRequest request = {invocation->table, &invocation->table_options,
                           options.keep,      invocation->engine,
                           options.verbatim,  .json = invocation->json};
    if (!choose_rows_format(&request, invocation->output, invocation->diags))
        return false;
    RowExplainer *explainer =
        row_explainer_open(invocation->arena, model, &request,
                           options.against.count ? &options.against : NULL, invocation->diags);
    show_diagnostics(invocation);
    if (!explainer || !write_attributions(explainer, output_stream(file)) ||
        !output_commit(file, invocation->diags))
        return false;
    if (invocation->report_path)
        draw_attributions(report_begin(invocation), explainer);
    return true;
}

static bool explain_columns(Invocation *invocation, const Model *model, OutputFile *file)
{
    RowSource *rows = open_rows(invocation, model);
    Scores scores;
    Explanation explanation;
    if (!rows || !explain_source(invocation->arena, model, rows, invocation->engine, &scores,
                                 &explanation, invocation->diags))
        return false;
    invocation->result_file = file;
    report_explanation(report_begin(invocation), model, &scores, &explanation);
    return true;
}

static bool explain(Invocation *invocation)
{
    if (!options.rows && (options.against.count || options.keep.count > 0))
        return wrong_call(invocation, "`--%s` goes with `--rows`",
                          options.against.count ? "against" : "keep");
    const Model *model = read_model(invocation);
    FileKind kind = options.rows && !invocation->json ? FILE_TABLE : FILE_TEXT;
    OutputFile *file = model ? open_output(invocation, NULL, kind) : NULL;
    return file && (options.rows ? explain_rows : explain_columns)(invocation, model, file);
}

const Command explain_command = {
    "explain",
    "MODEL.netm DATA.csv...",
    "Show feature importance and partial dependence, or explain each prediction.",
    .run = explain,
    .shared = WITH_OUTPUT | WITH_ENGINE | WITH_REPORT | WITH_JSON | WITH_TABLE,
    .options = own_options,
};
