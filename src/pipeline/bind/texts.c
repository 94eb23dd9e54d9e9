/* The reader only guesses which columns are free text, so a program's use of one overrules it. */
#include "pipeline/bind/binder.h"

/* KIND_PROSE, KIND_CATEGORY for any other use, or KIND_EMPTY if the line takes a column as it
 * comes. */
static Kind kind_wanted(const Line *line, Place place)
{
    if (place == IN_OUTPUTS || (line->formula && line->formula->kind != FORMULA_INPUT))
        return KIND_CATEGORY;
    const Stage *first = line->stages.count > 0 ? stage_of(line->stages.items[0]) : NULL;
    if (first && first->takes == KIND_PROSE)
        return KIND_PROSE;
    return !first || first->expand || first->takes & KIND_PROSE ? KIND_EMPTY : KIND_CATEGORY;
}

static void add_wants(const Lines *lines, Place place, unsigned *wants)
{
    for (size_t i = 0; i < lines->count; i++)
        for (size_t k = 0; k < lines->items[i].selectors.count; k++)
            wants[lines->items[i].fields[k]] |= kind_wanted(&lines->items[i], place);
}

static bool check_device(const Binder *binder, const Lines *inputs)
{
    for (size_t i = 0; i < inputs->count && !can_read_text(binder); i++) {
        const Line *line = &inputs->items[i];
        for (size_t k = 0; k < line->selectors.count; k++) {
            if (binder->columns[line->fields[k]].kind != KIND_PROSE)
                continue;
            diag_help(diag_error(binder->diags, line->selectors.items[k].span,
                                 "a `device` can't take the stage `text`, which `%s` needs",
                                 line->selectors.items[k].name),
                      "leave out the column; or leave out `device`, and use few `buckets` and "
                      "`netc emit --float`");
            return false;
        }
    }
    return true;
}

bool settle_texts(Binder *binder, const Lines *inputs, const Lines *outputs)
{
    Table *table = binder->table;
    unsigned *wants = ARENA_ARRAY(binder->arena, unsigned, binder->column_count);
    add_wants(inputs, IN_INPUTS, wants);
    add_wants(outputs, IN_OUTPUTS, wants);
    for (size_t i = 0; i < binder->column_count && table->format; i++) {
        Column *column = &table->columns[i];
        Kind wanted = wants[i] & KIND_CATEGORY ? KIND_CATEGORY : (Kind)wants[i];
        if (!wanted || column->field.declared ||
            (column->field.kind == KIND_PROSE) == (wanted == KIND_PROSE))
            continue;
        if (!table->format->retyped(table, i, wanted, column, binder->diags))
            return false;
        binder->columns[i] = field_of_column(table, i);
    }
    return check_device(binder, inputs);
}
