/* Whole models: seeded random programs on each engine, saving, splitting and scoring. */
#include <math.h>

#include "core/graph/arithmetic.h"
#include "modelling.h"
#include "pipeline/model/model_file.h"
#include "pipeline/score/metrics.h"
#include "pipeline/split/split.h"

enum { PROGRAMS = 12 };

#define PICK(random, choices) (choices)[random_below(random, COUNT_OF(choices))]

/* A prime number of rows, so that the last batch is short. */
static const char *random_table(Arena *arena, Random *random)
{
    static const int row_counts[] = {53, 101, 131};
    Text csv = {.arena = arena};
    text_add(&csv, "a,b,c,group,when,kind,y\n");
    for (int row = PICK(random, row_counts); row > 0; row--) {
        double a = random_normal(random);
        double b = 1 + 9 * random_uniform(random);
        text_addf(&csv, "%.3f,%.3f,", a, b);
        text_addf(&csv, row % 7 ? "%d," : ",", row % 4);
        text_addf(&csv, "g%u,2020-%02d-11,", random_below(random, 29), 1 + row % 12);
        text_addf(&csv, "k%d,%.3f\n", (a > 0) + (b > 6), b + a * a);
    }
    return text_string(&csv);
}

static const char *random_program(Arena *arena, Random *random)
{
    static const char *const inputs[] = {
        "a..c",
        "rest()",
        "a | rescale; group",
        "b | log | center; c | onehot; when",
        "z = if(group == \"g1\", a, b / 4) | clip(-1, 2); c | cyclic(4)",
    };
    static const char *const outputs[] = {
        "y",
        "kind",
        "kind; y | log | standardize | loss(huber, weight = 2)",
        "kind | loss(sse)",
    };
    static const char *const activations[] = {
        "tanh", "sigmoid", "softsign",
        "elu",  "gelu",    "silu",
        "mish", "prelu",   "atan | dropout(0.2)",
    };
    static const char *const optimizers[] = {
        "sgd(0.02)",
        "sgd(step(0.01, 1), momentum = 0.8, nesterov = true)",
        "adamw(cosine(0.003))",
    };
    static const char *const batches[] = {"1", "3", "7", "17", "40", "all"};

    Text text = {.arena = arena};
    text_addf(&text, "inputs { %s }\n", PICK(random, inputs));
    text_addf(&text, "outputs { %s }\nnetwork {\n", PICK(random, outputs));
    for (uint32_t layers = random_below(random, 4); layers > 0; layers--) {
        text_addf(&text, "dense(%u)", 1 + random_below(random, 37));
        text_addf(&text, " | %s\n", PICK(random, activations));
    }
    text_addf(&text, "}\ntrain { epochs = 3; optimizer = %s", PICK(random, optimizers));
    text_addf(&text, "; batch = %s }\n", PICK(random, batches));
    return text_string(&text);
}

static Fixture random_fixture(Arena *arena, uint64_t seed)
{
    Random random = random_stream(seed, "programs");
    const char *program = random_program(arena, &random);
    return fixture_of(arena, program, random_table(arena, &random));
}

static const Model *fitted_on(Arena *arena, Fixture fixture, EngineKind engine)
{
    FitResult result;
    fixture.job.engine.kind = engine;
    const Model *model = model_fit(arena, fixture.bound, &fixture.job, &result, fixture.diags);
    require(model, fixture.diags);
    assert_int_equal(result.overall.engine, engine);
    return model;
}

static size_t answer_total(const Model *model, const Fixture *fixture)
{
    return fixture->job.data->table->row_count * (size_t)model->answers.count;
}

static void engines_agree(void **state)
{
#ifndef HAVE_LLVM
    skip();
#endif
    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        Fixture fixture = random_fixture(*state, seed);
        const Model *interpreted = fitted_on(*state, fixture, ENGINE_INTERP);
        const double *wanted = answers_of(*state, interpreted, &fixture, ENGINE_INTERP);
        const double *actual =
            answers_of(*state, fitted_on(*state, fixture, ENGINE_JIT), &fixture, ENGINE_JIT);
        for (size_t i = 0; i < answer_total(interpreted, &fixture); i++)
            if (!(fabs(actual[i] - wanted[i]) < 1e-3 * fmax(1, fabs(wanted[i]))))
                fail_msg("answer %zu is %g, not %g, for\n%s", i, actual[i], wanted[i],
                         fixture.bound->program.source->text);
    }
}

