#include "pipeline/model/follower.h"

#include <math.h>
#include <string.h>

#include "pipeline/model/prediction.h"
#include "pipeline/model/predictor.h"
#include "pipeline/model/ring_plan.h"
#include "runtime/counts.h"

typedef struct {
    RowGraph *rows;
    Machine machine;
    RingReads reads;
} StepGraph;

struct Follower {
    const Model *model;
    const RingPlan *plan;
    const Field *clock; /* NULL if there are no times */
    int time;           /* its place in a row */
    StepGraph *sources; /* for each ring */
    StepGraph prediction;
    double *signal;
    void *workspace;

    const StepGraph *faulty; /* the first to fail in the latest push, or NULL */
    int fault_code;
};

struct SeriesState {
    Pace *pace;
    RingState *rings;
};

static bool compile_step(StepGraph *it, Engine engine, size_t expected_rows, size_t *workspace_size)
{
    for (size_t i = 0; i < it->reads.count; i++)
        *workspace_size =
            LARGER(*workspace_size, recall_workspace_size(&it->reads.items[i].recall));
    return machine_for_one_row(specialize_for_one_step(it->rows->lowering.graph, (Precision){0}),
                               engine, expected_rows, &it->machine, it->rows->lowering.diags);
}

Follower *follower_new(Arena *arena, const Model *model, Engine engine, size_t expected_rows,
                       Diagnostics *diags)
{
    const Field *text = first_text_field(&model->inputs);
    if (text) {
        diag_help(diag_error(diags, NO_SPAN,
                             "`%s` is free text, which the pushed rows of a series can't hold",
                             text->name),
                  "call `netc_predict_columns` for whole series, or push to generated C");
        return NULL;
    }
    RowGraph *rows = prediction_graph(arena, model, diags), **sources;
    const RingPlan *plan = rows ? ring_plan_of(rows, &sources) : NULL;
    if (!plan)
        return NULL;
    int time = model->bound->series->time, channels = 0;
    Follower it = {model,
                   plan,
                   time == NO_FIELD ? NULL : &model->columns.fields[time],
                   model_time_place(model),
                   ARENA_ARRAY(arena, StepGraph, plan->rings.count),
                   .prediction = {rows, .reads = plan->reads}};
    size_t workspace_size = 0;
    for (size_t i = 0; i < plan->rings.count; i++) {
        channels = LARGER(channels, plan->rings.items[i].channels);
        it.sources[i] = (StepGraph){sources[i], .reads = plan->rings.items[i].reads};
        if (sources[i] && !compile_step(&it.sources[i], engine, expected_rows, &workspace_size))
            return NULL;
    }
    if (!compile_step(&it.prediction, engine, expected_rows, &workspace_size))
        return NULL;
    it.signal = ARENA_ARRAY(arena, double, channels);
    it.workspace = arena_alloc(arena, 1, workspace_size);
    return ARENA_COPY(arena, Follower, &it, 1);
}

SeriesState *series_state_new(Arena *arena, const Follower *follower)
{
    const RingPlan *plan = follower->plan;
    SeriesState state = {arena_alloc(arena, 1, pace_size),
                         ARENA_ARRAY(arena, RingState, plan->rings.count)};
    for (size_t i = 0; i < plan->rings.count; i++) {
        const RingSpec *ring = &plan->rings.items[i];
        state.rings[i].values = ARENA_ARRAY(arena, double, (size_t)ring->channels * ring->length);
    }
    return ARENA_COPY(arena, SeriesState, &state, 1);
}

/* No step from before a series began is ever read, so the rings can stay as they are. */
void series_state_reset(SeriesState *state)
{
    memset(state->pace, 0, pace_size);
}

/* False if the row is at fault. */
static bool run_step(Follower *it, const StepGraph *graph, const SeriesState *state,
                     const Tick *tick, const double *row)
{
    const Machine *machine = &graph->machine;
    for (int i = 0; i < it->model->inputs.count; i++)
        *(double *)tensor_at(machine->inputs, i, 0) = row[i];
    for (size_t i = 0, unit = 0; i < graph->reads.count; i++) {
        const RingRead *read = &graph->reads.items[i];
        Trail trail =
            ring_trail(&it->plan->rings.items[read->ring], &state->rings[read->ring], tick);
        Tensor values = machine->inputs[1];
        values.data = tensor_at(&values, (int)unit, 0);
        recall_run(&read->recall, &trail, 1, &values, 0, it->workspace);
        unit += (size_t)recall_width(&read->recall);
    }
    machine_run(machine, (PlanRun){.rows = 1});
    int code = (int)tensor_get(&machine->outputs[machine->plan->output_count - 1], 0, 0);
    if (code && !it->faulty) {
        it->faulty = graph;
        it->fault_code = code;
    }
    return !code;
}

static void record_row(Follower *it, SeriesState *state, const Tick *tick, const double *row)
{
    for (size_t i = 0; i < it->plan->rings.count; i++) {
        const RingSpec *ring = &it->plan->rings.items[i];
        bool is_sound = ring->fields || run_step(it, &it->sources[i], state, tick, row);
        for (int k = 0; k < ring->channels; k++)
            it->signal[k] = ring->fields ? row[ring->fields[k]]
                            : is_sound   ? tensor_get(it->sources[i].machine.outputs, k, 0)
                                         : NAN;
        ring_take(ring, &state->rings[i], tick, it->signal);
    }
}

PushResult follower_push(Follower *it, SeriesState *state, const double *row, double *answers,
                         uint32_t *cautions)
{
    Tick tick;
    it->faulty = NULL;
    if (!pace_advance(state->pace, &it->plan->rhythm, it->clock, it->clock ? row[it->time] : NAN,
                      &tick))
        return PUSH_BAD_TIME;
    record_row(it, state, &tick, row);
    if (it->faulty || (tick.is_due && !run_step(it, &it->prediction, state, &tick, row)))
        return PUSH_FAULT;
    if (!tick.is_due)
        return PUSH_PENDING;
    read_one_row(&it->prediction.machine, answers, cautions);
    return PUSH_ANSWERED;
}

void follower_report(const Follower *it, const SeriesState *state, const double *row,
                     const char *file, size_t line, Diagnostics *diags)
{
    if (!it->faulty) {
        report_time_fault(state->pace, it->clock, row[it->time], false, (FilePlace){file, line, 0},
                          diags);
        return;
    }
    Batch batch = {file, 1, ARENA_ARRAY(diags->arena, Cells, it->model->inputs.count),
                   .lines = &line};
    for (int i = 0; i < it->model->inputs.count; i++)
        batch.columns[i].numbers = &row[i];
    it->faulty->rows->lowering.diags = diags;
    row_graph_report_fault(it->faulty->rows, &batch, 0, it->fault_code);
}
