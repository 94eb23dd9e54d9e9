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

static bool keep_rows(void *sampler, const RowSource *source)
{
    sampler_add(sampler, source);
    return true;
}

bool evaluate_and_sample(Arena *arena, const Model *model, RowSource *source, Engine engine,
                         size_t most, Batch *sample)
{
    Sampler *sampler = sampler_new(source, most);
    bool sound = evaluate_model(arena, model, source,
                                (ScoreOptions){engine, .visit = keep_rows, .visitor = sampler},
                                &(Scores){0});
    *sample = sampler_rows(sampler, source);
    return sound;
}
