/* Goes through the kernels in order, keeping track of what they have done to each buffer.  A
 * portable plan has no vectors, so its maps may have any strides, and its stores may convert. */
#include "core/plan/verify.h"

#include <limits.h>
#include <string.h>

#include "base/text.h"
#include "core/graph/verify.h"
#include "runtime/counts.h"

/* Kernels and phases are counted from 1 here, so that 0 means never. */
typedef struct {
    size_t filled;     /* how many elements have been written */
    int written, read; /* the last phases to do so */
    size_t row_stride; /* of the last access */
    int first, last;   /* its lifetime: in kernels if each runs once and in turn, else in phases */
} BufferHistory;

static const int own_operands[] = {
    [KERNEL_PRODUCT] = 2,    [KERNEL_SUM] = 1,        [KERNEL_MAX] = 1,
    [KERNEL_GATHER] = 3,     [KERNEL_SCATTER] = 4,    [KERNEL_TRANSPOSE] = 2,
    [KERNEL_PAIR_LINES] = 2, [KERNEL_PAIR_LANES] = 2, [KERNEL_PAIRED_PRODUCT] = 2};

static const char *code_fault(const Kernel *kernel, bool portable)
{
    bool reduces =
        kernel_is_product(kernel) || (kernel->kind >= KERNEL_SUM && kernel->kind <= KERNEL_GATHER);
    if (kernel->operand_count < own_operands[kernel->kind] ||
        (kernel->instruction_count > 0) != (reduces || kernel->kind == KERNEL_MAP))
        return "has operands or instructions that do not suit its kind";
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *it = &kernel->instructions[i];
        if ((it->kind == DO_REDUCTION) != (reduces && i == 0) ||
            (i > 0 && it[-1].kind == DO_STORE && it->kind != DO_STORE))
            return "does not reduce first and store last";
        for (int k = 0; k < instruction_arity(it); k++)
            if (it->args[k] < 0 || it->args[k] >= i)
                return "uses a value before it is made";
        if (it->kind == DO_MAP && op_is_elementary(it->op) && kernel->type == TYPE_F32 && !portable)
            return "needs libm in float32";
        if (it->kind == DO_NUMBER || it->kind == DO_REDUCTION || it->kind == DO_MAP)
            continue;
        if (it->operand < 0 || it->operand >= kernel->operand_count ||
            kernel->operands[it->operand].is_written != (it->kind == DO_STORE) ||
            (kernel->operands[it->operand].buffer == NO_BUFFER) != (it->kind == DO_RANDOM) ||
            (kernel->operands[it->operand].type != kernel->type && it->kind != DO_LOAD &&
             it->kind != DO_RANDOM && !(portable && it->kind == DO_STORE)))
            return "has an instruction with the wrong sort of operand";
    }
    return NULL;
}

/* How many places along an axis the kernel visits in its `k`th operand. */
static size_t reach(const Kernel *kernel, int k, Axis axis, bool padded)
{
    KernelKind kind = kernel->kind;
    bool indexed = k >= own_operands[kind] || k == OPERAND_TARGET ||
                   (kind == KERNEL_GATHER && k == OPERAND_VECTOR);
    int count = axis == AXIS_DEPTH && indexed ? kernel->operands[k].entries : kernel->extent[axis];
    if (padded && count > 1 && (axis == AXIS_INNER || kind == KERNEL_TRANSPOSE))
        count = round_up(count, PLAN_LANES);
    bool paired = axis == AXIS_DEPTH
                      ? kind == KERNEL_PAIRED_PRODUCT && !indexed
                      : k == OPERAND_COPY &&
                            kind == (axis == AXIS_OUTER ? KERNEL_PAIR_LINES : KERNEL_PAIR_LANES);
    return kernel->operands[k].stride[axis] == 0 ? 1 : paired ? DIVIDE_UP(count, 2) : count;
}

