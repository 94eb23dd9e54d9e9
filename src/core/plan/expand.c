#include "core/plan/expand.h"

#include <math.h>

#include "core/plan/code.h"
#include "runtime/unroll.h"

#define Formula Code
#define Real32 int
#define FORMULA static
#define formula_number code_number
#define formula_map code_map
#include "runtime/elementary.inc"

static bool is_elementary(const Instruction *instruction)
{
    return instruction->kind == DO_MAP && op_is_elementary(instruction->op);
}

static bool needs_expanding(const Kernel *kernel)
{
    for (int i = 0; i < kernel->instruction_count && kernel->type == TYPE_F32; i++)
        if (is_elementary(&kernel->instructions[i]))
            return true;
    return false;
}

static void expand(Arena *arena, Kernel *kernel)
{
    Code code = {.arena = arena};
    int *values = ARENA_ARRAY(arena, int, kernel->instruction_count);
    for (int i = 0; i < kernel->instruction_count; i++) {
        Instruction it = kernel->instructions[i];
        for (int k = 0; k < instruction_arity(&it); k++)
            it.args[k] = values[it.args[k]];
        values[i] = is_elementary(&it) ? elementary(&code, it.op, it.args[0], it.args[1])
                                       : code_add(&code, it);
    }
    kernel->instructions = code.instructions.items;
    kernel->instruction_count = (int)code.instructions.count;
}

void expand_kernels(Arena *arena, Plan *plan)
{
    for (int i = 0; i < plan->kernel_count; i++)
        if (needs_expanding(&plan->kernels[i]))
            expand(arena, &plan->kernels[i]);
}
