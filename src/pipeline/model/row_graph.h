/* Builds a graph that starts from raw rows out of a model's lines, and runs it on a batch.
 *
 * Its first input is float64, with a unit for each field that it reads, and each of the lowering's
 * taps and text ports is another.  Its last output is each row's fault code, which
 * `lowering.checks.fault_sites` explains. */
#ifndef NETC_MODEL_ROW_GRAPH_H
#define NETC_MODEL_ROW_GRAPH_H

#include "core/engine/evaluator.h"
#include "core/graph/specialize.h"
#include "data/table/batch.h"
#include "pipeline/model/text_scorer.h"

typedef struct Recorder Recorder;

typedef struct {
    const Model *model;
    Lowering lowering;
    Node *columns;
    Node *actuals; /* if set, output lines start from these actual values, one for each target */
    bool goes_on_learning; /* so it must read the input lines' weights where they are stored */
    const Line *only_line; /* whose fields it reads; if NULL, it reads the model's first fields */
    Precision precision;
    Evaluator *evaluator;
    TextScorer **scorers; /* for each of the lowering's text ports */

    /* Once compiled, for its taps */
    Engine engine;
    const bool *is_live; /* of each node */
    char *workspaces;    /* one for each thread */
    size_t workspace_size;
    Recorder *recorder;
} RowGraph;

RowGraph *row_graph_new(Arena *arena, const Model *model, int field_count, Diagnostics *diags);
RowGraph *row_graph_of_line(Arena *arena, const Model *model, const Line *line, Diagnostics *diags);

/* The result of the line's first `stage_count` stages, as the next one takes it. */
Signal row_graph_line(RowGraph *rows, const Line *line, size_t stage_count);

/* All of the lines' results, one after another, in float32. */
Node *row_graph_pack(RowGraph *rows, const Lines *lines);

/* A head's exposure, or NULL.  One of 0 will do for a prediction, but not `with_targets`. */
Node *row_graph_exposure(RowGraph *rows, const Head *head, bool with_targets);

/* What follows the inputs in an example, but for its weight. */
Node *row_graph_targets(RowGraph *rows);

/* Add the fault output.  False if any lowering failed. */
bool row_graph_finish(RowGraph *rows);

/* Compute as generated code of that precision does.  History is recorded in its `precision`, which
 * this leaves to the caller.
 * Needs: all the graph's outputs. */
void row_graph_specialize(RowGraph *rows, Precision precision);

/* Needs: `row_graph_finish`. */
bool row_graph_compile(RowGraph *rows, Engine engine, size_t expected_rows);

/* A small graph on few rows is done before a compiler or a thread would be ready. */
#define SMALL_JOB ((Engine){ENGINE_INTERP, .threads = 1})

/* The engine for a pass of preprocessing alone.  A fit makes many, mostly too short to repay
 * compiling, so asking for the JIT leaves them to `auto`. */
static inline Engine engine_for_pass(Engine engine)
{
    if (engine.kind == ENGINE_JIT)
        engine.kind = ENGINE_AUTO;
    return engine;
}

/* What each text port is to be fed, until the next call. */
RowScores *row_graph_score_texts(RowGraph *rows, Arena *arena, const Batch *batch, RowSet which);

/* As in a RowStream, with rows counted within `which`. */
typedef void Drain(void *context, const Tensor *outputs, size_t first, size_t count);

/* If any row is at fault, the first is reported and the result is false.
 * `drain` may be NULL. */
bool row_graph_run(RowGraph *rows, const Batch *batch, RowSet which, Drain *drain, void *context);

/* The same if the graph has no taps, or the batch has their history. */
bool row_graph_sweep(RowGraph *rows, const Batch *batch, RowSet which, Drain *drain, void *context);

/* Report a row's fault by its code. */
void row_graph_report_fault(const RowGraph *rows, const Batch *batch, size_t row, int code);

/* Finish the graph, and make one pass of preprocessing into `matrix`, as `drain_rows` does.  It may
 * be NULL. */
bool row_graph_run_once(RowGraph *rows, Engine engine, const Batch *batch, RowSet which,
                        void *matrix);

/* A Drain for a first output that is ORDER_BY_ROW: `matrix` gets its rows, one after another. */
void drain_rows(void *matrix, const Tensor *outputs, size_t first, size_t count);

#endif
