/* netc explain: a saved model and a table in; what its predictions rest on out. */

#include "cli/explain_rows.h"
#include "cli/explanation.h"
#include "cli/summary.h"
#include "pipeline/model/model_file.h"
#include "tools/report/report.h"

static bool explain_columns(Invocation *invocation, const Model *model, FILE *output)
{
    Arena *arena = invocation->arena;
    Diagnostics *diags = invocation->diags;
    RowSource *stream = open_rows(invocation, invocation->operands[1], &model->columns);
    Explanation explanation;
    if (!stream || !explain_source(arena, model, stream, invocation->engine, &explanation, diags))
        return false;

    show_diagnostics(invocation);
    if (invocation->report)
        invocation->report_page =
            report_explain(arena, report_title(invocation), model, &explanation);
    Text out = {.arena = arena};
    if (invocation->json)
        print_json(&out, explanation_json(model, &explanation));
    else
        summarize_explanation(&out, model, &explanation, takes_colour(output));
    fputs(text_string(&out), output);
    return true;
}

static Status explain(Invocation *invocation)
{
    if (!invocation->rows && (invocation->against || invocation->keep.count > 0))
        return wrong_call(invocation, "`--%s` goes with `--rows`",
                          invocation->against ? "against" : "keep");
    if (invocation->rows && invocation->report)
        return wrong_call(invocation, "`--rows` writes a table, and has no report");
    const Model *model = model_load(invocation->arena, invocation->operands[0], invocation->diags);
    OutputFile *file =
        model ? open_output(invocation, invocation->output ? invocation->output : "-") : NULL;
    bool sound =
        file && (invocation->rows ? explain_rows(invocation, model, output_stream(file))
                                  : explain_columns(invocation, model, output_stream(file)));
    return sound && output_commit(file, invocation->diags) ? STATUS_OK : STATUS_FAILED;
}

const Command explain_command = {
    "explain",
    "MODEL.netm DATA.csv",
    "Show which columns a model relies on and how, or each row's reasons.",
    "rows against keep verbatim output engine threads json report data",
    explain,
};
