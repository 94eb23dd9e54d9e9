#include "pipeline/model/scored_series.h"

#include "data/open.h"
#include "data/table/ahead.h"

/* Point each of the file's own fields at its column, unless it has no name.  An optional last one
 * may be dropped.  Text after the model's `own` fields is only to group rows by, and is taken as
 * the table has it. */
static bool attach_fields(Table *table, Field *fields, int own, int *count, Diagnostics *diags)
{
    for (int i = 0; i < *count; i++) {
        Field *field = &fields[i];
        if (field->ahead || !field->name)
            continue;
        field->column = table_find_column(table, field->name);
        if (i >= own && field->kind == KIND_TEXT && field->column != NAME_NOT_FOUND) {
            size_t column = field->column;
            *field = table->columns[column].field;
            field->column = column;
            if (!table_check_column(table, column, NO_SPAN, diags))
                return false;
        } else if (field->column == NAME_NOT_FOUND && field->is_optional) {
            --*count;
        } else if (!table_attach(table, field, diags)) {
            return false;
        }
    }
    return true;
}

static void add_later_columns(Arena *arena, const Model *model, Table *table, Field *fields)
{
    const Lines *lines = &model->bound->program.outputs;
    for (const Line *line = lines->items; line < lines->items + lines->count; line++) {
        for (size_t i = 0; line->present && i < line->selectors.count; i++) {
            Field *later = &fields[line->fields[i]];
            later->column = table_add_ahead(arena, table, fields[line->present[i]].column,
                                            later->ahead, later->name);
        }
    }
}

/* The table with its timeline, and the rows on which an answer is due.  NULL after an error. */
static Table *read_series(Arena *arena, const Model *model, const Strings *paths, Schema own,
                          Schema *wanted, const TableOptions *options, RowSet *due,
                          Diagnostics *diags)
{
    Field *fields = (Field *)wanted->fields;
    Table *table = table_read_as(arena, paths, &own, options, diags);
    if (!table || !attach_fields(table, fields, model->columns.count, &wanted->count, diags))
        return NULL;
    const Series *series = model->bound->series;
    table->timeline = timeline_of_table(arena, table, series_columns(arena, series, fields, table),
                                        series->rhythm, diags);
    return table->timeline && timeline_due_rows(arena, table, due, diags) ? table : NULL;
}

/* It is no batch of the table that the model was bound to. */
static Batch batch_of_file(Arena *arena, const Table *table, const Schema *schema)
{
    Batch batch = batch_of_table(arena, table, schema);
    size_t *lines = ARENA_ARRAY(arena, size_t, table->row_count);
    for (size_t row = 0; row < table->row_count; row++)
        lines[row] = table_line(table, row);
    batch.table = NULL;
    batch.lines = lines;
    return batch;
}

RowSource *open_scored_series(Arena *arena, const Model *model, const Strings *paths,
                              const Schema *schema, const TableOptions *options, Diagnostics *diags)
{
    Schema wanted = *schema;
    Field *fields = ARENA_COPY(arena, Field, schema->fields, schema->count);
    wanted.fields = fields;
    RowSet due;
    Table *table = read_series(arena, model, paths, schema_as_read(&model->columns), &wanted,
                               options, &due, diags);
    if (!table)
        return NULL;
    add_later_columns(arena, model, table, fields);
    StepCounts counts = {0};
    for (size_t row = 0; row < table->row_count; row++)
        step_counts_add(&counts, &table->timeline->ticks[row]);
    step_counts_report(&counts, table->name, SEVERITY_WARNING, diags);

    Batch batch = batch_of_file(arena, table, &wanted);
    RowSet rows = rows_with_targets(arena, &batch, &wanted, due);
    if (!report_due_rows(model->bound, table->name, rows.count, due.count, diags))
        return NULL;
    RowSource *source = source_of_batch(arena, &batch, &wanted, rows, diags);
    source->is_whole_file = true;
    return source;
}

RowSource *open_whole_series(Arena *arena, const Model *model, const Strings *paths,
                             const TableOptions *options, Diagnostics *diags)
{
    Schema wanted = model->columns;
    Field *fields = ARENA_COPY(arena, Field, wanted.fields, wanted.count);
    bool *is_needed = ARENA_ARRAY(arena, bool, wanted.count);
    series_mark_fields(model->bound->series, is_needed);
    LIST(Field) needed = {0};
    for (int i = 0; i < wanted.count; i++) {
        if (i < model->inputs.count || is_needed[i])
            LIST_PUSH(arena, needed, fields[i]);
        else
            fields[i].name = NULL;
    }
    Schema own = schema_as_read(&wanted);
    own.fields = needed.items;
    own.count = (int)needed.count;
    wanted.fields = fields;
    RowSet due;
    const Table *table = read_series(arena, model, paths, own, &wanted, options, &due, diags);
    if (!table)
        return NULL;
    wanted = (Schema){fields, .count = model->inputs.count};
    Batch batch = batch_of_file(arena, table, &wanted);
    return source_of_batch(arena, &batch, &wanted, due, diags);
}
