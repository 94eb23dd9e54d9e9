/* Phases alternate: the odd ones go by rows.  A training step is usually two, one for the forward
 * pass and the data's gradients, and one for the weights' gradients and updates. */
#include "core/plan/schedule.h"

#include "runtime/counts.h"

/* Four vectors of rows make the best register tile, and keep a block's activations in cache. */
enum { BEST_ROW_BLOCK = 4 * PLAN_LANES, INPUT_PHASE = 1 };

/* Lines of weights are handed out in multiples of the usual heights of a register tile. */
enum { LINE_GRANULE = 12 };

typedef struct {
    int written, read; /* the last phases to do so, or -1 */
} LastAccess;

/* Smaller blocks are a little slower, and pay only if they share the rows out more evenly. */
static int choose_row_block(int capacity, int threads)
{
    int rows = round_up(capacity, PLAN_LANES);
    if (threads == 0)
        return rows;
    int best = 0;
    double least = 0;
    for (int block = BEST_ROW_BLOCK; block >= PLAN_LANES; block -= PLAN_LANES) {
        int longest = round_up(rows, block * threads) / threads;
        double cost = SMALLER(longest, rows) * (1 + 2.0 / block);
        if (best == 0 || cost < least) {
            best = block;
            least = cost;
        }
    }
    return SMALLER(best, rows);
}

static void choose_split(Kernel *kernel, int row_block)
{
    bool few_lines = kernel->extent[AXIS_OUTER] < 2 * LINE_GRANULE;
    if (kernel->rows_axis == AXIS_OUTER || kernel->rows_axis == AXIS_INNER) {
        kernel->split_axis = kernel->rows_axis;
        kernel->granule = row_block;
    } else if (few_lines || kernel->kind == KERNEL_SCATTER) {
        kernel->split_axis = AXIS_INNER;
        kernel->granule = BEST_ROW_BLOCK;
    } else {
        kernel->split_axis = AXIS_OUTER;
        kernel->granule = kernel->kind == KERNEL_TRANSPOSE ? PLAN_LANES : LINE_GRANULE;
    }
}

/* The first phase of the kernel's kind that may follow work done in `phase`. */
static int following(const Kernel *kernel, int phase)
{
    return kernel_goes_by_rows(kernel) ? LARGER(phase, 0) | 1 : (phase + 2) & ~1;
}

static int earliest_phase(const Kernel *kernel, LastAccess *uses)
{
    int phase = following(kernel, -1);
    for (int k = 0; k < kernel->operand_count; k++) {
        const Operand *operand = &kernel->operands[k];
        if (operand->buffer == NO_BUFFER)
            continue;
        LastAccess use = uses[operand->buffer];
        int last = operand->is_written ? LARGER(use.written, use.read) : use.written;
        phase = LARGER(phase, following(kernel, last));
    }
    for (int k = 0; k < kernel->operand_count; k++) {
        const Operand *operand = &kernel->operands[k];
        if (operand->buffer == NO_BUFFER)
            continue;
        int *last =
            operand->is_written ? &uses[operand->buffer].written : &uses[operand->buffer].read;
        *last = LARGER(*last, phase);
    }
    return phase;
}

/* A counting sort, which keeps the order within a phase. */
static void sort_into_phases(Arena *arena, Plan *plan, const int *phase_of, int phase_count)
{
    Phase *phases = ARENA_ARRAY(arena, Phase, phase_count);
    for (int i = 0; i < plan->kernel_count; i++)
        phases[phase_of[i]].end++;
    for (int p = 0, first = 0; p < phase_count; p++) {
        int size = phases[p].end;
        phases[p] = (Phase){.by_rows = p % 2, .first = first, .end = first};
        first += size;
    }
    Kernel *sorted = ARENA_ARRAY(arena, Kernel, plan->kernel_count);
    for (int i = 0; i < plan->kernel_count; i++)
        sorted[phases[phase_of[i]].end++] = plan->kernels[i];

    plan->kernels = sorted;
    plan->phases = phases;
    for (int p = 0; p < phase_count; p++)
        if (phases[p].end > phases[p].first || p == INPUT_PHASE)
            phases[plan->phase_count++] = phases[p];
}

void schedule_kernels(Arena *arena, Plan *plan, int threads)
{
    plan->row_block = choose_row_block(plan->capacity, threads);
    LastAccess *uses = ARENA_ARRAY(arena, LastAccess, plan->buffer_count);
    for (int i = 0; i < plan->buffer_count; i++)
        uses[i] = (LastAccess){-1, -1};
    for (int i = 0; i < plan->input_count; i++)
        uses[plan->inputs[i].buffer].written = INPUT_PHASE;

    int *phase_of = ARENA_ARRAY(arena, int, plan->kernel_count);
    int last = INPUT_PHASE;
    for (int i = 0; i < plan->kernel_count; i++) {
        choose_split(&plan->kernels[i], plan->row_block);
        phase_of[i] = earliest_phase(&plan->kernels[i], uses);
        last = LARGER(last, phase_of[i]);
    }
    sort_into_phases(arena, plan, phase_of, last + 1);
}
