#include "tools/report/row_writer.h"

#include <float.h>
#include <string.h>

#include "base/bytes.h"
#include "base/json.h"
#include "base/render.h"
#include "base/threads.h"
#include "data/csv/write.h"
#include "data/parquet/load.h"
#include "runtime/counts.h"
#include "tools/report/parquet_rows.h"
#include "tools/report/report.h"

enum { FLOAT_DIGITS = 8, ROWS_IN_CHUNK = 4096 };

/* The text of some rows, which one thread writes. */
typedef struct {
    char *text;
    size_t room, length;
} TextChunk;

struct RowWriter {
    Arena *arena;
    const RowsRequest *request;
    OutputColumns columns;
    FILE *output;
    const char *opening; /* "" once it is written */
    size_t value_count;  /* in a row */
    size_t row_room;     /* enough for a row of CSV, but for the text of kept cells */
    LIST(TextChunk) chunks;
    Strings keys;         /* the JSON that comes before each column's value, and after the last */
    size_t json_rows;     /* written so far */
    ParquetRows *parquet; /* if that is the format, it does all the work */
};

bool choose_rows_format(RowsRequest *request, const char *path, Diagnostics *diags)
{
    if (!path || !is_named_parquet(path))
        return true;
    request->parquet = parquet_load(path, diags);
    return request->parquet;
}

OutputColumn kept_column(const char *heading, const RowSource *source, size_t field)
{
    return (OutputColumn){heading, .kept = &source->batch.columns[field], .batch = &source->batch,
                          .stored_format =
                              source->stored_formats ? source->stored_formats[field] : NULL};
}

const Field *file_field(Arena *arena, const FileLines *files)
{
    const char **names = ARENA_ARRAY(arena, const char *, files->count);
    for (size_t i = 0; i < files->count; i++)
        names[i] = string_escaped(arena, files->names[i]);
    Field field = {.kind = KIND_CATEGORY, .levels = {(int)files->count, .names = names}};
    return ARENA_COPY(arena, Field, &field, 1);
}

static const char *json_quoted(Arena *arena, const char *text)
{
    json_t *string = json_owned(arena, json_string(text));
    return json_text(arena, string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
}

static void make_keys(RowWriter *writer)
{
    Arena *arena = writer->arena;
    const char *group = NULL;
    for (size_t i = 0; i < writer->columns.count; i++) {
        const OutputColumn *column = &writer->columns.items[i];
        bool stays = group && column->group && strcmp(group, column->group) == 0;
        Text key = {.arena = arena};
        text_addf(&key, "%s%s", group && !stays ? "}" : "", i ? ", " : "{");
        if (column->group && !stays)
            text_addf(&key, "%s: {", json_quoted(arena, column->group));
        text_addf(&key, "%s: ", json_quoted(arena, column->heading));
        LIST_PUSH(arena, writer->keys, text_string(&key));
        group = column->group;
    }
    LIST_PUSH(arena, writer->keys, group ? "}}" : "}");
}

/* Returns the room that the longest takes. */
static size_t prepare_cells(Arena *arena, OutputColumn *column, bool verbatim)
{
    const Levels *levels = &column->field->levels;
    column->labels = levels->count > 0 ? ARENA_ARRAY(arena, CellText, levels->count) : NULL;
    size_t room = NUMBER_ROOM;
    for (int i = 0; i < levels->count; i++) {
        column->labels[i] = cell_text(csv_text(arena, levels->names[i], verbatim));
        room = LARGER(room, column->labels[i].length);
    }
    return room;
}

RowWriter *row_writer_new(Arena *arena, const RowsRequest *request, OutputColumns columns,
                          const char *members, FILE *output)
{
    RowWriter *writer = ARENA_NEW(arena, RowWriter);
    *writer = (RowWriter){arena, request, columns, .output = output};
    if (request->parquet) {
        writer->parquet = parquet_rows_new(arena, request->parquet, columns, output);
        return writer;
    }
    Text header = {.arena = arena};
    for (size_t i = 0; i < columns.count; i++) {
        OutputColumn *column = &columns.items[i];
        text_add(&header, csv_text(arena, column->heading, request->verbatim));
        text_add(&header, i + 1 < columns.count ? "," : "\n");
        writer->value_count += !column->kept;
        writer->row_room +=
            1 + (column->kept ? 0 : prepare_cells(arena, column, request->verbatim));
    }
    if (request->json)
        make_keys(writer);
    writer->opening =
        request->json ? string_format(arena, "{%s\"rows\": [", members) : text_string(&header);
    return writer;
}

/* The network resolves a float's share of the target's spread, however large the offset. */
static int digits_for(double value, double spread)
{
    if (spread == 0)
        return DBL_DIG;
    int digits = FLOAT_DIGITS;
    double reach = 10 * spread;
    while (fabs(value) > reach && digits < DBL_DECIMAL_DIG) {
        reach *= 10;
        digits++;
    }
    return digits;
}

static bool is_date(const Field *field, double value)
{
    return field->kind == KIND_DATE && value >= FIRST_DAY && value <= LAST_DAY;
}

static inline char *put_number(char *out, const Field *field, int digits, double value)
{
    if (is_date(field, value))
        return format_date(out, field->has_time ? value : round(value), field->has_date,
                           field->has_time);
    return format_number(out, value, digits ? digits : digits_for(value, field->spread));
}

/* The values that were written last, and their text. */
typedef struct {
    const double *values;
    CellText text;
} WrittenValues;

static char *put_kept(const RowWriter *writer, char *out, CellText cell)
{
    return csv_put_text(out, cell.bytes, cell.length, writer->request->verbatim);
}

/* NaN is an empty cell. */
static char *put_value(char *out, const OutputColumn *column, double value)
{
    if (isnan(value))
        return out;
    if (!column->labels)
        return put_number(out, column->field, column->digits, value);
    CellText label = column->labels[(size_t)value];
    return put_bytes(out, label.bytes, label.length);
}

/* A series repeats its answers from hop to hop, and then their text is copied. */
static char *put_csv_row(const RowWriter *writer, char *out, RowSet rows, size_t n,
                         const double *values, WrittenValues *last)
{
    const OutputColumn *it = writer->columns.items, *end = it + writer->columns.count;
    const char *start = out;
    for (; it < end && it->kept; it++) {
        out = put_kept(writer, out, kept_cell(it, rows, n));
        *out++ = ',';
    }
    if (!end[-1].kept && last->values &&
        memcmp(last->values, values, writer->value_count * sizeof *values) == 0)
        return put_bytes(out, last->text.bytes, last->text.length);

    *last = (WrittenValues){values, .text.bytes = out};
    for (; it < end; it++) {
        out = it->kept ? put_kept(writer, out, kept_cell(it, rows, n))
                       : put_value(out, it, *values++);
        *out++ = ',';
    }
    if (out == start + 1) /* readers pass over a blank line */
        out = put_bytes(out - 1, "\"\",", 3);
    out[-1] = '\n';
    last->text.length = (size_t)(out - last->text.bytes);
    return out;
}

static size_t room_for(const RowWriter *writer, RowSet rows, size_t first)
{
    size_t end = SMALLER(first + ROWS_IN_CHUNK, rows.count),
           room = (end - first) * writer->row_room;
    for (size_t i = 0; i < writer->columns.count; i++)
        for (size_t n = first; writer->columns.items[i].kept && n < end; n++)
            room += CSV_TEXT_ROOM(kept_cell(&writer->columns.items[i], rows, n).length);
    return room;
}

/* Format chunks of the rows side by side, then write them in order. */
static void write_csv(RowWriter *writer, RowSet rows, const double *values)
{
    size_t count = DIVIDE_UP(rows.count, ROWS_IN_CHUNK);
    while (writer->chunks.count < count)
        LIST_PUSH(writer->arena, writer->chunks, (TextChunk){0});
    TextChunk *chunks = writer->chunks.items;
    for (size_t i = 0; i < count; i++) {
        size_t room = room_for(writer, rows, i * ROWS_IN_CHUNK);
        if (room > chunks[i].room)
            chunks[i] = (TextChunk){ARENA_ARRAY(writer->arena, char, 2 * room), .room = 2 * room};
    }

#pragma omp parallel for num_threads( \
    threads_wake(count > 1 ? engine_threads(writer->request->engine) : 1))
    for (size_t i = 0; i < count; i++) {
        char *out = chunks[i].text;
        WrittenValues last = {0};
        for (size_t n = i * ROWS_IN_CHUNK; n < rows.count && n < (i + 1) * ROWS_IN_CHUNK; n++)
            out = put_csv_row(writer, out, rows, n, values + n * writer->value_count, &last);
        chunks[i].length = (size_t)(out - chunks[i].text);
    }
    for (size_t i = 0; i < count; i++)
        fwrite(chunks[i].text, 1, chunks[i].length, writer->output);
}

