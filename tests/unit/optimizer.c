/* Adam and AdamW against known values.  They come from torch.optim in PyTorch 2.14, in float64, for
 * the same rows, first weights and mean squared error, with no decay for the bias. */
#include "unit.h"

#include <math.h>

#include "core/graph/arithmetic.h"
#include "core/graph/layout.h"
#include "core/train/optimizer.h"

/* Three inputs and a target.  The third input is so small that its weight's steps show epsilon. */
static const float rows[4][4] = {
    {1, 2, 1e-8F, 3}, {-1, 0.5F, 2e-8F, -1}, {2, -1, -1e-8F, 0.5F}, {0, 1, 3e-8F, 2}};

/* Three weights and a bias, at first and then after each count of steps. */
static const double start[4] = {0.5, -0.25, 1, 0.75};
static const int step_counts[4] = {1, 2, 5, 20};

static Node *squared_error(void *context, Node *examples, Pass pass)
{
    (void)pass;
    const Parameter *parameters = context;
    Node *sum = node_matmul(graph_tensor(examples->graph, parameters[0].tensor),
                            node_slice(examples, 0, 3));
    Node *predicted = node_add(sum, graph_tensor(examples->graph, parameters[1].tensor));
    Node *error = node_sub(predicted, node_slice(examples, 3, 1));
    return node_mul(error, error);
}

static void check_steps(Arena *arena, Optimizer optimizer, EngineKind engine, int steps,
                        const double wanted[4])
{
    Parameter parameters[] = {{tensor_new(arena, TYPE_F32, 1, 3), .decays = true, .rate_factor = 1},
                              {tensor_new(arena, TYPE_F32, 1, 1), .rate_factor = 1}};
    for (int i = 0; i < 4; i++)
        tensor_set(parameters[i / 3].tensor, 0, i % 3, start[i]);
    TrainJob job = {.objective = {squared_error, parameters, parameters, 2},
                    .examples = {(const float *)rows, 4, .train = {(uint32_t[]){0, 1, 2, 3}, 4}},
                    .settings = {optimizer, .epochs = steps, .batch = 4, .goal = -INFINITY},
                    .engine.kind = engine};
    TrainResult result;
    assert_true(train(arena, &job, &result, &(Diagnostics){.arena = arena}));
    for (int i = 0; i < 4; i++) {
        double actual = tensor_get(parameters[i / 3].tensor, 0, i % 3);
        if (!(fabs(actual - wanted[i]) < 2e-6))
            fail_msg("after %d steps, parameter %d is %.7f, not %.7f", steps, i, actual, wanted[i]);
    }
}

static void check(Arena *arena, double beta1, double beta2, double decay, const double wanted[4][4])
{
    Optimizer optimizer = {OPTIMIZER_ADAM, {.rate = 0.1}, .betas = {beta1, beta2}, .decay = decay};
    for (EngineKind engine = ENGINE_INTERP; engine <= ENGINE_INTERP + UNIT_HAS_JIT; engine++)
        for (int i = 0; i < 4; i++)
            check_steps(arena, optimizer, engine, step_counts[i], wanted[i]);
}

static void adam_takes_the_known_steps(void **state)
{
    static const double usual[4][4] = {{0.6000000, -0.1500000, 1.0750000, 0.8500000},
                                       {0.5947369, -0.0505282, 1.1480222, 0.9327657},
                                       {0.4611279, 0.2399584, 1.3442450, 0.9619254},
                                       {0.9784905, 1.2765831, 1.8656196, -0.2032771}};
    static const double short_memory[4][4] = {{0.6000000, -0.1500000, 1.0750000, 0.8500000},
                                              {0.5666667, -0.0514115, 1.1469639, 0.9229598},
                                              {0.5376223, 0.2280485, 1.3251761, 0.8524046},
                                              {0.9941926, 1.2471263, 2.0182881, -0.1382182}};
    check(*state, 0.9, 0.999, 0, usual);
    check(*state, 0.5, 0.75, 0, short_memory);
}

static void adamw_takes_the_known_steps(void **state)
{
    static const double wanted[4][4] = {{0.5850000, -0.1425000, 1.0450000, 0.8500000},
                                        {0.5763825, -0.0388051, 1.0864214, 0.9332928},
                                        {0.4554212, 0.2457560, 1.1793301, 0.9650452},
                                        {0.9355333, 1.0582213, 1.2187342, -0.0940259}};
    check(*state, 0.9, 0.999, 0.3, wanted);
}

/* Plain descent hands its rate on, negated, as the first of its scalars. */
static double rate_at(Arena *arena, double warmup, size_t step, size_t step_count)
{
    TrainSettings settings = {
        .optimizer = {OPTIMIZER_SGD, {SCHEDULE_COSINE, .rate = 2, .warmup = warmup}}};
    OptimizerState optimizer = optimizer_new(arena, &settings);
    optimizer_advance(&optimizer, step, step_count, 0);
    return -tensor_get(optimizer.scalars, 0, 0);
}

static void cosine_rises_to_its_peak_and_falls_from_there(void **state)
{
    static const double wanted[] = {0.5, 1, 1.5, 2, 1.7071068, 1, 0.2928932};
    for (size_t step = 0; step < COUNT_OF(wanted); step++)
        assert_float_equal(rate_at(*state, 0.55, step, COUNT_OF(wanted)), wanted[step], 1e-6);

    static const double warmups[] = {0, 0.05, 0.33, 0.99};
    for (size_t i = 0; i < COUNT_OF(warmups); i++) {
        for (size_t count = 1; count < 200; count += 13) {
            double peak = 0;
            for (size_t step = 0; step < count; step++)
                peak = fmax(peak, rate_at(*state, warmups[i], step, count));
            assert_true(peak == 2);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(adam_takes_the_known_steps),
        ARENA_TEST(adamw_takes_the_known_steps),
        ARENA_TEST(cosine_rises_to_its_peak_and_falls_from_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
