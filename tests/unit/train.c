/* The trainer on a small network of its own: threads, engines, pieces of a batch and bfloat16. */
#include "unit.h"

#include "base/throttle.h"
#include "core/engine/compile.h"
#include "core/graph/arithmetic.h"
#include "core/train/train.h"
#include "reference.h"

enum { INPUTS = 37, HIDDEN = 75, LAYERS = 3, ROW_COUNT = 2501 };

typedef struct {
    Parameter parameters[LAYERS];
    double dropout;
    TrainJob job;
    TrainResult result;
} Fixture;

static Node *squared_error(void *context, Node *examples, Pass pass)
{
    const Fixture *fixture = context;
    Graph *graph = examples->graph;
    Node *x = node_slice(examples, 0, INPUTS);
    for (int i = 0; i < LAYERS; i++) {
        x = node_unary(OP_TANH, node_matmul(graph_tensor(graph, fixture->parameters[i].tensor),
                                            node_times(x, 0.2)));
        if (pass.training && fixture->dropout > 0 && i == 0)
            x = node_mul(x, node_less(node_number(x, fixture->dropout),
                                      graph_random(graph, TYPE_F32, HIDDEN)));
    }
    Node *error = node_sub(x, node_slice(examples, 0, 1));
    return node_mul(error, error);
}

static Fixture *new_fixture(Arena *arena, Engine engine, size_t batch)
{
    static const int sizes[] = {INPUTS, HIDDEN, HIDDEN, 1};
    Fixture *fixture = ARENA_NEW(arena, Fixture);
    Random random = random_stream(1, "fixture");
    for (int i = 0; i < LAYERS; i++)
        fixture->parameters[i] = (Parameter){
            random_tensor(arena, &random, TYPE_F32, sizes[i + 1], sizes[i]), .rate_factor = 1};
    float *values = ARENA_ARRAY(arena, float, (size_t)INPUTS *ROW_COUNT);
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, ROW_COUNT);
    for (uint32_t i = 0; i < INPUTS * ROW_COUNT; i++) {
        values[i] = (float)(2 * random_uniform(&random) - 1);
        rows[i / INPUTS] = i / INPUTS;
    }
    fixture->job = (TrainJob){.objective = {squared_error, fixture, fixture->parameters, LAYERS},
                              .examples = {values, INPUTS, .train = {rows, ROW_COUNT}},
                              .settings = {.optimizer = {OPTIMIZER_SGD, {.rate = 0.1}},
                                           .epochs = 3,
                                           .batch = batch,
                                           .goal = -INFINITY},
                              .engine = engine};
    return fixture;
}

static Fixture *trained(Arena *arena, Fixture *fixture)
{
    Diagnostics diags = {.arena = arena};
    assert_true(train(arena, &fixture->job, &fixture->result, &diags));
    return fixture;
}

static double largest_difference(const Fixture *a, const Fixture *b)
{
    double largest = 0;
    for (int k = 0; k < LAYERS; k++) {
        const Tensor *tensor = a->parameters[k].tensor;
        for (int i = 0; i < tensor->extent[0]; i++)
            for (int j = 0; j < tensor->extent[1]; j++)
                largest = fmax(largest, fabs(tensor_get(tensor, i, j) -
                                             tensor_get(b->parameters[k].tensor, i, j)));
    }
    return largest;
}

static Fixture *with_dropout(Arena *arena, EngineKind kind, int threads, size_t batch)
{
    Fixture *fixture = new_fixture(arena, (Engine){.kind = kind, .threads = threads}, batch);
    fixture->dropout = 0.3;
    return trained(arena, fixture);
}

static double next_loss(void *context, const Evidence *evidence)
{
    (void)evidence;
    const double **losses = context;
    return *(*losses)++;
}

static Node *first_input(void *context, Node *examples, Pass pass)
{
    (void)context, (void)pass;
    return node_slice(examples, 0, 1);
}

static void tolerance_is_measured_from_the_best_loss(void **state)
{
    static const double losses[] = {2, 1, 1.02, 1.04, 1.06, 1.08, 1.1, 0.5};
    static const struct {
        double tolerance;
        int kept, run;
    } cases[] = {{0, 2, 4}, {0.05, 4, 6}, {0.1, 8, 8}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Fixture *fixture = new_fixture(*state, (Engine){.kind = ENGINE_INTERP}, ROW_COUNT);
        const double *next = losses;
        fixture->job.examples.validation = rows_part(fixture->job.examples.train, 0, 1);
        fixture->job.validator = (Validator){first_input, next_loss, &next};
        fixture->job.settings.epochs = COUNT_OF(losses);
        fixture->job.settings.patience = 2;
        fixture->job.settings.tolerance = cases[i].tolerance;
        assert_int_equal(trained(*state, fixture)->result.kept_epoch, cases[i].kept);
        assert_int_equal(fixture->result.history.count, cases[i].run);
    }
}

