/* Sends each row of a table through the model and through the arithmetic of its generated code. */
#include <math.h>

#include "pipeline/driver/evaluate.h"
#include "pipeline/model/prediction.h"
#include "pipeline/model/weight_column.h"
#include "tools/export/export.h"

enum { SAMPLES = 4 };
enum { EXACT, GENERATED, ACTUAL, GRAPH_COUNT };

static void compare_row(const Model *model, const double *exact, const double *generated,
                        CTrial *trial)
{
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        TargetTrial *own = &trial->targets[i];
        own->labels_changed +=
            has_classes(target) && exact[target->answer] != generated[target->answer];
        for (int k = target->answer; k < target->end; k++)
            if (model->answers.fields[k].kind != KIND_CATEGORY &&
                model->answers.fields[k].role != ANSWER_BOUND)
                own->largest_change = fmax(own->largest_change, fabs(exact[k] - generated[k]));
    }
}

/* To the tokeniser, a NUL is a space. */
static const char *as_string(Arena *arena, CellText text)
{
    char *string = ARENA_ARRAY(arena, char, text.length + 1);
    for (size_t i = 0; i < text.length; i++)
        string[i] = (char)(text.bytes[i] ? text.bytes[i] : ' ');
    return string;
}

static void keep_sample(Arena *arena, const Model *model, CModule *module, size_t place,
                        const Batch *batch, uint32_t row, const double *answers)
{
    if (place == module->samples.count)
        LIST_PUSH(arena, module->samples, (CSample){0});
    double *inputs = ARENA_ARRAY(arena, double, model->inputs.count);
    const char **texts = ARENA_ARRAY(arena, const char *, model->inputs.count);
    for (int field = 0; field < model->inputs.count; field++) {
        inputs[field] = batch_value(batch, field, row);
        if (model->inputs.fields[field].kind == KIND_PROSE)
            texts[field] = as_string(arena, batch_text(batch, field, row));
    }
    module->samples.items[place] =
        (CSample){inputs, ARENA_COPY(arena, double, answers, model->answers.count), texts};
}

typedef struct {
    Arena *arena;
    const Model *model;
    CModule *module;
    CTrial *trial;
    RowGraph *graphs[GRAPH_COUNT];
    Meter *meter; /* of the generated code */
    Reservoir reservoir;
} Comparison;

/* The batch as the caller of generated code passes it. */
static Batch as_passed(Arena *arena, const CModule *module, const RowSource *source)
{
    Batch batch = source->batch;
    batch.columns = ARENA_COPY(arena, Cells, batch.columns, module->inputs->count);
    for (int field = 0; field < module->inputs->count; field++) {
        if (!module->drops_date[field])
            continue;
        double *times = ARENA_ARRAY(arena, double, batch.row_count);
        for (size_t i = 0; i < source->rows.count; i++) {
            double days = batch_value(&source->batch, field, source->rows.items[i]);
            times[source->rows.items[i]] = days - floor(days);
        }
        batch.columns[field] = (Cells){.numbers = times};
    }
    return batch;
}

static bool compare_rows(void *context, const RowSource *source)
{
    Comparison *it = context;
    const Model *model = it->model;
    size_t width = (size_t)model->answers.count;
    Arena *scratch = arena_new(it->arena);
    const double *weights =
        read_weights(scratch, model, &source->batch, &source->schema, source->rows, source->diags);
    Batch passed = as_passed(scratch, it->module, source);
    double *results[GRAPH_COUNT];
    for (int i = 0; i < GRAPH_COUNT; i++) {
        results[i] = ARENA_ARRAY(scratch, double, source->rows.count *(width + model->head_count));
        if (!row_graph_run(it->graphs[i], i == GENERATED ? &passed : &source->batch, source->rows,
                           drain_rows, results[i]))
            return false;
    }
    for (size_t row = 0; row < source->rows.count; row++) {
        const double *generated = results[GENERATED] + row * width;
        meter_add(it->meter, generated, results[ACTUAL] + row * model->actual_width, weights[row]);
        compare_row(model, results[EXACT] + row * width, generated, it->trial);
        size_t place = reservoir_place(&it->reservoir);
        if (place < SAMPLES)
            keep_sample(it->arena, model, it->module, place, &passed, source->rows.items[row],
                        generated);
    }
    arena_free(scratch);
    return true;
}

bool c_trial(Arena *arena, const Model *model, CModule *module, RowSource *source, Engine engine,
             CTrial *trial, Diagnostics *diags)
{
    *trial = (CTrial){.targets = ARENA_ARRAY(arena, TargetTrial, model->targets.count)};
    Comparison it = {arena,
                     model,
                     module,
                     trial,
                     {[EXACT] = prediction_graph(arena, model, diags),
                      [ACTUAL] = actuals_graph(arena, model, diags)},
                     meter_new(arena, model),
                     {SAMPLES, .random = random_stream(1, "samples")}};
    RowGraph **graphs = it.graphs;
    if (!graphs[EXACT] || !row_graph_finish(graphs[ACTUAL]))
        return false;
    graphs[GENERATED] = ARENA_COPY(arena, RowGraph, graphs[EXACT], 1);
    graphs[GENERATED]->lowering.graph =
        specialize_for_trial(graphs[EXACT]->lowering.graph, module->precision);
    for (int i = 0; i < GRAPH_COUNT; i++)
        if (!row_graph_compile(graphs[i], engine, source->expected_rows))
            return false;

    Scores exact;
    if (!evaluate_model(arena, model, source,
                        (ScoreOptions){engine, .visit = compare_rows, .visitor = &it}, &exact))
        return false;
    trial->row_count = source->count;
    trial->exact = exact.model;
    trial->generated = meter_read(it.meter);
    return true;
}
