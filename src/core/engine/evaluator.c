#include "core/engine/evaluator.h"

#include <omp.h>

#include "base/random.h"
#include "base/threads.h"
#include "core/engine/compile.h"
#include "core/engine/cost.h"
#include "core/plan/planner.h"
#include "runtime/counts.h"
#include "runtime/float_bits.h"

/* Less work than this is done before another thread has woken. */
static const double least_seconds_to_share = 200e-6;

struct Evaluator {
    Machine *machines; /* one for each thread */
    int threads;
    double block_seconds;
};

/* Narrow graphs take long blocks, to spread the cost of starting each kernel. */
static int block_size(const Graph *graph)
{
    int widest = 1;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        if (node->extent[1] == ROWS && node->extent[0] > widest)
            widest = node->extent[0];
    }
    return widest <= 64 ? 192 : widest <= 4096 ? 64 : PLAN_LANES;
}

Evaluator *evaluator_new(Arena *arena, Graph *graph, Engine engine, size_t expected_rows,
                         Diagnostics *diags)
{
    const Plan *plan = plan_graph(graph, (PlanOptions){.capacity = block_size(graph)});
    Executable executable;
    if (!engine_compile(arena, plan, engine, (double)expected_rows / plan->capacity, &executable,
                        diags))
        return NULL;

    Evaluator *evaluator = ARENA_NEW(arena, Evaluator);
    PlanCost cost = plan_cost(plan);
    evaluator->block_seconds = executable.code ? cost.compiled : cost.interpreted;
    evaluator->threads = expected_rows > (size_t)plan->capacity ? engine_threads(engine) : 1;
    evaluator->machines = ARENA_ARRAY(arena, Machine, evaluator->threads);
    for (int i = 0; i < evaluator->threads; i++)
        evaluator->machines[i] = engine_machine(arena, &executable, 1);
    return evaluator;
}

static void run_block(const Machine *machine, RowStream stream, size_t first, size_t count)
{
    stream.feed(stream.context, machine->inputs, first, count);
    FloatMode mode = float_mode_flush_denormals();
    machine_run(machine, (PlanRun){(int)count, (uint32_t)mix_bits(first)});
    float_mode_set(mode);
    stream.drain(stream.context, machine->outputs, first, count);
}

void evaluator_run(Evaluator *evaluator, size_t row_count, RowStream stream)
{
    size_t size = (size_t)evaluator->machines->plan->capacity;
    size_t blocks = DIVIDE_UP(row_count, size);
    bool shared = blocks > 1 && (double)blocks * evaluator->block_seconds > least_seconds_to_share;
#pragma omp parallel for schedule(guided) num_threads(shared ? threads_wake(evaluator->threads) : 1)
    for (size_t block = 0; block < blocks; block++) {
        size_t first = block * size;
        run_block(&evaluator->machines[omp_get_thread_num()], stream, first,
                  row_count - first < size ? row_count - first : size);
    }
}
