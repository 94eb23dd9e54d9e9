#include "core/plan/c_plan.h"

#include <string.h>

#include "core/graph/layout.h"
#include "core/plan/schedule.h"
#include "core/plan/verify.h"

/* How the kernels and the caller use a buffer.  All but the count are of its last store. */
typedef struct {
    int accesses;
    const Kernel *writer;
    Operand *store;
    KernelKind *reduction;
} BufferUse;

static BufferUse *find_uses(Arena *arena, const Plan *plan, KernelKind **reductions)
{
    BufferUse *uses = ARENA_ARRAY(arena, BufferUse, plan->buffer_count);
    for (int i = 0; i < plan->output_count; i++)
        uses[plan->outputs[i].buffer].accesses++;
    for (int i = 0; i < plan->kernel_count; i++) {
        for (int k = 0; k < plan->kernels[i].operand_count; k++) {
            Operand *operand = &plan->kernels[i].operands[k];
            BufferUse *use = &uses[operand->buffer];
            if (operand->is_written)
                *use = (BufferUse){use->accesses, &plan->kernels[i], operand, &reductions[i][k]};
            use->accesses++;
        }
    }
    return uses;
}

/* A copy or a transposition is a load and a store. */
static void make_copy(Arena *arena, Kernel *kernel)
{
    const Instruction copy[] = {{DO_LOAD, .operand = OPERAND_SOURCE},
                                {DO_STORE, .operand = OPERAND_COPY}};
    kernel->kind = KERNEL_MAP;
    kernel->instructions = ARENA_COPY(arena, Instruction, copy, COUNT_OF(copy));
    kernel->instruction_count = COUNT_OF(copy);
}

/* Whether one map's loop fills the operand's buffer with the `count` elements that are read here,
 * and for nothing else. */
static bool is_sole_use(const Plan *plan, const BufferUse *uses, const Operand *read, size_t count)
{
    const BufferUse *use = &uses[read->buffer];
    return use->accesses == 2 && !plan->buffers[read->buffer].tensor.data && use->writer &&
           use->writer->kind == KERNEL_MAP &&
           buffer_elements(&plan->buffers[read->buffer]) == count;
}

/* A map takes the sum or the largest of its results as it goes, and `kernel` just loads that. */
static void merge_reduction(const Plan *plan, const BufferUse *uses, Kernel *kernel)
{
    Operand *terms = &kernel->operands[OPERAND_VECTOR];
    if ((kernel->kind != KERNEL_SUM && kernel->kind != KERNEL_MAX) || kernel_points(kernel) > 1 ||
        !is_sole_use(plan, uses, terms, (size_t)kernel->extent[AXIS_DEPTH]))
        return;
    *uses[terms->buffer].reduction = kernel->kind;
    *uses[terms->buffer].store = (Operand){terms->buffer, .type = terms->type, .is_written = true};
    *terms = (Operand){terms->buffer, .type = terms->type};
    plan->buffers[terms->buffer] = layout_compact(terms->type, (int[]){1, 1}, 0);
    kernel->kind = KERNEL_MAP;
    kernel->instructions[0].kind = DO_LOAD;
    kernel->instructions[0].operand = OPERAND_VECTOR;
}

/* A map stores its results where `kernel` would copy or convert them to.  A copy to the state is
 * left, since it waits for the readers of the old values. */
static void merge_copy(const Plan *plan, BufferUse *uses, Kernel *kernel)
{
    const Operand *source = &kernel->operands[OPERAND_SOURCE];
    if (kernel->kind != KERNEL_MAP || kernel->instruction_count != 2 ||
        kernel->instructions[0].kind != DO_LOAD || kernel->extent[AXIS_OUTER] > 1 ||
        plan->buffers[kernel->operands[OPERAND_COPY].buffer].tensor.data ||
        !is_sole_use(plan, uses, source, kernel_points(kernel)) ||
        uses[source->buffer].store->stride[AXIS_OUTER] > 0)
        return;
    BufferUse use = uses[source->buffer];
    *use.store = kernel->operands[OPERAND_COPY];
    use.accesses = uses[use.store->buffer].accesses;
    uses[use.store->buffer] = use;
    kernel->operand_count = kernel->instruction_count = 0;
}

/* A sum is added up where its kernel's last store goes.  The value that follows from it first is
 * the likeliest to be no flag. */