static void a_loaded_model_gives_the_same_answers(void **state)
{
    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        Fixture fixture = random_fixture(*state, seed);
        const Model *model = fitted_on(*state, fixture, ENGINE_INTERP);
        const char *path = scratch_file(*state);
        require(model_save(model, output_open(*state, path, fixture.diags), fixture.diags),
                fixture.diags);
        Model *loaded = model_load(*state, path, fixture.diags);
        require(loaded, fixture.diags);

        assert_memory_equal(answers_of(*state, loaded, &fixture, ENGINE_INTERP),
                            answers_of(*state, model, &fixture, ENGINE_INTERP),
                            answer_total(model, &fixture) * sizeof(double));
    }
}

static void fits_can_run_side_by_side(void **state)
{
    enum { FITS = 4 };
    Fixture fixture = random_fixture(*state, 1);
    Arena *arenas[FITS];
    const Model *models[FITS];
    for (int i = 0; i < FITS; i++)
        arenas[i] = arena_new(*state);
#pragma omp parallel for num_threads(FITS)
    for (int i = 0; i < FITS; i++) {
        Diagnostics diags = {.arena = arenas[i]};
        FitResult result;
        models[i] = model_fit(arenas[i], fixture.bound, &fixture.job, &result, &diags);
    }
    const Model *alone = fitted_on(*state, fixture, ENGINE_INTERP);
    const double *wanted = answers_of(*state, alone, &fixture, ENGINE_INTERP);
    for (int i = 0; i < FITS; i++)
        assert_memory_equal(answers_of(*state, models[i], &fixture, ENGINE_INTERP), wanted,
                            answer_total(alone, &fixture) * sizeof(double));
}

/* `raw` spells the inputs out in preprocessing, which rules out the gather. */
static void a_gather_trains_as_a_product_does(void **state)
{
    static const char *const lines[] = {"onehot", "onehot | raw"};
    Random random = random_stream(1, "gather");
    const char *csv = random_table(*state, &random);
    const double *answers[2];
    size_t count = 0;
    for (size_t i = 0; i < 2; i++) {
        const char *program = string_format(
            *state,
            "inputs { a; group | %s; b }\noutputs { y }\nnetwork { dense(5) | tanh }\n"
            "train { epochs = 3; batch = 9; optimizer = sgd(0.05) }",
            lines[i]);
        Fixture fixture = fixture_of(*state, program, csv);
        count = fixture.job.train.count;
        fixture.job.train.count = 40; /* so that some levels are unseen */
        const Model *model = fitted_on(*state, fixture, ENGINE_INTERP);
        const char *plan = model_listing(model, &fixture.job, LISTING_PLAN, fixture.diags);
        assert_int_equal(strstr(plan, "onehot.start") != NULL, i == 0);
        answers[i] = answers_of(*state, model, &fixture, ENGINE_INTERP);
    }
    for (size_t row = 0; row < count; row++)
        assert_true(fabs(answers[0][row] - answers[1][row]) < 1e-4);
}

static void learn_a_factor(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)call;
    Node *factor = trained(lowering, (Weights){"factor", {signal->width, 1}, .start = 1});
    signal->node = node_mul(signal->node, factor);
}

static void an_input_stage_can_train(void **state)
{
    static const Stage stage = {
        {.name = "factor"}, IN_INPUTS, TRAIT_TRAINS, .takes = KIND_NUMBER, .layer = learn_a_factor};
    Random random = random_stream(1, "inputs");
    Fixture fixture = fixture_of(
        *state, "inputs { group; a, b; c }\noutputs { y }\nnetwork { }\ntrain { epochs = 5 }",
        random_table(*state, &random));
    Pipeline *stages = &fixture.bound->program.inputs.items[1].stages;
    LIST_PUSH(*state, *stages, &(Call){.signature = &stage.signature});

    const Model *model = fitted_on(*state, fixture, ENGINE_INTERP);
    const Tensor *factors = store_find(&model->tensors, "input2.stage3.factor");
    assert_int_equal(factors->extent[0], 2);
    assert_true(tensor_get(factors, 1, 0) != 1);
    assert_true(isfinite(*answers_of(*state, model, &fixture, ENGINE_INTERP)));
}