static const char *operand_fault(const Plan *plan, const Kernel *kernel, int k, PlanOptions options)
{
    bool portable = options.portable;
    const Operand *operand = &kernel->operands[k];
    if (operand->buffer < 0 || operand->buffer >= plan->buffer_count ||
        operand->type != plan->buffers[operand->buffer].tensor.type)
        return "has an operand with no buffer of its type";
    Axis contiguous =
        kernel->kind == KERNEL_TRANSPOSE && k == OPERAND_SOURCE ? AXIS_OUTER : AXIS_INNER;
    bool takes_any_stride =
        portable &&
        (kernel->kind == KERNEL_MAP ||
         state_place(options.state, &plan->buffers[operand->buffer].tensor) < options.state.count);
    if (!takes_any_stride && operand->stride[contiguous] > 1 && kernel->extent[contiguous] > 1)
        return "has an operand that is not contiguous along its vectors";
    size_t last = operand->offset;
    for (Axis axis = AXIS_OUTER; axis <= AXIS_DEPTH; axis++)
        last += (reach(kernel, k, axis, !portable) - 1) * operand->stride[axis];
    if (last >= plan->buffers[operand->buffer].size / element_size(operand->type))
        return "goes past the end of a buffer";
    for (const Operand *it = kernel->operands;
         it < kernel->operands + kernel->operand_count && operand->is_written; it++)
        if (it->buffer == operand->buffer && !(portable && it->is_written) &&
            (it->offset != operand->offset ||
             memcmp(it->stride, operand->stride, sizeof it->stride) != 0))
            return "reads elsewhere in a buffer that it writes";
    return NULL;
}

static bool is_complete(const PlanBuffer *buffer, const BufferHistory *history)
{
    return history->filled == (size_t)buffer->tensor.extent[0] * (size_t)buffer->tensor.extent[1];
}

/* 0 unless a block of rows keeps to a part of the operand that is its own. */
static size_t row_stride(const Kernel *kernel, const Operand *operand)
{
    return kernel_goes_by_rows(kernel) ? operand->stride[kernel->rows_axis] : 0;
}

static const char *order_fault(const Plan *plan, const Kernel *kernel, const Operand *operand,
                               const BufferHistory *history, int phase)
{
    const PlanBuffer *buffer = &plan->buffers[operand->buffer];
    if (!operand->is_written && buffer->tensor.data && history->written)
        return "reads a tensor that has already been assigned";
    if (!operand->is_written && !buffer->tensor.data && !is_complete(buffer, history))
        return "reads a buffer before it is written";
    bool depends = history->written == phase || (operand->is_written && history->read == phase);
    size_t stride = row_stride(kernel, operand);
    bool keeps_to_rows = kernel_goes_by_rows(kernel) &&
                         (plan->capacity == 1 || (stride && stride == history->row_stride));
    return depends && !keeps_to_rows ? "depends on another thread's work in its phase" : NULL;
}

static bool is_well_split(const Plan *plan, const Kernel *kernel, const Phase *phase)
{
    bool by_rows = kernel->rows_axis == AXIS_OUTER || kernel->rows_axis == AXIS_INNER;
    bool whole_vectors = kernel->split_axis == AXIS_INNER || kernel->kind == KERNEL_TRANSPOSE;
    return phase->by_rows == by_rows && kernel_goes_by_rows(kernel) == by_rows &&
           (kernel->split_axis == AXIS_INNER ||
            (kernel->split_axis == AXIS_OUTER && kernel->kind != KERNEL_SCATTER)) &&
           (by_rows ? kernel->granule == plan->row_block : kernel->granule > 0) &&
           (!whole_vectors || kernel->granule % PLAN_LANES == 0);
}

static void keep_alive(BufferHistory *history, int time)
{
    history->first = history->first ? history->first : time;
    history->last = time;
}

static void record(const Kernel *kernel, BufferHistory *histories, int phase, int time)
{
    for (int k = 0; k < kernel->operand_count; k++) {
        const Operand *operand = &kernel->operands[k];
        if (operand->buffer == NO_BUFFER)
            continue;
        BufferHistory *history = &histories[operand->buffer];
        *(operand->is_written ? &history->written : &history->read) = phase;
        history->row_stride = row_stride(kernel, operand);
        size_t count = operand->is_written;
        for (Axis axis = AXIS_OUTER; axis <= AXIS_DEPTH; axis++)
            count *= reach(kernel, k, axis, false);
        history->filled += count;
        keep_alive(history, time);
    }
}

