/* The estimate reads the plan that generated C is written from.  Its code is counted in pieces,
 * whose sizes were fitted to the linked images of many random programs. */
#include "pipeline/device/float_size.h"

#include <math.h>
#include <string.h>

#include "core/graph/specialize.h"
#include "core/plan/c_plan.h"
#include "pipeline/device/series_size.h"
#include "pipeline/device/single.h"
#include "pipeline/model/prediction.h"
#include "pipeline/model/ring_plan.h"
#include "runtime/counts.h"

/* The first are the library's functions, by operation, with the helpers that only they need. */
enum {
    FLOAT_ENTRY = OP_ERF + 1, /* with the helpers for sums and comparisons */
    FLOAT_PORT,
    FLOAT_CATEGORY,
    FLOAT_MARKER,
    FLOAT_KERNEL,
    FLOAT_LOOP,
    FLOAT_REDUCTION,
    FLOAT_PRODUCT,
    FLOAT_OPERAND,
    FLOAT_LOOKUP,
    FLOAT_ARITHMETIC,
    FLOAT_COMPARISON,
    FLOAT_CHOICE,
    FLOAT_NUMBER,
    LIBRARY_LAYER,
    LIBRARY_WAVES, /* reducing an angle, for either of those */
    LIBRARY_POWERS,
    LIBRARY_ERRORS, /* what any function needs to report one */
    FLOAT_PIECE_COUNT
};

/* For the Cortex-M0, the Cortex-M4, RISC-V and AVR. */
static const unsigned short piece_bytes[FLOAT_PIECE_COUNT][CPU_COUNT] = {
    [OP_DIV] = {0, 0, 7, 252},
    [OP_SQRT] = {235, 79, 210, 228},
    [OP_FLOOR] = {73, 139, 52, 0},
    [OP_EXP] = {60, 29, 79, 84},
    [OP_EXPM1] = {904, 844, 895, 447},
    [OP_LOG] = {937, 705, 1123, 62},
    [OP_LOG1P] = {920, 761, 1131, 660},
    [OP_POW] = {2113, 2238, 2123, 1388},
    [OP_SIGMOID] = {68, 102, 89, 111},
    [OP_TANH] = {931, 901, 964, 146},
    [OP_SIN] = {75, 75, 75, 43},
    [OP_COS] = {70, 61, 71, 27},
    [OP_ATAN] = {614, 565, 597, 776},
    [OP_ERF] = {2657, 2121, 1707, 134},
    [FLOAT_ENTRY] = {3669, 64, 3828, 1441},
    [FLOAT_PORT] = {10, 6, 7, 29},
    [FLOAT_CATEGORY] = {47, 66, 49, 140},
    [FLOAT_MARKER] = {21, 18, 26, 68},
    [FLOAT_KERNEL] = {4, 1, 3, 0},
    [FLOAT_LOOP] = {29, 30, 32, 48},
    [FLOAT_REDUCTION] = {31, 45, 36, 79},
    [FLOAT_PRODUCT] = {28, 32, 31, 100},
    [FLOAT_OPERAND] = {4, 3, 7, 13},
    [FLOAT_LOOKUP] = {19, 12, 21, 53},
    [FLOAT_ARITHMETIC] = {1, 0, 2, 3},
    [FLOAT_COMPARISON] = {4, 2, 3, 8},
    [FLOAT_CHOICE] = {5, 11, 7, 27},
    [FLOAT_NUMBER] = {11, 12, 15, 8},
    [LIBRARY_LAYER] = {95, 26, 97, 101},
    [LIBRARY_WAVES] = {4692, 4199, 4253, 190},
    [LIBRARY_POWERS] = {670, 592, 611, 103},
    [LIBRARY_ERRORS] = {326, 129, 374, 282},
};

/* Inlined steps spill to one frame, up to a point, and reducing an angle has a large one. */
static size_t stack_bytes(const size_t *pieces, Cpu cpu)
{
    enum { MOST_SPILLING = 40 };
    static const struct {
        size_t least, kernel, waves;
    } bytes[CPU_COUNT] = {{312, 3, 396}, {204, 4, 432}, {240, 4, 340}, {112, 3, 0}};
    return bytes[cpu].least + bytes[cpu].kernel * SMALLER(pieces[FLOAT_KERNEL], MOST_SPILLING) +
           bytes[cpu].waves * pieces[LIBRARY_WAVES];
}

static void count_map(Op op, size_t *pieces)
{
    pieces[op == OP_SELECT                   ? FLOAT_CHOICE
           : op >= OP_LESS && op <= OP_EQUAL ? FLOAT_COMPARISON
                                             : FLOAT_ARITHMETIC]++;
    pieces[op] |= !op_is_cheap(op) || op == OP_FLOOR;
    pieces[LIBRARY_WAVES] |= op == OP_SIN || op == OP_COS;
    pieces[LIBRARY_POWERS] |= op == OP_EXP || op == OP_SIGMOID || op == OP_ERF;
    pieces[LIBRARY_ERRORS] |= op_is_elementary(op) || op == OP_SQRT;
}

