/* Predicts for rows in memory or in a file.
 *
 * A few rows go one by one, on a path that allocates nothing.  If anything is wrong with them, they
 * go the way of many, which can say what. */

#include <string.h>

#include "base/buffer.h"
#include "base/file.h"
#include "base/file_kind.h"
#include "data/open.h"
#include "library/entry.h"
#include "library/float_state.h"
#include "tools/report/rows.h"

/* A block of rows costs about as much as this many alone, however few it holds. */
enum { FEW_ROWS = 8 };

/* A predictor is made to be used for long, so `auto` takes it that compiling will pay. */
#define ENDLESS_ROWS 1000000000

typedef struct {
    const netc_model *model;
    const netc_options *options;
} PredictorArguments;

static bool make_predictor(ApiCall *call, void *arguments)
{
    const PredictorArguments *it = arguments;
    Engine engine;
    if (!require_argument(call, it->model, "model") ||
        !engine_of_options(call, it->options, &engine))
        return false;
    netc_predictor predictor = {it->model, .predictor = {call->handle_arena, it->model->model,
                                                         engine, .expected_rows = ENDLESS_ROWS}};
    call->handle = ARENA_COPY(call->handle_arena, netc_predictor, &predictor, 1);
    return true;
}

netc_status netc_predictor_new(const netc_model *model, const netc_options *options,
                               netc_predictor **predictor, netc_log *log)
{
    return enter_to_make("predictor", predictor, make_predictor,
                         &(PredictorArguments){model, options}, log);
}

void netc_predictor_free(netc_predictor *predictor)
{
    if (predictor)
        arena_free(predictor->predictor.arena);
}

typedef struct {
    netc_predictor *predictor;
    bool by_name;
    const double *rows;
    const netc_column *columns;
    size_t column_count, row_count;
    double *answers;
    unsigned *cautions;
    bool has_log;
} PredictArguments;

/* Rows start `row_step` apart in `cells`, and a row's values are `field_step` apart. */
static bool predict_one_by_one(const PredictArguments *it, const double *cells, size_t row_step,
                               size_t field_step)
{
    const Coder *coder = &it->predictor->model->coder;
    const Predictor *predictor = &it->predictor->predictor;
    FloatState callers;
    float_state_enter(&callers);
    bool sound = true;
    for (size_t row = 0; sound && row < it->row_count; row++) {
        for (int i = 0; sound && i < coder->schema->count; i++) {
            double *value = tensor_at(predictor->one_row.inputs, i, 0);
            *value = cells[row * row_step + i * field_step];
            sound = coder_admit(coder, i, value);
        }
        uint32_t cautions = 0;
        sound = sound && predictor_run_one_row(predictor,
                                               it->answers + row * predictor->model->answers.count,
                                               it->cautions ? &cautions : NULL);
        if (it->cautions)
            it->cautions[row] = public_cautions(cautions);
    }
    float_state_leave(&callers);
    return sound;
}

static const ColumnArray *columns_of(ApiCall *call, const PredictArguments *it)
{
    const Schema *inputs = it->predictor->model->coder.schema;
    if (it->by_name) {
        const ColumnArray *given = columns_taken(call, it->columns, it->column_count);
        return given ? arrays_matched(call->arena, inputs, given, it->column_count, call->diags)
                     : NULL;
    }
    if (!require_argument(call, it->rows, "rows"))
        return NULL;
    if (first_text_field(inputs)) {
        diag_help(diag_error(call->diags, NO_SPAN,
                             "`%s` is free text, which rows of numbers can't hold",
                             first_text_field(inputs)->name),
                  "call `netc_predict_columns`");
        return NULL;
    }
    if (it->predictor->predictor.model->bound->series) {
        diag_help(
            diag_error(call->diags, NO_SPAN,
                       "`netc_predict` takes each row by itself, and the model reads series"),
            "call `netc_push` for a row at a time, or `netc_predict_columns` for whole series");
        return NULL;
    }
    ColumnArray *columns = ARENA_ARRAY(call->arena, ColumnArray, inputs->count);
    for (int i = 0; i < inputs->count; i++)
        columns[i] = (ColumnArray){.numbers = it->rows + i, .stride = (size_t)inputs->count};
    return columns;
}

static bool predict_batches(ApiCall *call, Predictor *predictor, RowSource *source,
                            DriftWatch *drift, RowResults results)
{
    for (size_t first = 0; source_next(source, SIZE_MAX); first = source->count) {
        if (drift)
            drift_add(drift, &source->batch, source->rows);
        unsigned *cautions = results.cautions ? results.cautions + first : NULL;
        if (!predictor_run(predictor, &source->batch, source->rows,
                           results.answers + first * predictor->model->answers.count, cautions,
                           call->diags))
            return false;
        for (size_t row = 0; cautions && row < source->rows.count; row++)
            cautions[row] = public_cautions(cautions[row]);
    }
    return true;
}

