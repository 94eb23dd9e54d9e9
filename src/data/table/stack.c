#include "data/table/stack.h"

#include <math.h>
#include <string.h>

#include "data/table/levels.h"
#include "data/table/names.h"

static void stack_numbers(Arena *arena, Column *column, size_t rows, const Column *below,
                          size_t more)
{
    double *numbers = ARENA_ARRAY(arena, double, rows + more);
    memcpy(numbers, column->numbers, rows * sizeof *numbers);
    memcpy(numbers + rows, below->numbers, more * sizeof *numbers);
    column->numbers = numbers;
    if (below->type != COLUMN_EMPTY) {
        column->minimum = fmin(column->minimum, below->minimum);
        column->maximum = fmax(column->maximum, below->maximum);
        column->whole &= below->whole;
    }
}

static void recode(Arena *arena, const Column *from, size_t rows, const NameIndex *index,
                   Column *to, int32_t *codes)
{
    size_t *new_code = ARENA_ARRAY(arena, size_t, from->level_count);
    for (size_t code = 0; code < from->level_count; code++) {
        new_code[code] = name_index_find(index, from->levels[code]);
        to->level_rows[new_code[code]] += from->level_rows[code];
    }
    for (size_t row = 0; row < rows; row++)
        codes[row] = from->codes[row] < 0 ? from->codes[row] : (int32_t)new_code[from->codes[row]];
}

static void stack_levels(Arena *arena, Column *column, size_t rows, const Column *below,
                         size_t more)
{
    const Column above = *column;
    const NameIndex *known = name_index_new(arena, above.levels, above.level_count);
    column->levels = ARENA_ARRAY(arena, const char *, above.level_count + below->level_count);
    for (size_t code = 0; code < above.level_count; code++)
        column->levels[code] = above.levels[code];
    for (size_t code = 0; code < below->level_count; code++)
        if (name_index_find(known, below->levels[code]) == NAME_NOT_FOUND)
            column->levels[column->level_count++] = below->levels[code];
    sort_levels(arena, column->levels, column->level_count);

    const NameIndex *index = name_index_new(arena, column->levels, column->level_count);
    column->level_rows = ARENA_ARRAY(arena, size_t, column->level_count);
    column->codes = ARENA_ARRAY(arena, int32_t, rows + more);
    recode(arena, &above, rows, index, column, column->codes);
    recode(arena, below, more, index, column, column->codes + rows);
}

/* The column of `bottom` that goes on from one of `top`, or NULL after an error. */
static const Column *continuation(const Table *top, size_t position, Table *bottom,
                                  Diagnostics *diags)
{
    const Column *column = &top->columns[position];
    size_t found = top->form.header ? table_find_column(bottom, column->name) : position;
    if (found >= bottom->column_count) {
        diag_error(diags, NO_SPAN, "%s has no column `%s`", bottom->name, column->name);
        return NULL;
    }
    if ((column->type == COLUMN_CATEGORY && !table_read_as_text(bottom, &found, 1, diags)) ||
        !table_check_column(bottom, found, NO_SPAN, diags))
        return NULL;
    const Column *below = &bottom->columns[found];
    if (below->type == column->type || below->type == COLUMN_EMPTY)
        return below;
    diag_error(diags, NO_SPAN, "the type of `%s` is %s in %s, but %s in %s", column->name,
               column_type_name(column->type), top->name, column_type_name(below->type),
               bottom->name);
    return NULL;
}

Table *table_stack(Arena *arena, const Table *top, Table *bottom, const bool *wanted,
                   Diagnostics *diags)
{
    Table *stack = ARENA_COPY(arena, Table, top, 1);
    stack->name = string_format(arena, "%s followed by %s", top->name, bottom->name);
    stack->row_count += bottom->row_count;
    stack->columns = ARENA_COPY(arena, Column, top->columns, top->column_count);
    if (stack->row_count > UINT32_MAX) {
        diag_error(diags, NO_SPAN, "%s has too many rows", stack->name);
        return NULL;
    }
    for (size_t i = 0; i < top->column_count; i++) {
        Column *column = &stack->columns[i];
        if (!wanted[i]) {
            *column = (Column){.name = column->name, .type = COLUMN_EMPTY};
            continue;
        }
        const Column *below = continuation(top, i, bottom, diags);
        if (!below)
            return NULL;
        column->missing_count += below->missing_count;
        if (column->type == COLUMN_CATEGORY && below->type == COLUMN_CATEGORY)
            stack_levels(arena, column, top->row_count, below, bottom->row_count);
        else
            stack_numbers(arena, column, top->row_count, below, bottom->row_count);
    }
    return stack;
}
