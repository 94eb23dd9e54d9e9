/* Runs a model's prediction graph: on batches, on single rows, or on all that a source gives. */
#ifndef NETC_MODEL_PREDICTOR_H
#define NETC_MODEL_PREDICTOR_H

#include "data/table/source.h"
#include "pipeline/model/cautions.h"
#include "pipeline/model/drift.h"
#include "pipeline/model/streams.h"
#include "runtime/machine.h"

/* Start one with its first four fields.  It plans and compiles when it is first asked to. */
typedef struct {
    Arena *arena;
    const Model *model;
    Engine engine;
    size_t expected_rows; /* over all runs, which tells `auto` whether compiling would pay */
    RowGraph *graph;
    Machine one_row; /* a plan of its own, with vectors over units */
} Predictor;

/* Make its `graph`, unless it has one.  Running does this too. */
bool predictor_plan(Predictor *predictor, Diagnostics *diags);

/* Fill in each row's answers, one row after another, and its `cautions` unless that is NULL. False,
 * with an error, if a row is at fault. */
bool predictor_run(Predictor *predictor, const Batch *batch, RowSet rows, double *answers,
                   uint32_t *cautions, Diagnostics *diags);

/* The same for the one row that the caller has put in `one_row.inputs`, with no allocation and no
 * message.  Needs: `predictor_plan_one_row`, and the floating-point mode of kernels. */
bool predictor_plan_one_row(Predictor *predictor, Diagnostics *diags);
bool predictor_run_one_row(const Predictor *predictor, double *answers, uint32_t *cautions);

/* Their parts: a machine for a graph of one row, and what that of a prediction graph has found. */
bool machine_for_one_row(Graph *graph, Engine engine, size_t expected_rows, Machine *machine,
                         Diagnostics *diags);
void read_one_row(const Machine *machine, double *answers, uint32_t *cautions);

/* The answers for a source's rows, some at a time, in a loop like the source's own.  For a model of
 * series, rows with no timeline are a stream, as in streams.h. */
typedef struct {
    RowSource *source;
    double *answers; /* for the source's rows at hand */
    size_t capacity; /* the most rows at a time */
    Predictor predictor;
    CautionCounts *counts;
    uint32_t *cautions;
    DriftWatch *drift; /* NULL unless ranges are watched */
    Streams *streams;  /* NULL until such rows come */
    double *due_answers;
} Predictions;

Predictions predictions_open(Arena *arena, const Model *model, RowSource *source, Engine engine,
                             unsigned watched);
bool predictions_next(Predictions *predictions);

/* Finish the source, and report the watched cautions.  False after any error. */
bool predictions_finish(Predictions *predictions, Severity severity);

#endif
