/* Every primitive's gradient against finite differences, in double precision. */
#include "unit.h"

#include "core/graph/arithmetic.h"
#include "core/graph/gradient.h"
#include "core/graph/listing.h"
#include "reference.h"

/* Weighing each element of `y` differently tells a gradient from its transpose or its sum. */
static void check_gradients(Arena *arena, Node *y, Node *const *variables, size_t count)
{
    Graph *graph = y->graph;
    Random random = random_stream(1, "weights");
    Tensor *weights = random_tensor(arena, &random, y->type, y->extent[0], y->extent[1]);
    Node *total = node_sum(node_sum(node_mul(y, graph_tensor(graph, weights)), 0), 1);
    Node **gradients = graph_gradients(total, graph_number(graph, 1), variables, count);
    Tensor **values = reference_values(arena, graph, NULL, 1);

    for (size_t k = 0; k < count; k++) {
        const Tensor *x = variables[k]->tensor;
        for (int at = 0; at < x->extent[0] * x->extent[1]; at++) {
            int i = at / x->extent[1];
            int j = at % x->extent[1];
            double middle = tensor_get(x, i, j);
            double slope = 0;
            for (int side = -1; side <= 1; side += 2) {
                tensor_set(x, i, j, middle + side * 1e-6);
                Tensor *moved = reference_values(arena, graph, NULL, 1)[total->id];
                slope += side * tensor_get(moved, 0, 0) / 2e-6;
            }
            tensor_set(x, i, j, middle);
            double gradient = tensor_get(values[gradients[k]->id], i, j);
            if (!(fabs(gradient - slope) <= 1e-6 * (1 + fabs(slope))))
                fail_msg("kind %d, %s: %g, not %g", y->kind, op_info[y->op].name, gradient, slope);
        }
    }
}

static Node *variable(Graph *graph, int extent0, int extent1)
{
    Random random = random_stream(graph->nodes.count, "variable");
    return graph_tensor(graph, random_tensor(graph->arena, &random, TYPE_F64, extent0, extent1));
}

static void scalar_operations(void **state)
{
    for (Op op = OP_ADD; op <= OP_ERF; op++) {
        Graph *graph = graph_new(*state);
        /* Of three shapes, so that broadcasting is differentiated too. */
        Node *x[] = {variable(graph, 3, 4), variable(graph, 3, 1), variable(graph, 1, 4)};
        bool needs_positive = op == OP_SQRT || op == OP_LOG || op == OP_POW;
        Node *first = op == OP_SELECT ? node_less(x[0], x[1]) : node_plus(x[0], needs_positive);
        check_gradients(*state, node_map(op, first, x[1], x[2]), x, 3);
    }
}

static void matrix_operations(void **state)
{
    for (int which = 0; which < 9; which++) {
        Graph *graph = graph_new(*state);
        Node *x[] = {variable(graph, 3, 4), variable(graph, 4, 5), variable(graph, 3, 1)};
        Node *value = variable(graph, 2, 4);
        Node *index = node_unary(OP_FLOOR, node_plus(node_times(variable(graph, 2, 4), 2), 2));
        Node *results[] = {node_matmul(x[0], x[1]),
                           node_matmul(node_transpose(x[0]), node_mul(x[0], x[2])),
                           node_add(node_sum(x[0], 0), node_sum(x[0], 1)),
                           node_add(node_largest(x[0], 0), node_largest(x[0], 1)),
                           node_gather(x[0], index, value),
                           node_scatter(x[0], index, value, 6),
                           node_slice(x[1], 1, 2),
                           node_concat((Node *[]){x[0], x[2], node_unary(OP_SIN, x[0])}, 3),
                           node_broadcast(x[2], TYPE_F64, 3, 2)};
        check_gradients(*state, results[which], x, 3);
    }
}

