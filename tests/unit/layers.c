/* Trained stages: their values by hand, their gradients by finite differences, and averaging. */
#include <math.h>
#include <string.h>

#include "modelling.h"

static const char table[] = "a,b,c,g,h,y\n"
                            "0.3,-1,2,p,u,1\n"
                            "-0.7,0.5,0,q,v,-0.5\n"
                            "1.1,0.2,-1,r,u,0.25\n"
                            "0.1,-0.4,1,q,u,2\n"
                            "-0.2,0.9,0.5,p,v,0\n";
static const double targets[] = {1, -0.5, 0.25, 2, 0};

static Fixture fixture_for(Arena *arena, const char *inputs, const char *network, const char *train)
{
    const char *program = string_format(
        arena, "inputs { %s }\noutputs { y | raw }\nnetwork { %s }\ntrain { batch = all; %s }",
        inputs, network, train);
    return fixture_of(arena, program, table);
}

static Model *prepared(Arena *arena, const Fixture *fixture)
{
    Model *model = model_prepare(arena, fixture->bound, &fixture->job, fixture->diags);
    require(model, fixture->diags);
    return model;
}

static Model *fitted_model(Arena *arena, const Fixture *fixture)
{
    FitResult result;
    Model *model = model_fit(arena, fixture->bound, &fixture->job, &result, fixture->diags);
    require(model, fixture->diags);
    return model;
}

static double weight(const Model *model, const char *name, int i, int j)
{
    return tensor_get(store_find(&model->tensors, name), i, j);
}

/* What the last layer is handed at `unit`, for the first row. */
static double last_input(Arena *arena, const Model *model, const Fixture *fixture, int unit)
{
    const Tensor *weights = store_find(&model->tensors, "output.weight");
    for (int j = 0; j < weights->extent[1]; j++)
        tensor_set(weights, 0, j, j == unit);
    return answers_of(arena, model, fixture, ENGINE_INTERP)[0];
}

static void layers_give_what_they_should(void **state)
{
    /* The first row is (0.3, -1, 2), whose variance is 1.50889. */
    Fixture fixture = fixture_for(*state, "a..c | raw", "layernorm", "");
    Model *model = prepared(*state, &fixture);
    assert_float_equal(last_input(*state, model, &fixture, 2), 1.275401, 1e-5);

    fixture = fixture_for(*state, "a..c | raw", "residual(scale | relu)", "");
    model = prepared(*state, &fixture);
    assert_float_equal(last_input(*state, model, &fixture, 1), -1, 1e-6);
    assert_float_equal(last_input(*state, model, &fixture, 2), 4, 1e-6);

    fixture = fixture_for(*state, "a..c | periodic(2)", "", "");
    model = prepared(*state, &fixture);
    double turns = 2 * weight(model, "input1.stage2.frequency", 4, 0) +
                   weight(model, "input1.stage2.phase", 4, 0);
    assert_float_equal(last_input(*state, model, &fixture, 2), 2, 1e-6);
    assert_float_equal(last_input(*state, model, &fixture, 3 + 4), sin(2 * M_PI * turns), 1e-5);

    fixture = fixture_for(*state, "g, h | embed(3, dropout = 0.5)", "", "");
    model = prepared(*state, &fixture);
    assert_float_equal(last_input(*state, model, &fixture, 3 + 1),
                       weight(model, "input1.stage1.table2", 1, 0), 1e-7);
}

static double mean_loss(Arena *parent, const Model *model, const Fixture *fixture)
{
    Arena *arena = arena_new(parent);
    const double *answers = answers_of(arena, model, fixture, ENGINE_INTERP);
    size_t rows = COUNT_OF(targets);
    double sum = 0;
    for (size_t row = 0; row < rows; row++)
        sum += pow(answers[row] - targets[row], 2);
    arena_free(arena);
    return sum / (double)rows;
}

