#include "runtime/machine.h"

#include "runtime/counts.h"
#include "runtime/interpret.h"

static size_t workspace_size(const Plan *plan)
{
    size_t largest = 0;
    for (int i = 0; i < plan->kernel_count; i++) {
        size_t size = interpret_workspace_size(&plan->kernels[i]);
        largest = LARGER(size, largest);
    }
    return largest;
}

/* The ports, the bound kernels and their operands' addresses. */
static size_t tables_size(const Plan *plan)
{
    size_t size = (size_t)(plan->input_count + plan->output_count) * sizeof(Tensor);
    for (int i = 0; i < plan->kernel_count; i++)
        size += sizeof(BoundKernel) + (size_t)plan->kernels[i].operand_count * sizeof(void *);
    return (size / CACHE_LINE + 1) * CACHE_LINE;
}

size_t machine_size(const Plan *plan, int threads)
{
    return plan->scratch_size + tables_size(plan) + (size_t)threads * workspace_size(plan);
}

static void *address(const Plan *plan, char *scratch, int index, size_t offset)
{
    if (index == NO_BUFFER)
        return (void *)(uintptr_t)offset; // NOLINT(performance-no-int-to-ptr)
    const PlanBuffer *buffer = &plan->buffers[index];
    char *start = buffer->tensor.data ? buffer->tensor.data : scratch + buffer->offset;
    return start + offset * element_size(buffer->tensor.type);
}

static void bind_ports(const Plan *plan, char *scratch, const PlanPort *ports, int count,
                       Tensor *tensors)
{
    for (int i = 0; i < count; i++) {
        tensors[i] = ports[i].view;
        tensors[i].data = address(plan, scratch, ports[i].buffer, ports[i].offset);
    }
}

Machine machine_bind(const Plan *plan, KernelCode *const *code, void *memory)
{
    char *scratch = memory;
    char *tables = scratch + plan->scratch_size;
    Machine machine = {.plan = plan,
                       .inputs = (Tensor *)tables,
                       .workspaces = tables + tables_size(plan),
                       .workspace_size = workspace_size(plan)};
    machine.outputs = machine.inputs + plan->input_count;
    machine.kernels = (BoundKernel *)(machine.outputs + plan->output_count);
    bind_ports(plan, scratch, plan->inputs, plan->input_count, machine.inputs);
    bind_ports(plan, scratch, plan->outputs, plan->output_count, machine.outputs);

    void **addresses = (void **)(machine.kernels + plan->kernel_count);
    for (int i = 0; i < plan->kernel_count; i++) {
        const Kernel *kernel = &plan->kernels[i];
        machine.kernels[i] = (BoundKernel){kernel, code ? code[i] : NULL, addresses};
        for (int k = 0; k < kernel->operand_count; k++) {
            const Operand *operand = &kernel->operands[k];
            *addresses++ = address(plan, scratch, operand->buffer, operand->offset);
        }
    }
    return machine;
}

/* A thread's part of `extent`, in whole granules. */
static Range divide(int extent, int granule, Share share)
{
    if (share.count == 1)
        return (Range){0, extent};
    int64_t granules = DIVIDE_UP(extent, granule);
    int begin = (int)((granules * share.index + share.count - 1) / share.count) * granule;
    int end = (int)((granules * (share.index + 1) + share.count - 1) / share.count) * granule;
    return (Range){SMALLER(begin, extent), SMALLER(end, extent)};
}

Range machine_rows(const Machine *machine, PlanRun run, Share share)
{
    return divide(run.rows, machine->plan->row_block, share);
}

static inline void call(const Machine *machine, const BoundKernel *bound, Range range, PlanRun run,
                        Share share)
{
    if (bound->code) {
        bound->code(bound->operands, range.begin, range.end, run.rows, run.key);
    } else {
        KernelCall arguments = {bound->operands, range.begin, range.end, run.rows, run.key};
        interpret(bound->kernel, &arguments,
                  machine->workspaces + (size_t)share.index * machine->workspace_size);
    }
}

static inline void run_phase(const Machine *machine, const Phase *phase, PlanRun run, Share share)
{
    if (phase->by_rows) {
        Range rows = machine_rows(machine, run, share);
        for (int begin = rows.begin, end; begin < rows.end; begin = end) {
            end = begin + machine->plan->row_block;
            Range block = {begin, SMALLER(end, rows.end)};
            for (int i = phase->first; i < phase->end; i++)
                call(machine, &machine->kernels[i], block, run, share);
        }
        return;
    }
    for (int i = phase->first; i < phase->end; i++) {
        const Kernel *kernel = machine->kernels[i].kernel;
        Range range = divide(kernel->extent[kernel->split_axis], kernel->granule, share);
        if (range.begin < range.end)
            call(machine, &machine->kernels[i], range, run, share);
    }
}

void machine_run_phase(const Machine *machine, const Phase *phase, PlanRun run, Share share)
{
    run_phase(machine, phase, run, share);
}

void machine_run(const Machine *machine, PlanRun run)
{
    for (int i = 0; i < machine->plan->phase_count; i++)
        run_phase(machine, &machine->plan->phases[i], run, (Share){0, 1});
}
