#include "tools/export/c/plan.h"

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

/* A transposition is a load and a store, with other strides. */
static void expand_transpose(Arena *arena, Kernel *kernel)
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
    return use->accesses == 2 && use->writer && use->writer->kind == KERNEL_MAP &&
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

/* A map stores its results where `kernel` would copy or convert them to. */
static void merge_copy(const Plan *plan, BufferUse *uses, Kernel *kernel)
{
    const Operand *source = &kernel->operands[OPERAND_SOURCE];
    if (kernel->kind != KERNEL_MAP || kernel->instruction_count != 2 ||
        kernel->instructions[0].kind != DO_LOAD || kernel->extent[AXIS_OUTER] > 1 ||
        !is_sole_use(plan, uses, source, kernel_points(kernel)) ||
        uses[source->buffer].store->stride[AXIS_OUTER] > 0)
        return;
    BufferUse use = uses[source->buffer];
    *use.store = kernel->operands[OPERAND_COPY];
    use.accesses = uses[use.store->buffer].accesses;
    uses[use.store->buffer] = use;
    kernel->operand_count = kernel->instruction_count = 0;
}

/* The buffers of the other type take no room while those of `type` are packed. */
static size_t pack_scratch(Arena *arena, Plan *plan, ElementType type, PlanOptions options)
{
    Plan part = *plan;
    part.scratch_size = 0;
    part.buffers = ARENA_COPY(arena, PlanBuffer, plan->buffers, plan->buffer_count);
    for (int i = 0; i < plan->buffer_count; i++)
        if (plan->buffers[i].tensor.type != type)
            part.buffers[i].tensor.data = &part;
    schedule_scratch(arena, &part, options);
    for (int i = 0; i < plan->buffer_count; i++)
        if (plan->buffers[i].tensor.type == type)
            plan->buffers[i].offset = part.buffers[i].offset;
    return part.scratch_size / element_size(type);
}

/* The verifier knows one scratch space, so it is shown the doubles after the floats. */
static void verify_adapted(Arena *arena, const CPlan *adapted, PlanOptions options)
{
    Plan plan = *adapted->plan;
    size_t floats = adapted->scratch_count[TYPE_F32] * sizeof(float);
    plan.scratch_size = floats + adapted->scratch_count[TYPE_F64] * sizeof(double);
    plan.buffers = ARENA_COPY(arena, PlanBuffer, plan.buffers, plan.buffer_count);
    for (int i = 0; i < plan.buffer_count; i++)
        plan.buffers[i].offset += plan.buffers[i].tensor.type == TYPE_F64 ? floats : 0;
    plan_verify(arena, &plan, options, "adapting the plan to C");
}

CPlan c_plan(Graph *graph)
{
    Arena *arena = graph->arena;
    PlanOptions options = {.capacity = 1, .portable = true};
    Plan *plan = plan_graph(graph, options);
    CPlan result = {plan, .reductions = ARENA_ARRAY(arena, KernelKind *, plan->kernel_count)};
    for (int i = 0; i < plan->kernel_count; i++)
        result.reductions[i] = ARENA_ARRAY(arena, KernelKind, plan->kernels[i].operand_count);
    BufferUse *uses = find_uses(arena, plan, result.reductions);
    for (int i = 0; i < plan->kernel_count; i++) {
        Kernel *kernel = &plan->kernels[i];
        if (kernel->kind == KERNEL_TRANSPOSE)
            expand_transpose(arena, kernel);
        merge_reduction(plan, uses, kernel);
        merge_copy(plan, uses, kernel);
    }
    for (ElementType type = TYPE_F32; type <= TYPE_F64; type++)
        result.scratch_count[type] = pack_scratch(arena, plan, type, options);
    verify_adapted(arena, &result, options);
    return result;
}
