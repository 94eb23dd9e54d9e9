/* What is held out stays out: of what is fitted, and of the other side of each fold. */
#include "modelling.h"
#include "pipeline/fit/ensemble.h"
#include "pipeline/split/split.h"

enum { ROW_COUNT = 300, SITES = 23 };

/* The rows in `changed` get other inputs, gaps, levels, weights and targets. */
static const char *table_text(Arena *arena, RowSet changed)
{
    bool is_changed[ROW_COUNT] = {0};
    for (size_t i = 0; i < changed.count; i++)
        is_changed[changed.items[i]] = true;
    Random random = random_stream(1, "table");
    Text csv = {.arena = arena};
    text_add(&csv, "site,a,b,colour,w,y,kind\n");
    for (int row = 0; row < ROW_COUNT; row++) {
        double a = random_normal(&random);
        double b = random_uniform(&random);
        uint32_t site = random_below(&random, SITES);
        if (is_changed[row])
            text_addf(&csv, "s%u,%.3f,,c%d,9,%.3f,%s\n", site, 50 + a, row % 6 - 1, 1000 * b,
                      a > 0 ? "no" : "yes");
        else
            text_addf(&csv, "s%u,%.3f,%s,c%d,%d,%.3f,%s\n", site, a,
                      row % 9 ? string_format(arena, "%.3f", b) : "", row % 4, 1 + row % 2,
                      5 + a + b, a > 0 ? "yes" : "no");
    }
    return text_string(&csv);
}

static const Model *fitted_to(Arena *arena, const char *program, Split split, RowSet changed)
{
    Fixture fixture = fixture_of(arena, program, table_text(arena, changed));
    fixture.job.train = split.train;
    fixture.job.validation = split.validation;
    FitResult result;
    const Model *model = model_fit(arena, fixture.bound, &fixture.job, &result, fixture.diags);
    require(model, fixture.diags);
    return model;
}

static bool same_tensors(const Model *a, const Model *b)
{
    bool same = a->tensors.tensors.count == b->tensors.tensors.count;
    for (size_t k = 0; same && k < a->tensors.tensors.count; k++) {
        const Tensor *ours = a->tensors.tensors.items[k];
        const Tensor *theirs = store_find(&b->tensors, ours->name);
        same = theirs && memcmp(ours->extent, theirs->extent, sizeof ours->extent) == 0;
        for (int i = 0; same && i < ours->extent[0]; i++)
            for (int j = 0; j < ours->extent[1]; j++)
                same &= tensor_get(ours, i, j) == tensor_get(theirs, i, j);
    }
    return same;
}

static const char *program_with(Arena *arena, const char *interval, const char *settings)
{
    return string_format(arena,
                         "inputs { a | quantile | periodic(2); b | impute(mean) | robust; a, b | "
                         "standardize | pca(1)\n"
                         "         colour | embed(2); colour }\n"
                         "outputs { y | log | standardize %s; kind }\n"
                         "network { dense(6) | silu | dropout(0.1) }\n"
                         "train { %s }",
                         interval, settings);
}

static void test_rows_change_nothing(void **state)
{
    static const char *const settings[] = {
        "epochs = 3; weight = w",
        "epochs = 3; ensemble = 3; calibrate = true; average = true; weight = balanced",
        "epochs = 3; ensemble = 3; calibrate = true; split = by(site)",
        "epochs = 3; ensemble = 2; split = ordered",
        "epochs = 3; ensemble = 2; split = time(a)",
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *program = program_with(*state, "| interval(0.8)", settings[i]);
        Fixture fixture = fixture_of(*state, program, table_text(*state, (RowSet){0}));
        Split split = fixture.split;
        const Model *model = fitted_to(*state, program, split, (RowSet){0});
        assert_true(same_tensors(model, fitted_to(*state, program, split, split.test)));
        assert_false(
            same_tensors(model, fitted_to(*state, program, split, rows_part(split.train, 0, 1))));
    }
}

static const char bare_program[] = "outputs { y }; train { split = random }";

