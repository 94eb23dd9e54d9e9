#include "core/jit/cache.h"

#include <search.h>
#include <string.h>

#include "base/text.h"

/* Everything but where the operands are. */
static const char *signature_of(Arena *arena, const Kernel *kernel)
{
    Text text = {.arena = arena};
    text_addf(&text, "%d %d %d %d %d %d %d", kernel->kind, kernel->extent[0], kernel->extent[1],
              kernel->extent[2], kernel->rows_axis, kernel->split_axis, kernel->granule);
    for (int k = 0; k < kernel->operand_count; k++) {
        const Operand *operand = &kernel->operands[k];
        text_addf(&text, ",%zu %zu %zu %d", operand->stride[0], operand->stride[1],
                  operand->stride[2], operand->entries);
    }
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *step = &kernel->instructions[i];
        text_addf(&text, ";%d %d %d %d %d %d %a", step->kind, step->op, step->args[0],
                  step->args[1], step->args[2], step->operand, step->number);
    }
    return text_string(&text);
}

static int compare(const void *a, const void *b)
{
    return strcmp(((const Routine *)a)->signature, ((const Routine *)b)->signature);
}

Routine *cache_find(Cache *cache, Arena *scratch, const Kernel *kernel)
{
    Routine wanted = {.signature = signature_of(scratch, kernel)};
    Routine **found = tfind(&wanted, &cache->tree, compare);
    if (found)
        return *found;
    Routine *routine = ARENA_NEW(cache->arena, Routine);
    routine->signature = string_duplicate(cache->arena, wanted.signature);
    routine->name = string_format(cache->arena, "kernel%zu", cache->count++);
    if (!tsearch(routine, &cache->tree, compare))
        arena_out_of_memory();
    return routine;
}

void cache_free(Cache *cache)
{
    while (cache->tree)
        tdelete(*(Routine **)cache->tree, &cache->tree, compare);
    arena_free(cache->arena);
}
