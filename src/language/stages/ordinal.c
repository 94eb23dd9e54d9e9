/* `ordinal`: a category whose levels have an order becomes its place in that order. */
#include "base/suggest.h"
#include "core/graph/arithmetic.h"
#include "data/table/names.h"
#include "language/stages/search.h"
#include "language/stages/stage.h"

static const char *const *value_texts(Arena *arena, const Value *list)
{
    const char **texts = ARENA_ARRAY(arena, const char *, list->list.count);
    for (size_t i = 0; i < list->list.count; i++)
        texts[i] = list->list.items[i].text;
    return texts;
}

/* Each unit's table has an entry for an unseen level, then one for each code. */
static void ordinal(Lowering *lowering, const Call *call, Signal *signal)
{
    Arena *arena = lowering->graph->arena;
    const Value *listed = call_argument(call, "levels");
    const NameIndex *order = name_index_new(arena, value_texts(arena, listed), listed->list.count);
    int *lengths = ARENA_ARRAY(arena, int, signal->width);
    int total = 0;
    for (int unit = 0; unit < signal->width; unit++)
        total += lengths[unit] = 1 + signal->levels[unit].count;

    Tensor *ranks = tensor_named(lowering->graph->arena, "ordinal.rank", TYPE_F64, total);
    double middle = (double)(listed->list.count - 1) / 2;
    for (int unit = 0, at = 0; unit < signal->width; unit++) {
        for (int code = CODE_UNSEEN; code < signal->levels[unit].count; code++) {
            size_t rank = code == CODE_UNSEEN
                              ? NAME_NOT_FOUND
                              : name_index_find(order, signal->levels[unit].names[code]);
            tensor_set(ranks, at++, 0, rank == NAME_NOT_FOUND ? middle : (double)rank);
        }
    }
    Node *code = signal->node;
    Tables tables = tables_of(graph_tensor(lowering->graph, ranks), lengths, signal->width);
    signal->node =
        node_select(node_equal(code, code), tables_entry(&tables, node_plus(code, 1)), code);
}

typedef struct {
    Arena *arena;
    const Value *listed;
    bool distinct;
} Distinctness;

static void check_distinct(void *context)
{
    Distinctness *it = context;
    const char *const *names = value_texts(it->arena, it->listed);
    const NameIndex *index = name_index_new(it->arena, names, it->listed->list.count);
    for (size_t i = 0; i < it->listed->list.count; i++)
        it->distinct &= name_index_find(index, names[i]) == i;
}

static const char *ordinal_objection(const Call *call)
{
    const Value *listed = call_argument(call, "levels");
    if (listed->list.count < 2)
        return "`ordinal` needs two levels or more, from the lowest to the highest";
    Distinctness check = {arena_new(NULL), listed, true};
    bool finished = arena_try(check_distinct, &check);
    arena_free(check.arena);
    if (!finished)
        arena_out_of_memory();
    return check.distinct ? NULL : "`ordinal` lists a level twice";
}

/* A listed level has a rank even if no training row has it, so the field must know it. */
static void keep_levels(Arena *arena, Field *field, const char *const *listed, size_t count)
{
    Levels old = field->levels;
    const NameIndex *index = levels_index(arena, &old);
    const char **names = ARENA_ARRAY(arena, const char *, old.count + count);
    bool *kept = ARENA_ARRAY(arena, bool, old.count + count);
    for (int code = 0; code < old.count; code++) {
        names[code] = old.names[code];
        kept[code] = field->kept_levels && field->kept_levels[code];
    }
    for (size_t i = 0; i < count; i++) {
        size_t code = name_index_find(index, listed[i]);
        if (code == NAME_NOT_FOUND) {
            code = (size_t)field->levels.count++;
            names[code] = listed[i];
        }
        kept[code] = true;
    }
    field->levels.names = names;
    field->kept_levels = kept;
}

static bool check_levels(Arena *arena, const Call *call, const Table *table, Field *field,
                         Diagnostics *diags)
{
    if (field->kind != KIND_CATEGORY)
        return true;
    const Value *levels = call_argument(call, "levels");
    const char *const *listed = value_texts(arena, levels);
    const NameIndex *order = name_index_new(arena, listed, levels->list.count);
    const Levels *present = &table->columns[field->column].field.levels;
    for (int code = 0; code < present->count; code++) {
        const char *level = present->names[code];
        if (name_index_find(order, level) != NAME_NOT_FOUND)
            continue;
        Diag *diag =
            diag_error(diags, levels->span, "`%s` has the level \"%s\", which this list lacks",
                       field->name, level);
        const char *nearest = suggest_nearest(level, listed, levels->list.count);
        if (nearest)
            diag_help(diag, "add it in its place, or spell \"%s\" as the table does", nearest);
        else
            diag_help(diag, "add it in its place, or list it under `missing` in `data`");
        return false;
    }
    keep_levels(arena, field, listed, levels->list.count);
    return true;
}

static const Stage stages[] = {
    {
        {"ordinal",
         "Ordinal encoding: a level's place in the list, counted from 0.  The list must have every "
         "level of the table; one that turns up later gets the middle.",
         .params = {{"levels", .accepts = ACCEPTS_LIST | ACCEPTS_TEXT}}, ordinal_objection},
        IN_INPUTS,
        .takes = KIND_CATEGORY,
        .gives = KIND_NUMBER,
        .gaps = GAPS_PASSED,
        .prepare = ordinal,
        .check = check_levels,
    },
};

const Choices ordinal_stages = CHOICES(stages);