/* Rows 0 to 79 are of one class, 80 to 99 of another, and 100 is alone in its class. */
static void splits_are_stratified(void **state)
{
    Text csv = {.arena = *state};
    text_add(&csv, "x,y\n");
    for (int row = 0; row <= 100; row++)
        text_addf(&csv, "%d,%d\n", row, (row >= 80) + (row >= 100));
    Fixture fixture = fixture_of(*state, "outputs { y | classes }", text_string(&csv));
    for (uint64_t seed = 0; seed < 20; seed++) {
        Split split;
        assert_true(split_rows(*state, fixture.job.data, fixture.job.train,
                               (SplitShares){0.25, 0.5, seed}, &split, fixture.diags));
        const RowSet parts[] = {split.train, split.validation, split.test};
        const int wanted[3][3] = {{20, 5, 1}, {20, 5, 0}, {40, 10, 0}};
        int counts[3][3] = {0};
        bool taken[101] = {0};
        for (size_t part = 0; part < 3; part++) {
            for (size_t i = 0; i < parts[part].count; i++) {
                uint32_t row = parts[part].items[i];
                assert_false(taken[row]);
                taken[row] = true;
                counts[part][(row >= 80) + (row >= 100)]++;
            }
        }
        assert_memory_equal(counts, wanted, sizeof wanted);
    }
}

static void assert_metrics(Meter *meter, const double *wanted, size_t count)
{
    Metrics metrics = *meter_read(meter);
    assert_int_equal(metrics.metrics.count, count);
    for (size_t i = 0; i < count; i++)
        if (!(fabs(metrics.metrics.items[i].value - wanted[i]) < 1e-12))
            fail_msg("%s is %g, not %g", metrics.metrics.items[i].name,
                     metrics.metrics.items[i].value, wanted[i]);
}

static Meter *meter_for(Arena *arena, const char *program)
{
    Fixture fixture = fixture_of(arena, program, "x,w,y\n1,1,0\n2,1,1\n");
    return meter_new(arena, model_prepare(arena, fixture.bound, &fixture.job, fixture.diags));
}

static void scores_follow_their_definitions(void **state)
{
    Meter *numbers = meter_for(*state, "outputs { y | standardize }");
    const double pairs[][2] = {{1, 2}, {4, 4}, {9, 6}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        meter_add(numbers, &pairs[i][0], &pairs[i][1], 1);
    assert_metrics(numbers, (double[]){sqrt(10.0 / 3), 4.0 / 3, 1 - 10.0 / 8, 2.0 / 3}, 4);

    Meter *classes = meter_for(*state, "outputs { y | classes }");
    const double rows[][2] = {{0.1, 0}, {0.4, 0}, {0.4, 1}, {0.2, 1}, {0.9, 1}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        meter_add(classes, (double[]){rows[i][0] > 0.5, 1 - rows[i][0], rows[i][0]}, &rows[i][1],
                  1);
    double log_loss = -log(0.9 * 0.6 * 0.4 * 0.2 * 0.9) / 5;
    double pr_auc = (1 + 2.0 / 3 + 3.0 / 4) / 3;
    assert_metrics(classes,
                   (double[]){0.6, log_loss, (4.0 / 6 + 0.5) / 2, 4.5 / 6, pr_auc, 1, 1.0 / 3, 0.5},
                   8);
}

/* A row of weight n scores as n copies of it do. */
static void weights_count_as_copies(void **state)
{
    Random random = {1};
    for (int has_classes = 0; has_classes < 2; has_classes++) {
        const char *outputs =
            has_classes ? "outputs { y | classes }" : "outputs { y | standardize }";
        Meter *copies = meter_for(*state, outputs);
        Meter *weighted =
            meter_for(*state, string_format(*state, "%s train { weight = w }", outputs));
        for (int row = 0; row < 200; row++) {
            double chance = random_below(&random, 9) / 10.0 + 0.1,
                   actual = random_below(&random, 2);
            double answers[] = {has_classes ? chance > 0.5 : chance, 1 - chance, chance};
            uint32_t weight = random_below(&random, 3 + 3 * (answers[0] == actual));
            meter_add(weighted, answers, &actual, weight);
            while (weight-- > 0)
                meter_add(copies, answers, &actual, 1);
        }
        Metrics plain = *meter_read(copies);
        double wanted[8];
        for (size_t i = 0; i < plain.metrics.count; i++)
            wanted[i] = plain.metrics.items[i].value;
        assert_metrics(weighted, wanted, plain.metrics.count);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(engines_agree),
        ARENA_TEST(a_loaded_model_gives_the_same_answers),
        ARENA_TEST(fits_can_run_side_by_side),
        ARENA_TEST(a_gather_trains_as_a_product_does),
        ARENA_TEST(an_input_stage_can_train),
        ARENA_TEST(splits_are_stratified),
        ARENA_TEST(scores_follow_their_definitions),
        ARENA_TEST(weights_count_as_copies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
