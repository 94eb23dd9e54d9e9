#include "tools/export/c/naming.h"

#include <string.h>

enum { MOST_WORDS = 3 };

/* Add a word, without a number at its end if it `is_numbered`: layers share their functions. */
static void add_word(Arena *arena, Strings *words, const char *word, bool is_numbered)
{
    size_t length = strlen(word);
    while (is_numbered && length > 1 && ascii_is_digit(word[length - 1]))
        length--;
    word = string_copy(arena, word, length);
    if (!strings_include(*words, word) && words->count < MOST_WORDS)
        LIST_PUSH(arena, *words, word);
}

static void add_reduction_word(Arena *arena, Strings *words, KernelKind kind)
{
    static const char *const names[] = {[KERNEL_PRODUCT] = "product",
                                        [KERNEL_SUM] = "sum",
                                        [KERNEL_MAX] = "largest",
                                        [KERNEL_GATHER] = "gather",
                                        [KERNEL_SCATTER] = "scatter"};
    if (kind != KERNEL_MAP)
        add_word(arena, words, names[kind], false);
}

/* For a step with no stage or function to be named after. */
static void add_operation_words(Arena *arena, Strings *words, const CPlan *plan, int index)
{
    static const char *const names[] = {
        [OP_ADD] = "add",         [OP_SUB] = "subtract",  [OP_MUL] = "multiply",
        [OP_DIV] = "divide",      [OP_NEG] = "negate",    [OP_ABS] = "abs",
        [OP_SQRT] = "sqrt",       [OP_FLOOR] = "floor",   [OP_LESS] = "compare",
        [OP_AT_MOST] = "compare", [OP_EQUAL] = "compare", [OP_SELECT] = "choose"};
    const Kernel *kernel = &plan->plan->kernels[index];
    add_reduction_word(arena, words, kernel->kind);
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *it = &kernel->instructions[i];
        if (it->kind == DO_MAP || it->kind == DO_LOOKUP)
            add_word(arena, words, it->kind == DO_MAP ? names[it->op] : "look_up", false);
    }
    for (int k = 0; k < kernel->operand_count; k++)
        add_reduction_word(arena, words, plan->reductions[index][k]);
    if (words->count == 0)
        add_word(arena, words, kernel->operand_count > 1 ? "copy" : "fill", false);
}

static const char *joined(Arena *arena, const char *name, Strings words)
{
    for (size_t i = 0; i < words.count; i++)
        name = string_format(arena, "%s_%s", name, words.items[i]);
    return name;
}

const char *c_step_name(Arena *arena, const CPlan *plan, int index, const CArray *arguments,
                        Strings checks)
{
    if (checks.count > 0)
        return joined(arena, "check", checks);
    const Kernel *kernel = &plan->plan->kernels[index];
    Strings words = {0};
    /* A weight is assigned after its optimiser's sums, and has the better name. */
    for (int k = kernel->operand_count; k-- > 0;)
        if (kernel->operands[k].is_written && c_is_state(plan, &kernel->operands[k]))
            add_word(arena, &words, arguments[k].stage, true);
    if (words.count > 0)
        return joined(arena, "update", words);
    for (int k = 0; k < kernel->operand_count; k++)
        if (arguments[k].stage)
            add_word(arena, &words, arguments[k].stage, true);
    for (int i = 0; i < kernel->instruction_count; i++)
        if (kernel->instructions[i].kind == DO_MAP && kernel->instructions[i].op > OP_SELECT)
            add_word(arena, &words, op_info[kernel->instructions[i].op].name, false);
    if (words.count == 0)
        add_operation_words(arena, &words, plan, index);
    return joined(arena, "step", words);
}
