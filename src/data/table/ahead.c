#include "data/table/ahead.h"

static void shift_values(Arena *arena, Column *column, const uint32_t *later, size_t row_count)
{
    const Column from = *column;
    if (from.field.kind == KIND_CATEGORY)
        column->codes = ARENA_ARRAY(arena, int32_t, row_count);
    else
        column->numbers = ARENA_ARRAY(arena, double, row_count);
    column->field.missing_count = 0;
    for (uint32_t row = 0; row < row_count; row++) {
        if (from.field.kind == KIND_CATEGORY)
            column->codes[row] = later[row] == NO_ROW ? LEVEL_MISSING : from.codes[later[row]];
        else
            column->numbers[row] = later[row] == NO_ROW ? NAN : from.numbers[later[row]];
        column->field.missing_count += isnan(column_value(column, row));
    }
}

size_t table_add_ahead(Arena *arena, Table *table, size_t column, int steps, const char *name)
{
    Column added = table->columns[column];
    added.field.name = name;
    added.field.ahead = steps;
    Arena *scratch = arena_new(arena);
    shift_values(arena, &added, timeline_shifted(scratch, table->timeline, table->row_count, steps),
                 table->row_count);
    arena_free(scratch);

    LIST(Column) columns = {table->columns, .count = table->column_count};
    LIST_PUSH(arena, columns, added);
    const char **names = ARENA_ARRAY(arena, const char *, columns.count);
    for (size_t i = 0; i < columns.count; i++)
        names[i] = columns.items[i].field.name;
    table->columns = columns.items;
    table->names = name_index_new(arena, names, columns.count);
    return table->column_count++;
}

Table table_as_read(const Table *table)
{
    Table plain = *table;
    plain.timeline = NULL;
    while (plain.columns[plain.column_count - 1].field.ahead)
        plain.column_count--;
    return plain;
}

Schema schema_as_read(const Schema *schema)
{
    Schema plain = *schema;
    plain.targets = (TargetFieldsList){0};
    while (plain.count > 0 && plain.fields[plain.count - 1].ahead)
        plain.count--;
    return plain;
}
