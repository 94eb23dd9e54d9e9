#include "pipeline/model/predictor.h"

#include "core/engine/compile.h"
#include "core/graph/specialize.h"
#include "core/plan/planner.h"
#include "runtime/counts.h"

enum { ANSWERS_AT_ONCE = 1 << 20, MOST_ROWS = 1 << 16, LEAST_ROWS = 16 };

typedef struct {
    double *answers;
    uint32_t *cautions;
} Results;

static void drain_results(void *context, const Tensor *outputs, size_t first, size_t count)
{
    const Results *results = context;
    drain_rows(results->answers, &outputs[PORT_ANSWERS], first, count);
    for (size_t row = 0; results->cautions && row < count; row++)
        results->cautions[first + row] = (uint32_t)tensor_get(&outputs[PORT_CAUTIONS], 0, row);
}

bool predictor_plan(Predictor *predictor, Diagnostics *diags)
{
    if (!predictor->graph) {
        RowGraph *graph = prediction_graph(predictor->arena, predictor->model, diags);
        if (!graph || !row_graph_compile(graph, predictor->engine, predictor->expected_rows))
            return false;
        predictor->graph = graph;
    }
    predictor->graph->lowering.diags = diags;
    return true;
}

bool predictor_run(Predictor *predictor, const Batch *batch, RowSet rows, double *answers,
                   uint32_t *cautions, Diagnostics *diags)
{
    if (!predictor_plan(predictor, diags))
        return false;
    return row_graph_run(predictor->graph, batch, rows, drain_results,
                         &(Results){answers, cautions});
}

bool machine_for_one_row(Graph *graph, Engine engine, size_t expected_rows, Machine *machine,
                         Diagnostics *diags)
{
    Executable executable;
    if (!engine_compile(graph->arena, plan_graph(graph, (PlanOptions){.capacity = 1}), engine,
                        (double)expected_rows, &executable, diags))
        return false;
    *machine = engine_machine(graph->arena, &executable, 1);
    return true;
}

bool predictor_plan_one_row(Predictor *predictor, Diagnostics *diags)
{
    RowGraph *rows = prediction_graph(predictor->arena, predictor->model, diags);
    return rows && machine_for_one_row(specialize_for_one_row(rows->lowering.graph, (Precision){0}),
                                       predictor->engine, predictor->expected_rows,
                                       &predictor->one_row, diags);
}

void read_one_row(const Machine *machine, double *answers, uint32_t *cautions)
{
    const Tensor *outputs = machine->outputs;
    for (int i = 0; i < outputs[PORT_ANSWERS].extent[0]; i++)
        answers[i] = tensor_get(&outputs[PORT_ANSWERS], i, 0);
    if (cautions)
        *cautions = (uint32_t)tensor_get(&outputs[PORT_CAUTIONS], 0, 0);
}

bool predictor_run_one_row(const Predictor *predictor, double *answers, uint32_t *cautions)
{
    machine_run(&predictor->one_row, (PlanRun){.rows = 1});
    if (tensor_get(&predictor->one_row.outputs[PORT_FAULT], 0, 0) != 0)
        return false;
    read_one_row(&predictor->one_row, answers, cautions);
    return true;
}

Predictions predictions_open(Arena *arena, const Model *model, RowSource *source, Engine engine,
                             unsigned watched)
{
    size_t width = (size_t)model->answers.count;
    size_t capacity = SMALLER(LEAST_ROWS + ANSWERS_AT_ONCE / width, MOST_ROWS);
    return (Predictions){source,
                         ARENA_ARRAY(arena, double, capacity *width),
                         capacity,
                         {arena, model, engine, .expected_rows = source->expected_rows},
                         cautions_new(arena, model, watched, source->diags),
                         ARENA_ARRAY(arena, uint32_t, capacity),
                         .drift = watched & CAUTION_OUT_OF_RANGE ? drift_new(arena, model) : NULL};
}

static bool predict_rows(Predictions *it, const Batch *batch, RowSet rows, double *answers)
{
    return predictor_run(&it->predictor, batch, rows, answers, it->cautions, it->source->diags) &&
           cautions_count(it->counts, batch, rows, it->cautions);
}

static bool predict_stream(Predictions *it)
{
    RowSource *source = it->source;
    Predictor *predictor = &it->predictor;
    if (!it->streams) {
        const Model *model = predictor->model;
        it->streams = streams_new(predictor->arena, model, predictor->engine,
                                  predictor->expected_rows, source->diags);
        it->due_answers =
            ARENA_ARRAY(predictor->arena, double, it->capacity * model->answers.count);
        predictor->expected_rows /= (size_t)model->bound->series->rhythm.hop;
    }
    DueRows due;
    if (!it->streams ||
        !streams_take(it->streams, &source->batch, source->rows, &due, source->diags) ||
        !predict_rows(it, &due.batch, due.rows, it->due_answers) ||
        !cautions_count_between(it->counts, &due.batch, source->rows))
        return false;
    streams_spread(it->streams, source->rows, it->due_answers, it->answers);
    return true;
}

bool predictions_next(Predictions *predictions)
{
    RowSource *source = predictions->source;
    if (!source_next(source, predictions->capacity))
        return false;
    if (predictions->drift)
        drift_add(predictions->drift, &source->batch, source->rows);
    source->failed =
        predictions->predictor.model->bound->series && !source->batch.timeline
            ? !predict_stream(predictions)
            : !predict_rows(predictions, &source->batch, source->rows, predictions->answers);
    if (source->is_whole_file && source->waiting.count == 0 && !source->failed)
        source->failed = !cautions_count_between(predictions->counts, &source->batch,
                                                 source->batch.timeline->order);
    return !source->failed;
}

bool predictions_finish(Predictions *predictions, Severity severity)
{
    predictions->source->strict = severity == SEVERITY_ERROR;
    if (predictions->source->failed)
        return false;
    bool sound = source_finish(predictions->source);
    if (predictions->drift)
        sound &= drift_report(predictions->drift, severity, predictions->source->diags);
    if (predictions->streams)
        sound &= streams_report(predictions->streams, predictions->source->batch.name, severity,
                                predictions->source->diags);
    return cautions_report(predictions->counts, severity) && sound;
}