/* The lines of all the live products that were made after `last`. */
static int product_lines(Arena *arena, const Node *last)
{
    const Graph *graph = last->graph;
    const bool *live = graph_live_nodes(arena, graph);
    int lines = 0;
    for (size_t i = last->id + 1; i < graph->nodes.count; i++)
        if (live[i] && graph->nodes.items[i]->kind == NODE_MATMUL)
            lines += graph->nodes.items[i]->extent[0];
    return lines;
}

static void constant_parts_of_a_concatenation_get_no_gradient(void **state)
{
    Graph *graph = graph_new(*state);
    Node *x[] = {variable(graph, 2, 4), variable(graph, 1, 4), variable(graph, 3, 4)};
    Node *parts[] = {variable(graph, 5, 4), x[0], x[1], variable(graph, 6, 4), x[2]};
    Node *masked = node_mul(node_concat(parts, COUNT_OF(parts)), variable(graph, 17, 4));
    Node *y = node_matmul(variable(graph, 7, 17), masked);
    Node **gradients = graph_gradients(y, graph_number(graph, 1), x, COUNT_OF(x));
    for (size_t k = 0; k < COUNT_OF(x); k++)
        graph_assign(graph, x[k]->tensor, gradients[k]);
    assert_int_equal(product_lines(*state, y), 2 + 1 + 3);
    check_gradients(*state, y, x, COUNT_OF(x));
}

/* The slope of `y` at `at`, where `x` is a single number. */
static double slope_at(Arena *arena, Node *y, Node *x, double at)
{
    tensor_set(x->tensor, 0, 0, at);
    Node *gradient = *graph_gradients(y, node_number(y, 1), &x, 1);
    return tensor_get(reference_values(arena, y->graph, NULL, 1)[gradient->id], 0, 0);
}

static void a_branch_not_taken_may_overflow(void **state)
{
    Node *x = variable(graph_new(*state), 1, 1);
    Node *positive = node_less(node_number(x, 0), x);
    assert_true(slope_at(*state, node_select(positive, x, node_unary(OP_EXPM1, x)), x, 1e30) == 1);
    Node *rectified = node_select(positive, x, node_number(x, 0));
    assert_true(slope_at(*state, node_unary(OP_SQRT, rectified), x, -1) == 0);
}

static void casts_pass_gradients_and_detaching_stops_them(void **state)
{
    Node *x = variable(graph_new(*state), 1, 1);
    assert_true(slope_at(*state, node_times(node_cast(x, TYPE_F32), 3), x, 2) == 3);
    assert_true(slope_at(*state, node_mul(x, node_detach(x)), x, 2) == 2);
}

static void a_gradient_is_listed_without_dead_nodes(void **state)
{
    Graph *graph = graph_new(*state);
    Node *x = graph_input(graph, TYPE_F64, 3, ORDER_BY_ROW);
    Node *weights = variable(graph, 3, 1);
    Node *y = node_unary(OP_SIN, node_mul(x, weights));
    graph_output(graph, *graph_gradients(y, graph_number(graph, 2), &x, 1), ORDER_BY_ROW);
    assert_string_equal(graph_listing(*state, graph), "f64[3, rows]   v0 = broadcast 2\n"
                                                      "f64[3, 1]      v1 = tensor\n"
                                                      "f64[3, rows]   v2 = input port 0\n"
                                                      "f64[3, rows]   v3 = mul v2, v1\n"
                                                      "f64[3, rows]   v4 = cos v3\n"
                                                      "f64[3, rows]   v5 = mul v1, v4\n"
                                                      "f64[3, rows]   v6 = mul v0, v5\n"
                                                      "output 0 <- v6\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(scalar_operations),
        ARENA_TEST(matrix_operations),
        ARENA_TEST(constant_parts_of_a_concatenation_get_no_gradient),
        ARENA_TEST(a_branch_not_taken_may_overflow),
        ARENA_TEST(casts_pass_gradients_and_detaching_stops_them),
        ARENA_TEST(a_gradient_is_listed_without_dead_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
