/* Every function that a network can use: its value against libm, and its slope against finite
 * differences, in float64 and in float32. */
#include <math.h>

#include "core/graph/gradient.h"
#include "language/program/resolver.h"
#include "modelling.h"
#include "pipeline/model/row_graph.h"

#define ACTUAL 0.3 /* what losses are compared with */

typedef struct {
    const char *call;
    double value, slope_at_0;
} Expected;

static double softplus(double x)
{
    return fmax(x, 0) + log1p(exp(-fabs(x)));
}

static Expected expected_at(size_t which, double x)
{
    double error = fabs(x - ACTUAL);
    const Expected table[] = {
        {"clip(-1, 2)", fmin(fmax(x, -1), 2), 1},
        {"softsign", x / (1 + fabs(x)), 1},
        {"relu", fmax(x, 0), 0},
        {"leaky_relu", fmax(x, 0.01 * x), 0.01},
        {"prelu", fmax(x, 0.25 * x), 0.25},
        {"elu", x > 0 ? x : expm1(x), 1},
        {"selu", 1.0507009873554805 * (x > 0 ? x : 1.6732632423543772 * expm1(x)),
         1.7580993408473766},
        {"gelu", 0.5 * x * erfc(-x * M_SQRT1_2), 0.5},
        {"silu", x / (1 + exp(-x)), 0.5},
        {"hardswish", x * fmin(fmax(x + 3, 0), 6) / 6, 0.5},
        {"softplus", softplus(x), 0.5},
        {"mish", x * tanh(softplus(x)), 0.6},
        {"mse(0.3)", error * error, -2 * ACTUAL},
        {"mae(0.3)", error, -1},
        {"huber(0.3)", error < 1 ? 0.5 * error * error : error - 0.5, -ACTUAL},
        {"sigmoid", 1 / (1 + exp(-x)), 0.25},
        {"tanh", tanh(x), 1},
        {"atan", atan(x), 1},
    };
    return which < COUNT_OF(table) ? table[which] : (Expected){0};
}

static const double points[] = {-1e30, -100, -25, -6, -2.5, -0.9, -0.01, 0,
                                0.02,  0.7,  1.6, 4,  19,   21,   100,   1e30};

static void feed_points(void *context, const Tensor *inputs, size_t first, size_t count)
{
    (void)context;
    for (size_t row = 0; row < count; row++)
        tensor_set(inputs, 0, row, points[first + row]);
}

/* The value and the slope at each point, one after the other. */
static const double *evaluate(Arena *arena, const char *call, ElementType type, EngineKind engine)
{
    const Program *program =
        program_of(arena, string_format(arena, "outputs { y }\nnetwork { %s }", call));
    TensorStore tensors = {.arena = arena};
    tensor_set(store_add(&tensors, "activation1.learn1", TYPE_F32, 1, 1), 0, 0, 0.25);
    Diagnostics diags = {.arena = arena};
    Graph *graph = graph_new(arena);
    Lowering lowering = {graph, &tensors, .diags = &diags};
    Node *x = graph_input(graph, type, 1, ORDER_BY_UNIT);
    Signal signal = signal_of(x);
    lower_layers(&lowering, &(Pipeline){LIST_SLICE(program->network, 0, 1)}, &signal);
    Node *slope = graph_gradients(signal.node, graph_number(graph, 1), &x, 1)[0];
    Node *both[] = {node_cast(signal.node, TYPE_F64), node_cast(slope, TYPE_F64)};
    graph_output(graph, node_concat(both, 2), ORDER_BY_ROW);

    Evaluator *evaluator = evaluator_new(arena, graph, (Engine){.kind = engine}, 0, &diags);
    require(evaluator && !lowering.failed, &diags);
    double *results = ARENA_ARRAY(arena, double, 2 * COUNT_OF(points));
    evaluator_run(evaluator, COUNT_OF(points), (RowStream){feed_points, drain_rows, results});
    return results;
}

static void expect(const char *call, const char *what, double x, double actual, double wanted,
                   double tolerance)
{
    if (!(fabs(actual - wanted) <= tolerance * fmax(1, fabs(wanted))))
        fail_msg("the %s of %s at %g is %.9g, not %.9g", what, call, x, actual, wanted);
}

static void check_all(Arena *arena, ElementType type, EngineKind engine, double tolerance)
{
    for (size_t which = 0; expected_at(which, 0).call; which++) {
        const char *call = expected_at(which, 0).call;
        if (type == TYPE_F64 && strcmp(call, "prelu") == 0)
            continue; /* weights are float32 */
        const double *results = evaluate(arena, call, type, engine);
        for (size_t i = 0; i < COUNT_OF(points); i++) {
            double x = points[i];
            double step = 1e-6 * fmax(1, fabs(x));
            double rise = expected_at(which, x + step).value - expected_at(which, x - step).value;
            Expected wanted = expected_at(which, x);
            if (type == TYPE_F64 || isfinite((float)wanted.value))
                expect(call, "value", x, results[2 * i], wanted.value, tolerance);
            expect(call, "slope", x, results[2 * i + 1],
                   x == 0 ? wanted.slope_at_0 : rise / (2 * step), tolerance);
        }
    }
}

static void values_and_slopes_in_float64(void **state)
{
    check_all(*state, TYPE_F64, ENGINE_INTERP, 1e-8);
}

static void values_and_slopes_in_float32(void **state)
{
    check_all(*state, TYPE_F32, ENGINE_INTERP, 1e-5);
}

static void the_table_covers_the_prelude(void **state)
{
    const Scope *prelude = program_of(*state, "outputs { y }")->prelude;
    for (size_t i = 0; i < prelude->entries.count; i++) {
        const Definition *definition = &prelude->entries.items[i].definition;
        bool covered = definition->kind == DEFINITION_LET;
        for (size_t which = 0; expected_at(which, 0).call; which++) {
            const char *call = expected_at(which, 0).call;
            covered |= strcmp(string_copy(*state, call, strcspn(call, "(")), definition->name) == 0;
        }
        if (!covered)
            fail_msg("`%s` is not tested", definition->name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(values_and_slopes_in_float64),
        ARENA_TEST(values_and_slopes_in_float32),
        ARENA_TEST(the_table_covers_the_prelude),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
