#include "core/integer/assembly.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "runtime/counts.h"

Assembly *assembly_new(Arena *arena, size_t input_count)
{
    Assembly *it = ARENA_NEW(arena, Assembly);
    *it = (Assembly){arena, .program = ARENA_NEW(arena, IntegerProgram),
                     .computed = dictionary_new(arena)};
    for (size_t i = 0; i < input_count; i++)
        LIST_PUSH(arena, it->makers, 0);
    return it;
}

IntegerStep step_of_one(Arena *arena, IntegerOp op, const char *label, bool is_guarded,
                        const int64_t *args)
{
    IntegerStep step = {op, label, .is_guarded = is_guarded};
    for (IntegerArg k = 0; k < ARG_COUNT; k++)
        if (step_has_arg(&step, k))
            LIST_PUSH(arena, step.args[k], args[k]);
    return step;
}

/* All that decides what an item of a loop computes. */
static CellText computation_of(Arena *arena, const IntegerStep *item)
{
    Text key = {.arena = arena};
    text_addf(&key, "%d %d %d", (int)item->op, item->is_narrow, item->is_guarded);
    for (int k = 0; k < MAX_INTEGER_OPERANDS + ARG_COUNT; k++) {
        Integers list = k < ARG_COUNT ? item->args[k] : item->operands[k - ARG_COUNT];
        text_addf(&key, " %lld", list.count ? (long long)*list.items : 0);
    }
    return (CellText){key.bytes, key.length};
}

int64_t assembly_add(Assembly *assembly, PendingStep step)
{
    int64_t first = (int64_t)assembly->makers.count;
    if (!step.block && integer_is_loop(step.step.op)) {
        size_t at = dictionary_add(assembly->computed, computation_of(assembly->arena, &step.step));
        if (at < assembly->results.count)
            return assembly->results.items[at];
        LIST_PUSH(assembly->arena, assembly->results, first);
    }
    LIST_PUSH(assembly->arena, assembly->pending, step);
    for (size_t i = 0; i < step_result_count(&step.step); i++)
        LIST_PUSH(assembly->arena, assembly->makers, assembly->pending.count);
    return first;
}

static void append(Arena *arena, Integers *list, Integers more)
{
    for (size_t i = 0; i < more.count; i++)
        LIST_PUSH(arena, *list, more.items[i]);
}

static bool holds_at(Integers list, size_t at, Integers run)
{
    return at + run.count <= list.count &&
           memcmp(list.items + at, run.items, run.count * sizeof *run.items) == 0;
}

int64_t assembly_entries(Assembly *assembly, Integers entries)
{
    size_t at = 0;
    while (at < assembly->program->entries.count &&
           !holds_at(assembly->program->entries, at, entries))
        at++;
    if (at == assembly->program->entries.count)
        append(assembly->arena, &assembly->program->entries, entries);
    return (int64_t)at;
}

int64_t assembly_knots(Assembly *assembly, Integers xs, Integers ys)
{
    IntegerProgram *program = assembly->program;
    size_t at = 0;
    while (at < program->knot_x.count &&
           !(holds_at(program->knot_x, at, xs) && holds_at(program->knot_y, at, ys)))
        at++;
    if (at == program->knot_x.count) {
        append(assembly->arena, &program->knot_x, xs);
        append(assembly->arena, &program->knot_y, ys);
    }
    return (int64_t)at;
}

/* Steps are sorted by these, and those that agree in all but the last share a loop. */
enum { KEY_DEPTH, KEY_BLOCK, KEY_OP, KEY_FORM, KEY_VARIANT, KEY_PLACE, KEY_COUNT };

typedef struct {
    int64_t key[KEY_COUNT];
    bool is_live;
} StepRank;

static int compare_ranks(const void *left, const void *right)
{
    const StepRank *a = left, *b = right;
    for (int k = 0; k < KEY_COUNT; k++)
        if (a->key[k] != b->key[k])
            return a->key[k] < b->key[k] ? -1 : 1;
    return 0;
}