static const char *json_value(Arena *arena, const OutputColumn *column, double value)
{
    if (isnan(value))
        return "null";
    if (column->field->kind == KIND_CATEGORY)
        return json_quoted(arena, column->field->levels.names[(size_t)value]);
    if (column->digits)
        return json_text(arena, json_owned(arena, number_json(value)),
                         JSON_ENCODE_ANY | JSON_REAL_PRECISION(column->digits));
    char *text = ARENA_ARRAY(arena, char, NUMBER_ROOM + 1);
    *put_number(text, column->field, 0, value) = '\0';
    return is_date(column->field, value) ? json_quoted(arena, text) : text;
}

static void write_json_row(RowWriter *writer, RowSet rows, size_t n, const double *values)
{
    Arena *arena = arena_new(writer->arena);
    fputs(writer->json_rows++ > 0 ? ",\n" : "\n", writer->output);
    for (size_t i = 0; i < writer->columns.count; i++) {
        const OutputColumn *column = &writer->columns.items[i];
        fputs(writer->keys.items[i], writer->output);
        fputs(column->field ? json_value(arena, column, *values++)
                            : json_quoted(arena, name_from_cell(arena, kept_cell(column, rows, n))),
              writer->output);
    }
    fputs(writer->keys.items[writer->columns.count], writer->output);
    arena_free(arena);
}

void row_writer_add(RowWriter *writer, RowSet rows, const double *values)
{
    if (writer->parquet) {
        parquet_rows_add(writer->parquet, rows, values);
        return;
    }
    fputs(writer->opening, writer->output);
    writer->opening = "";
    if (!writer->request->json)
        write_csv(writer, rows, values);
    for (size_t n = 0; writer->request->json && n < rows.count; n++)
        write_json_row(writer, rows, n, values + n * writer->value_count);
}

bool row_writer_end(RowWriter *writer, Diagnostics *diags)
{
    if (writer->parquet)
        return parquet_rows_end(writer->parquet, diags);
    fputs(writer->opening, writer->output);
    if (!writer->request->json)
        return true;
    const json_t *warnings = warnings_json(writer->arena, diags);
    fprintf(writer->output, "\n]%s%s}\n", warnings ? ", \"warnings\": " : "",
            warnings ? json_text(writer->arena, warnings, JSON_ENSURE_ASCII) : "");
    return true;
}
