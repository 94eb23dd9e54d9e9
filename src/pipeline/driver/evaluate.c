#include "pipeline/driver/evaluate.h"

#include "pipeline/advice/advice.h"

bool evaluate_model(Arena *arena, const Model *model, RowSource *source, ScoreOptions options,
                    Scores *scores)
{
    if (!score_source(arena, model, source, options, scores))
        return false;
    advise_on_scores(model, scores, source->diags);
    return true;
}
