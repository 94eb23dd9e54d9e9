/* The float32 polynomials against libm, on each engine. */
#include "unit.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "core/engine/evaluator.h"
#include "core/graph/arithmetic.h"

enum { COUNT = 20000 };

typedef struct {
    float x[COUNT], y[COUNT];
} Samples;

static void feed(void *context, const Tensor *inputs, size_t first, size_t count)
{
    memcpy(inputs->data, ((Samples *)context)->x + first, count * sizeof(float));
}

static void drain(void *context, const Tensor *outputs, size_t first, size_t count)
{
    memcpy(((Samples *)context)->y + first, outputs->data, count * sizeof(float));
}

static Samples *new_samples(Arena *arena)
{
    static const float edges[] = {0, 1, 1e-30F, 1e30F, 100, 87, 1e38F, 3e38F, INFINITY, NAN};
    Samples *samples = ARENA_NEW(arena, Samples);
    Random random = random_stream(1, "samples");
    for (size_t i = 0; i < COUNT; i++) {
        double size =
            i / 2 < COUNT_OF(edges) ? edges[i / 2] : exp(13 * random_uniform(&random) - 9);
        samples->x[i] = (float)(i % 2 ? -size : size);
    }
    return samples;
}

static bool is_close(Op op, double x, double actual, double expected)
{
    bool periodic = op == OP_SIN || op == OP_COS;
    if (periodic && isfinite(x))
        return fabs(x) > 1e3 ? fabs(actual) <= 1.001 : fabs(actual - expected) <= 3e-7;
    if (isnan(expected))
        return isnan(actual) || (periodic && isinf(x));
    if (fabs(expected) > FLT_MAX)
        return actual == copysign(INFINITY, expected);
    double tolerance = op == OP_POW ? 2e-5 : 6e-7;
    return fabs(actual - expected) <= tolerance * fabs(expected) + 2 * FLT_MIN;
}

static void check_functions(Arena *arena, EngineKind kind)
{
    Samples *samples = new_samples(arena);
    for (Op op = OP_EXP; op <= OP_ERF; op++) {
        Graph *graph = graph_new(arena);
        Node *x = graph_input(graph, TYPE_F32, 1, ORDER_BY_UNIT);
        Node *y =
            node_map(op, op == OP_POW ? node_unary(OP_ABS, x) : x, node_number(x, 0.75), NULL);
        graph_output(graph, y, ORDER_BY_UNIT);
        Diagnostics diags = {.arena = arena};
        Evaluator *evaluator = evaluator_new(arena, graph, (Engine){.kind = kind}, COUNT, &diags);
        assert_non_null(evaluator);
        evaluator_run(evaluator, COUNT, (RowStream){feed, drain, samples});
        for (size_t i = 0; i < COUNT; i++) {
            double at = op == OP_POW ? fabsf(samples->x[i]) : samples->x[i];
            double expected = op_evaluate(op, at, 0.75, 0);
            if (!is_close(op, at, samples->y[i], expected))
                fail_msg("%s(%.9g) is %.9g, not %.9g", op_info[op].name, at, samples->y[i],
                         expected);
        }
    }
}

static void interpreted_functions_match_libm(void **state)
{
    check_functions(*state, ENGINE_INTERP);
}

static void compiled_functions_match_libm(void **state)
{
    if (!UNIT_HAS_JIT)
        skip();
    check_functions(*state, ENGINE_JIT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(interpreted_functions_match_libm),
        ARENA_TEST(compiled_functions_match_libm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
