#include "data/table/stack.h"

#include <math.h>
#include <string.h>

#include "data/table/levels.h"
#include "data/table/lookalikes.h"
#include "data/table/names.h"

static void stack_numbers(Arena *arena, Column *column, size_t rows, const Column *below,
                          size_t more)
{
    double *numbers = ARENA_ARRAY(arena, double, rows + more);
    memcpy(numbers, column->numbers, rows * sizeof *numbers);
    memcpy(numbers + rows, below->numbers, more * sizeof *numbers);
    column->numbers = numbers;
    if (below->field.kind != KIND_EMPTY) {
        column->field.minimum = fmin(column->field.minimum, below->field.minimum);
        column->field.maximum = fmax(column->field.maximum, below->field.maximum);
        column->field.whole &= below->field.whole;
    }
}

static void stack_texts(Arena *arena, Column *column, size_t rows, const Column *below, size_t more)
{
    CellText *texts = ARENA_ARRAY(arena, CellText, rows + more);
    for (size_t row = 0; row < rows + more; row++)
        texts[row] = row < rows     ? column->texts[row]
                     : below->texts ? below->texts[row - rows]
                                    : cell_text("");
    column->texts = texts;
}

static void recode(Arena *arena, const Column *from, size_t rows, const NameIndex *index,
                   Column *to, int32_t *codes)
{
    size_t *new_code = ARENA_ARRAY(arena, size_t, from->field.levels.count);
    for (int code = 0; code < from->field.levels.count; code++) {
        new_code[code] = name_index_find(index, from->field.levels.names[code]);
        to->level_rows[new_code[code]] += from->level_rows[code];
    }
    for (size_t row = 0; row < rows; row++)
        codes[row] = from->codes[row] < 0 ? from->codes[row] : (int32_t)new_code[from->codes[row]];
}

static void stack_levels(Arena *arena, Column *column, size_t rows, const Column *below,
                         size_t more)
{
    const Column above = *column;
    const NameIndex *known = levels_index(arena, &above.field.levels);
    LIST(const char *) names = {0};
    for (int code = 0; code < above.field.levels.count; code++)
        LIST_PUSH(arena, names, above.field.levels.names[code]);
    for (int code = 0; code < below->field.levels.count; code++)
        if (name_index_find(known, below->field.levels.names[code]) == NAME_NOT_FOUND)
            LIST_PUSH(arena, names, below->field.levels.names[code]);
    sort_levels(arena, names.items, names.count);
    column->field.levels = (Levels){(int)names.count, names.items, above.field.levels.exact};

    const NameIndex *index = levels_index(arena, &column->field.levels);
    column->level_rows = ARENA_ARRAY(arena, size_t, column->field.levels.count);
    column->codes = ARENA_ARRAY(arena, int32_t, rows + more);
    recode(arena, &above, rows, index, column, column->codes);
    recode(arena, below, more, index, column, column->codes + rows);
}

/* The column of `bottom` that goes on from one of `top`, or NULL after an error. */
static const Column *continuation(const Table *top, size_t position, Table *bottom,
                                  Diagnostics *diags)
{
    const Column *column = &top->columns[position];
    size_t found = top->form.header ? table_find_column(bottom, column->field.name) : position;
    if (found >= bottom->column_count) {
        diag_error(diags, NO_SPAN, "%s has no column `%s`", bottom->name, column->field.name);
        return NULL;
    }
    if ((column->field.kind == KIND_CATEGORY && !table_read_as_text(bottom, &found, 1, diags)) ||
        !table_check_column(bottom, found, NO_SPAN, diags))
        return NULL;
    const Column *below = &bottom->columns[found];
    if (below->field.kind == column->field.kind || below->field.kind == KIND_EMPTY)
        return below;
    diag_error(diags, NO_SPAN, "the type of `%s` is %s in %s, but %s in %s", column->field.name,
               kind_name(column->field.kind), top->name, kind_name(below->field.kind),
               bottom->name);
    return NULL;
}

Table *table_stack(Arena *arena, const Table *top, Table *bottom, const bool *wanted,
                   Diagnostics *diags)
{
    Table *stack = ARENA_COPY(arena, Table, top, 1);
    stack->name = string_format(arena, "%s followed by %s", top->name, bottom->name);
    stack->row_count += stack->added_rows = bottom->row_count;
    stack->columns = ARENA_COPY(arena, Column, top->columns, top->column_count);
    if (stack->row_count > UINT32_MAX) {
        diag_error(diags, NO_SPAN, "%s has too many rows", stack->name);
        return NULL;
    }
    Column blank = {0}; /* the unwanted columns share its gaps */
    for (size_t i = 0; i < top->column_count; i++) {
        Column *column = &stack->columns[i];
        if (!wanted[i]) {
            if (!blank.numbers)
                column_clear(arena, &blank, stack->row_count);
            blank.field.name = column->field.name;
            *column = blank;
            continue;
        }
        const Column *below = continuation(top, i, bottom, diags);
        if (!below)
            return NULL;
        column_settle(column); /* no one file has its rows */
        column->field.missing_count += below->field.missing_count;
        if (column->field.kind == KIND_CATEGORY && below->field.kind == KIND_CATEGORY)
            stack_levels(arena, column, top->row_count, below, bottom->row_count);
        else
            stack_numbers(arena, column, top->row_count, below, bottom->row_count);
        if (column->texts)
            stack_texts(arena, column, top->row_count, below, bottom->row_count);
    }
    return stack;
}
