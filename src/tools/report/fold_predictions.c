/* Writes a cross-validation's out-of-fold predictions, in the order of the table's rows. */
#include <string.h>

#include "data/open.h"
#include "data/table/dictionary.h"
#include "tools/report/row_writer.h"

/* Only a table of several files has the first of these written. */
enum { ITS_FILE, LINE, FOLD, FIXED_COUNT };

/* The folds' answers side by side.  A fold that never saw some class lacks its probability, which
 * is 0, and numbers the other classes in its own way. */
typedef struct {
    Dictionary *names;
    LIST(Field) fields;
    LIST(Dictionary *) labels; /* of each field */
} MergedAnswers;

/* Add the field unless it is there, and return its labels so far. */
static Dictionary *merge_field(Arena *arena, MergedAnswers *merged, const Field *field)
{
    size_t position = dictionary_add(merged->names, cell_text(field->name));
    if (position < merged->labels.count)
        return merged->labels.items[position];
    Dictionary *labels = dictionary_new(arena);
    LIST_PUSH(arena, merged->fields, *field);
    LIST_PUSH(arena, merged->labels, labels);
    return labels;
}

static MergedAnswers merge_answers(Arena *arena, const CvResult *result)
{
    /* The fullest goes first, so that a target's columns stay together. */
    const FoldAnswers *fullest = result->answers;
    for (int i = 1; i < result->fold_count; i++)
        if (result->answers[i].schema.count > fullest->schema.count)
            fullest = &result->answers[i];
    MergedAnswers merged = {.names = dictionary_new(arena)};
    for (int i = -1; i < result->fold_count; i++) {
        const Schema *schema = i < 0 ? &fullest->schema : &result->answers[i].schema;
        for (const Field *field = schema->fields; field < schema->fields + schema->count; field++) {
            Dictionary *labels = merge_field(arena, &merged, field);
            for (int level = 0; level < field->levels.count; level++)
                dictionary_add(labels, cell_text(field->levels.names[level]));
        }
    }
    for (size_t i = 0; i < merged.fields.count; i++) {
        size_t count = dictionary_count(merged.labels.items[i]);
        const char **names = ARENA_ARRAY(arena, const char *, count);
        for (size_t k = 0; k < count; k++)
            names[k] = dictionary_text(merged.labels.items[i], k).bytes;
        merged.fields.items[i].levels = (Levels){(int)count, .names = names};
    }
    return merged;
}

/* A row of values for each of the table's rows.  Those that no fold held out have fold 0. */
static double *values_by_row(Arena *arena, const CvResult *result, const MergedAnswers *merged)
{
    const Table *table = result->data->table;
    size_t width = FIXED_COUNT + merged->fields.count;
    double *all = ARENA_ARRAY(arena, double, table->row_count *width);
    for (int fold = 0; fold < result->fold_count; fold++) {
        const FoldAnswers *own = &result->answers[fold];
        for (int k = 0; k < own->schema.count; k++) {
            const Field *field = &own->schema.fields[k];
            size_t position = dictionary_find(merged->names, cell_text(field->name));
            for (size_t i = 0; i < own->rows.count; i++) {
                double *row = all + own->rows.items[i] * width;
                double value = own->values[i * (size_t)own->schema.count + (size_t)k];
                if (field->kind == KIND_CATEGORY)
                    value = (double)dictionary_find(merged->labels.items[position],
                                                    cell_text(field->levels.names[(int)value]));
                FilePlace place = table_place(table, own->rows.items[i]);
                row[ITS_FILE] = (double)place.position;
                row[LINE] = (double)place.line;
                row[FOLD] = fold + 1;
                row[FIXED_COUNT + position] = value;
            }
        }
    }
    return all;
}

RowSource *open_kept_columns(Arena *arena, const BoundProgram *bound, const RowsRequest *request,
                             Diagnostics *diags)
{
    if (!table_can_be_read_twice(request->paths)) {
        diag_error(diags, NO_SPAN, "`%s` reads the table twice, so it can't be a pipe",
                   option_text(diags, "keep", ""));
        return NULL;
    }
    Schema none = {.options = bound->columns.options,
                   .headerless_width = bound->columns.headerless_width};
    Schema *wanted = ARENA_NEW(arena, Schema);
    *wanted = schema_for_each_row(arena, none, request->kept.items, request->kept.count);
    return source_open(arena, request->paths, wanted, request->options, diags);
}

static OutputColumns columns_of(Arena *arena, const RowsRequest *request, const RowSource *kept,
                                const MergedAnswers *merged, const FileLines *files)
{
    static const Field number = {.kind = KIND_NUMBER};
    static const char *const fixed[FIXED_COUNT] = {"file", "line", "fold"};
    Schema answers = {merged->fields.items, .count = (int)merged->fields.count};
    OutputColumns columns = {0};
    for (size_t i = 0; i < request->kept.count; i++) {
        const char *name = kept_heading(arena, &answers, request->kept.items[i]);
        if (strcmp(name, fixed[LINE]) == 0 || strcmp(name, fixed[FOLD]) == 0 ||
            (files && strcmp(name, fixed[ITS_FILE]) == 0))
            name = string_format(arena, "%s:kept", name);
        LIST_PUSH(arena, columns, kept_column(name, kept, i));
    }
    for (int i = files ? ITS_FILE : LINE; i < FIXED_COUNT; i++) {
        bool is_taken = dictionary_find(merged->names, cell_text(fixed[i])) != NOT_IN_DICTIONARY;
        LIST_PUSH(arena, columns,
                  (OutputColumn){is_taken ? string_format(arena, "cv:%s", fixed[i]) : fixed[i],
                                 .field = i == ITS_FILE ? file_field(arena, files) : &number,
                                 .stored_format = "l"});
    }
    for (int i = 0; i < answers.count; i++)
        LIST_PUSH(arena, columns,
                  (OutputColumn){answers.fields[i].name, .field = &answers.fields[i]});
    return columns;
}

/* Bring a source to the row on that line, which is at or after its row at hand. */
static bool seek_line(RowSource *source, size_t line)
{
    while (source->rows.count == 0 || batch_line(&source->batch, source->rows.items[0]) < line)
        if (!source_next(source, 1))
            break;
    if (!source->failed &&
        (source->rows.count == 0 || batch_line(&source->batch, source->rows.items[0]) != line)) {
        diag_error(source->diags, NO_SPAN, "%s has changed since it was read", source->batch.name);
        source->failed = true;
    }
    return !source->failed;
}

bool write_fold_predictions(Arena *arena, const CvResult *result, const RowsRequest *request,
                            RowSource *kept, FILE *output, Diagnostics *diags)
{
    const Table *table = result->data->table;
    MergedAnswers merged = merge_answers(arena, result);
    const double *values = values_by_row(arena, result, &merged);
    RowWriter *writer = row_writer_new(
        arena, request, columns_of(arena, request, kept, &merged, table->files), "", output);
    for (uint32_t row = 0; row < table->row_count && !ferror(output); row++) {
        const double *own = values + row * (FIXED_COUNT + merged.fields.count);
        if (own[FOLD] == 0)
            continue;
        if (kept && !seek_line(kept, table_line(table, row)))
            return false;
        row_writer_add(writer, kept ? kept->rows : (RowSet){&row, 1},
                       table->files ? own : own + LINE);
    }
    return row_writer_end(writer, diags);
}
