/* Seeded random graphs with their gradients: every plan of one, on every engine and split among
 * threads, must give the plain values. */
#include "unit.h"

#include <stdlib.h>

#include "core/engine/compile.h"
#include "core/graph/arithmetic.h"
#include "core/graph/gradient.h"
#include "core/plan/verify.h"
#include "reference.h"

typedef struct {
    Arena *arena;
    Random random;
    Graph *graph;
    ElementType type;
    LIST(Node *) values; /* those with rows */
    LIST(Node *) weights;
} Sketch;

static int pick(Sketch *sketch, int count)
{
    return (int)random_below(&sketch->random, (uint32_t)count);
}

static int pick_units(Sketch *sketch)
{
    static const int sizes[] = {1, 2, 3, 7, 9, 16, 17, 29, 32, 50, 67, 83};
    return sizes[pick(sketch, COUNT_OF(sizes))];
}

static Node *pick_value(Sketch *sketch)
{
    int count = (int)sketch->values.count;
    return sketch->values.items[pick(sketch, 3) ? count - 1 : pick(sketch, count)];
}

static Node *new_weights(Sketch *sketch, int extent0, int extent1)
{
    Tensor *tensor = random_tensor(sketch->arena, &sketch->random, sketch->type, extent0, extent1);
    Node *node = graph_tensor(sketch->graph, tensor);
    LIST_PUSH(sketch->arena, sketch->weights, node);
    return node;
}

/* Whole numbers below `limit`, from the input, where rounding cannot move them. */
static Node *indices(Sketch *sketch, int limit)
{
    Node *input = sketch->graph->inputs.items[1].node;
    return node_min(node_slice(input, 0, 1 + pick(sketch, input->extent[0])),
                    node_number(input, limit - 1));
}

static Node *grow(Sketch *sketch)
{
    Node *x = pick_value(sketch);
    int units = x->extent[0];
    int other = pick_units(sketch);
    switch (pick(sketch, 12)) {
    case 0:
        return node_unary(OP_TANH, node_add(x, new_weights(sketch, units, 1)));
    case 1:
        return node_mul(node_unary(OP_SIN, x), new_weights(sketch, pick(sketch, 2) ? units : 1, 1));
    case 2:
        return node_sub(x, node_times(node_sum(x, 0), 1.0 / units));
    case 3:
        return node_unary(OP_EXP, node_sub(x, node_detach(node_largest(x, 0))));
    case 4:
        return node_slice(x, units / 3, (units + 1) / 2);
    case 5:
        return node_concat((Node *[]){node_times(x, 0.5), pick_value(sketch), x}, 3);
    case 6: {
        Node *index = indices(sketch, other);
        return node_gather(new_weights(sketch, pick_units(sketch), other), index,
                           node_unary(OP_COS, index));
    }
    case 7:
        return node_lookup(x, indices(sketch, units));
    case 8:
        return node_lookup(
            x,
            node_unary(OP_FLOOR, node_times(graph_iota(sketch->graph, x->type, 2 * units), 0.5)));
    default:
        return node_times(node_matmul(new_weights(sketch, other, units), x), 1 / sqrt(units));
    }
}

/* Outputs some values, and takes a step along the gradient of their squares. */
static void sketch_graph(Sketch *sketch)
{
    Graph *graph = sketch->graph;
    Node *input = graph_input(graph, sketch->type, pick_units(sketch), (Order)pick(sketch, 2));
    graph_input(graph, sketch->type, 5, (Order)pick(sketch, 2));
    LIST_PUSH(sketch->arena, sketch->values, input);
    for (int steps = 2 + pick(sketch, 6); steps > 0; steps--) {
        Node *value = grow(sketch);
        LIST_PUSH(sketch->arena, sketch->values, value);
    }
    Node *last = sketch->values.items[sketch->values.count - 1];
    graph_output(graph, last, (Order)pick(sketch, 2));
    graph_output(graph, node_cast(pick_value(sketch), (ElementType)pick(sketch, 2)),
                 (Order)pick(sketch, 2));

    Node **gradients = graph_gradients(node_mul(last, last), graph_number(graph, 0.01),
                                       sketch->weights.items, sketch->weights.count);
    for (size_t i = 0; i < sketch->weights.count; i++) {
        /* Reading another's weights after their own gradient is known tests the order of updates.
         */
        Node *step = node_add(sketch->weights.items[i], gradients[i]);
        if (pick(sketch, 4) == 0) {
            Node *other = sketch->weights.items[pick(sketch, (int)sketch->weights.count)];
            step = node_add(step, node_largest(node_largest(other, 1), 0));
        }
        graph_assign(graph, sketch->weights.items[i]->tensor, step);
    }
}

