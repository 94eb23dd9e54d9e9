#include "language/stages/line.h"

#include <string.h>

Signal line_shape(Arena *arena, const Line *line, const Field *fields)
{
    int width = line->formula ? 1 : (int)line->selectors.count;
    const char **names = ARENA_ARRAY(arena, const char *, width);
    Levels *levels = ARENA_ARRAY(arena, Levels, width);
    for (int unit = 0; unit < width; unit++) {
        names[unit] = line->formula ? line->name : fields[line->fields[unit]].name;
        levels[unit] = fields[line->fields[unit]].levels;
    }
    bool computed = line->formula && line->formula->kind != FORMULA_INPUT;
    return (Signal){.width = width,
                    .kind = computed ? KIND_NUMBER : fields[line->fields[0]].kind,
                    .names = names,
                    .levels = levels};
}

const char *stage_scope(Arena *arena, const Line *line, size_t stage)
{
    return string_format(arena, "%s.stage%zu", line->scope, stage + 1);
}

const Call *lowering_enter_stage(Lowering *lowering, const Line *line, size_t stage)
{
    Arena *arena = lowering->graph->arena;
    const Call *call = line->stages.items[stage];
    lowering_enter(lowering, stage_scope(arena, line, stage));
    lowering->line = line;
    lowering->stage = stage;
    if (lowering->labels || lowering->for_integers)
        lowering->label = string_format(arena, "%s.%s", line->scope, call->signature->name);
    lowering_mark(lowering, lowering->label, call->signature->name, call->span);
    return call;
}

static bool texts_equal(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

static bool formulas_equal(const Formula *a, const Formula *b)
{
    if (a == b || !a || !b)
        return a == b;
    if (a->kind != b->kind || a->number != b->number || a->index != b->index ||
        !texts_equal(a->text, b->text))
        return false;
    const Function *f = a->function, *g = b->function;
    bool equal =
        f == g || (f->body && f->param_count == g->param_count && formulas_equal(f->body, g->body));
    for (int i = 0; equal && f && i < f->param_count; i++)
        equal = formulas_equal(a->arguments[i], b->arguments[i]);
    return equal;
}

static bool calls_equal(const Call *a, const Call *b);

static bool values_equal(const Value *a, const Value *b)
{
    bool equal = a->kind == b->kind && (a->number == b->number || a->is_recipes) &&
                 texts_equal(a->text, b->text) && a->list.count == b->list.count &&
                 pipelines_equal(&a->pipeline, &b->pipeline) &&
                 formulas_equal(a->formula, b->formula) &&
                 (!a->choice || calls_equal(a->choice, b->choice));
    for (size_t i = 0; equal && i < a->list.count; i++)
        equal = values_equal(&a->list.items[i], &b->list.items[i]);
    return equal;
}

static bool calls_equal(const Call *a, const Call *b)
{
    bool equal = a->signature == b->signature;
    for (int i = 0; equal && i < signature_param_count(a->signature); i++)
        equal = values_equal(&a->arguments[i], &b->arguments[i]);
    return equal;
}

bool pipelines_equal(const Pipeline *a, const Pipeline *b)
{
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = calls_equal(a->items[i], b->items[i]);
    return equal;
}

bool line_equal(const Line *a, const Line *b)
{
    bool equal = texts_equal(a->name, b->name) && formulas_equal(a->formula, b->formula) &&
                 pipelines_equal(&a->stages, &b->stages) &&
                 a->selectors.count == b->selectors.count;
    for (size_t i = 0; equal && i < a->selectors.count; i++)
        equal = texts_equal(a->selectors.items[i].name, b->selectors.items[i].name);
    return equal;
}

bool lines_equal(const Lines *a, const Lines *b)
{
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = line_equal(&a->items[i], &b->items[i]);
    return equal;
}

void lines_mark_fields(const Lines *lines, bool *marks)
{
    for (size_t i = 0; i < lines->count; i++)
        for (size_t k = 0; k < lines->items[i].selectors.count; k++)
            marks[lines->items[i].fields[k]] = true;
}
