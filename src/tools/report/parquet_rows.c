#include "tools/report/parquet_rows.h"

#include <float.h>

#include "base/buffer.h"
#include "data/gather/mixture.h"
#include "data/parquet/load.h"
#include "data/table/arrays.h"
#include "data/table/format.h"
#include "data/table/time_units.h"

enum { MILLISECONDS_A_SECOND = 1000 };

struct ParquetRows {
    Arena *arena;
    const ParquetLibrary *library;
    OutputColumns columns;
    FILE *output;
    ParquetField *fields;
    ParquetWriter *writer; /* NULL until the first rows come */
    ParquetCells *cells;
    Buffer *room; /* for those */
    size_t value_count;
    bool failed;
    ParquetFailure failure;
    const char *rounded; /* the error for a kept cell that its column's type can't hold */
};

/* Whether it is the one way to write a whole number that 64 bits hold. */
static bool is_plain_integer(const char *label)
{
    enum { MOST_DIGITS = 18 };
    const char *digits = label + (*label == '-');
    size_t count = strspn(digits, "0123456789");
    return count > 0 && count <= MOST_DIGITS && !digits[count] &&
           (*digits != '0' || strcmp(label, "0") == 0);
}

static const char *format_of_labels(const Levels *levels)
{
    bool integers = true, truths = levels->count == 2 &&
                                   ascii_lower(*levels->names[0]) != ascii_lower(*levels->names[1]);
    for (int i = 0; i < levels->count; i++) {
        integers &= is_plain_integer(levels->names[i]);
        truths &= spells_truth_value(cell_text(levels->names[i]));
    }
    return integers ? "l" : truths ? "b" : "u";
}

/* Arrow reads these types back from their text: numbers, truth values, dates and instants. */
static bool survives_as_text(const char *format)
{
    return format && (strchr("bcCsSiIlLfgd", *format) || strcmp(format, "tdD") == 0 ||
                      starts_with(format, "ts"));
}

static const char *format_of(const OutputColumn *column)
{
    const Field *field = column->field;
    if (!field)
        return survives_as_text(column->stored_format) ? column->stored_format : "u";
    if (field->kind == KIND_CATEGORY)
        return format_of_labels(&field->levels);
    if (field->kind == KIND_DATE)
        return !field->has_time ? "tdD" : field->has_date ? "tsm:" : "ttm";
    return column->stored_format ? column->stored_format : "g";
}

static void abandon(void *resource)
{
    const ParquetRows *it = resource;
    if (it->writer)
        it->library->abandon(it->writer);
}

ParquetRows *parquet_rows_new(Arena *arena, const ParquetLibrary *library, OutputColumns columns,
                              FILE *output)
{
    ParquetRows *it = ARENA_NEW(arena, ParquetRows);
    *it = (ParquetRows){arena,
                        library,
                        columns,
                        output,
                        ARENA_ARRAY(arena, ParquetField, columns.count),
                        .cells = ARENA_ARRAY(arena, ParquetCells, columns.count),
                        .room = buffer_new(arena)};
    arena_defer(arena, abandon, it);
    for (size_t i = 0; i < columns.count; i++) {
        it->fields[i] = (ParquetField){columns.items[i].heading, format_of(&columns.items[i])};
        it->value_count += columns.items[i].field != NULL;
    }
    return it;
}

/* As a count of its type's unit, rounded as its text would be. */
static double stored_date(const Field *field, double days)
{
    if (!(days >= FIRST_DAY && days <= LAST_DAY))
        return NAN;
    if (!field->has_time)
        return round(days);
    double seconds = round(days * SECONDS_IN_DAY);
    if (!field->has_date)
        seconds -= floor(seconds / SECONDS_IN_DAY) * SECONDS_IN_DAY;
    return seconds * MILLISECONDS_A_SECOND;
}

/* `values` are the column's own, `stride` apart. */
static ParquetCells gather_cells(const OutputColumn *column, RowSet rows, const double *values,
                                 size_t stride, void *room)
{
    const Field *field = column->field;
    if (field && field->kind != KIND_CATEGORY) {
        double *numbers = room;
        for (size_t n = 0; n < rows.count; n++)
            numbers[n] = field->kind == KIND_DATE ? stored_date(field, values[n * stride])
                                                  : values[n * stride];
        return (ParquetCells){.numbers = numbers};
    }
    ParquetText *texts = room;
    for (size_t n = 0; n < rows.count; n++) {
        CellText text = !field ? kept_cell(column, rows, n)
                               : cell_text(isnan(values[n * stride])
                                               ? ""
                                               : field->levels.names[(size_t)values[n * stride]]);
        texts[n] = (ParquetText){text.bytes, text.length};
    }
    return (ParquetCells){.texts = texts};
}

/* Whether it is an integer of up to 64 bits, and not how any double is written. */
static bool would_round(CellText text)
{
    char given[NUMBER_ROOM] = "", held[NUMBER_ROOM];
    if (text.length <= DBL_DIG || text.length >= sizeof given)
        return false;
    memcpy(given, text.bytes, text.length);
    if (given[strspn(given, "-0123456789")])
        return false;
    double number = strtod(given, NULL);
    snprintf(held, sizeof held, "%.0f", number);
    return strcmp(given, held) != 0 && strcmp(given, number_as_label(number, held)) != 0;
}

/* A kept column is of doubles if it is so in any file, though others may have integers. */
static void check_doubles(ParquetRows *it, const OutputColumn *column, RowSet rows)
{
    for (size_t n = 0; n < rows.count && !it->rounded; n++) {
        CellText text = kept_cell(column, rows, n);
        if (!would_round(text))
            continue;
        const Batch *batch = column->batch;
        FilePlace place =
            place_of_line(batch->name, batch->files,
                          column->is_by_position ? 0 : batch_line(batch, rows.items[n]));
        it->rounded = string_format(
            it->arena,
            "%s: column `%s`: %.*s would be rounded, since another file has floats there",
            place.file, column->heading, (int)text.length, text.bytes);
    }
}

static bool is_ready(ParquetRows *it)
{
    if (!it->writer && !it->failed)
        it->failed = !it->library->begin(it->output, it->fields, (int)it->columns.count,
                                         &it->writer, &it->failure);
    return !it->failed && !it->rounded;
}

void parquet_rows_add(ParquetRows *it, RowSet rows, const double *values)
{
    if (!is_ready(it))
        return;
    ParquetText *room = buffer_reserve(it->room, it->columns.count * rows.count * sizeof *room);
    for (size_t i = 0; i < it->columns.count; i++) {
        it->cells[i] = gather_cells(&it->columns.items[i], rows, values, it->value_count,
                                    room + i * rows.count);
        values += it->columns.items[i].field != NULL;
        if (it->columns.items[i].kept && *it->fields[i].format == 'g')
            check_doubles(it, &it->columns.items[i], rows);
    }
    it->failed = !it->library->write(it->writer, it->cells, (int64_t)rows.count, &it->failure);
}

bool parquet_rows_end(ParquetRows *it, Diagnostics *diags)
{
    if (is_ready(it) && it->library->end(it->writer, &it->failure))
        return true;
    diag_help(diag_error(diags, NO_SPAN, "cannot write Parquet: %s",
                         it->rounded ? it->rounded : failure_text(diags->arena, &it->failure)),
              "give a kept column one type in all the files; or write CSV, which takes any text");
    return false;
}