static void store_first_result_last(Kernel *kernel)
{
    if (kernel->kind == KERNEL_MAP || kernel->instruction_count == 0)
        return;
    Instruction *last = &kernel->instructions[kernel->instruction_count - 1];
    for (Instruction *it = last; it->kind == DO_STORE; it--) {
        Instruction store = *it;
        if (store.args[0] < last->args[0]) {
            *it = *last;
            *last = store;
        }
    }
}

/* A copy of what lies at the port, in a new buffer that then serves as the port. */
static void copy_port(Arena *arena, Plan *plan, PlanPort *port)
{
    ElementType type = port->view.type;
    int units = port->view.extent[0];
    const Operand operands[] = {
        {port->buffer, type, port->offset, .stride[AXIS_INNER] = port->view.stride[0]},
        {plan->buffer_count, type, .stride[AXIS_INNER] = 1, .is_written = true}};
    Kernel *kernel = &plan->kernels[plan->kernel_count++];
    *kernel = (Kernel){.type = type,
                       .extent = {1, units, 1},
                       .rows_axis = AXIS_NONE,
                       .operands = ARENA_COPY(arena, Operand, operands, COUNT_OF(operands)),
                       .operand_count = COUNT_OF(operands)};
    make_copy(arena, kernel);
    plan->buffers[plan->buffer_count] = layout_compact(type, (int[]){units, 1}, 0);
    *port = (PlanPort){plan->buffer_count++, .view = port->view};
}

static bool holds_a_sum(const Plan *plan, int buffer)
{
    for (const Kernel *it = plan->kernels; it < plan->kernels + plan->kernel_count; it++)
        if (it->kind != KERNEL_MAP && it->kind != KERNEL_MAX && it->instruction_count > 0 &&
            it->operands[it->instructions[it->instruction_count - 1].operand].buffer == buffer)
            return true;
    return false;
}

/* Gives each port a whole buffer of its own, and returns the buffers' locations so far. */
static CLocation *separate_ports(Arena *arena, Plan *plan, const bool *is_integer)
{
    Kernel *kernels = ARENA_ARRAY(arena, Kernel, plan->kernel_count + plan->output_count);
    PlanBuffer *buffers = ARENA_ARRAY(arena, PlanBuffer, plan->buffer_count + plan->output_count);
    plan->kernels = memcpy(kernels, plan->kernels, (size_t)plan->kernel_count * sizeof *kernels);
    plan->buffers = memcpy(buffers, plan->buffers, (size_t)plan->buffer_count * sizeof *buffers);

    CLocation *locations = ARENA_ARRAY(arena, CLocation, plan->buffer_count + plan->output_count);
    for (int i = 0; i < plan->buffer_count; i++)
        locations[i].space = buffers[i].tensor.data               ? C_IN_TABLE
                             : buffers[i].tensor.type == TYPE_F32 ? C_IN_FLOATS
                                                                  : C_IN_DOUBLES;
    size_t place = 0;
    for (int i = 0; i < plan->input_count; i++)
        locations[plan->inputs[i].buffer] = (CLocation){C_IN_PARAMETER, place++};
    for (int i = 0; i < plan->output_count; i++) {
        PlanPort *port = &plan->outputs[i];
        if (locations[port->buffer].space >= C_IN_TABLE ||
            (is_integer[i] && holds_a_sum(plan, port->buffer)) ||
            buffer_elements(&buffers[port->buffer]) != (size_t)port->view.extent[0])
            copy_port(arena, plan, port);
        locations[port->buffer] = (CLocation){C_IN_PARAMETER, place++};
    }
    return locations;
}

static void find_state(CPlan *adapted, StateTensors state)
{
    for (int i = 0; i < adapted->plan->buffer_count; i++) {
        size_t place = state_place(state, &adapted->plan->buffers[i].tensor);
        if (place < state.count)
            adapted->locations[i] = (CLocation){C_IN_STATE, place};
    }
}

