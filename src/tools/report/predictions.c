#include "tools/report/predictions.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/json.h"
#include "base/threads.h"
#include "data/csv/write.h"
#include "pipeline/model/predictor.h"

enum { FLOAT_DIGITS = 8, ROWS_IN_PIECE = 4096 };

/* The years 1 to 9999.  A predicted date beyond them stays a number of days. */
enum { FIRST_DAY = -719162, LAST_DAY = 2932896 };

typedef struct {
    Arena *arena;
    const PredictionJob *job;
    const Model *model;
    const FrameStream *input;
    FILE *output;
    LIST(const char *) keys; /* the headings, as JSON */
    size_t json_rows;        /* written so far */
    CellText **labels;       /* of each target's classes, ready to copy */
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
    for (size_t i = 0; i < writer->job->input.extra_count; i++)
        add_heading(writer, &header, kept_heading(writer, writer->job->input.extras[i]));

    writer->labels = ARENA_ARRAY(arena, CellText *, writer->model->targets.count);
    writer->row_room = (size_t)writer->model->answer_count * (CSV_NUMBER_ROOM + 1);
    for (size_t i = 0; i < writer->model->targets.count; i++) {
        const Target *target = &writer->model->targets.items[i];
        add_heading(writer, &header, target->name);
        writer->labels[i] = ARENA_ARRAY(arena, CellText, target->classes.count);
        Levels extras = target_extras(target);
        for (int k = 0; k < extras.count; k++)
            add_heading(writer, &header,
                        string_format(arena, "%s:%s", target->name, extras.names[k]));
        for (int k = 0; k < target->classes.count; k++) {
            writer->labels[i][k] = csv_cell(arena, target->classes.names[k], writer->job->verbatim);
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

static bool is_date(const Target *target, double value)
{
    return target->date && value >= FIRST_DAY && value <= LAST_DAY;
}

static char *put_number(char *out, const Target *target, double value)
{
    const Field *date = target->date;
    if (target->classes.count > 0)
        return csv_put_number(out, value, FLOAT_DIGITS);
    if (is_date(target, value))
        return csv_put_date(out, date->has_time ? value : round(value), date->has_date,
                            date->has_time);
    return csv_put_number(out, value, digits_for(value, target->spread));
}

static char *put_row(const Writer *writer, char *out, size_t row, const double *answers)
{
    for (size_t i = 0; i < writer->job->input.extra_count; i++) {
        CellText cell = writer->input->extras[i].texts[row];
        out = csv_put_text(out, cell.bytes, cell.length, writer->job->verbatim);
        *out++ = ',';
    }
    for (size_t i = 0; i < writer->model->targets.count; i++) {
        const Target *target = &writer->model->targets.items[i];
        const double *own = answers + target->answer;
        if (target->classes.count == 0) {
            out = put_number(out, target, *own);
        } else {
            CellText label = writer->labels[i][(size_t)*own];
            out = mempcpy(out, label.bytes, label.length);
        }
        *out++ = ',';
        for (int k = 1, count = target_extras(target).count; k <= count; k++) {
            out = put_number(out, target, own[k]);
            *out++ = ',';
        }
    }
    out[-1] = '\n';
    return out;
}

static size_t room_for(const Writer *writer, RowSet rows)
{
    size_t room = rows.count * writer->row_room;
    for (size_t i = 0; i < writer->job->input.extra_count; i++)
        for (size_t n = 0; n < rows.count; n++)
            room += CSV_TEXT_ROOM(writer->input->extras[i].texts[rows.items[n]].length) + 1;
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
            out = put_row(writer, out, rows.items[n], answers + n * writer->model->answer_count);
        pieces[i].length = (size_t)(out - pieces[i].text);
    }
    for (size_t i = 0; i < count; i++)
        fwrite(pieces[i].text, 1, pieces[i].length, writer->output);
}

/* The `k`th of a target's answers. */
static const char *json_answer(Arena *arena, const Target *target, int k, double value)
{
    if (k == 0 && target->classes.count > 0)
        return json_quoted(arena, target->classes.names[(size_t)value]);
    char *text = ARENA_ARRAY(arena, char, CSV_NUMBER_ROOM + 1);
    *put_number(text, target, value) = '\0';
    return is_date(target, value) ? json_quoted(arena, text) : text;
}

static void write_json_row(Writer *writer, size_t row, const double *answers)
{
    Arena *arena = arena_new(writer->arena);
    LIST(const char *) values = {0};
    for (size_t i = 0; i < writer->job->input.extra_count; i++)
        LIST_PUSH(arena, values,
                  json_quoted(arena, name_from_cell(arena, writer->input->extras[i].texts[row])));
    for (size_t i = 0; i < writer->model->targets.count; i++) {
        const Target *target = &writer->model->targets.items[i];
        for (int k = 0, count = target_extras(target).count; k <= count; k++)
            LIST_PUSH(arena, values, json_answer(arena, target, k, answers[target->answer + k]));
    }
    fputs(writer->json_rows++ > 0 ? ",\n{" : "\n{", writer->output);
    for (size_t i = 0; i < values.count && i < writer->keys.count; i++)
        fprintf(writer->output, "%s%s: %s", i > 0 ? ", " : "", writer->keys.items[i],
                values.items[i]);
    fputs("}", writer->output);
    arena_free(arena);
}

/* Stops early, with no error of its own, once a write has failed. */
static bool write_all(Writer *writer, FrameStream *input, Predictor *predictor, Diagnostics *diags)
{
    size_t capacity = predictor_capacity(predictor);
    Piece *pieces = ARENA_ARRAY(writer->arena, Piece, capacity / ROWS_IN_PIECE + 1);
    const char *header = writer_start(writer);
    RowSet order = {0};
    while (input->frame.row_count > 0 && !ferror(writer->output)) {
        if (order.count < input->frame.row_count)
            order = rows_in_order(writer->arena, 2 * input->frame.row_count);
        RowSet chunk = rows_part(order, 0, input->frame.row_count);
        for (size_t first = 0; first < chunk.count; first += capacity) {
            RowSet rows = rows_part(chunk, first, capacity);
            const double *answers = predictor_run(predictor, &input->frame, rows);
            if (!answers)
                return false;
            fputs(header, writer->output);
            header = "";
            if (!writer->job->json)
                write_rows(writer, pieces, rows, answers);
            for (size_t n = 0; writer->job->json && n < rows.count; n++)
                write_json_row(writer, rows.items[n], answers + n * writer->model->answer_count);
        }
        if (!frame_stream_next(input, diags))
            return false;
    }
    fputs(header, writer->output);
    fputs(writer->job->json ? "\n]}\n" : "", writer->output);
    return true;
}

bool write_predictions(Arena *arena, const Model *model, const PredictionJob *job, OutputFile *file,
                       Diagnostics *diags)
{
    FrameStream *input = frame_stream_open(arena, model->design, model->fields, &job->input, diags);
    if (!input || !frame_stream_next(input, diags))
        return false;

    PredictorOptions options = {job->engine, frame_stream_guess_rows(input), CAUTIONS_OF_A_STREAM};
    Predictor *predictor = predictor_new(arena, model, options, diags);
    Writer writer = {arena, job, model, input, .output = output_stream(file)};
    if (!predictor || !write_all(&writer, input, predictor, diags))
        return false;
    bool sound = table_stream_finish(input->stream, job->strict, diags);
    sound &= predictor_report(predictor, job->strict ? SEVERITY_ERROR : SEVERITY_WARNING);
    return sound && output_commit(file, diags);
}