static void count_kernel(const Kernel *kernel, size_t *pieces)
{
    if (kernel->operand_count == 0)
        return;
    pieces[FLOAT_KERNEL]++;
    pieces[FLOAT_LOOP] += kernel->extent[AXIS_OUTER] * kernel->extent[AXIS_INNER] > 1;
    pieces[FLOAT_REDUCTION] += kernel->kind != KERNEL_MAP;
    pieces[FLOAT_PRODUCT] += kernel->kind == KERNEL_PRODUCT;
    pieces[LIBRARY_LAYER] |= kernel->kind == KERNEL_PRODUCT;
    pieces[FLOAT_OPERAND] += (size_t)kernel->operand_count;
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *instruction = &kernel->instructions[i];
        pieces[FLOAT_LOOKUP] += instruction->kind == DO_LOOKUP;
        pieces[FLOAT_NUMBER] += instruction->kind == DO_NUMBER;
        if (instruction->kind == DO_MAP)
            count_map(instruction->op, pieces);
    }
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

/* The most that any graph works in. */
typedef struct {
    size_t floats, integers;
} FloatScratch;

/* All its outputs but the first are flags. */
static void count_graph(Arena *arena, Graph *graph, size_t *pieces, FloatScratch *scratch,
                        Footprint *footprint)
{
    const bool is_flag[1 + STATUS_COUNT] = {false, true, true, true, true};
    CPlan adapted = c_plan(graph, is_flag, (StateTensors){0});
    const bool *live = graph_live_nodes(arena, graph);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Tensor *tensor = graph->nodes.items[i]->tensor;
        if (live[i] && tensor)
            memory_add(arena, &footprint->flash, part_name(arena, tensor), constant_bytes(tensor));
    }
    for (int i = 0; i < adapted.plan->kernel_count; i++)
        count_kernel(&adapted.plan->kernels[i], pieces);
    scratch->floats = LARGER(scratch->floats, adapted.scratch_count[C_IN_FLOATS]);
    scratch->integers = LARGER(scratch->integers, adapted.scratch_count[C_IN_INTEGERS]);
}

bool float_footprint(Arena *arena, const Model *model, RowReading reading, Footprint *footprint,
                     Diagnostics *diags)
{
    bool *drops_date = ARENA_ARRAY(arena, bool, model->inputs.count);
    if (!model->bound->series && !(model = model_in_single(arena, model, drops_date, diags)))
        return false;
    RowGraph *rows = row_graph_new(arena, model, model->inputs.count, diags);
    rows->lowering.checks.as_flag = true;
    rows->lowering.labels = &(TensorLabels){.names = dictionary_new(arena)};
    Node *answers = prediction_answers(rows);
    if (!answers)
        return false;
    graph_output(answers->graph, answers, ORDER_BY_ROW);
    for (RowStatus status = 0; status < STATUS_COUNT; status++)
        graph_output(answers->graph, prediction_status(rows, status), ORDER_BY_ROW);
    const RingPlan *rings = NULL;
    if (model->bound->series && !(rings = ring_plan_of(rows, NULL)))
        return false;

    Cpu cpu = model_settings(model)->device.cpu;
    Precision precision = precision_for_model(model, (Precision){.single = true});
    size_t ports = (size_t)model->inputs.count + (size_t)model->answers.count;
    *footprint = (Footprint){0};
    size_t pieces[FLOAT_PIECE_COUNT] = {[FLOAT_ENTRY] = 1,
                                        [FLOAT_PORT] = ports,
                                        [FLOAT_CATEGORY] = reading.categories,
                                        [FLOAT_MARKER] = reading.markers};
    FloatScratch scratch = {.floats = rings ? float_recall_room(rings) : 0};
    count_graph(arena, specialize_for_one_step(answers->graph, precision), pieces, &scratch,
                footprint);
    for (size_t i = 0; rings && i < rings->rings.count; i++)
        if (rings->rings.items[i].graph)
            count_graph(arena, specialize_for_one_step(rings->rings.items[i].graph, precision),
                        pieces, &scratch, footprint);
    for (int piece = 0; piece < FLOAT_PIECE_COUNT; piece++)
        memory_add(arena, &footprint->flash, "code", pieces[piece] * piece_bytes[piece][cpu]);
    ports += (rings ? float_ring_ports(rings) : 0) + (precision.splits_date ? 2 : 0);
    memory_add(arena, &footprint->ram, "scratch space",
               (scratch.floats + ports) * sizeof(float) + (scratch.integers + 1) * sizeof(int16_t));
    memory_add(arena, &footprint->ram, "stack", stack_bytes(pieces, cpu));
    if (rings)
        add_series_footprint(arena, model, rings, footprint);
    return true;
}
