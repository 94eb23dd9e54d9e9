#include "pipeline/fit/line_fit.h"

#include "pipeline/model/row_graph.h"
#include "runtime/counts.h"

/* With the table's 8 bytes a cell, whole columns keep within the 12 that training may take. */
enum { BUDGET_PER_CELL = 3, LEAST_BUDGET = 64 << 20 };

typedef struct {
    Fit fit;
    Sample sample;
    const Line *line;
    RowGraph *graph; /* NULL where the input is the columns themselves */
    const Window *window;
} Reader;

static void drain_window(void *context, const Tensor *outputs, size_t first, size_t count)
{
    const Window *window = ((const Reader *)context)->window;
    for (int unit = window->first_unit; unit < window->first_unit + window->unit_count; unit++) {
        const double *from = tensor_at(outputs, unit, 0);
        double *to = window_unit(window, unit) + first;
        for (size_t row = 0; row < count; row++)
            to[row] = from[row * outputs->stride[1]];
    }
}

static bool read_window(void *context, const Window *window)
{
    Reader *reader = context;
    const Sample *sample = &reader->sample;
    RowSet rows = rows_part(sample->rows, window->first_row, window->row_count);
    if (!reader->graph) {
#pragma omp parallel for num_threads(fit_threads(&reader->fit, window))
        for (int unit = window->first_unit; unit < window->first_unit + window->unit_count; unit++)
            frame_read(sample->frame, reader->line->fields[unit], rows, window_unit(window, unit),
                       1);
        return true;
    }
    reader->window = window;
    return (reader->graph->evaluator ||
            row_graph_compile(reader->graph, reader->fit.engine, sample->rows.count)) &&
           row_graph_run(reader->graph, sample->frame, rows, drain_window, reader);
}

/* Whether those stages change nothing, as an `impute` of columns with no gaps does not. */
static bool gives_the_columns(const Sample *sample, const Line *line, size_t stage_count)
{
    if (line->formula || stage_count == 0)
        return !line->formula;
    const Table *table = sample->frame->table;
    bool idle = table && stage_count == 1 && call_is(line->stages.items[0], "impute");
    for (size_t i = 0; i < line->selectors.count && idle; i++)
        idle = table->columns[sample->model->fields[line->fields[i]].column].missing_count == 0;
    return idle;
}

Fit *line_fit_begin(const Sample *sample, const Line *line, size_t stage_count)
{
    Model *model = sample->model;
    Arena *arena = arena_new(model->arena);
    size_t budget = BUDGET_PER_CELL * sample->frame->row_count * (size_t)model->design->field_count;
    Reader *reader = ARENA_NEW(arena, Reader);
    *reader = (Reader){.sample = *sample, .line = line};
    Fit *fit = &reader->fit;
    *fit = (Fit){
        .arena = arena,
        .diags = sample->diags,
        .tensors = &model->tensors,
        .scope = stage_scope(arena, line, stage_count),
        .engine = engine_for_pass(sample->engine),
        .seed = model->design->settings.train.seed,
        .row_count = sample->rows.count,
        .budget = LARGER(budget, LEAST_BUDGET),
        .read = read_window,
        .context = reader,
    };

    if (gives_the_columns(sample, line, stage_count)) {
        fit->input = line_shape(arena, line, model->fields);
        return fit;
    }
    reader->graph = row_graph_of_line(arena, model, line, sample->diags);
    reader->graph->lowering.pass.training = true;
    fit->input = row_graph_line(reader->graph, line, stage_count);
    graph_output(reader->graph->lowering.graph, fit->input.node, ORDER_BY_UNIT);
    fit->failed = !row_graph_finish(reader->graph);
    return fit;
}

bool line_fit_end(Fit *fit)
{
    bool sound = !fit->failed;
    arena_free(fit->arena);
    return sound;
}
