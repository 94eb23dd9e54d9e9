/* The proof that an integer program can't overflow, and the tracing of functions. */
#include <string.h>

#include "core/graph/arithmetic.h"
#include "core/integer/assembly.h"
#include "core/integer/verify.h"
#include "unit.h"

/* An input, spread over the narrow range, and then one weighted sum. */
static IntegerProgram *program_with(Arena *arena, int64_t span, int64_t weight, int64_t bias)
{
    Assembly *assembly = assembly_new(arena, 1);
    LIST_PUSH(arena, assembly->program->inputs, (IntegerPort){1, 0});
    IntegerStep line =
        step_of_one(arena, INTEGER_SCALE, "line", false,
                    (int64_t[ARG_COUNT]){[ARG_SPAN] = span, [ARG_UP] = 1, [ARG_FACTOR] = 32768});
    line.is_narrow = true;
    LIST_PUSH(arena, line.operands[0], 0);
    int64_t slot = assembly_add(assembly, (PendingStep){.step = line});

    IntegerStep sum =
        step_of_one(arena, INTEGER_DENSE, "sum", false, (int64_t[ARG_COUNT]){[ARG_BIAS] = bias});
    sum.is_narrow = true;
    LIST_PUSH(arena, sum.operands[0], slot);
    LIST_PUSH(arena, sum.weights, weight);
    slot = assembly_add(assembly, (PendingStep){.step = sum});
    LIST_PUSH(arena, assembly->program->outputs, (IntegerPort){1, slot});
    return assembly_finish(assembly);
}

static void assert_objection(Arena *arena, const IntegerProgram *program, const char *words)
{
    const char *objection = integer_objection(arena, program);
    assert_non_null(objection);
    assert_non_null(strstr(objection, words));
}

static void the_proof_is_exact_at_the_limits(void **state)
{
    Arena *arena = *state;
    const int64_t most_bias = INT32_MAX - (int64_t)WEIGHT_MAX * NARROW_MAX;
    assert_null(integer_objection(arena, program_with(arena, NARROW_MAX, WEIGHT_MAX, most_bias)));
    assert_objection(arena, program_with(arena, NARROW_MAX, WEIGHT_MAX, most_bias + 1),
                     "can overflow");
    assert_objection(arena, program_with(arena, NARROW_MAX, -WEIGHT_MAX, -most_bias - 1),
                     "can overflow");
    assert_objection(arena, program_with(arena, NARROW_MAX + 1, 1, 0), "too wide");
    assert_objection(arena, program_with(arena, 1, WEIGHT_MAX + 1, 0), "too large");

    IntegerProgram *program = program_with(arena, 1, 1, 0);
    *program->steps.items[0].operands[0].items = 1;
    assert_objection(arena, program, "comes later");
}

/* No sampling would find one value among four billion, or look so far past the range. */
static void a_trace_finds_a_lone_code(void **state)
{
    Arena *arena = *state;
    Graph *graph = graph_new(arena);
    Node *x = graph_input(graph, TYPE_F64, 1, ORDER_BY_ROW);
    Node *y =
        node_select(node_equal(x, node_number(x, -99999.9)), node_number(x, 5), node_times(x, 2));
    ScalarGraph *scalars = scalar_graph_new(arena, graph);
    Unary f = unary_of(arena, *scalars_of(scalars, y), *scalars_of(scalars, x),
                       (Coding){10, .high = 100, .saturates = true});
    Trace trace = unary_trace(arena, &f, &(Tolerance){0, 20, .error = 1e-3, .usual_most = 20});

    const TracePoint knots[] = {{-1000000, 0}, {-999999, 5}, {-999998, 0}, {0, 0}, {100, 20}};
    assert_int_equal(trace.count, COUNT_OF(knots));
    assert_memory_equal(trace.items, knots, sizeof knots);
}

static int64_t add_line(Assembly *assembly, int64_t operand, int64_t span, int block)
{
    IntegerStep line = step_of_one(assembly->arena, INTEGER_SCALE, "line", false,
                                   (int64_t[ARG_COUNT]){[ARG_SPAN] = span});
    LIST_PUSH(assembly->arena, line.operands[0], operand);
    return assembly_add(assembly, (PendingStep){line, .block = block});
}

static void equal_steps_share_a_slot_outside_blocks(void **state)
{
    Assembly *assembly = assembly_new(*state, 2);
    int64_t first = add_line(assembly, 0, 100, 0);
    assert_int_not_equal(add_line(assembly, 1, 100, 0), first);
    assert_int_not_equal(add_line(assembly, 0, 101, 0), first);
    assert_int_not_equal(add_line(assembly, 0, 100, 1), first);
    assert_int_equal(add_line(assembly, 0, 100, 0), first);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(the_proof_is_exact_at_the_limits),
                                       ARENA_TEST(a_trace_finds_a_lone_code),
                                       ARENA_TEST(equal_steps_share_a_slot_outside_blocks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
