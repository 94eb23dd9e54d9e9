#include "tools/export/c/plan.h"

#include "core/plan/schedule.h"

/* How the kernels and the caller use a buffer. */
typedef struct {
    int accesses;
    int writer, operand; /* the last store */
} Use;

static Use *find_uses(Arena *arena, const Plan *plan)
{
    Use *uses = ARENA_ARRAY(arena, Use, plan->buffer_count);
    for (int i = 0; i < plan->buffer_count; i++)
        uses[i].writer = -1;
    for (int i = 0; i < plan->output_count; i++)
        uses[plan->outputs[i].buffer].accesses++;
    for (int i = 0; i < plan->kernel_count; i++) {
        for (int k = 0; k < plan->kernels[i].operand_count; k++) {
            const Operand *operand = &plan->kernels[i].operands[k];
            Use *use = &uses[operand->buffer];
            if (operand->is_written)
                *use = (Use){use->accesses, i, k};
            use->accesses++;
        }
    }
    return uses;
}

/* A transposition is a load and a store, with other strides. */
static void spell_out_copy(Arena *arena, Kernel *kernel)
{
    const Instruction copy[] = {{DO_LOAD, .operand = OPERAND_SOURCE},
                                {DO_STORE, .operand = OPERAND_COPY}};
    kernel->kind = KERNEL_MAP;
    kernel->instructions = ARENA_COPY(arena, Instruction, copy, COUNT_OF(copy));
    kernel->instruction_count = COUNT_OF(copy);
}

/* The store that fills an operand's buffer, if one map's loop makes it for the `count` elements
 * that are read here, and for nothing else.  Otherwise NULL. */
static const Use *sole_store(const Plan *plan, const Use *uses, const Operand *read, size_t count)
{
    const Use *use = &uses[read->buffer];
    bool is_sole = use->accesses == 2 && use->writer >= 0 &&
                   buffer_elements(&plan->buffers[read->buffer]) == count &&
                   plan->kernels[use->writer].kind == KERNEL_MAP;
    return is_sole ? use : NULL;
}

static Operand *operand_of(const Plan *plan, const Use *store)
{
    return &plan->kernels[store->writer].operands[store->operand];
}

/* A map takes the sum or the largest of its results as it goes, and `kernel` just loads that. */
static void merge_total(const CPlan *result, const Use *uses, Kernel *kernel)
{
    if ((kernel->kind != KERNEL_SUM && kernel->kind != KERNEL_MAX) || kernel_points(kernel) > 1)
        return;
    Operand *terms = &kernel->operands[OPERAND_VECTOR];
    const Use *store = sole_store(result->plan, uses, terms, (size_t)kernel->extent[AXIS_DEPTH]);
    if (!store)
        return;
    result->totals[store->writer][store->operand] = kernel->kind;
    result->plan->buffers[terms->buffer].size = element_size(terms->type);
    *terms = (Operand){terms->buffer, .type = terms->type};
    *operand_of(result->plan, store) =
        (Operand){terms->buffer, .type = terms->type, .is_written = true};
    kernel->kind = KERNEL_MAP;
    kernel->instructions[0] = (Instruction){DO_LOAD, .operand = OPERAND_VECTOR};
}

/* A map stores its results where `kernel` would copy or convert them to. */
static void merge_copy(const Plan *plan, Use *uses, Kernel *kernel)
{
    if (kernel->kind != KERNEL_MAP || kernel->instruction_count != 2 ||
        kernel->instructions[0].kind != DO_LOAD || kernel->extent[AXIS_OUTER] > 1)
        return;
    const Operand *copy = &kernel->operands[OPERAND_COPY];
    const Use *store =
        sole_store(plan, uses, &kernel->operands[OPERAND_SOURCE], kernel_points(kernel));
    if (!store || operand_of(plan, store)->stride[AXIS_OUTER] > 0)
        return;
    *operand_of(plan, store) = *copy;
    uses[copy->buffer] = (Use){uses[copy->buffer].accesses, store->writer, store->operand};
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

CPlan c_plan(Graph *graph)
{
    Arena *arena = graph->arena;
    PlanOptions options = {.capacity = 1, .portable = true};
    Plan *plan = plan_graph(graph, options);
    CPlan result = {plan, .totals = ARENA_ARRAY(arena, KernelKind *, plan->kernel_count)};
    Use *uses = find_uses(arena, plan);
    for (int i = 0; i < plan->kernel_count; i++) {
        Kernel *kernel = &plan->kernels[i];
        result.totals[i] = ARENA_ARRAY(arena, KernelKind, kernel->operand_count);
        if (kernel->kind == KERNEL_TRANSPOSE)
            spell_out_copy(arena, kernel);
        merge_total(&result, uses, kernel);
        merge_copy(plan, uses, kernel);
    }
    for (ElementType type = TYPE_F32; type <= TYPE_F64; type++)
        result.scratch_count[type] = pack_scratch(arena, plan, type, options);
    return result;
}
