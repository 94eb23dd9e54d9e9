/* Several graphs in one file of generated C. */
#include <math.h>
#include <string.h>

#include "core/graph/arithmetic.h"
#include "core/graph/layout.h"
#include "tools/export/c/steps.h"
#include "unit.h"

static CCode *new_code(Arena *arena)
{
    return c_code_new("m", dictionary_new(arena),
                      ARENA_COPY(arena, TemplateValues, &(TemplateValues){.arena = arena}, 1));
}

static int occurrences(const Text *text, const char *piece)
{
    int count = 0;
    for (const char *at = text_string(text); (at = strstr(at, piece)); at++)
        count++;
    return count;
}

/* From a and b to a * factor + b, to b itself, and to whether any of a is negative. */
static const char *add_graph(CCode *code, const double factors[3])
{
    static const CPort inputs[] = {{.name = "a"}, {.name = "b"}};
    static const CPort outputs[] = {{.name = "y"}, {.name = "z"}, {"is_low", .is_integer = true}};
    Tensor *tensor = tensor_named(code->arena, "gain.slope", TYPE_F32, 3);
    for (int i = 0; i < 3; i++)
        tensor_set(tensor, i, 0, factors[i]);
    Graph *graph = graph_new_for_one_row(code->arena);
    Node *a = graph_input(graph, TYPE_F32, 3, ORDER_BY_ROW);
    Node *b = graph_input(graph, TYPE_F32, 3, ORDER_BY_ROW);
    graph_output(graph, node_add(node_mul(a, graph_tensor(graph, tensor)), b), ORDER_BY_ROW);
    graph_output(graph, b, ORDER_BY_ROW);
    graph_output(graph, node_largest(node_less(a, node_number(a, 0)), 0), ORDER_BY_ROW);
    return c_add_graph(code, &(CGraph){"mix", "Mixes.", graph, inputs, .outputs = outputs});
}

static void graphs_share_tables_and_steps(void **state)
{
    CCode *code = new_code(*state);
    const double factors[] = {0.5, 1.5, 2.5};
    assert_string_equal(add_graph(code, factors), "mix");
    assert_string_equal(add_graph(code, factors), "mix_2");
    assert_int_equal(occurrences(&code->tables.definitions.text, "static const"), 1);
    assert_int_equal(occurrences(&code->steps.text, "void step_gain"), 1);
    assert_int_equal(occurrences(&code->procedures, "step_gain("), 2);
    assert_int_equal(occurrences(&code->procedures, "step_copy(b, z);"), 2);
    assert_int_equal(occurrences(&code->procedures, "short *is_low"), 2);
}

static void a_table_has_a_code_for_nan(void **state)
{
    CCode *code = new_code(*state);
    add_graph(code, (double[]){-2, NAN, -1});
    assert_int_equal(occurrences(&code->tables.definitions.text, "-2, -3, -1,"), 1);
    assert_int_equal(occurrences(&code->steps.text, "nan_if_float((float)ROM(slope[i]), -3.0f)"),
                     1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(graphs_share_tables_and_steps),
        ARENA_TEST(a_table_has_a_code_for_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