/* One step of descent at a rate of 1 takes from each weight its slope times its rate factor. */
static void check_step(Arena *arena, const Fixture *fixture)
{
    const double step = 1e-3;
    const Model *before = prepared(arena, fixture);
    const Model *after = fitted_model(arena, fixture);
    for (size_t k = 0; k < before->inventory.weights.count; k++) {
        const Weights *weights = &before->inventory.weights.items[k];
        const Tensor *tensor = store_find(&before->tensors, weights->name);
        for (int at = 0; at < tensor->extent[0] * tensor->extent[1]; at++) {
            int i = at / tensor->extent[1];
            int j = at % tensor->extent[1];
            double middle = tensor_get(tensor, i, j);
            double slope = 0;
            for (int side = -1; side <= 1; side += 2) {
                tensor_set(tensor, i, j, middle + side * step);
                slope += side * mean_loss(arena, before, fixture) / (2 * step);
            }
            tensor_set(tensor, i, j, middle);
            double moved = (middle - weight(after, weights->name, i, j)) /
                           fmax(weights->treatment.rate_factor, 1);
            if (!(fabs(moved - slope) <= 3e-3 * (1 + fabs(slope))))
                fail_msg("%s[%d][%d] moved by %g, not %g", weights->name, i, j, moved, slope);
        }
    }
}

static void gradients_match_finite_differences(void **state)
{
    static const char *const programs[][2] = {
        {"a, b | periodic(3, rate_factor = 2); c | raw", "scale(3) | tanh"},
        {"g, h | embed(2, sd = 1, rate_factor = 2); a | raw", "dense(3) | tanh"},
        {"a | shortcut(4); g | onehot | shortcut", "dense(2) | tanh"},
        {"a..c | raw", "dense(5) | layernorm | residual(tanh | dense(5))"},
    };
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        Fixture fixture =
            fixture_for(*state, programs[i][0], programs[i][1], "optimizer = sgd(1); epochs = 1");
        check_step(*state, &fixture);
    }
}

/* In a batch this large the factors move onto the weights.  Copies leave the mean loss as it is. */
static void scaled_inputs_have_the_same_gradients_in_a_large_batch(void **state)
{
    const char *copies = table;
    for (int i = 0; i < 7; i++)
        copies = string_format(*state, "%s%s", copies, strchr(table, '\n') + 1);
    Fixture fixture = fixture_of(*state,
                                 "inputs { a | periodic(3); b, c | raw; g | embed(2, sd = 1) }\n"
                                 "outputs { y | raw }\n"
                                 "network { scale(3) | dense(3) | tanh }\n"
                                 "train { batch = all; optimizer = sgd(1); epochs = 1 }",
                                 copies);
    check_step(*state, &fixture);
}

static double bias_after(Arena *arena, int epochs, const char *average)
{
    const char *train =
        string_format(arena, "optimizer = sgd(0.1); epochs = %d; average = %s", epochs, average);
    Fixture fixture = fixture_for(arena, "a..c | raw", "", train);
    return weight(fitted_model(arena, &fixture), "output.bias", 0, 0);
}

static void the_average_follows_the_weights_without_steering_them(void **state)
{
    double average = bias_after(*state, 1, "false");
    for (int epochs = 2; epochs <= 4; epochs++)
        average = (average + bias_after(*state, epochs, "false")) / 2;
    assert_float_equal(bias_after(*state, 4, "0.5"), average, 1e-6);
}

/* With nothing to go by, the best probability for a class is its smoothed share. */
static void smoothing_spreads_the_target(void **state)
{
    Fixture fixture = fixture_of(*state,
                                 "inputs { x | raw }\n"
                                 "outputs { y | loss(cross_entropy(smoothing = 0.2)) }\n"
                                 "network { }\ntrain { optimizer = sgd(1); batch = all }",
                                 "x,y\n0,a\n0,a\n0,a\n0,b\n");
    const Model *model = fitted_model(*state, &fixture);
    assert_float_equal(answers_of(*state, model, &fixture, ENGINE_INTERP)[1], 0.7, 1e-5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(layers_give_what_they_should),
        ARENA_TEST(gradients_match_finite_differences),
        ARENA_TEST(scaled_inputs_have_the_same_gradients_in_a_large_batch),
        ARENA_TEST(the_average_follows_the_weights_without_steering_them),
        ARENA_TEST(smoothing_spreads_the_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