static const char *kernel_fault(const Plan *plan, const Kernel *kernel,
                                const BufferHistory *histories, int phase, PlanOptions options)
{
    bool portable = options.portable;
    if (kernel->rows_axis != AXIS_NONE && kernel->extent[kernel->rows_axis] != plan->capacity)
        return "has other rows than the plan";
    if (!portable && !is_well_split(plan, kernel, &plan->phases[phase - 1]))
        return "is not split as its phase and its vectors need";
    if (portable && kernel->operand_count + kernel->instruction_count == 0)
        return NULL; /* it was merged into another */
    const char *fault = code_fault(kernel, portable);
    for (int k = 0; k < kernel->operand_count && !fault; k++) {
        const Operand *operand = &kernel->operands[k];
        if (operand->buffer == NO_BUFFER && k >= own_operands[kernel->kind])
            continue;
        fault = operand_fault(plan, kernel, k, options);
        fault =
            fault ? fault : order_fault(plan, kernel, operand, &histories[operand->buffer], phase);
    }
    return fault;
}

static const char *buffer_fault(const Plan *plan, const BufferHistory *histories, int index)
{
    const PlanBuffer *buffer = &plan->buffers[index];
    const BufferHistory *history = &histories[index];
    bool is_scratch = history->first && !buffer->tensor.data;
    if ((history->written || is_scratch) && !is_complete(buffer, history))
        return "does not have each element written once";
    if (is_scratch && buffer->offset + buffer->size > plan->scratch_size)
        return "lies outside the scratch space";
    for (int i = 0; i < index && is_scratch; i++) {
        const PlanBuffer *other = &plan->buffers[i];
        if (histories[i].first <= history->last && history->first <= histories[i].last &&
            !other->tensor.data && other->offset < buffer->offset + buffer->size &&
            buffer->offset < other->offset + other->size)
            return "overlaps another that is live at the same time";
    }
    return NULL;
}

static bool phases_cover_kernels(const Plan *plan)
{
    int next = 0;
    for (int p = 0; p < plan->phase_count; next = plan->phases[p++].end)
        if (plan->phases[p].first != next || plan->phases[p].end < next)
            return false;
    return plan->phase_count > 0 && next == plan->kernel_count;
}

const char *plan_fault(Arena *arena, const Plan *plan, PlanOptions options)
{
    if (!options.portable && !phases_cover_kernels(plan))
        return "the phases do not cover the kernels";
    /* Each thread fills its rows of the inputs as the first phase starts.  A portable plan has no
     * phases, and is taken to have one for the inputs and then one for each kernel. */
    BufferHistory *histories = ARENA_ARRAY(arena, BufferHistory, plan->buffer_count);
    for (const PlanPort *it = plan->inputs; it < plan->inputs + plan->input_count; it++)
        histories[it->buffer] =
            (BufferHistory){(size_t)it->view.extent[0] * plan->capacity, .written = 1,
                            .row_stride = it->view.stride[1], .first = 1, .last = 1};
    bool in_turn = options.threads <= 1 && plan->capacity <= plan->row_block;
    for (int i = 0, phase = 1; i < plan->kernel_count; i++) {
        phase += options.portable;
        while (!options.portable && i >= plan->phases[phase - 1].end)
            phase++;
        const Kernel *kernel = &plan->kernels[i];
        const char *fault = kernel_fault(plan, kernel, histories, phase, options);
        if (fault)
            return string_format(arena, "kernel %d %s", i, fault);
        record(kernel, histories, phase, in_turn ? i + 1 : phase);
    }
    for (int i = 0; i < plan->output_count; i++)
        keep_alive(&histories[plan->outputs[i].buffer], INT_MAX);
    for (int i = 0; i < plan->buffer_count; i++) {
        const char *fault = buffer_fault(plan, histories, i);
        if (fault)
            return string_format(arena, "buffer %d %s", i, fault);
    }
    return NULL;
}

void plan_verify(Arena *arena, const Plan *plan, PlanOptions options, const char *pass)
{
    if (verifying())
        abort_on_fault(plan_fault(arena, plan, options), pass);
}