static void find_integers(Arena *arena, CPlan *adapted, const bool *is_integer)
{
    const Plan *plan = adapted->plan;
    bool *stays_real = ARENA_ARRAY(arena, bool, plan->buffer_count);
    for (int i = 0; i < plan->buffer_count; i++)
        stays_real[i] = adapted->locations[i].space == C_IN_STATE;
    for (int i = 0; i < plan->output_count; i++)
        stays_real[plan->outputs[i].buffer] = !is_integer[i];
    for (int i = 0; i < plan->kernel_count; i++)
        for (int k = 0; k < plan->kernels[i].operand_count; k++)
            stays_real[plan->kernels[i].operands[k].buffer] |=
                adapted->reductions[i][k] == KERNEL_SUM;
    adapted->ranges = c_ranges(arena, plan, stays_real);
    for (int i = 0; i < plan->buffer_count; i++)
        if (adapted->locations[i].space < C_IN_TABLE && adapted->ranges.of_buffer[i].is_integer)
            adapted->locations[i].space = C_IN_INTEGERS;
}

/* The packer works in bytes and aligns them for doubles, so every element is shown to it as one.
 * The buffers of other spaces take no room. */
static void pack_scratch(Arena *arena, CPlan *adapted, CSpace space, PlanOptions options)
{
    Plan part = *adapted->plan;
    part.scratch_size = 0;
    part.buffers = ARENA_COPY(arena, PlanBuffer, part.buffers, part.buffer_count);
    for (int i = 0; i < part.buffer_count; i++) {
        part.buffers[i].size = buffer_elements(&part.buffers[i]) * sizeof(double);
        if (adapted->locations[i].space != space)
            part.buffers[i].tensor.data = &part;
    }
    schedule_scratch(arena, &part, options);
    for (int i = 0; i < part.buffer_count; i++)
        if (adapted->locations[i].space == space)
            adapted->locations[i].place = part.buffers[i].offset / sizeof(double);
    adapted->scratch_count[space] = part.scratch_size / sizeof(double);
}

/* The verifier knows one scratch space, so it is shown each after the last, and then the ports. */
static void verify_adapted(Arena *arena, const CPlan *adapted, PlanOptions options)
{
    size_t starts[C_SCRATCH_SPACES + 1] = {0};
    for (int space = 0; space < C_SCRATCH_SPACES; space++)
        starts[space + 1] = starts[space] + adapted->scratch_count[space] * sizeof(double);
    Plan plan = *adapted->plan;
    plan.scratch_size = starts[C_SCRATCH_SPACES];
    plan.buffers = ARENA_COPY(arena, PlanBuffer, plan.buffers, plan.buffer_count);
    for (int i = 0; i < plan.buffer_count; i++) {
        CLocation it = adapted->locations[i];
        if (it.space == C_IN_PARAMETER) {
            plan.buffers[i].offset = plan.scratch_size;
            plan.scratch_size += plan.buffers[i].size;
        } else if (it.space < C_IN_TABLE) {
            size_t size = it.space == C_IN_FLOATS ? sizeof(float) : sizeof(double);
            plan.buffers[i].offset = starts[it.space] + it.place * size;
        }
    }
    plan_verify(arena, &plan, options, "adapting the plan to C");
}

CPlan c_plan(Graph *graph, const bool *is_integer, StateTensors state)
{
    Arena *arena = graph->arena;
    PlanOptions options = {.capacity = 1, .portable = true, .state = state};
    Plan *plan = plan_graph(graph, options);
    for (int i = 0; i < plan->kernel_count; i++)
        store_first_result_last(&plan->kernels[i]);
    CPlan result = {plan, .locations = separate_ports(arena, plan, is_integer)};
    result.reductions = ARENA_ARRAY(arena, KernelKind *, plan->kernel_count);
    for (int i = 0; i < plan->kernel_count; i++)
        result.reductions[i] = ARENA_ARRAY(arena, KernelKind, plan->kernels[i].operand_count);
    BufferUse *uses = find_uses(arena, plan, result.reductions);
    for (int i = 0; i < plan->kernel_count; i++) {
        Kernel *kernel = &plan->kernels[i];
        if (kernel->kind == KERNEL_TRANSPOSE)
            make_copy(arena, kernel);
        merge_reduction(plan, uses, kernel);
        merge_copy(plan, uses, kernel);
    }
    find_state(&result, state);
    find_integers(arena, &result, is_integer);
    for (int space = 0; space < C_SCRATCH_SPACES; space++)
        pack_scratch(arena, &result, (CSpace)space, options);
    verify_adapted(arena, &result, options);
    return result;
}
