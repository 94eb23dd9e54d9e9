/* Rows in memory or in a file in, answers out.
 *
 * A few rows go one by one through a plan of their own, with vectors over units, on a path that
 * allocates nothing.  If anything is wrong with them, they go the way of many, which can say what.
 */
#include <math.h>

#include "core/engine/compile.h"
#include "core/graph/specialize.h"
#include "core/plan/planner.h"
#include "library/handles.h"
#include "pipeline/model/prediction.h"
#include "runtime/counts.h"
#include "runtime/float_bits.h"
#include "tools/report/predictions.h"

/* A block of rows costs about as much as this many alone, however few it holds. */
enum { FEW_ROWS = 8 };
enum { CELLS_IN_CHUNK = 1 << 18, LEAST_ROWS_IN_CHUNK = 256 };

/* A predictor is made to be used for long, so `auto` takes it that compiling will pay. */
#define ENDLESS_ROWS 1000000000

struct netc_predictor {
    Arena *arena;
    const netc_model *model;
    Engine engine;
    Machine one_row;     /* with no plan until it is needed */
    RowGraph *many_rows; /* or NULL, the same */
};

typedef struct {
    const netc_model *model;
    const netc_options *options;
    netc_predictor **predictor;
} Starting;

static bool start(Entry *entry, void *arguments)
{
    const Starting *it = arguments;
    Engine engine;
    if (!require_argument(entry, it->model, "model") ||
        !require_argument(entry, it->predictor, "predictor") ||
        !engine_of_options(entry, it->options, &engine))
        return false;
    Arena *arena = entry_result(entry);
    *it->predictor = ARENA_NEW(arena, netc_predictor);
    **it->predictor = (netc_predictor){arena, it->model, .engine = engine};
    return true;
}

netc_status netc_predictor_new(const netc_model *model, const netc_options *options,
                               netc_predictor **predictor, netc_log *log)
{
    netc_status status = enter(start, &(Starting){model, options, predictor}, log);
    if (predictor && status != NETC_OK)
        *predictor = NULL;
    return status;
}

void netc_predictor_free(netc_predictor *predictor)
{
    if (predictor)
        arena_free(predictor->arena);
}

static unsigned public_cautions(unsigned cautions)
{
    return (cautions & CAUTION_IMPUTED ? NETC_IMPUTED : 0) |
           (cautions & CAUTION_NEWLY_MISSING ? NETC_NEWLY_MISSING : 0) |
           (cautions & (CAUTION_UNSEEN_LEVEL | CAUTION_UNSEEN_NUMBER) ? NETC_UNSEEN_LEVEL : 0) |
           (cautions & CAUTION_OUT_OF_RANGE ? NETC_OUT_OF_RANGE : 0);
}

/* Turn a stand-in for a missing number into NaN.  False if the input cannot have this value. */
static inline bool admit(const netc_model *model, const netc_field *input, double *value)
{
    if (input->type == NETC_CATEGORY)
        return isnan(*value) || (*value >= CODE_UNSEEN && *value < (double)input->level_count &&
                                 *value == (int)*value);
    if (model->markers.count > 0 && input->type == NETC_NUMBER &&
        marker_of_number(&model->markers, *value) != NO_MARKER)
        *value = NAN;
    return !isinf(*value);
}

typedef struct {
    netc_predictor *predictor;
    bool by_name;
    const double *rows;
    const netc_column *columns;
    size_t column_count, row_count;
    double *answers;
    unsigned *cautions;
} Predicting;

/* ---- A few rows ---- */

static bool plan_one_row(Entry *entry, netc_predictor *predictor)
{
    Arena *arena = predictor->arena;
    RowGraph *rows = prediction_graph(arena, predictor->model->model, entry->diags);
    if (!rows)
        return false;
    Graph *graph = specialize_for_one_row(rows->lowering.graph, (Precision){0});
    Executable executable;
    if (!engine_compile(arena, plan_graph(graph, (PlanOptions){.capacity = 1}), predictor->engine,
                        ENDLESS_ROWS, &executable, entry->diags))
        return false;
    predictor->one_row = engine_machine(arena, &executable, 1);
    return true;
}

