/* Running a graph over any number of rows, a block at a time. */
#ifndef NETC_ENGINE_EVALUATOR_H
#define NETC_ENGINE_EVALUATOR_H

#include "core/engine/engine.h"
#include "core/graph/graph.h"

typedef struct Evaluator Evaluator;

/* A block is rows `first` to `first + count`; they are rows 0 to `count` of the tensors, which
 * come in the order of the graph's ports.  Blocks start at multiples of a size that depends on
 * the graph alone.  They run on several threads at once, in any order: callbacks must not
 * allocate from an arena, and should write only what belongs to their rows. */
typedef struct {
    void (*feed)(void *context, const Tensor *inputs, size_t first, size_t count);
    void (*drain)(void *context, const Tensor *outputs, size_t first, size_t count);
    void *context;
} RowStream;

/* Needs: a graph that treats each row by itself, and assigns nothing.
 * `expected_rows`, over all runs, tells `auto` whether compiling would pay.
 * Fails only if the JIT is asked for and cannot be had. */
Evaluator *evaluator_new(Arena *arena, Graph *graph, Engine engine, size_t expected_rows,
                         Diagnostics *diags);

void evaluator_run(Evaluator *evaluator, size_t row_count, RowStream stream);

#endif
