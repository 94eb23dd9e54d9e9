#include "core/plan/patterns.h"

#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "runtime/counts.h"

/* The leaves of a tree.  Its other nodes are values of `Op`. */
enum { A = -MOST_STEP_ARGS - 2, B, C, D, ZERO, ONE };

enum { LARGEST_TREE = 8, UNBOUND = -1 };

static const struct {
    Opcode code;
    bool contracts;
    int tree[LARGEST_TREE];
} patterns[] = {
#define NETC_FUSED(id, contracts, value, ...) {CODE_##id, contracts, {__VA_ARGS__}},
#include "runtime/fused.def"
#undef NETC_FUSED
};

static bool matches_leaf(const Kernel *kernel, int leaf, int index, StepChoice *choice)
{
    const Instruction *it = &kernel->instructions[index];
    if (leaf >= ZERO)
        return it->kind == DO_NUMBER && it->number == leaf - ZERO && !signbit(it->number);
    int *arg = &choice->args[leaf - A];
    choice->arity = LARGER(choice->arity, leaf - A + 1);
    *arg = *arg == UNBOUND ? index : *arg;
    return *arg == index;
}

/* Returns what follows the tree, or NULL if the instruction is not such a tree. */
static const int *match(const Kernel *kernel, const int *tree, int index, StepChoice *choice)
{
    if (*tree < 0)
        return matches_leaf(kernel, *tree, index, choice) ? tree + 1 : NULL;
    const Instruction *it = &kernel->instructions[index];
    if (it->kind != DO_MAP || it->op != (Op)*tree)
        return NULL;
    bool commutes = it->op == OP_ADD || it->op == OP_MUL;
    for (int swap = 0; swap <= commutes; swap++) {
        StepChoice tried = *choice;
        const int *rest = tree + 1;
        for (int k = 0; rest && k < instruction_arity(it); k++)
            rest = match(kernel, rest, it->args[k ^ swap], &tried);
        if (rest) {
            *choice = tried;
            return rest;
        }
    }
    return NULL;
}

StepChoice choose_step(const Kernel *kernel, int index, bool exact)
{
    static const Opcode codes[] = {[DO_REDUCTION] = CODE_REDUCE,
                                   [DO_LOAD] = CODE_LOAD,
                                   [DO_LOOKUP] = CODE_LOOKUP,
                                   [DO_RANDOM] = CODE_RANDOM,
                                   [DO_STORE] = CODE_COPY};
    const Instruction *it = &kernel->instructions[index];
    for (size_t i = 0; i < COUNT_OF(patterns) && it->kind == DO_MAP; i++) {
        StepChoice fused = {patterns[i].code, .args = {UNBOUND, UNBOUND, UNBOUND, UNBOUND}};
        if (!(exact && patterns[i].contracts) && match(kernel, patterns[i].tree, index, &fused))
            return fused;
    }
    StepChoice plain = {.code = it->kind == DO_MAP ? (Opcode)it->op : codes[it->kind],
                        .arity = instruction_arity(it)};
    memcpy(plain.args, it->args, sizeof it->args);
    return plain;
}
