/* Building a kernel's instructions.  A value is the index of the instruction that makes it. */
#ifndef NETC_PLAN_CODE_H
#define NETC_PLAN_CODE_H

#include "base/arena.h"
#include "runtime/plan.h"

typedef struct {
    Arena *arena;
    LIST(Instruction) instructions;
} Code;

static inline int code_add(Code *code, Instruction instruction)
{
    LIST_PUSH(code->arena, code->instructions, instruction);
    return (int)code->instructions.count - 1;
}

static inline int code_number(Code *code, double number)
{
    return code_add(code, (Instruction){.kind = DO_NUMBER, .number = number});
}

/* Arguments beyond the operation's arity are 0. */
static inline int code_map(Code *code, Op op, int a, int b, int c)
{
    return code_add(code, (Instruction){.kind = DO_MAP, .op = op, .args = {a, b, c}});
}

#endif
