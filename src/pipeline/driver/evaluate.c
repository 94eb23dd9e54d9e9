#include "pipeline/driver/evaluate.h"

#include "pipeline/advice/advice.h"
#include "pipeline/model/weight_column.h"
#include "pipeline/score/learnt_rows.h"

bool evaluate_model(Arena *arena, const Model *model, RowSource *source, ScoreOptions options,
                    Scores *scores)
{
    warn_of_training_periods(source, model);
    if (!score_source(arena, model, source, options, scores))
        return false;
    advise_on_scores(model, scores, source->diags);
    return true;
}

bool evaluate_table(Arena *arena, const Model *model, const Strings *paths,
                    const TableOptions *table_options, const char *by, ScoreOptions options,
                    Scores *scores, Diagnostics *diags)
{
    RowSource *rows = open_grouped_rows(arena, model, paths, by, table_options, diags);
    if (!rows)
        return false;
    skip_training_periods(rows, model);
    options.by = by ? grouping_by_field(arena, rows, model->columns.count) : NULL;
    options.by_series = true;
    return evaluate_model(arena, model, rows, options, scores);
}
