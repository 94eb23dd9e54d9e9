#include "tools/report/predictions.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/json.h"
#include "base/threads.h"
#include "data/csv/stream.h"
#include "data/csv/write.h"
#include "pipeline/model/predictor.h"

enum { FLOAT_DIGITS = 8, ROWS_IN_PIECE = 4096 };

/* The years 1 to 9999.  A predicted date beyond them stays a number of days. */
enum { FIRST_DAY = -719162, LAST_DAY = 2932896 };

typedef struct {
    Arena *arena;
    const PredictionJob *job;
    const Model *model;
    const Cells *kept;
    FILE *output;
    LIST(const char *) keys; /* the headings, as JSON */
    size_t json_rows;        /* written so far */
    CellText **labels;       /* of each answer's levels, ready to copy */
    size_t row_room;         /* enough for a row, but for the text of kept cells */
} Writer;

static CellText csv_cell(Arena *arena, const char *text, bool verbatim)
{
    char *cell = ARENA_ARRAY(arena, char, CSV_TEXT_ROOM(strlen(text)));
    return (CellText){cell, (size_t)(csv_put_text(cell, text, strlen(text), verbatim) - cell)};
}

static const char *json_quoted(Arena *arena, const char *text)
{
    json_t *string = json_owned(arena, json_string(text));
    return json_text(arena, string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
}

static void add_heading(Writer *writer, Text *header, const char *name)
{
    if (writer->job->json)
        LIST_PUSH(writer->arena, writer->keys, json_quoted(writer->arena, name));
    CellText cell = csv_cell(header->arena, name, writer->job->verbatim);
    text_add(header, header->length ? "," : "");
    text_add_bytes(header, cell.bytes, cell.length);
}

/* A kept column that a prediction's name would clash with is the actual value. */
static const char *kept_heading(const Writer *writer, const char *name)
{
    Arena *arena = writer->arena;
    for (size_t i = 0; i < writer->model->targets.count; i++)
        if (strcmp(name_key(arena, name), name_key(arena, writer->model->targets.items[i].name)) ==
            0)
            return string_format(arena, "%s:actual", name);
    return name;
}

/* Get the labels ready, and return the header line. */
static const char *writer_start(Writer *writer)
{
    Arena *arena = writer->arena;
    Text header = {.arena = arena};
    for (size_t i = 0; i < writer->job->kept_count; i++)
        add_heading(writer, &header, kept_heading(writer, writer->job->kept[i]));

    const Schema *answers = &writer->model->answers;
    writer->labels = ARENA_ARRAY(arena, CellText *, answers->count);
    writer->row_room = (size_t)answers->count * (NUMBER_ROOM + 1);
    for (int i = 0; i < answers->count; i++) {
        const Field *field = &answers->fields[i];
        add_heading(writer, &header, field->name);
        writer->labels[i] = ARENA_ARRAY(arena, CellText, field->levels.count);
        for (int k = 0; k < field->levels.count; k++) {
            writer->labels[i][k] = csv_cell(arena, field->levels.names[k], writer->job->verbatim);
            writer->row_room += writer->labels[i][k].length;
        }
    }
    text_add(&header, "\n");
    return writer->job->json ? "{\"rows\": [" : text_string(&header);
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

static char *put_number(char *out, const Field *field, double value)
{
    if (is_date(field, value))
        return format_date(out, field->has_time ? value : round(value), field->has_date,
                           field->has_time);
    return format_number(out, value, digits_for(value, field->spread));
}

static char *put_row(const Writer *writer, char *out, size_t row, const double *answers)
{
    for (size_t i = 0; i < writer->job->kept_count; i++) {
        CellText cell = writer->kept[i].texts[row];
        out = csv_put_text(out, cell.bytes, cell.length, writer->job->verbatim);
        *out++ = ',';
    }
    for (int i = 0; i < writer->model->answers.count; i++) {
        const Field *field = &writer->model->answers.fields[i];
        if (field->kind == KIND_CATEGORY) {
            CellText label = writer->labels[i][(size_t)answers[i]];
            out = mempcpy(out, label.bytes, label.length);
        } else {
            out = put_number(out, field, answers[i]);
        }
        *out++ = ',';
    }
    out[-1] = '\n';
    return out;
}

static size_t room_for(const Writer *writer, RowSet rows)
{
    size_t room = rows.count * writer->row_room;
    for (size_t i = 0; i < writer->job->kept_count; i++)
        for (size_t n = 0; n < rows.count; n++)
            room += CSV_TEXT_ROOM(writer->kept[i].texts[rows.items[n]].length) + 1;
    return room;
}

typedef struct {
    char *text;
    size_t room, length;
} Piece;

/* Format pieces of the rows side by side, then write them in order. */
static void write_rows(const Writer *writer, Piece *pieces, RowSet rows, const double *answers)
{
    size_t count = (rows.count + ROWS_IN_PIECE - 1) / ROWS_IN_PIECE;
    for (size_t i = 0; i < count; i++) {
        size_t room = room_for(writer, rows_part(rows, i * ROWS_IN_PIECE, ROWS_IN_PIECE));
        if (room > pieces[i].room)
            pieces[i] = (Piece){ARENA_ARRAY(writer->arena, char, 2 * room), .room = 2 * room};
    }

#pragma omp parallel for num_threads( \
    threads_wake(count > 1 ? engine_threads(writer->job->engine) : 1))
    for (size_t i = 0; i < count; i++) {
        char *out = pieces[i].text;
        for (size_t n = i * ROWS_IN_PIECE; n < rows.count && n < (i + 1) * ROWS_IN_PIECE; n++)
            out = put_row(writer, out, rows.items[n], answers + n * writer->model->answers.count);
        pieces[i].length = (size_t)(out - pieces[i].text);
    }
    for (size_t i = 0; i < count; i++)
        fwrite(pieces[i].text, 1, pieces[i].length, writer->output);
}

static const char *json_answer(Arena *arena, const Field *field, double value)
{
    if (field->kind == KIND_CATEGORY)
        return json_quoted(arena, field->levels.names[(size_t)value]);
    char *text = ARENA_ARRAY(arena, char, NUMBER_ROOM + 1);
    *put_number(text, field, value) = '\0';
    return is_date(field, value) ? json_quoted(arena, text) : text;
}

static void write_json_row(Writer *writer, size_t row, const double *answers)
{
    Arena *arena = arena_new(writer->arena);
    LIST(const char *) values = {0};
    for (size_t i = 0; i < writer->job->kept_count; i++)
        LIST_PUSH(arena, values,
                  json_quoted(arena, name_from_cell(arena, writer->kept[i].texts[row])));
    for (int i = 0; i < writer->model->answers.count; i++)
        LIST_PUSH(arena, values, json_answer(arena, &writer->model->answers.fields[i], answers[i]));
    fputs(writer->json_rows++ > 0 ? ",\n{" : "\n{", writer->output);
    for (size_t i = 0; i < values.count && i < writer->keys.count; i++)
        fprintf(writer->output, "%s%s: %s", i > 0 ? ", " : "", writer->keys.items[i],
                values.items[i]);
    fputs("}", writer->output);
    arena_free(arena);
}

bool write_predictions(Arena *arena, const Model *model, const PredictionJob *job, OutputFile *file,
                       Diagnostics *diags)
{
    Schema wanted = schema_with_texts(arena, model->inputs, job->kept, job->kept_count);
    RowSource *source = csv_open(arena, job->path, &wanted, job->options, diags);
    if (!source)
        return false;
    Predictions it = predictions_open(arena, model, source, job->engine, CAUTIONS_OF_A_FILE);
    Writer writer = {arena, job, model, source->batch.columns + model->inputs.count,
                     .output = output_stream(file)};
    Piece *pieces = ARENA_ARRAY(arena, Piece, it.capacity / ROWS_IN_PIECE + 1);
    const char *header = writer_start(&writer);

    /* A write that fails ends this early, and is reported when the file is committed. */
    while (!ferror(writer.output) && predictions_next(&it)) {
        fputs(header, writer.output);
        header = "";
        if (!job->json)
            write_rows(&writer, pieces, source->rows, it.answers);
        for (size_t n = 0; job->json && n < source->rows.count; n++)
            write_json_row(&writer, source->rows.items[n], it.answers + n * model->answers.count);
    }
    if (!source->failed)
        fprintf(writer.output, "%s%s", header, job->json ? "\n]}\n" : "");
    return predictions_finish(&it, job->strict ? SEVERITY_ERROR : SEVERITY_WARNING) &&
           output_commit(file, diags);
}
