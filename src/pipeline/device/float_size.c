/* The estimate reads the plans that generated C is written from. */
#include "pipeline/device/float_size.h"

#include <math.h>
#include <string.h>

#include "core/graph/specialize.h"
#include "pipeline/device/exported.h"
#include "pipeline/device/float_code.h"
#include "pipeline/device/series_size.h"
#include "pipeline/device/single.h"
#include "pipeline/model/prediction.h"
#include "pipeline/model/ring_plan.h"
#include "runtime/counts.h"

/* A table has the narrowest type that keeps every bit, and a small code in the place of NaN. */
static size_t constant_bytes(const PlanBuffer *buffer)
{
    double most = 0;
    for (size_t at = 0; at < buffer_elements(buffer); at++) {
        double value = buffer_element(buffer, at);
        most = value == floor(value) || isnan(value) ? fmax(most, fabs(value)) : INFINITY;
    }
    size_t size = most <= INT8_MAX ? 1 : most <= INT16_MAX ? 2 : sizeof(float);
    return size * buffer_elements(buffer);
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

/* Plans share the tables that have one name and the same values, unless only one is a layer's,
 * whose weights are in an order of their own. */
static void add_constants(Arena *arena, const CPlan *plan, Dictionary *seen, Footprint *footprint)
{
    for (int i = 0; i < plan->plan->kernel_count; i++) {
        const Kernel *kernel = &plan->plan->kernels[i];
        for (int k = 0; k < kernel->operand_count; k++) {
            const PlanBuffer *buffer = &plan->plan->buffers[kernel->operands[k].buffer];
            if (plan->locations[kernel->operands[k].buffer].space != C_IN_TABLE)
                continue;
            Text table = {.arena = arena};
            text_addf(&table, "%s %d ", buffer->tensor.name,
                      k == OPERAND_VECTOR && c_is_layer(plan, kernel));
            text_add_bytes(&table, buffer->tensor.data, buffer->size);
            size_t count = dictionary_count(seen);
            if (dictionary_add(seen, (CellText){table.bytes, table.length}) == count)
                footprint_add_array(arena, footprint, part_name(arena, &buffer->tensor),
                                    constant_bytes(buffer));
        }
    }
}

static size_t scratch_bytes(const FloatCode *code, const RingPlan *rings, Precision precision)
{
    size_t floats = rings ? float_recall_room(rings) : 0, integers = 0;
    for (const CPlan *it = code->plans.items; it < code->plans.items + code->plans.count; it++) {
        floats = LARGER(floats, it->scratch_count[C_IN_FLOATS]);
        integers = LARGER(integers, it->scratch_count[C_IN_INTEGERS]);
    }
    floats += (rings ? float_ring_ports(rings) : 0) + (precision.splits_date ? 2 : 0);
    /* One more integer says which column is out of range. */
    return (code->inputs + code->answers + floats + DIVIDE_UP(integers + 1, 2)) * sizeof(float);
}

bool float_footprint(Arena *arena, const Model *model, LearnScope scope, RowReading reading,
                     Footprint *footprint, Diagnostics *diags)
{
    static const bool is_flag[1 + STATUS_COUNT] = {false, true, true, true, true};
    bool *drops_date = ARENA_ARRAY(arena, bool, model->inputs.count);
    if (!model->bound->series && !(model = model_in_single(arena, model, drops_date, diags)))
        return false;
    const Precision single = precision_for_model(model, (Precision){.single = true});
    RowGraph *rows = labelled_rows(arena, model, NULL, diags);
    const Graph *graph = exported_graph(rows, &(Strings){0});
    const Learning *learning = scope ? learning_of(arena, model, scope, diags) : NULL;
    if (!graph || (scope && !learning))
        return false;
    const RingPlan *rings = NULL;
    if (model->bound->series && !(rings = ring_plan_of(rows, NULL)))
        return false;

    *footprint = (Footprint){0};
    FloatCode code = {.inputs = (size_t)model->inputs.count,
                      .answers = (size_t)model->answers.count,
                      .reading = reading,
                      .learns = learning != NULL,
                      .divides = rings && float_recalls_divide(rings),
                      .cpu = model_settings(model)->device.cpu};
    for (size_t i = 0; i < model->targets.count; i++)
        code.class_outputs += has_classes(&model->targets.items[i]);
    LIST_PUSH(arena, code.plans,
              c_plan(specialize_for_one_step(graph, single), is_flag, (StateTensors){0}));
    for (size_t i = 0; rings && i < rings->rings.count; i++)
        if (rings->rings.items[i].graph)
            LIST_PUSH(arena, code.plans,
                      c_plan(specialize_for_one_step(rings->rings.items[i].graph, single), is_flag,
                             (StateTensors){0}));
    if (learning) {
        StateTensors state = learning->state;
        const Graph *graphs[] = {learning->prediction, learning->step, learning->start};
        for (size_t i = 0; i < COUNT_OF(graphs); i++)
            LIST_PUSH(
                arena, code.plans,
                c_plan(specialize_with_state(graphs[i], single, state), is_flag + (i > 0), state));
        /* The caller's struct also has an id and the rate. */
        memory_add(arena, &footprint->ram, "learnt weights",
                   learnt_bytes(learning) + 2 * sizeof(float));
    }
    Dictionary *tables = dictionary_new(arena);
    for (size_t i = 0; i < code.plans.count; i++)
        add_constants(arena, &code.plans.items[i], tables, footprint);
    code.scratch_bytes = scratch_bytes(&code, rings, single);
    memory_add(arena, &footprint->ram, "scratch space", code.scratch_bytes);
    footprint_add_float_code(arena, footprint, &code);
    if (rings)
        add_series_footprint(arena, model, rings, footprint);
    return true;
}
