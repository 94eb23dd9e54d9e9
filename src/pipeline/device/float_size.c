/* The estimate reads the plan that generated C is written from.  Its code is counted in pieces,
 * whose sizes on each processor were fitted to linked images by bench/device_sizes.py. */
#include "pipeline/device/float_size.h"

#include <math.h>
#include <string.h>

#include "core/graph/specialize.h"
#include "core/plan/planner.h"
#include "pipeline/model/prediction.h"

typedef unsigned short FloatBytes[CPU_COUNT];

/* The library's functions, with the helpers that only they need. */
static const FloatBytes library[OP_EXPONENT + 1] = {
    [OP_DIV] = {600, 0, 800, 220},       [OP_SQRT] = {300, 100, 400, 140},
    [OP_FLOOR] = {130, 140, 200, 150},   [OP_EXP] = {900, 600, 900, 500},
    [OP_EXPM1] = {800, 600, 900, 500},   [OP_LOG] = {900, 600, 900, 400},
    [OP_LOG1P] = {800, 600, 900, 500},   [OP_POW] = {2200, 1800, 2200, 900},
    [OP_SIGMOID] = {900, 600, 900, 500}, [OP_TANH] = {1000, 800, 1000, 600},
    [OP_SIN] = {4400, 4000, 4400, 400},  [OP_COS] = {200, 200, 200, 50},
    [OP_ATAN] = {600, 450, 700, 300},    [OP_ERF] = {2500, 1800, 2500, 900},
};

static const FloatBytes base_code = {2800, 200, 3600, 1000}, port_code = {8, 6, 8, 24};
static const FloatBytes kernel_code = {40, 36, 50, 120}, instruction_code = {12, 7, 12, 30};
static const FloatBytes stack_bytes = {250, 150, 250, 150};

static size_t code_bytes(const Plan *plan, size_t ports, Cpu cpu)
{
    size_t bytes = base_code[cpu] + ports * port_code[cpu];
    bool uses[COUNT_OF(library)] = {0};
    for (const Kernel *it = plan->kernels; it < plan->kernels + plan->kernel_count; it++) {
        bytes += kernel_code[cpu] + (size_t)it->instruction_count * instruction_code[cpu];
        for (int i = 0; i < it->instruction_count; i++)
            uses[it->instructions[i].op] |= it->instructions[i].kind == DO_MAP;
    }
    for (size_t op = 0; op < COUNT_OF(library); op++)
        bytes += uses[op] * library[op][cpu];
    return bytes;
}

/* A table has the narrowest type that keeps every bit. */
static size_t constant_bytes(const Tensor *tensor)
{
    double most = 0;
    for (int j = 0; j < tensor->extent[1]; j++) {
        for (int i = 0; i < tensor->extent[0]; i++) {
            double value = tensor_get(tensor, i, j);
            most = value == floor(value) ? fmax(most, fabs(value)) : INFINITY;
        }
    }
    size_t size = most <= INT8_MAX ? 1 : most <= INT16_MAX ? 2 : sizeof(float);
    return size * (size_t)tensor->extent[0] * (size_t)tensor->extent[1];
}

/* The layer of a matrix of weights, as "dense1" of "member2.dense1.weight". */
static const char *part_name(Arena *arena, const Tensor *tensor)
{
    const char *end = strrchr(tensor->name, '.'), *start = end;
    if (!end || tensor->extent[1] == 1)
        return "tables";
    while (start > tensor->name && start[-1] != '.')
        start--;
    return string_copy(arena, start, (size_t)(end - start));
}

bool float_footprint(Arena *arena, const Model *model, Footprint *footprint, Diagnostics *diags)
{
    RowGraph *rows = row_graph_new(arena, model, model->inputs.count, diags);
    rows->lowering.checks.as_flag = true;
    rows->lowering.labels = &(TensorLabels){.names = dictionary_new(arena)};
    Node *answers = prediction_answers(rows);
    if (!answers)
        return false;
    graph_output(answers->graph, answers, ORDER_BY_ROW);
    for (RowStatus status = 0; status < STATUS_COUNT; status++)
        graph_output(answers->graph, prediction_status(rows, status), ORDER_BY_ROW);
    Graph *graph = specialize_for_one_row(answers->graph, (Precision){.single = true});
    const Plan *plan = plan_graph(graph, (PlanOptions){.capacity = 1, .portable = true});

    Cpu cpu = model_settings(model)->device.cpu;
    size_t ports = (size_t)model->inputs.count + (size_t)model->answers.count;
    *footprint = (Footprint){0};
    const bool *live = graph_live_nodes(arena, graph);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Tensor *tensor = graph->nodes.items[i]->tensor;
        if (live[i] && tensor)
            memory_add(arena, &footprint->flash, part_name(arena, tensor), constant_bytes(tensor));
    }
    memory_add(arena, &footprint->flash, "code", code_bytes(plan, ports, cpu));
    memory_add(arena, &footprint->ram, "scratch space", plan->scratch_size + ports * sizeof(float));
    memory_add(arena, &footprint->ram, "stack", stack_bytes[cpu]);
    return true;
}
