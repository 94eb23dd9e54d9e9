#include "data/table/arrays.h"

#include <math.h>
#include <utf8proc.h>

#include "data/table/levels.h"
#include "data/table/limits.h"
#include "data/table/prose.h"
#include "data/table/value.h"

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
    bool marked = markers->count > 0 && array->kind == KIND_NUMBER;
    if (array->stride == 1 && !marked)
        return (double *)array->numbers;
    double *numbers = ARENA_ARRAY(arena, double, row_count);
    for (size_t row = 0; row < row_count; row++) {
        double value = array->numbers[row * array->stride];
        numbers[row] = marked && marker_of_number(markers, value) != NO_MARKER ? NAN : value;
    }
    return numbers;
}

static void take_numbers(const ColumnSite *site, const ColumnArray *array, size_t row_count,
                         const Markers *markers, Column *column)
{
    column->numbers = plain_numbers(site->arena, array, row_count, markers);
    column->field.minimum = INFINITY;
    column->field.maximum = -INFINITY;
    column->field.whole = true;
    for (size_t row = 0; row < row_count; row++) {
        double value = column->numbers[row];
        if (isnan(value)) {
            column->field.missing_count++;
            continue;
        }
        if (isinf(value) && !column->problem)
            column->problem = problem_new(site, row + 1, "the value is infinite");
        column->field.minimum = value < column->field.minimum ? value : column->field.minimum;
        column->field.maximum = value > column->field.maximum ? value : column->field.maximum;
        column->field.whole = column->field.whole && value == floor(value);
    }
    if (array->kind == KIND_NUMBER && !column->field.whole)
        column->field.reading.decimal = DECIMAL_POINT;
    column->field.has_date = array->kind == KIND_DATE;
    column->field.has_time = column->field.has_date && !column->field.whole;
}

/* `kind` is KIND_EMPTY if it is to be guessed. */
static bool take_texts(const ColumnSite *site, const ColumnArray *array, Kind kind,
                       size_t row_count, const Markers *markers, Column *column, Diagnostics *diags)
{
    Dictionary *spellings = dictionary_new(site->arena);
    size_t known = 0;
    column->codes = ARENA_ARRAY(site->arena, int32_t, row_count);
    for (size_t row = 0; row < row_count && (known <= MAX_LEVELS || kind != KIND_CATEGORY); row++) {
        char label[NUMBER_ROOM + 1];
        size_t at = row * array->stride;
        const char *text =
            array->texts ? array->texts[at] : number_as_label(array->numbers[at], label);
        size_t code = dictionary_add(spellings, cell_text_trim(cell_text(text ? text : "")));
        if (code == known && text && !is_utf8(text))
            return problem_report(problem_new(site, row + 1, "the text is not UTF-8"), NO_SPAN,
                                  diags);
        known += code == known;
        column->codes[row] = (int32_t)code;
    }
    if (kind == KIND_PROSE ||
        (!kind && looks_like_prose(site->arena, spellings, column->codes, row_count)))
        make_prose(site->arena, spellings, column->codes, row_count, column);
    else
        make_levels(site, known <= MAX_LEVELS ? spellings : NULL, row_count, markers, column,
                    diags);
    dictionary_clear(spellings);
    return true;
}

const char *number_as_label(double number, char *out)
{
    enum { FEWEST_DIGITS = 15, MOST_DIGITS = 17 };
    if (isnan(number))
        return NULL;
    CellValue value = {.number = NAN};
    for (int digits = FEWEST_DIGITS; digits <= MOST_DIGITS && value.number != number; digits++) {
        *format_number(out, number + 0.0, digits) = '\0';
        parse_number(cell_text(out), DECIMAL_POINT, &value);
    }
    return out;
}

static bool take_array(const ColumnSite *site, const ColumnArray *array, Kind declared,
                       size_t row_count, const Markers *markers, Column *column, Diagnostics *diags)
{
    if (declared && declared != array->kind && array->kind != KIND_NUMBER &&
        !(array->texts && declared != KIND_NUMBER))
        return problem_report(problem_new(site, 0, "it is declared a %s, but given as a %s",
                                          kind_name(declared), kind_name(array->kind)),
                              NO_SPAN, diags);
    Kind kind = declared ? declared : array->kind & KIND_PROSE;
    if (array->texts || kind & (KIND_CATEGORY | KIND_PROSE))
        return take_texts(site, array, kind, row_count, markers, column, diags);
    take_numbers(site, array, row_count, markers, column);
    return true;
}

typedef struct {
    Arena *arena;
    const ColumnArray *arrays;
    Markers markers;
} ArraysOrigin;

static bool retyped(const Table *table, size_t position, Kind kind, Column *column,
                    Diagnostics *diags)
{
    const ArraysOrigin *origin = table->origin;
    ColumnSite site = {origin->arena, table->name, column->field.name, NULL};
    return take_texts(&site, &origin->arrays[position], kind, table->row_count, &origin->markers,
                      column, diags);
}

static const TableFormat arrays_format = {.retyped = retyped};

Table *table_of_arrays(Arena *arena, const ColumnArray *arrays, size_t column_count,
                       size_t row_count, const TableOptions *options, Diagnostics *diags)
{
    if (row_count == 0 || row_count > MAX_ROWS || column_count == 0 || column_count > MAX_COLUMNS) {
        diag_error(diags, NO_SPAN, "a table needs 1 to %d rows and 1 to %d columns", MAX_ROWS,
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
    table->format = &arrays_format;
    table->origin = ARENA_COPY(arena, ArraysOrigin, (&(ArraysOrigin){arena, arrays, markers}), 1);
    const Kind *declared = declared_kinds(arena, options, table->names, column_count);
    for (size_t i = 0; i < column_count; i++) {
        Column *column = &table->columns[i];
        *column = (Column){.field = {name_tidy(arena, arrays[i].name), .kind = arrays[i].kind}};
        column->field.declared = declared[i] != KIND_EMPTY;
        ColumnSite site = {arena, table->name, column->field.name, NULL};
        if (!take_array(&site, &arrays[i], declared[i], row_count, &markers, column, diags))
            return NULL;
        if (column->field.missing_count == row_count)
            column_clear(arena, column, row_count);
        column->field.reading.is_known = true;
    }
    return table;
}