static bool predict(ApiCall *call, void *arguments)
{
    const PredictArguments *it = arguments;
    if (!require_argument(call, it->predictor, "predictor"))
        return false;
    if (it->row_count == 0)
        return true;
    const ColumnArray *columns = columns_of(call, it);
    RowSource *source = columns && require_argument(call, it->answers, "answers")
                            ? source_of_arrays(call->arena, &it->predictor->model->coder, columns,
                                               it->row_count, call->diags)
                            : NULL;
    if (!source)
        return false;

    Predictor *predictor = &it->predictor->predictor;
    bool is_series = predictor->model->bound->series;
    if (!is_series && it->row_count <= FEW_ROWS && !first_text_field(&source->schema)) {
        if (!predictor->one_row.plan && !predictor_plan_one_row(predictor, call->diags))
            return false;
        if (predict_one_by_one(it, source->batch.columns->numbers, 1, it->row_count))
            return true;
    }
    DriftWatch *drift = it->has_log && it->row_count >= DRIFT_LEAST_ROWS
                            ? drift_new(call->arena, predictor->model)
                            : NULL;
    RowResults results = {it->answers, it->cautions};
    if (is_series ? !predict_series(call, predictor, source, columns, drift, results)
                  : !predict_batches(call, predictor, source, drift, results))
        return false;
    return source_finish(source) && (!drift || drift_report(drift, SEVERITY_WARNING, call->diags));
}

netc_status netc_predict(netc_predictor *predictor, const double *rows, size_t row_count,
                         double *answers, unsigned *cautions, netc_log *log)
{
    PredictArguments it = {predictor,          .rows = rows,         .row_count = row_count,
                           .answers = answers, .cautions = cautions, .has_log = log != NULL};
    bool is_quick =
        predictor && predictor->predictor.one_row.plan && rows && answers && row_count <= FEW_ROWS;
    if (!is_quick ||
        !predict_one_by_one(&it, rows, (size_t)predictor->model->coder.schema->count, 1))
        return enter(predict, &it, log);
    log_clear(log);
    return NETC_OK;
}

netc_status netc_predict_columns(netc_predictor *predictor, const netc_column *columns,
                                 size_t column_count, size_t row_count, double *answers,
                                 unsigned *cautions, netc_log *log)
{
    PredictArguments it = {predictor, true,    NULL,     columns,    column_count,
                           row_count, answers, cautions, log != NULL};
    return enter(predict, &it, log);
}

typedef struct {
    netc_predictor *predictor;
    const netc_table *table;
} TableArguments;

static bool predict_table(ApiCall *call, void *arguments)
{
    const TableArguments *it = arguments;
    if (!require_argument(call, it->predictor, "predictor") ||
        !require_argument(call, it->table, "table"))
        return false;
    Arena *arena = call->arena;
    Predictor *predictor = &it->predictor->predictor;
    const Model *model = predictor->model;
    Schema wanted = schema_for_each_row(arena, model_row_schema(arena, model), NULL, 0);
    const TableOptions *options = options_for_tables(call, predictor->engine, it->table, NULL);
    RowSource *source = source_open(arena, it->table->paths, &wanted, options, call->diags);
    if (!source || !predictor_plan(predictor, call->diags))
        return false;
    Predictions predictions =
        predictions_open(arena, model, source, predictor->engine, CAUTIONS_OF_A_FILE);
    predictions.predictor.graph = predictor->graph;

    Buffer *answers = buffer_new(call->handle_arena);
    size_t row_size = (size_t)model->answers.count * sizeof(double);
    for (size_t first = 0; predictions_next(&predictions); first = source->count)
        memcpy((char *)buffer_reserve(answers, source->count * row_size) + first * row_size,
               predictions.answers, source->rows.count * row_size);
    netc_result result = {call->handle_arena, .answers = answers->bytes,
                          .row_count = source->count};
    call->handle = ARENA_COPY(call->handle_arena, netc_result, &result, 1);
    return predictions_finish(&predictions, SEVERITY_WARNING);
}

netc_status netc_predict_table(netc_predictor *predictor, const netc_table *table,
                               netc_result **result, netc_log *log)
{
    return enter_to_make("result", result, predict_table, &(TableArguments){predictor, table}, log);
}

typedef struct {
    const netc_model *model;
    const char *table_path, *output_path;
    const netc_options *options;
} FileArguments;

static bool predict_file(ApiCall *call, void *arguments)
{
    const FileArguments *it = arguments;
    RowsRequest request = {0};
    if (!require_argument(call, it->model, "model") ||
        !require_argument(call, it->table_path, "table_path") ||
        !require_argument(call, it->output_path, "output_path") ||
        !engine_of_options(call, it->options, &request.engine))
        return false;
    request.paths = one_path(call->arena, plain_path(it->table_path));
    Strings inputs = {0};
    add_table_files(call->arena, *request.paths->items, &inputs);
    const char *path = plain_path(it->output_path);
    for (size_t i = 0; i < inputs.count; i++) {
        if (!file_would_replace(path, inputs.items[i]))
            continue;
        diag_error(call->diags, NO_SPAN, "writing %s would replace the table", path);
        return false;
    }
    if (!check_outside_tables(path, inputs, call->diags))
        return false;
    OutputFile *file = output_open(call->arena, path, call->diags);
    return file && check_file_kind(path, FILE_TABLE, call->diags) &&
           choose_rows_format(&request, path, call->diags) &&
           write_predictions(call->arena, it->model->model, &request, false, output_stream(file),
                             call->diags) &&
           output_commit(file, call->diags);
}

netc_status netc_predict_file(const netc_model *model, const char *table_path,
                              const char *output_path, const netc_options *options, netc_log *log)
{
    return enter(predict_file, &(FileArguments){model, table_path, output_path, options}, log);
}
