/* netc eval: a saved model and a table with known targets in, scores out. */
#include "cli/cli.h"
#include "cli/summary.h"
#include "pipeline/model/model_file.h"
#include "tools/report/report.h"

static Status evaluate(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Diagnostics *diags = invocation->diags;
    const Model *model = model_load(arena, invocation->operands[0], diags);
    if (!model)
        return STATUS_FAILED;
    RowSource *stream = open_rows(invocation, invocation->operands[1], &model->columns);
    Scores scores;
    if (!stream ||
        !score_source(arena, model, stream, (ScoreOptions){.engine = invocation->engine}, &scores))
        return STATUS_FAILED;

    show_diagnostics(invocation);
    if (invocation->report)
        invocation->report_page = report_eval(arena, report_title(invocation), model, &scores);
    Text out = {.arena = arena};
    if (invocation->json)
        print_json(&out, metrics_json(model, scores.model));
    else
        summarize_scores(&out, model, &scores, "row");
    fputs(text_string(&out), stdout);
    return STATUS_OK;
}

const Command eval_command = {
    "eval",
    "MODEL.netm DATA.csv",
    "Score a saved model on a table.",
    "engine threads json report data",
    evaluate,
};
