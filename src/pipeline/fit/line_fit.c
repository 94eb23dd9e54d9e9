#include "pipeline/fit/line_fit.h"

#include "language/stages/series.h"
#include "pipeline/fit/lesson.h"
#include "pipeline/model/row_graph.h"
#include "runtime/counts.h"

/* With the table's 8 bytes a cell, whole columns keep within the 12 that training may take. */
enum { BUDGET_PER_CELL = 3, LEAST_BUDGET = 64 << 20 };

typedef struct {
    Fit fit;
    FitRows sample;
    const Line *line;
    RowGraph *graph; /* NULL where the input is the columns themselves */
    const FitBlock *block;
    Lesson *lesson; /* if the stage has asked for one */
} LineReader;

static void drain_block(void *context, const Tensor *outputs, size_t first, size_t count)
{
    const FitBlock *block = ((const LineReader *)context)->block;
    for (int unit = block->first_unit; unit < block->first_unit + block->unit_count; unit++) {
        const double *from = tensor_at(outputs, unit, 0);
        double *to = block_unit(block, unit) + first;
        for (size_t row = 0; row < count; row++)
            to[row] = from[row * outputs->stride[1]];
    }
}

static bool read_block(void *context, const FitBlock *block)
{
    LineReader *reader = context;
    const FitRows *sample = &reader->sample;
    RowSet rows = rows_part(sample->rows, block->first_row, block->row_count);
    if (!reader->graph) {
#pragma omp parallel for num_threads(fit_threads(&reader->fit, block))
        for (int unit = block->first_unit; unit < block->first_unit + block->unit_count; unit++)
            batch_read(sample->batch, reader->line->fields[unit], rows, block_unit(block, unit), 1);
        return true;
    }
    reader->block = block;
    return (reader->graph->evaluator ||
            row_graph_compile(reader->graph, reader->fit.engine, sample->rows.count)) &&
           row_graph_run(reader->graph, sample->batch, rows, drain_block, reader);
}

/* Stages keep their columns' names, and their order. */
static const Relevance *const *relevance_of_units(void *context)
{
    const LineReader *reader = context;
    const Signal *input = &reader->fit.input;
    const Line *line = reader->line;
    const Field *fields = reader->sample.model->columns.fields;
    if (line->formula || !input->names)
        return NULL;
    const Relevance **columns = ARENA_ARRAY(reader->fit.arena, const Relevance *, input->width);
    size_t at = 0;
    for (int unit = 0; unit < input->width; unit++) {
        while (at < line->selectors.count && fields[line->fields[at]].name != input->names[unit])
            at++;
        if (at == line->selectors.count)
            return NULL;
        columns[unit] = &reader->sample.relevance[line->fields[at]];
    }
    return columns;
}

static Lesson *lesson_of_line(void *context)
{
    LineReader *reader = context;
    reader->lesson = lesson_new(reader->fit.arena, &reader->sample, reader->line->fields[0]);
    reader->fit.failed |= !reader->lesson;
    return reader->lesson;
}

/* Whether those stages change nothing, as an `impute` of columns with no gaps does not. */
static bool gives_the_columns(const FitRows *sample, const Line *line, size_t stage_count)
{
    if (line->formula || stage_count == 0)
        return !line->formula;
    const Table *table = sample->batch->table;
    bool idle = table && stage_count == 1 && call_has(line->stages.items[0], TRAIT_IMPUTES);
    for (size_t i = 0; i < line->selectors.count && idle; i++)
        idle = table->columns[sample->model->columns.fields[line->fields[i]].column]
                   .field.missing_count == 0;
    return idle;
}

Fit *line_fit_begin(const FitRows *sample, const Line *line, size_t stage_count)
{
    const Model *model = sample->model;
    Arena *arena = arena_new(model->arena);
    size_t budget = BUDGET_PER_CELL * sample->batch->row_count * (size_t)model->columns.count;
    LineReader *reader = ARENA_NEW(arena, LineReader);
    *reader = (LineReader){.sample = *sample, .line = line};
    Fit *fit = &reader->fit;
    *fit = (Fit){
        .arena = arena,
        .diags = sample->diags,
        .tensors = sample->tensors,
        .scope = stage_scope(arena, line, stage_count),
        .engine = engine_for_pass(sample->engine),
        .seed = model->bound->program.settings.train.seed,
        .row_count = sample->rows.count,
        .budget = LARGER(budget, LEAST_BUDGET),
        .read = read_block,
        .relevance = relevance_of_units,
        .lesson = lesson_of_line,
        .context = reader,
    };

    if (gives_the_columns(sample, line, stage_count)) {
        fit->input = line_shape(arena, line, model->columns.fields);
        return fit;
    }
    reader->graph = row_graph_of_line(arena, model, line, sample->diags);
    reader->graph->lowering.pass.training = true;
    fit->input = row_graph_line(reader->graph, line, stage_count);
    if (fit->input.kind == KIND_WINDOW) {
        int channels = fit->input.width;
        fit->input = window_samples(&reader->graph->lowering, &fit->input, stage_count - 1);
        fit->window = fit->input.width / channels;
    }
    graph_output(reader->graph->lowering.graph, fit->input.node, ORDER_BY_UNIT);
    fit->failed = !row_graph_finish(reader->graph);
    return fit;
}

bool line_fit_end(Fit *fit)
{
    const LineReader *reader = fit->context;
    bool sound = !fit->failed;
    if (sound && reader->lesson)
        lesson_keep_scores(reader->lesson, &reader->sample, fit->scope);
    arena_free(fit->arena);
    return sound;
}
