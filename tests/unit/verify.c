/* The verifiers accept a sound graph and plan, and object to each way of breaking them. */
#include "unit.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "core/graph/arithmetic.h"
#include "core/graph/gradient.h"
#include "core/graph/layout.h"
#include "core/graph/specialize.h"
#include "core/graph/verify.h"
#include "core/plan/verify.h"
#include "tools/export/onnx/onnx.h"

static void assert_fault(const char *fault, const char *expected, const char *damage)
{
    if (!fault || !strstr(fault, expected))
        fail_msg("after `%s`: %s", damage, fault ? fault : "no fault");
}

/* It has a node of every kind. */
static Graph *sound_graph(Arena *arena)
{
    Graph *graph = graph_new(arena);
    Node *x = node_cast(graph_input(graph, TYPE_F64, 5, ORDER_BY_ROW), TYPE_F32);
    Node *index = node_slice(x, 1, 2);
    Node *weights[] = {graph_tensor(graph, tensor_new(arena, TYPE_F32, 4, 5)),
                       graph_tensor(graph, tensor_new(arena, TYPE_F32, 4, 7))};
    Node *product = node_matmul(weights[0], x);
    Node *y = node_add(product, node_gather(weights[1], index, index));
    y = node_sub(y, node_detach(node_largest(y, 0)));
    y = node_mul(y, graph_random(graph, TYPE_F32, 4));
    graph_output(graph, node_concat((Node *[]){y, node_lookup(y, index)}, 2), ORDER_BY_UNIT);
    Node **gradients = graph_gradients(node_sum(y, 0), graph_number(graph, 1), weights, 2);
    for (int i = 0; i < 2; i++)
        graph_assign(graph, weights[i]->tensor, gradients[i]);
    assert_null(graph_fault(arena, graph));
    return graph;
}

static Node *first_node(const Graph *graph, NodeKind kind)
{
    size_t i = 0;
    while (graph->nodes.items[i]->kind != kind)
        assert_true(++i < graph->nodes.count);
    return graph->nodes.items[i];
}