static void assert_matches(const Tensor *actual, const Tensor *expected, uint64_t seed)
{
    double scale = 1;
    for (int i = 0; i < expected->extent[0]; i++)
        for (int j = 0; j < expected->extent[1]; j++)
            scale = fmax(scale, fabs(tensor_get(expected, i, j)));
    for (int i = 0; i < expected->extent[0]; i++)
        for (int j = 0; j < expected->extent[1]; j++)
            if (!(fabs(tensor_get(actual, i, j) - tensor_get(expected, i, j)) <= 1e-4 * scale))
                fail_msg("seed %d: [%d][%d] is %g, not %g", (int)seed, i, j,
                         tensor_get(actual, i, j), tensor_get(expected, i, j));
}

static Tensor **fill_inputs(Sketch *sketch, const Machine *machine, int rows)
{
    Tensor **inputs = ARENA_ARRAY(sketch->arena, Tensor *, 2);
    for (int k = 0; k < 2; k++) {
        const Tensor *port = &machine->inputs[k];
        inputs[k] =
            random_tensor(sketch->arena, &sketch->random, port->type, port->extent[0], rows);
        for (int i = 0; i < port->extent[0]; i++) {
            for (int j = 0; j < rows; j++) {
                if (k == 1)
                    tensor_set(inputs[k], i, j, pick(sketch, 20));
                tensor_set(port, i, j, tensor_get(inputs[k], i, j));
            }
        }
    }
    return inputs;
}

/* The threads' shares run last to first, which a missing barrier would not survive. */
static void run_shared(const Machine *machine, int rows, int threads)
{
    for (int phase = 0; phase < machine->plan->phase_count; phase++)
        for (int index = threads; index-- > 0;)
            machine_run_phase(machine, &machine->plan->phases[phase], (PlanRun){.rows = rows},
                              (Share){index, threads});
}

static void check_seed(Arena *arena, uint64_t seed, EngineKind kind)
{
    static const int capacities[] = {1, 1, 2, 5, 13, 16, 20, 32, 45, 64, 100, 150, 200};
    Sketch sketch = {.arena = arena, .random = random_stream(seed, "graph")};
    PlanOptions options = {.capacity = capacities[pick(&sketch, COUNT_OF(capacities))],
                           .threads = pick(&sketch, 4)};
    bool one_row = options.capacity == 1 && pick(&sketch, 2);
    sketch.graph = one_row ? graph_new_for_one_row(arena) : graph_new(arena);
    sketch.type = kind == ENGINE_JIT || pick(&sketch, 2) ? TYPE_F32 : TYPE_F64;
    sketch_graph(&sketch);

    /* Few processors can run a plan in bfloat16, but any can verify it. */
    PlanOptions paired = options;
    paired.bfloat16 = true;
    const char *fault = plan_fault(arena, plan_graph(sketch.graph, paired), paired);
    if (fault)
        fail_msg("seed %d, in bfloat16: %s", (int)seed, fault);

    Executable executable;
    Diagnostics diags = {.arena = arena};
    if (!engine_compile(arena, plan_graph(sketch.graph, options), (Engine){.kind = kind}, 1,
                        &executable, &diags))
        fail_msg("%s", diags.list.items[0]->message.text);
    int threads = options.threads ? options.threads : 1;
    Machine machine = engine_machine(arena, &executable, threads);

    /* A full batch, and then a short one over what that left behind. */
    for (int rows = options.capacity, run = 0; run < 2; run++, rows = 1 + pick(&sketch, rows)) {
        const Graph *graph = sketch.graph;
        Tensor **expected =
            reference_values(arena, graph, fill_inputs(&sketch, &machine, rows), rows);
        run_shared(&machine, rows, threads);
        for (size_t i = 0; i < graph->outputs.count; i++)
            assert_matches(&machine.outputs[i], expected[graph->outputs.items[i].node->id], seed);
        for (size_t i = 0; i < graph->assignments.count; i++) {
            Assignment assignment = graph->assignments.items[i];
            assert_matches(assignment.tensor, expected[assignment.value->id], seed);
        }
    }
}

static void check_seeds(Arena *parent, int count, EngineKind kind)
{
    const char *more = getenv("NETC_TEST_SEEDS");
    for (long seed = 0; seed < (more ? strtol(more, NULL, 10) : count); seed++) {
        Arena *arena = arena_new(parent);
        check_seed(arena, (uint64_t)seed, kind);
        arena_free(arena);
    }
}

static void the_interpreter_gives_the_plain_values(void **state)
{
    check_seeds(*state, 400, ENGINE_INTERP);
}

static void the_jit_gives_the_plain_values(void **state)
{
    if (!UNIT_HAS_JIT)
        skip();
    check_seeds(*state, 60, ENGINE_JIT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(the_interpreter_gives_the_plain_values),
        ARENA_TEST(the_jit_gives_the_plain_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
