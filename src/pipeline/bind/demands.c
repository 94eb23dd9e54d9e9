/* Input lines that name their columns in; errors out, where a column lacks what a stage needs. */
#include "base/suggest.h"
#include "pipeline/bind/binder.h"

/* A listed level has a rank even if no training row has it, so the field must know it. */
static void keep_levels(Arena *arena, Field *field, const char *const *listed, size_t count)
{
    Levels old = field->levels;
    const NameIndex *index = name_index_new(arena, old.names, (size_t)old.count);
    const char **names = ARENA_ARRAY(arena, const char *, old.count + count);
    bool *quoted = ARENA_ARRAY(arena, bool, old.count + count);
    for (int code = 0; code < old.count; code++) {
        names[code] = old.names[code];
        quoted[code] = field->quoted_levels && field->quoted_levels[code];
    }
    for (size_t i = 0; i < count; i++) {
        size_t code = name_index_find(index, listed[i]);
        if (code == NAME_NOT_FOUND) {
            code = (size_t)field->levels.count++;
            names[code] = listed[i];
        }
        quoted[code] = true;
    }
    field->levels.names = names;
    field->quoted_levels = quoted;
}

static bool meet_ordinal(const Binder *binder, const Call *call, Field *field)
{
    const Value *levels = call_argument(call, "levels");
    const char *const *listed = value_texts(binder->arena, levels);
    const NameIndex *order = name_index_new(binder->arena, listed, levels->list.count);
    const Column *column = &binder->table->columns[field->column];
    for (size_t code = 0; code < column->level_count; code++) {
        const char *level = column->levels[code];
        if (name_index_find(order, level) != NAME_NOT_FOUND)
            continue;
        Diag *diag =
            diag_error(binder->diags, levels->span,
                       "`%s` has the level \"%s\", which this list lacks", field->name, level);
        const char *nearest = suggest_nearest(level, listed, levels->list.count);
        if (nearest)
            diag_help(diag, "add it in its place, or spell \"%s\" as the table does", nearest);
        else
            diag_help(diag, "add it in its place, or list it under `missing` in `data`");
        return false;
    }
    keep_levels(binder->arena, field, listed, levels->list.count);
    return true;
}

bool imputes_from_values(const Call *call)
{
    return call_is(call, "impute") && call_argument(call, "how")->kind == VALUE_CHOICE;
}

static bool meet_impute(const Binder *binder, const Call *call, const Field *field)
{
    if (binder->table->columns[field->column].type != COLUMN_EMPTY)
        return true;
    diag_help(diag_error(binder->diags, call->span, "`%s` has no value to impute from in %s",
                         field->name, binder->table->name),
              "take the column off this line, or use a table in which it has values");
    return false;
}

bool meet_demands(Binder *binder, const Lines *inputs)
{
    bool sound = true;
    for (const Line *line = inputs->items; line != inputs->items + inputs->count; line++) {
        for (size_t i = 0; i < line->stages.count; i++) {
            const Call *call = line->stages.items[i];
            bool met = true;
            for (size_t k = 0; k < line->selectors.count && met; k++) {
                Field *field = &binder->columns[line->fields[k]];
                if (call_is(call, "ordinal") && field->kind == KIND_CATEGORY)
                    met = meet_ordinal(binder, call, field);
                else if (imputes_from_values(call))
                    met = meet_impute(binder, call, field);
            }
            sound &= met;
        }
    }
    return sound;
}
