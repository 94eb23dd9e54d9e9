/* netc eval: scores a saved model on a table with known targets. */
#include "cli/cli.h"
#include "pipeline/driver/evaluate.h"
#include "tools/report/results.h"

static struct {
    const char *by;
} options;

static const Option own_options[] = {
    {"by", "COLUMN", "also score the rows of each of its values", .text = &options.by},
    {0},
};

static bool evaluate(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    const Model *model = read_model(invocation);
    ScoreOptions how = {invocation->engine,
                        .keeps_rows = invocation->report_path ? ROWS_TO_EXPLAIN : 0};
    Scores scores;
    if (!model || !evaluate_table(arena, model, invocation->table, &invocation->table_options,
                                  options.by, how, &scores, invocation->diags))
        return false;
    report_scores(report_begin(invocation), model, &scores,
                  importance_on_sample(arena, model, &scores, invocation->engine));
    return true;
}

const Command eval_command = {
    "eval",
    "MODEL.netm DATA.csv...",
    "Score a saved model on a table.",
    .run = evaluate,
    .shared = WITH_ENGINE | WITH_REPORT | WITH_JSON | WITH_TABLE | WITH_THRESHOLD,
    .options = own_options,
};
