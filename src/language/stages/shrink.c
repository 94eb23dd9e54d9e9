#include "language/stages/shrink.h"

#include <math.h>

/* A stage whose first argument says how many units it gives. */
typedef struct {
    const char *name;
    int least;
    bool may_grow; /* past the full model's size */
} SizedStage;

static const SizedStage sized_stages[] = {
    {"periodic", 0, true}, {"embed", 1, true},     {"spline", 1, false},
    {"steps", 1, true},    {"spectrum", 1, false}, {"kernels", 1, false},
};

static const SizedStage *sized_stage(const Call *call)
{
    for (size_t i = 0; i < COUNT_OF(sized_stages); i++)
        if (call_is(call, sized_stages[i].name))
            return &sized_stages[i];
    return NULL;
}

/* The new size is no choice of the recipe's, which would compare equal to any other. */
static const Call *resized(Arena *arena, const Call *call, const char *name, double size)
{
    const Call *copy = call_with(arena, call, name, size);
    ((Value *)call_argument(copy, name))->is_recipes = false;
    return copy;
}

static const Call *with_fewer_knots(Arena *arena, const Call *call, double scale)
{
    const double least_gaps = 4;
    double gaps = call_number(call, "knots") - 1;
    return resized(arena, call, "knots",
                   1 + fmin(gaps, fmax(least_gaps, round(gaps * sqrt(scale) / 2))));
}

static const Call *with_items(Arena *arena, const Call *call, const bool *has_item)
{
    Value *arguments =
        ARENA_COPY(arena, Value, call->arguments, signature_param_count(call->signature));
    const Value *all = call->arguments;
    arguments->list.count = arguments->list.capacity = 0;
    for (size_t i = 0; i < all->list.count; i++)
        if (has_item[i])
            LIST_PUSH(arena, arguments->list, all->list.items[i]);
    if (arguments->list.count == 0)
        LIST_PUSH(arena, arguments->list, all->list.items[0]);
    return ARENA_COPY(arena, Call, (&(Call){call->signature, call->span, arguments}), 1);
}

static double shrunk_size(const Call *call, Shrinkage how)
{
    const SizedStage *stage = sized_stage(call);
    double size =
        round(call->arguments->number * (stage->may_grow ? how.scale : fmin(how.scale, 1)));
    return fmax(call_is(call, "embed") ? fmin(size, how.levels - 1) : size, stage->least);
}

Pipeline stages_shrunk(Arena *arena, Pipeline stages, Shrinkage how)
{
    const Value *list = stages_list(stages);
    Pipeline kept = {0};
    for (size_t i = 0; i < stages.count; i++) {
        const Call *call = call_is(stages.items[i], "onehot") ? how.embedding : stages.items[i];
        if (call_is(call, "weigh") || call_is(call, "select") || call_has(call, TRAIT_LINEAR))
            continue;
        if (how.has_item && list && list == call->arguments)
            call = with_items(arena, call, how.has_item);
        if (call_is(call, "quantile") || call_is(call, "spline"))
            call = with_fewer_knots(arena, call, how.scale);
        if (sized_stage(call))
            call = resized(arena, call, call->signature->params->name, shrunk_size(call, how));
        if (!sized_stage(call) || is_switched_on(call))
            LIST_PUSH(arena, kept, call);
    }
    return kept;
}

const Value *stages_list(Pipeline stages)
{
    for (size_t i = 0; i < stages.count; i++) {
        const Call *call = stages.items[i];
        if ((call_is(call, "stats") || call_is(call, "lag")) && call->arguments->kind == VALUE_LIST)
            return call->arguments;
    }
    return NULL;
}

bool stages_are_plain(Pipeline stages)
{
    for (size_t i = 0; i < stages.count; i++) {
        const Call *call = stages.items[i];
        if (call_is(call, "quantile") || (sized_stage(call) && !call_is(call, "embed")))
            return false;
    }
    return true;
}

bool stages_reject_rows(Pipeline stages)
{
    for (size_t i = 0; i < stages.count; i++)
        if (call_is(stages.items[i], "valid") && call_number(stages.items[i], "required") != 0)
            return true;
    return false;
}

Bulk stages_bulk(Pipeline stages, Shrinkage how)
{
    enum { ENTRIES_FOR_KNOT = 4 }; /* a place and a value, each twice as wide as a level's entry */
    Arena *arena = arena_new(NULL);
    Bulk bulk = {.units = 1};
    for (size_t i = 0; i < stages.count; i++) {
        const Call *call = call_is(stages.items[i], "onehot") ? how.embedding : stages.items[i];
        double size = sized_stage(call) ? shrunk_size(call, how) : 1;
        if (sized_stage(call))
            bulk.units *= call_has(call, TRAIT_TRAINS) ? size + call_is(call, "periodic")
                                                       : size / call->arguments->number;
        if (call_is(call, "embed"))
            bulk.entries += size * how.levels;
        if (call_is(call, "quantile") || call_is(call, "spline"))
            bulk.entries += size * ENTRIES_FOR_KNOT *
                            call_number(with_fewer_knots(arena, call, how.scale), "knots");
    }
    arena_free(arena);
    return bulk;
}