/* In the test rows a flag takes a third value, a gap opens, and levels multiply. */
static const char *recipe_with(Arena *arena, RowSet changed)
{
    Text csv = {.arena = arena};
    text_add(&csv, "flag,x,colour,y\n");
    for (uint32_t row = 0, next = 0; row < ROW_COUNT; row++) {
        bool is_changed = next < changed.count && changed.items[next] == row;
        next += is_changed;
        if (is_changed)
            text_addf(&csv, "7,,d%u,%u\n", row, row % 11);
        else
            text_addf(&csv, "%u,%u,c%u,%u\n", row % 2, row % 13, row % 5, row % 11);
    }
    return fixture_of(arena, bare_program, text_string(&csv)).bound->program.recipe->text;
}

static void test_rows_do_not_shape_the_recipe(void **state)
{
    Fixture fixture = fixture_of(*state, bare_program, table_text(*state, (RowSet){0}));
    Split split = fixture.split;
    const char *recipe = recipe_with(*state, (RowSet){0});
    assert_string_equal(recipe, recipe_with(*state, split.test));
    assert_string_not_equal(recipe, recipe_with(*state, rows_part(split.train, 0, 1)));
}

/* With one epoch there is none to pick, which is all that they are for. */
static void validation_rows_fit_nothing(void **state)
{
    static const char *const settings[] = {"epochs = 1; weight = w",
                                           "epochs = 1; ensemble = 2; split = ordered"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *program = program_with(*state, "", settings[i]);
        Fixture fixture = fixture_of(*state, program, table_text(*state, (RowSet){0}));
        Split split = fixture.split;
        assert_true(same_tensors(fitted_to(*state, program, split, (RowSet){0}),
                                 fitted_to(*state, program, split, split.validation)));
    }
}

/* No row, or with groups no site, is in two of the parts. */
static void assert_apart(const Fixture *fixture, const RowSet *parts, int count)
{
    bool by_site = fixture->bound->program.settings.split == SPLIT_GROUPS;
    int owner[ROW_COUNT] = {0};
    for (int part = 0; part < count; part++) {
        assert_true(parts[part].count > 0);
        for (size_t i = 0; i < parts[part].count; i++) {
            size_t row = parts[part].items[i];
            size_t unit = by_site ? (size_t)fixture->job.data->table->columns[0].codes[row] : row;
            assert_true(owner[unit] == 0 || owner[unit] == part + 1);
            owner[unit] = part + 1;
        }
    }
}

static void folds_keep_apart(void **state)
{
    enum { FOLDS = 4, SEEDS = 10 };
    for (int round = 0; round < 2 * SEEDS; round++) {
        const char *settings = string_format(*state, "ensemble = %d; seed = %d; split = %s", FOLDS,
                                             round / 2, round % 2 ? "by(site)" : "random");
        Fixture fixture =
            fixture_of(*state, program_with(*state, "", settings), table_text(*state, (RowSet){0}));
        const RowSet *folds =
            split_folds(*state, fixture.job.data, fixture.job.train, FOLDS, 1, fixture.diags);
        assert_apart(&fixture, folds, FOLDS);
        assert_int_equal(folds[0].count + folds[1].count + folds[2].count + folds[3].count,
                         ROW_COUNT);

        Split split = fixture.split;
        assert_apart(&fixture, (RowSet[]){split.train, split.validation, split.test}, 3);
        fixture.job.train = split.train;
        fixture.job.validation = split.validation;
        const RowSet *own = ensemble_folds(*state, &fixture.bound->program.settings, &fixture.job);
        RowSet rest = split.train;
        for (int member = 1; member < FOLDS; member++)
            rest = rows_without(*state, rest, own[member]);
        assert_apart(&fixture, (RowSet[]){own[0], own[1], own[2], own[3], rest, split.test},
                     FOLDS + 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(test_rows_change_nothing),
        ARENA_TEST(test_rows_do_not_shape_the_recipe),
        ARENA_TEST(validation_rows_fit_nothing),
        ARENA_TEST(folds_keep_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
