/* The interpreter's bytecode, and the choice of kernels to compile. */
#include "unit.h"

#include "core/engine/compile.h"
#include "core/engine/cost.h"
#include "core/graph/arithmetic.h"
#include "core/plan/planner.h"
#include "reference.h"
#include "runtime/bytecode.h"

enum { MATRICES = 3, LEAVES = MATRICES + 5 };

typedef struct {
    Random random;
    Node *leaves[LEAVES];
} Formulas;

static int pick(Formulas *formulas, int count)
{
    return (int)random_below(&formulas->random, (uint32_t)count);
}

/* Small whole numbers keep the arithmetic exact, so that no comparison turns on a rounding. */
static Node *whole_numbers(Formulas *formulas, Graph *graph, ElementType type, int lines, int width)
{
    Tensor *tensor = tensor_new(graph->arena, type, lines, width);
    for (int i = 0; i < lines; i++)
        for (int j = 0; j < width; j++)
            tensor_set(tensor, i, j, pick(formulas, 5) - 2);
    return graph_tensor(graph, tensor);
}

static Node *formula(Formulas *formulas, int depth)
{
    static const Op comparisons[] = {OP_LESS, OP_LESS, OP_AT_MOST, OP_EQUAL};
    if (depth == 0 || pick(formulas, 5) == 0)
        return formulas->leaves[pick(formulas, LEAVES)];
    Node *a = formula(formulas, depth - 1);
    Node *b = formula(formulas, depth - 1);
    Node *c = formula(formulas, depth - 1);
    Node *zero = node_number(a, 0);
    Node *test = node_map(comparisons[pick(formulas, COUNT_OF(comparisons))], a, b, NULL);
    Node *choices[] = {node_add(a, b),
                       node_sub(a, b),
                       node_mul(a, b),
                       node_min(a, b),
                       node_max(a, b),
                       node_select(test, c, a),
                       node_select(test, zero, node_mul(c, a)),
                       node_mul(c, node_select(test, node_number(a, 1), zero)),
                       node_add(b, node_mul(node_sub(a, b), c))};
    return choices[pick(formulas, COUNT_OF(choices))];
}

/* Each matrix is replaced by a formula of all the old ones, which steps read where they lie. */
static const Plan *check_formulas(Arena *arena, uint64_t seed)
{
    static const int sizes[] = {1, 3, 16, 20, 40, 70, 130};
    Formulas formulas = {.random = random_stream(seed, "formulas")};
    Graph *graph = graph_new(arena);
    ElementType type = (ElementType)pick(&formulas, 2);
    int lines = sizes[pick(&formulas, COUNT_OF(sizes))];
    int width = sizes[pick(&formulas, COUNT_OF(sizes))];
    Node **leaf = formulas.leaves;
    for (int k = 0; k < MATRICES; k++)
        *leaf++ = whole_numbers(&formulas, graph, type, lines, width);
    *leaf++ = whole_numbers(&formulas, graph, type, lines, 1);
    *leaf++ = whole_numbers(&formulas, graph, type, 1, width);
    *leaf++ = whole_numbers(&formulas, graph, type, 1, 1);
    *leaf++ = graph_number(graph, 0);
    *leaf = graph_number(graph, 2);

    /* Values that share an operand share its kernel. */
    Node *shared = node_add(formulas.leaves[0], formulas.leaves[1]);
    graph_assign(graph, formulas.leaves[0]->tensor, shared);
    formulas.leaves[LEAVES - 2] = shared;
    for (int k = 1; k < MATRICES; k++)
        graph_assign(graph, formulas.leaves[k]->tensor, formula(&formulas, 2));

    Tensor **expected = reference_values(arena, graph, NULL, 1);
    Executable executable = {.plan = plan_graph(graph, (PlanOptions){.capacity = 1})};
    Machine machine = engine_machine(arena, &executable, 1);
    machine_run(&machine, (PlanRun){.rows = 1});
    for (size_t k = 0; k < graph->assignments.count; k++) {
        Assignment it = graph->assignments.items[k];
        for (int i = 0; i < lines; i++)
            for (int j = 0; j < width; j++)
                if (tensor_get(it.tensor, i, j) != tensor_get(expected[it.value->id], i, j))
                    fail_msg("seed %d: matrix %d differs at [%d][%d]", (int)seed, (int)k, i, j);
    }
    return executable.plan;
}

static void fused_steps_in_place_give_the_plain_values(void **state)
{
    bool used[CODE_RANDOM + 1] = {0};
    for (uint64_t seed = 0; seed < 300; seed++) {
        Arena *arena = arena_new(*state);
        const Plan *plan = check_formulas(arena, seed);
        for (const Kernel *it = plan->kernels; it < plan->kernels + plan->kernel_count; it++)
            for (int i = 0; i < it->bytecode->step_count; i++)
                used[it->bytecode->steps[i].code] = true;
        arena_free(arena);
    }
    /* A root is not exact; the tests of Adam cover it. */
    for (Opcode code = CODE_ADD_PRODUCTS; code <= CODE_COPY; code++)
        if (!used[code] && code != CODE_DIVIDE_BY_ROOT)
            fail_msg("no formula has a step of code %d", code);
}

static void only_kernels_that_repay_it_are_compiled(void **state)
{
    enum { HEAVY = 4096, LIGHT = 2 };
    Arena *arena = *state;
    Graph *graph = graph_new(arena);
    for (int k = 0; k < 2; k++) {
        Node *x = graph_input(graph, TYPE_F32, k ? HEAVY : LIGHT, ORDER_BY_UNIT);
        graph_output(graph, node_plus(node_unary(OP_ABS, node_plus(x, 1)), 2), ORDER_BY_UNIT);
    }
    const Plan *plan = plan_graph(graph, (PlanOptions){.capacity = 256});
    assert_int_equal(plan->kernel_count, 2);
    assert_null(kernels_worth_compiling(arena, plan, 100));
    const bool *some = kernels_worth_compiling(arena, plan, 3000);
    const bool *all = kernels_worth_compiling(arena, plan, 1e7);
    for (int i = 0; i < plan->kernel_count; i++)
        assert_true(some && all && all[i] &&
                    some[i] == (plan->kernels[i].extent[AXIS_OUTER] == HEAVY));

    if (!UNIT_HAS_JIT)
        return;
    Executable executable;
    Diagnostics diags = {.arena = arena};
    assert_true(engine_compile(arena, plan, (Engine){0}, 3000, &executable, &diags));
    for (int i = 0; i < plan->kernel_count; i++)
        assert_int_equal(executable.code[i] != NULL, plan->kernels[i].extent[AXIS_OUTER] == HEAVY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(fused_steps_in_place_give_the_plain_values),
        ARENA_TEST(only_kernels_that_repay_it_are_compiled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