/* The row's values are `step` apart. */
static bool run_one_row(const Predicting *it, size_t row, const double *values, size_t step)
{
    const netc_model *model = it->predictor->model;
    const Machine *machine = &it->predictor->one_row;
    for (size_t i = 0; i < model->input_count; i++) {
        double *value = tensor_at(machine->inputs, i, 0);
        *value = values[i * step];
        if (!admit(model, &model->inputs[i], value))
            return false;
    }
    machine_run(machine, (PlanRun){.rows = 1});
    const Tensor *outputs = machine->outputs;
    if (tensor_get(&outputs[PORT_FAULT], 0, 0) != 0)
        return false;
    size_t count = (size_t)model->model->answer_count;
    for (size_t i = 0; i < count; i++)
        it->answers[row * count + i] = tensor_get(&outputs[PORT_ANSWERS], i, 0);
    if (it->cautions)
        it->cautions[row] = public_cautions((unsigned)tensor_get(&outputs[PORT_CAUTIONS], 0, 0));
    return true;
}

static bool predict_one_by_one(const Predicting *it, const double *cells, size_t row_step,
                               size_t input_step)
{
    FloatMode mode = float_mode_for_kernels();
    size_t row = 0;
    while (row < it->row_count && run_one_row(it, row, cells + row * row_step, input_step))
        row++;
    float_mode_set(mode);
    return row == it->row_count;
}

/* ---- Many rows ---- */

static bool plan_many_rows(Entry *entry, netc_predictor *predictor)
{
    RowGraph *rows = prediction_graph(predictor->arena, predictor->model->model, entry->diags);
    if (!rows || !row_graph_compile(rows, predictor->engine, ENDLESS_ROWS))
        return false;
    predictor->many_rows = rows;
    return true;
}

static const ColumnArray *columns_of(Entry *entry, const Predicting *it)
{
    const netc_model *model = it->predictor->model;
    if (it->by_name) {
        const ColumnArray *given = columns_taken(entry, it->columns, it->column_count);
        return given ? columns_matched(entry, model, given, it->column_count) : NULL;
    }
    if (!require_argument(entry, it->rows, "rows"))
        return NULL;
    ColumnArray *columns = ARENA_ARRAY(entry->arena, ColumnArray, model->input_count);
    for (size_t i = 0; i < model->input_count; i++)
        columns[i] = (ColumnArray){.numbers = it->rows + i, .stride = model->input_count};
    return columns;
}

/* Some of the caller's rows, as a frame. */
typedef struct {
    const Predicting *call;
    const ColumnArray *columns;
    size_t first, capacity;
    double *cells; /* column after column */
    size_t *lines;
    Frame frame;
} Chunk;

static Chunk chunk_new(Arena *arena, const Predicting *it, const ColumnArray *columns)
{
    size_t width = it->predictor->model->input_count;
    size_t capacity = LEAST_ROWS_IN_CHUNK + CELLS_IN_CHUNK / width;
    Chunk chunk = {it, columns, .capacity = SMALLER(capacity, it->row_count)};
    chunk.cells = ARENA_ARRAY(arena, double, width *chunk.capacity);
    chunk.lines = ARENA_ARRAY(arena, size_t, chunk.capacity);
    chunk.frame = (Frame){ARRAYS_NAME, .columns = ARENA_ARRAY(arena, FrameColumn, width),
                          .lines = chunk.lines};
    for (size_t i = 0; i < width; i++)
        chunk.frame.columns[i].numbers = chunk.cells + i * chunk.capacity;
    return chunk;
}

static bool fill_chunk(Chunk *chunk, Diagnostics *diags)
{
    const netc_model *model = chunk->call->predictor->model;
    for (size_t row = 0; row < chunk->frame.row_count; row++) {
        chunk->lines[row] = chunk->first + row + 1;
        for (size_t i = 0; i < model->input_count; i++) {
            const ColumnArray *column = &chunk->columns[i];
            size_t at = (chunk->first + row) * column->stride;
            double value =
                column->texts ? code_of_text(model, i, column->texts[at]) : column->numbers[at];
            if (!admit(model, &model->inputs[i], &value)) {
                diag_error(diags, NO_SPAN, "`%s` is %g on line %zu of %s, which is no %s",
                           model->inputs[i].name, value, chunk->lines[row], ARRAYS_NAME,
                           model->inputs[i].type == NETC_CATEGORY ? "position of a level"
                                                                  : "finite number");
                return false;
            }
            chunk->cells[i * chunk->capacity + row] = value;
        }
    }
    return true;
}