/* `damage` is done to a fresh `graph`, in which `node` is the first of that kind. */
#define BREAK_GRAPH(kind, damage, expected)                                     \
    do {                                                                        \
        Graph *graph = sound_graph(*state);                                     \
        Node *node = first_node(graph, kind);                                   \
        (void)node, (damage);                                                   \
        assert_fault(graph_fault(*state, graph), expected, #kind ": " #damage); \
    } while (false)

static void every_kind_of_node_has_its_operands_and_shape_checked(void **state)
{
    for (NodeKind each = NODE_NUMBER; each <= NODE_CONCAT; each++) {
        for (int axis = 0; axis < 2; axis++) {
            bool is_free = axis == 0
                               ? each == NODE_INPUT || each == NODE_RANDOM || each == NODE_BROADCAST
                               : each == NODE_SCATTER || each == NODE_BROADCAST;
            if (is_free)
                continue;
            Graph *graph = sound_graph(*state);
            Node *node = first_node(graph, each);
            node->extent[axis] = 9;
            const char *fault = graph_fault(*state, graph);
            assert_fault(fault, "has the wrong shape", "a new extent");
            assert_int_equal(strtoul(fault + strlen("node "), NULL, 10), node->id);
        }
        BREAK_GRAPH(each, node->arg_count = node->arg_count != 1 ? 1 : 2, "number of operands");
    }
    BREAK_GRAPH(NODE_BROADCAST, node->args[0] = first_node(graph, NODE_CAST), "wrong shape");
    BREAK_GRAPH(NODE_MATMUL, node->args[1] = first_node(graph, NODE_SLICE), "wrong shape");
    BREAK_GRAPH(NODE_GATHER, node->args[2] = first_node(graph, NODE_CAST), "wrong shape");
    BREAK_GRAPH(NODE_SUM, node->index = 1, "wrong shape");
    BREAK_GRAPH(NODE_SLICE, node->index = 4, "wrong shape");
}

static void broken_graphs_are_refused(void **state)
{
    BREAK_GRAPH(NODE_MAP, node->id++, "out of its place");
    BREAK_GRAPH(NODE_MAP, node->args[0] = node, "does not come before");
    BREAK_GRAPH(NODE_MAP, node->args[0] = first_node(sound_graph(*state), NODE_MATMUL),
                "does not come before");
    BREAK_GRAPH(NODE_MAP, node->type = TYPE_F64, "wrong type");
    BREAK_GRAPH(NODE_CAST, node->type = TYPE_F64, "wrong type");
    BREAK_GRAPH(NODE_RANDOM, node->extent[0] = 0, "neither positive");
    BREAK_GRAPH(NODE_INPUT, graph->rows = 1, "neither positive");
    BREAK_GRAPH(NODE_INPUT, node->index = 1, "input of its port");
    BREAK_GRAPH(NODE_RANDOM, graph->random_sites = 0, "random site");
    BREAK_GRAPH(NODE_TENSOR, ((Tensor *)node->tensor)->stride[0] = 5, "not laid out");
    BREAK_GRAPH(NODE_TENSOR, graph->outputs.items[0].node = node, "output 0");
    BREAK_GRAPH(NODE_MAP, graph->assignments.items[1].value = node, "assignment 1 does not fit");
    BREAK_GRAPH(NODE_TENSOR, graph_assign(graph, node->tensor, node), "have one tensor");
}

static const PlanOptions shared = {.capacity = 100, .threads = 2};
static const PlanOptions in_turn = {.capacity = 16};
static const PlanOptions few_rows = {.capacity = 2}; /* so that maps follow the gather */
static const PlanOptions portable = {.capacity = 1, .portable = true};

static Plan *sound_plan(Arena *arena, PlanOptions options)
{
    Plan *plan = plan_graph(sound_graph(arena), options);
    assert_null(plan_fault(arena, plan, options));
    return plan;
}

static Kernel *first_kernel(const Plan *plan, KernelKind kind)
{
    int i = 0;
    while (plan->kernels[i].kind != kind)
        assert_true(++i < plan->kernel_count);
    return &plan->kernels[i];
}

static Instruction *first_instruction(const Kernel *kernel, InstructionKind kind)
{
    int i = 0;
    while (kernel->instructions[i].kind != kind)
        assert_true(++i < kernel->instruction_count);
    return &kernel->instructions[i];
}

/* `damage` is done to a fresh `plan`, in which `kernel` is the first of that kind. */
#define BREAK_PLAN(options, kind, damage, expected)                                    \
    do {                                                                               \
        Plan *plan = sound_plan(*state, options);                                      \
        Kernel *kernel = first_kernel(plan, kind);                                     \
        (void)kernel, (damage);                                                        \
        assert_fault(plan_fault(*state, plan, options), expected, #kind ": " #damage); \
    } while (false)

#define INSTRUCTION(kind) first_instruction(kernel, kind)
#define STORED (&kernel->operands[INSTRUCTION(DO_STORE)->operand])
#define BUFFER(k) (&plan->buffers[kernel->operands[k].buffer])

static void broken_instructions_are_refused(void **state)
{
    BREAK_PLAN(few_rows, KERNEL_GATHER, kernel->operand_count = 2, "suit its kind");
    BREAK_PLAN(few_rows, KERNEL_GATHER, kernel->instruction_count = 0, "suit its kind");
    BREAK_PLAN(few_rows, KERNEL_GATHER, INSTRUCTION(DO_REDUCTION)->kind = DO_NUMBER,
               "reduce first");
    BREAK_PLAN(few_rows, KERNEL_GATHER,
               *INSTRUCTION(DO_LOAD) =
                   ((Instruction){DO_STORE, .operand = INSTRUCTION(DO_STORE)->operand}),
               "store last");
    BREAK_PLAN(few_rows, KERNEL_GATHER, INSTRUCTION(DO_MAP)->args[0] = 3, "before it is made");
    BREAK_PLAN(few_rows, KERNEL_GATHER, INSTRUCTION(DO_MAP)->op = OP_TANH, "libm");
    BREAK_PLAN(few_rows, KERNEL_GATHER, INSTRUCTION(DO_LOAD)->operand = 99, "sort of operand");
    BREAK_PLAN(few_rows, KERNEL_GATHER, INSTRUCTION(DO_LOAD)->kind = DO_RANDOM, "sort of operand");
    BREAK_PLAN(few_rows, KERNEL_GATHER, STORED->is_written = false, "sort of operand");
    BREAK_PLAN(few_rows, KERNEL_GATHER, STORED->type = TYPE_F64, "sort of operand");
}

static void stray_operands_are_refused(void **state)
{
    BREAK_PLAN(shared, KERNEL_PRODUCT, kernel->operands[0].buffer = NO_BUFFER, "no buffer");
    BREAK_PLAN(shared, KERNEL_PRODUCT, kernel->operands[0].type = TYPE_F64, "no buffer");
    BREAK_PLAN(shared, KERNEL_PRODUCT, kernel->operands[0].stride[AXIS_INNER] = 2, "contiguous");
    BREAK_PLAN(shared, KERNEL_PRODUCT, kernel->extent[AXIS_DEPTH] = 18, "past the end");
    BREAK_PLAN(shared, KERNEL_GATHER, kernel->operands[0].entries = 99, "past the end");
    BREAK_PLAN(portable, KERNEL_PRODUCT, kernel->operands[0].offset++, "past the end");
    BREAK_PLAN(portable, KERNEL_PRODUCT, kernel->operands[0].stride[AXIS_INNER] = 2, "contiguous");
    BREAK_PLAN(portable, KERNEL_PRODUCT, STORED->buffer = kernel->operands[0].buffer, "elsewhere");
    /* There is room for 100 rows, but not for whole vectors of them. */
    BREAK_PLAN(shared, KERNEL_MAX, plan->buffers[STORED->buffer].size = 100 * sizeof(float),
               "past the end");
    BREAK_PLAN(shared, KERNEL_PRODUCT, STORED->buffer = kernel->operands[0].buffer, "elsewhere");
    BREAK_PLAN(shared, KERNEL_PRODUCT, kernel->extent[kernel->rows_axis]--, "other rows");
}

static void swap_kernels(Kernel *a, Kernel *b)
{
    Kernel held = *a;
    *a = *b;
    *b = held;
}

/* Leaves no barrier between the last two phases. */
static void merge_phases(Plan *plan)
{
    assert_true(plan->phase_count > 2);
    Phase *last = &plan->phases[--plan->phase_count];
    assert_int_equal(last[-1].by_rows, last->by_rows);
    last[-1].end = last->end;
}

static void wrong_orders_are_refused(void **state)
{
    BREAK_PLAN(shared, KERNEL_MAX, swap_kernels(kernel, first_kernel(plan, KERNEL_GATHER)),
               "before it is written");
    BREAK_PLAN(shared, KERNEL_PRODUCT, STORED->stride[AXIS_OUTER] = 0, "before it is written");
    BREAK_PLAN(shared, KERNEL_MAX, plan->buffers[STORED->buffer].tensor.data = plan,
               "already been assigned");
    BREAK_PLAN(shared, KERNEL_MAP, merge_phases(plan), "another thread's work");
    BREAK_PLAN(shared, KERNEL_MAX, kernel->operands[0].stride[AXIS_INNER] = 0,
               "another thread's work");
    BREAK_PLAN(shared, KERNEL_MAP, plan->phase_count--, "do not cover");
    BREAK_PLAN(shared, KERNEL_MAP, plan->phases[1].first++, "do not cover");
    BREAK_PLAN(shared, KERNEL_MAP, plan->phases[0].by_rows ^= true, "not split");
    BREAK_PLAN(shared, KERNEL_PRODUCT, kernel->granule += PLAN_LANES, "not split");
    BREAK_PLAN(shared, KERNEL_SCATTER, kernel->split_axis = AXIS_OUTER, "not split");
    BREAK_PLAN(shared, KERNEL_SCATTER, kernel->granule = 12, "not split");
}

static void misplaced_buffers_are_refused(void **state)
{
    BREAK_PLAN(shared, KERNEL_MAP, plan->buffers[plan->outputs->buffer].tensor.extent[0]++,
               "each element written once");
    BREAK_PLAN(shared, KERNEL_MAP, plan->scratch_size--, "outside the scratch");
    BREAK_PLAN(in_turn, KERNEL_MAX, plan->buffers[STORED->buffer].offset = BUFFER(0)->offset,
               "overlaps");

    /* Space that is reused from kernel to kernel is safe for one thread alone. */
    PlanOptions threaded = in_turn;
    threaded.threads = 2;
    assert_fault(plan_fault(*state, sound_plan(*state, in_turn), threaded), "overlaps", "threads");
}

static bool pass_aborts(Arena *arena, int pass, bool broken)
{
    Graph *graph = graph_new(arena);
    Node *x = graph_input(graph, TYPE_F64, 1, ORDER_BY_ROW);
    graph_output(graph, x, ORDER_BY_ROW);
    graph_output(graph, node_is_nan(x), ORDER_BY_ROW);
    Schema schema = {&(Field){"x", .kind = KIND_NUMBER}, 1, .options = &(TableOptions){0}};
    graph_random(graph, TYPE_F32, 1);
    graph->random_sites -= broken;
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        setenv("NETC_VERIFY", "1", true);
        if (pass == 0)
            graph_gradients(x, x, &x, 1);
        else if (pass == 1)
            specialize_for_one_row(graph, (Precision){0});
        else if (pass == 2)
            plan_graph(graph, in_turn);
        else
            onnx_write(&(Text){.arena = arena}, graph, &schema, &schema, diagnostics_new(arena));
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
}

static void each_pass_verifies_on_request(void **state)
{
    int passes = 3;
#ifdef HAVE_ONNX
    passes++;
#endif
    for (int pass = 0; pass < passes; pass++) {
        assert_false(pass_aborts(*state, pass, false));
        assert_true(pass_aborts(*state, pass, true));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(every_kind_of_node_has_its_operands_and_shape_checked),
        ARENA_TEST(broken_graphs_are_refused),
        ARENA_TEST(broken_instructions_are_refused),
        ARENA_TEST(stray_operands_are_refused),
        ARENA_TEST(wrong_orders_are_refused),
        ARENA_TEST(misplaced_buffers_are_refused),
        ARENA_TEST(each_pass_verifies_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
