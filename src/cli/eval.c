/* netc eval: scores a saved model on a table with known targets. */
#include "cli/cli.h"
#include "pipeline/driver/evaluate.h"
#include "tools/report/results.h"

static bool evaluate(Invocation *invocation)
{
    const Model *model = read_model(invocation);
    RowSource *rows = model ? open_rows(invocation, invocation->operands[1], model) : NULL;
    Scores scores;
    if (!rows ||
        !evaluate_model(invocation->arena, model, rows,
                        (ScoreOptions){invocation->engine,
                                       .keeps_rows = invocation->report_path ? ROWS_TO_EXPLAIN : 0},
                        &scores))
        return false;
    report_scores(report_begin(invocation), model, &scores,
                  importance_on_sample(invocation->arena, model, &scores, invocation->engine));
    return true;
}

const Command eval_command = {
    "eval",
    "MODEL.netm DATA.csv",
    "Score a saved model on a table.",
    .run = evaluate,
    .shared = WITH_ENGINE | WITH_REPORT | WITH_JSON | WITH_TABLE,
};