static void drain_chunk(void *context, const Tensor *outputs, size_t first, size_t count)
{
    const Chunk *chunk = context;
    const Predicting *it = chunk->call;
    first += chunk->first;
    drain_rows(it->answers, &outputs[PORT_ANSWERS], first, count);
    for (size_t row = 0; it->cautions && row < count; row++)
        it->cautions[first + row] =
            public_cautions((unsigned)tensor_get(&outputs[PORT_CAUTIONS], 0, row));
}

/* `order` counts up to the chunk's capacity. */
static bool predict_chunk(Entry *entry, Chunk *chunk, RowSet order)
{
    const Predicting *it = chunk->call;
    netc_predictor *predictor = it->predictor;
    RowSet rows = rows_part(order, 0, it->row_count - chunk->first);
    chunk->frame.row_count = rows.count;
    if (!fill_chunk(chunk, entry->diags))
        return false;
    if (it->row_count <= FEW_ROWS) {
        if (!predictor->one_row.plan && !plan_one_row(entry, predictor))
            return false;
        if (predict_one_by_one(it, chunk->cells, 1, chunk->capacity))
            return true;
    }
    if (!predictor->many_rows && !plan_many_rows(entry, predictor))
        return false;
    predictor->many_rows->lowering.diags = entry->diags;
    return row_graph_run(predictor->many_rows, &chunk->frame, rows, drain_chunk, chunk);
}

static bool predict(Entry *entry, void *arguments)
{
    const Predicting *it = arguments;
    if (!require_argument(entry, it->predictor, "predictor"))
        return false;
    if (it->row_count == 0)
        return true;
    const ColumnArray *columns = columns_of(entry, it);
    if (!columns || !require_argument(entry, it->answers, "answers"))
        return false;
    Chunk chunk = chunk_new(entry->arena, it, columns);
    RowSet order = rows_in_order(entry->arena, chunk.capacity);
    for (; chunk.first < it->row_count; chunk.first += chunk.capacity)
        if (!predict_chunk(entry, &chunk, order))
            return false;
    return true;
}

netc_status netc_predict(netc_predictor *predictor, const double *rows, size_t row_count,
                         double *answers, unsigned *cautions, netc_log *log)
{
    Predicting it = {predictor, .rows = rows, .row_count = row_count, .answers = answers,
                     .cautions = cautions};
    bool is_quick =
        predictor && predictor->one_row.plan && rows && answers && row_count <= FEW_ROWS;
    if (!is_quick || !predict_one_by_one(&it, rows, predictor->model->input_count, 1))
        return enter(predict, &it, log);
    log_clear(log);
    return NETC_OK;
}

netc_status netc_predict_columns(netc_predictor *predictor, const netc_column *columns,
                                 size_t column_count, size_t row_count, double *answers,
                                 unsigned *cautions, netc_log *log)
{
    Predicting it = {predictor, true, NULL, columns, column_count, row_count, answers, cautions};
    return enter(predict, &it, log);
}

/* ---- Files ---- */

typedef struct {
    const netc_model *model;
    const char *table_path, *output_path;
    const netc_options *options;
} Filing;

static bool predict_file(Entry *entry, void *arguments)
{
    const Filing *it = arguments;
    PredictionJob job = {0};
    if (!require_argument(entry, it->model, "model") ||
        !require_argument(entry, it->table_path, "table_path") ||
        !require_argument(entry, it->output_path, "output_path") ||
        !engine_of_options(entry, it->options, &job.engine))
        return false;
    job.input.path = plain_path(it->table_path);
    const char *path = plain_path(it->output_path);
    if (file_would_replace(path, job.input.path)) {
        diag_error(entry->diags, NO_SPAN, "writing %s would replace the table", path);
        return false;
    }
    OutputFile *file = output_open(entry->arena, path, entry->diags);
    return file && write_predictions(entry->arena, it->model->model, &job, file, entry->diags);
}

netc_status netc_predict_file(const netc_model *model, const char *table_path,
                              const char *output_path, const netc_options *options, netc_log *log)
{
    return enter(predict_file, &(Filing){model, table_path, output_path, options}, log);
}
