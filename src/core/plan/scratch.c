/* Packs buffers into the scratch space, each into the first gap that is free for its lifetime. */
#include <limits.h>
#include <string.h>

#include "core/plan/schedule.h"
#include "runtime/counts.h"

/* With more buffers alive than this, the space so far is given up, to keep the search short. */
enum { MOST_LIVE = 256 };

typedef struct {
    Plan *plan;
    size_t alignment;
    int *last_use; /* for each buffer, a kernel; INT_MAX if it must last */
    bool *placed;
    size_t floor;        /* no gap is sought below this */
    int live[MOST_LIVE]; /* the buffers above the floor, by offset */
    int live_count;
} Packer;

static size_t end_of(const Packer *packer, const PlanBuffer *buffer)
{
    if ((uint64_t)buffer->offset + buffer->size > SIZE_MAX / 2) /* on a 32-bit system */
        arena_out_of_memory();
    size_t end = buffer->offset + buffer->size;
    return DIVIDE_UP(end, packer->alignment) * packer->alignment;
}

static void place(Packer *packer, int index, bool reuse)
{
    Plan *plan = packer->plan;
    if (index == NO_BUFFER || packer->placed[index] || plan->buffers[index].tensor.data)
        return;
    PlanBuffer *buffer = &plan->buffers[index];
    packer->placed[index] = true;
    if (!reuse || packer->live_count == MOST_LIVE) {
        packer->floor = plan->scratch_size;
        packer->live_count = 0;
    }
    buffer->offset = packer->floor;
    int at = 0;
    for (; at < packer->live_count; at++) {
        const PlanBuffer *next = &plan->buffers[packer->live[at]];
        if (end_of(packer, buffer) <= next->offset)
            break;
        buffer->offset = end_of(packer, next);
    }
    memmove(packer->live + at + 1, packer->live + at,
            (size_t)(packer->live_count++ - at) * sizeof *packer->live);
    packer->live[at] = index;
    if (end_of(packer, buffer) > plan->scratch_size)
        plan->scratch_size = end_of(packer, buffer);
}

static void release_finished(Packer *packer, int kernel)
{
    int kept = 0;
    for (int i = 0; i < packer->live_count; i++)
        if (packer->last_use[packer->live[i]] > kernel)
            packer->live[kept++] = packer->live[i];
    packer->live_count = kept;
}

void schedule_scratch(Arena *arena, Plan *plan, PlanOptions options)
{
    Packer packer = {.plan = plan,
                     .alignment = options.portable ? sizeof(double) : PLAN_LANES * sizeof(float),
                     .last_use = ARENA_ARRAY(arena, int, plan->buffer_count),
                     .placed = ARENA_ARRAY(arena, bool, plan->buffer_count)};
    for (int i = 0; i < plan->kernel_count; i++)
        for (int k = 0; k < plan->kernels[i].operand_count; k++)
            if (plan->kernels[i].operands[k].buffer != NO_BUFFER)
                packer.last_use[plan->kernels[i].operands[k].buffer] = i;
    for (int i = 0; i < plan->output_count; i++)
        packer.last_use[plan->outputs[i].buffer] = INT_MAX;

    /* With several blocks of rows or several threads, kernels do not run just once and in turn. */
    bool reuse = options.threads <= 1 && plan->capacity <= plan->row_block;
    for (int i = 0; i < plan->input_count; i++)
        place(&packer, plan->inputs[i].buffer, reuse);
    for (int i = 0; i < plan->kernel_count; i++) {
        for (int k = 0; k < plan->kernels[i].operand_count; k++)
            place(&packer, plan->kernels[i].operands[k].buffer, reuse);
        release_finished(&packer, i);
    }
}
