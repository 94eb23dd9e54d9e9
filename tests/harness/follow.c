/* follow MODEL TABLE: fails unless every way of following a model's series gives the answers of
 * `netc predict`: batches of any size, `netc_push` and `netc_predict_columns`.  The table's keys
 * may differ in case, but in no other way. */
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "data/open.h"
#include "library/entry.h"
#include "pipeline/model/streams.h"

enum { MOST_ROWS = 1000, MOST_COLUMNS = 16, MOST_SERIES = 8 };

static netc_log *said;
static const Model *model;
static size_t row_count, width;

/* The table, in the order of `netc_inputs`. */
static double rows[MOST_ROWS][MOST_COLUMNS];
static const char *texts[MOST_ROWS][MOST_COLUMNS];
static const char *keys[MOST_ROWS];

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "%s: %s\n", what, netc_log_text(said));
    exit(EXIT_FAILURE);
}

static void keep_row(Arena *arena, const Schema *listed, const RowSource *source, uint32_t row)
{
    keys[row_count] = "";
    for (int i = 0; i < source->schema.count; i++) {
        const Field *field = &source->schema.fields[i];
        int own = 0;
        while (listed->fields[own].name != field->name)
            own++;
        const char **text = &texts[row_count][own];
        const CellText *cells = source->batch.columns[i].texts;
        double value = cells ? NAN : (rows[row_count][own] = batch_value(&source->batch, i, row));
        if (cells)
            *text = string_copy(arena, cells[row].bytes, cells[row].length);
        else if (field->kind == KIND_CATEGORY && !isnan(value))
            *text = value < 0 ? "unseen" : field->levels.names[(int)value];
        const Series *series = model->bound->series;
        for (size_t k = 0; k < series->keys.count; k++)
            if (model->columns.fields[series->keys.items[k]].name == field->name)
                keys[row_count] =
                    string_format(arena, "%s,%s,%g", keys[row_count], *text ? *text : "", value);
    }
}

static double *predict_in_batches(Arena *arena, const netc_model *handle, const char *path,
                                  size_t batch_rows)
{
    Diagnostics *diags = diagnostics_new(arena);
    Schema schema = model_row_schema(arena, model);
    RowSource *source = source_open(arena, one_path(arena, path), &schema, NULL, diags);
    require(source, "opening the table");
    Predictions it = predictions_open(arena, model, source, SMALL_JOB, 0);
    it.capacity = batch_rows;
    double *answers = ARENA_ARRAY(arena, double, MOST_ROWS *width);
    for (row_count = 0; predictions_next(&it);) {
        require(source->count <= MOST_ROWS, "the table is too long");
        memcpy(answers + row_count * width, it.answers,
               source->rows.count * width * sizeof *answers);
        for (size_t i = 0; i < source->rows.count; i++, row_count++)
            keep_row(arena, &handle->listed, source, source->rows.items[i]);
    }
    require(predictions_finish(&it, SEVERITY_WARNING), "predicting in batches");
    return answers;
}

static void compare(const double *answers, const double *expected, size_t row, double tolerance,
                    const char *way)
{
    for (size_t i = 0; i < width; i++) {
        double a = answers[i], b = expected[row * width + i];
        if (isnan(a) != isnan(b) || fabs(a - b) > tolerance * (1 + fabs(b))) {
            fprintf(stderr, "%s: row %zu has %.9g, not %.9g\n", way, row + 1, a, b);
            exit(EXIT_FAILURE);
        }
    }
}

/* Each row that is pending has no answer, or else the last of its series. */
static void push_rows(netc_state **states, const double *expected)
{
    const char *names[MOST_SERIES] = {0};
    double last[MOST_SERIES][MOST_COLUMNS] = {0};
    size_t answered = 0;
    for (size_t row = 0; row < row_count; row++) {
        size_t at = 0;
        while (names[at] && strcasecmp(names[at], keys[row]) != 0)
            require(++at < MOST_SERIES, "the table has too many series");
        names[at] = keys[row];
        netc_status status = netc_push(states[at], rows[row], last[at], NULL, said);
        require(status == NETC_OK || status == NETC_PENDING, "netc_push");
        answered += status == NETC_OK;
        if (status == NETC_OK || !isnan(expected[row * width]))
            compare(last[at], expected, row, 1e-5, "netc_push");

        int time = model_time_place(model);
        if (time != NO_FIELD && !isnan(rows[row][time]) && model->bound->series->rhythm.step > 1)
            require(netc_push(states[at], rows[row], last[at], NULL, said) == NETC_ERROR,
                    "pushing a time twice");
    }
    require(answered >= 10, "there are too few answers to tell");
}

static void predict_columns(Arena *arena, const netc_model *handle, netc_predictor *predictor,
                            const double *expected)
{
    size_t count;
    const netc_field *inputs = netc_inputs(handle, &count);
    netc_column columns[MOST_COLUMNS];
    for (size_t i = 0; i < count; i++)
        columns[count - 1 - i] =
            (netc_column){inputs[i].name, inputs[i].type, &rows[0][i], &texts[0][i], MOST_COLUMNS};
    double *answers = ARENA_ARRAY(arena, double, row_count *width);
    unsigned cautions[MOST_ROWS];
    require(netc_predict_columns(predictor, columns, count, row_count, answers, cautions, said) ==
                NETC_OK,
            "netc_predict_columns");
    for (size_t row = 0; row < row_count; row++)
        compare(answers + row * width, expected, row, 1e-5, "netc_predict_columns");
}

int main(int argc, char **argv)
{
    Arena *arena = arena_new(NULL);
    netc_model *handle;
    netc_predictor *predictor;
    netc_state *states[MOST_SERIES];
    said = netc_log_new();
    require(argc == 3 && netc_load(argv[1], &handle, said) == NETC_OK, "loading the model");
    model = handle->model;
    width = netc_answer_count(handle);
    const double *expected = predict_in_batches(arena, handle, argv[2], MOST_ROWS);
    for (size_t size = 1; size < 100; size = 3 * size - 1) {
        const double *answers = predict_in_batches(arena, handle, argv[2], size);
        for (size_t row = 0; row < row_count; row++)
            compare(answers + row * width, expected, row, 0, "in small batches");
    }

    netc_options options = {NETC_ENGINE_INTERP, .threads = 1};
    require(netc_predictor_new(handle, &options, &predictor, said) == NETC_OK, "a predictor");
    predict_columns(arena, handle, predictor, expected);
    for (size_t i = 0; i < MOST_SERIES; i++)
        require(netc_state_new(predictor, &states[i], said) == NETC_OK, "a state");
    push_rows(states, expected);
    for (size_t i = 0; i < MOST_SERIES; i++)
        netc_reset(states[i]);
    push_rows(states, expected);

    for (size_t i = 0; i < MOST_SERIES; i++)
        netc_state_free(states[i]);
    netc_predictor_free(predictor);
    netc_model_free(handle);
    netc_log_free(said);
    arena_free(arena);
    return EXIT_SUCCESS;
}