static void weights_are_the_same_at_any_thread_count(void **state)
{
    for (EngineKind kind = ENGINE_INTERP; kind <= (UNIT_HAS_JIT ? ENGINE_JIT : ENGINE_INTERP);
         kind++) {
        for (size_t batch = 100; batch < 2000; batch *= 11) {
            const Fixture *alone = with_dropout(*state, kind, 1, batch);
            for (int threads = 2; threads <= 3; threads++)
                assert_true(largest_difference(alone, with_dropout(*state, kind, threads, batch)) ==
                            0);
        }
    }
}

static void both_engines_draw_the_same_masks(void **state)
{
    if (!UNIT_HAS_JIT)
        skip();
    for (size_t batch = 5; batch < 700; batch *= 5)
        assert_true(largest_difference(with_dropout(*state, ENGINE_INTERP, 1, batch),
                                       with_dropout(*state, ENGINE_JIT, 1, batch)) < 1e-4);
}

/* Rows that come in threes have the mean gradient of each taken once. */
static void a_batch_in_pieces_takes_one_step(void **state)
{
    enum { DISTINCT = 700 };
    Fixture *whole = new_fixture(*state, (Engine){0}, SIZE_MAX);
    whole->job.examples.train.count = DISTINCT;
    Fixture *pieces = new_fixture(*state, (Engine){0}, SIZE_MAX);
    uint32_t rows[3 * DISTINCT];
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        rows[i] = i / 3;
    pieces->job.examples.train = (RowSet){rows, COUNT_OF(rows)};

    assert_true(largest_difference(trained(*state, whole), pieces) > 1e-3);
    assert_true(largest_difference(whole, trained(*state, pieces)) < 1e-6);
}

static void bfloat16_is_close_or_else_is_float32(void **state)
{
    bool available = engine_has_bfloat16((Engine){0});
    for (size_t batch = 17; batch < 500; batch *= 3) {
        Fixture *rounded = new_fixture(*state, (Engine){0}, batch);
        rounded->job.settings.bfloat16 = true;
        const Fixture *exact = trained(*state, new_fixture(*state, (Engine){0}, batch));
        double difference = largest_difference(exact, trained(*state, rounded));
        assert_true(available ? difference > 1e-5 && difference < 5e-3 : difference == 0);
    }
    if (!available)
        skip(); /* only the fallback could be checked */
}

/* Runs the throttle for a second of made-up time, and returns the steps done. */
static double pace(Throttle *throttle, const double *step_seconds_by_threads)
{
    double steps = 0;
    for (double clock = 0; clock < 1;) {
        TimeSlice slice = throttle_next(throttle, 1000);
        double seconds = (double)slice.steps * step_seconds_by_threads[slice.threads];
        throttle_record(throttle, (double)slice.steps, seconds);
        clock += seconds;
        steps += (double)slice.steps;
    }
    return steps;
}

static void the_throttle_follows_the_machine(void **state)
{
    (void)state;
    static const double idle[] = {[1] = 400e-6, [2] = 210e-6, [4] = 120e-6};
    static const double busy[] = {[1] = 400e-6, [2] = 250e-6, [4] = 2000e-6};
    Throttle throttle = throttle_new(4, 0);
    assert_true(pace(&throttle, idle) > 0.9 / idle[4]);
    assert_true(pace(&throttle, busy) > 0.8 / busy[2]);
    assert_int_equal(throttle_best_threads(&throttle), 2);
    pace(&throttle, idle);
    pace(&throttle, idle);
    assert_int_equal(throttle_best_threads(&throttle), 4);
}

/* Runs uneven rounds of reading, and returns the time taken for each second of work. */
static double read_rounds(Throttle *throttle, int rounds, double two_thread_share)
{
    double work = 0, clock = 0;
    for (int round = 0; round < rounds; round++) {
        double size = round % 2 ? 1e-3 : 8e-3;
        double seconds = size * (throttle_next(throttle, 1).threads == 2 ? two_thread_share : 1);
        throttle_record(throttle, size, seconds);
        work += size;
        clock += seconds;
    }
    return clock / work;
}

static void a_known_serial_time_needs_no_trial(void **state)
{
    (void)state;
    Throttle throttle = throttle_new(2, 1);
    assert_true(read_rounds(&throttle, 50, 0.5) == 0.5);
    assert_true(read_rounds(&throttle, 200, 3) < 1.1);
    read_rounds(&throttle, 500, 0.5);
    assert_int_equal(throttle_best_threads(&throttle), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(tolerance_is_measured_from_the_best_loss),
        ARENA_TEST(weights_are_the_same_at_any_thread_count),
        ARENA_TEST(both_engines_draw_the_same_masks),
        ARENA_TEST(a_batch_in_pieces_takes_one_step),
        ARENA_TEST(bfloat16_is_close_or_else_is_float32),
        cmocka_unit_test(the_throttle_follows_the_machine),
        cmocka_unit_test(a_known_serial_time_needs_no_trial),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
