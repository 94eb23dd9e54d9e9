#include "data/table/arrays.h"

#include <math.h>
#include <utf8proc.h>

#include "data/table/levels.h"
#include "data/table/limits.h"

bool is_utf8(const char *text)
{
    utf8proc_ssize_t length = 0;
    for (utf8proc_int32_t code; *text; text += length)
        if ((length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code)) < 0)
            return false;
    return true;
}

NameIndex *array_names(Arena *arena, const ColumnArray *arrays, size_t count, Diagnostics *diags)
{
    const char **names = ARENA_ARRAY(arena, const char *, count);
    Dictionary *seen = dictionary_new(arena);
    for (size_t i = 0; i < count; i++) {
        names[i] = arrays[i].name;
        if (dictionary_add(seen, cell_text(name_tidy(arena, names[i]))) < i) {
            diag_error(diags, NO_SPAN, "%s have two columns called `%s`", ARRAYS_NAME, names[i]);
            return NULL;
        }
    }
    return name_index_new(arena, names, count);
}

/* The caller's own array if it will serve, else a copy with its markers made NaN. */
static double *plain_numbers(Arena *arena, const ColumnArray *array, size_t row_count,
                             const Markers *markers)
{
    bool marked = markers->count > 0 && array->type == COLUMN_NUMBER;
    if (array->stride == 1 && !marked)
        return (double *)array->numbers;
    double *numbers = ARENA_ARRAY(arena, double, row_count);
    for (size_t row = 0; row < row_count; row++) {
        double value = array->numbers[row * array->stride];
        numbers[row] = marked && marker_of_number(markers, value) != NO_MARKER ? NAN : value;
    }
    return numbers;
}

static void take_numbers(const Subject *subject, const ColumnArray *array, size_t row_count,
                         const Markers *markers, Column *column)
{
    column->numbers = plain_numbers(subject->arena, array, row_count, markers);
    column->minimum = INFINITY;
    column->maximum = -INFINITY;
    column->whole = true;
    for (size_t row = 0; row < row_count; row++) {
        double value = column->numbers[row];
        if (isnan(value)) {
            column->missing_count++;
            continue;
        }
        if (isinf(value) && !column->problem)
            column->problem = problem_new(subject, row + 1, "the value is infinite");
        column->minimum = value < column->minimum ? value : column->minimum;
        column->maximum = value > column->maximum ? value : column->maximum;
        column->whole = column->whole && value == floor(value);
    }
    column->has_date = array->type == COLUMN_DATE;
    column->has_time = column->has_date && !column->whole;
}

static bool take_texts(const Subject *subject, const ColumnArray *array, size_t row_count,
                       const Markers *markers, Column *column, Diagnostics *diags)
{
    Gatherer gatherer = {.row_count = row_count};
    gatherer_init(&gatherer, subject->arena, 0, GATHER_CODES);
    int32_t *codes = buffer_reserve(gatherer.out, row_count * sizeof *codes);
    for (size_t row = 0, known = 0; row < row_count && !gatherer.overflowed; row++) {
        const char *text = array->texts[row * array->stride];
        size_t code =
            dictionary_add(gatherer.spellings, cell_text_trim(cell_text(text ? text : "")));
        if (code == known && text && !is_utf8(text))
            return problem_report(problem_new(subject, row + 1, "the text is not UTF-8"), NO_SPAN,
                                  diags);
        known += code == known;
        codes[row] = (int32_t)code;
        gatherer.overflowed = known > gatherer.most_spellings;
    }
    make_levels(subject, &gatherer, markers, column, diags);
    return true;
}

static void make_empty(Arena *arena, size_t row_count, Column *column)
{
    *column = (Column){column->name, .missing_count = row_count, .minimum = NAN, .maximum = NAN};
    column->numbers = ARENA_ARRAY(arena, double, row_count);
    for (size_t row = 0; row < row_count; row++)
        column->numbers[row] = NAN;
}

Table *table_of_arrays(Arena *arena, const ColumnArray *arrays, size_t column_count,
                       size_t row_count, const TableOptions *options, Diagnostics *diags)
{
    if (row_count == 0 || row_count > INT32_MAX || column_count == 0 ||
        column_count > MAX_COLUMNS) {
        diag_error(diags, NO_SPAN, "a table needs 1 to %d rows and 1 to %d columns", INT32_MAX,
                   MAX_COLUMNS);
        return NULL;
    }
    Table *table = ARENA_NEW(arena, Table);
    *table = (Table){ARRAYS_NAME, {.header = true}, row_count, .column_count = column_count};
    table->columns = ARENA_ARRAY(arena, Column, column_count);
    table->names = array_names(arena, arrays, column_count, diags);
    if (!table->names)
        return NULL;

    Markers markers = markers_new(arena, options);
    for (size_t i = 0; i < column_count; i++) {
        Column *column = &table->columns[i];
        *column = (Column){name_tidy(arena, arrays[i].name), .type = arrays[i].type};
        Subject subject = {arena, table->name, column->name};
        if (!arrays[i].texts)
            take_numbers(&subject, &arrays[i], row_count, &markers, column);
        else if (!take_texts(&subject, &arrays[i], row_count, &markers, column, diags))
            return NULL;
        if (column->missing_count == row_count)
            make_empty(arena, row_count, column);
    }
    return table;
}