/* A step comes as early as its operands allow, and a block as early as all of its steps can. */
static StepRank *rank_steps(const Assembly *it)
{
    StepRank *ranks = ARENA_ARRAY(it->arena, StepRank, it->pending.count);
    int64_t *block_depths = ARENA_ARRAY(it->arena, int64_t, it->block_count + 1);
    for (size_t at = 0; at < it->pending.count; at++) {
        const PendingStep *own = &it->pending.items[at];
        int64_t depth = 0, form = own->step.is_guarded * 2 + own->step.is_narrow;
        for (int k = 0; k < MAX_INTEGER_OPERANDS; k++) {
            form *= 2;
            for (size_t i = 0; i < own->step.operands[k].count; i++) {
                size_t maker = it->makers.items[own->step.operands[k].items[i]];
                if (maker-- == 0)
                    continue;
                const int64_t *key = ranks[maker].key;
                depth = LARGER(depth, 1 + LARGER(key[KEY_DEPTH], block_depths[key[KEY_BLOCK]]));
                form |= it->pending.items[maker].step.is_narrow;
            }
        }
        if (own->block)
            block_depths[own->block] = LARGER(block_depths[own->block], depth);
        ranks[at] = (StepRank){{depth, own->block, own->step.op, form, own->variant, (int64_t)at},
                               own->step.op == INTEGER_CHECK};
    }
    for (StepRank *rank = ranks; rank < ranks + it->pending.count; rank++)
        rank->key[KEY_DEPTH] = LARGER(rank->key[KEY_DEPTH], block_depths[rank->key[KEY_BLOCK]]);
    return ranks;
}

static void mark_live(const Assembly *it, StepRank *ranks, int64_t slot)
{
    if (it->makers.items[slot])
        ranks[it->makers.items[slot] - 1].is_live = true;
}

static void find_live(const Assembly *it, StepRank *ranks)
{
    for (size_t i = 0; i < it->program->outputs.count; i++)
        mark_live(it, ranks, it->program->outputs.items[i].slot);
    for (size_t at = it->pending.count; at-- > 0;)
        for (int k = 0; k < MAX_INTEGER_OPERANDS && ranks[at].is_live; k++)
            for (size_t i = 0; i < it->pending.items[at].step.operands[k].count; i++)
                mark_live(it, ranks, it->pending.items[at].step.operands[k].items[i]);
}

/* Sorting has shuffled its operands within their block, so the weights follow. */
static void sort_operands(Arena *arena, IntegerStep *dense)
{
    Integers slots = dense->operands[0];
    const int64_t *weights = ARENA_COPY(arena, int64_t, dense->weights.items, dense->weights.count);
    int64_t first = *slots.items;
    for (size_t i = 0; i < slots.count; i++)
        first = SMALLER(first, slots.items[i]);
    for (size_t i = 0; i < slots.count; i++) {
        for (size_t row = 0; row < dense->weights.count; row += slots.count)
            dense->weights.items[row + (size_t)(slots.items[i] - first)] = weights[row + i];
        slots.items[i] = first + (int64_t)i;
    }
}

static void join(Arena *arena, IntegerStep *loop, const IntegerStep *item)
{
    for (int k = 0; k < MAX_INTEGER_OPERANDS; k++)
        append(arena, &loop->operands[k], item->operands[k]);
    for (int k = 0; k < ARG_COUNT; k++)
        append(arena, &loop->args[k], item->args[k]);
}

IntegerProgram *assembly_finish(Assembly *assembly)
{
    IntegerProgram *program = assembly->program;
    StepRank *ranks = rank_steps(assembly);
    find_live(assembly, ranks);
    qsort(ranks, assembly->pending.count, sizeof *ranks, compare_ranks);

    int64_t *slots =
        ARENA_ARRAY(assembly->arena, int64_t, assembly->makers.count); /* by provisional slot */
    size_t *first_results = ARENA_ARRAY(assembly->arena, size_t, assembly->pending.count + 1);
    for (size_t slot = assembly->makers.count; slot-- > 0;) {
        slots[slot] = (int64_t)slot;
        first_results[assembly->makers.items[slot]] = slot;
    }
    int64_t next = (int64_t)program->inputs.count;
    const StepRank *last = NULL;
    for (const StepRank *rank = ranks; rank < ranks + assembly->pending.count; rank++) {
        if (!rank->is_live)
            continue;
        IntegerStep *step = &assembly->pending.items[rank->key[KEY_PLACE]].step;
        for (int k = 0; k < MAX_INTEGER_OPERANDS; k++)
            for (size_t i = 0; i < step->operands[k].count; i++)
                step->operands[k].items[i] = slots[step->operands[k].items[i]];
        for (size_t i = 0; i < step_result_count(step); i++)
            slots[first_results[rank->key[KEY_PLACE] + 1] + i] = next++;
        if (step->op == INTEGER_DENSE)
            sort_operands(assembly->arena, step);
        if (last && integer_is_loop(step->op) &&
            memcmp(last->key, rank->key, KEY_PLACE * sizeof *rank->key) == 0)
            join(assembly->arena, &program->steps.items[program->steps.count - 1], step);
        else
            LIST_PUSH(assembly->arena, program->steps, *step);
        last = rank;
    }
    for (size_t i = 0; i < program->outputs.count; i++)
        program->outputs.items[i].slot = slots[program->outputs.items[i].slot];
    return program;
}
