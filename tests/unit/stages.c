/* What each preprocessing stage gives, on tables small enough to work out by hand. */
#include <math.h>
#include <time.h>

#include "base/order.h"
#include "modelling.h"
#include "pipeline/model/member.h"
#include "pipeline/model/prediction.h"

/* The network's inputs for each row, or NULL after an error.  The first `train` rows are fitted. */
static const float *inputs_of(Arena *arena, const char *line, const char *csv, size_t train,
                              int *width)
{
    Fixture fixture = fixture_of(
        arena, string_format(arena, "inputs { %s }\noutputs { y | raw }\nnetwork { }", line), csv);
    RowSet all = fixture.job.train;
    fixture.job.train = rows_part(all, 0, train);
    const Model *model = model_prepare(arena, fixture.bound, &fixture.job, fixture.diags);
    if (!model)
        return NULL;
    RowGraph *rows = row_graph_new(arena, model, fixture.bound->input_count, fixture.diags);
    Signal inputs = network_inputs(&rows->lowering, model, prediction_inputs(rows));
    graph_output(rows->lowering.graph, inputs.node, ORDER_BY_ROW);
    assert_true(row_graph_finish(rows) && row_graph_compile(rows, fixture.job.engine, 0));

    *width = inputs.width;
    float *values = ARENA_ARRAY(arena, float, all.count *inputs.width);
    Batch batch = batch_of_table(arena, fixture.job.data->table, &model->columns);
    return row_graph_run(rows, &batch, all, drain_rows, values) ? values : NULL;
}

/* `cells` is the column x, with blanks between cells.  Those after a | are not fitted. */
static const char *outcome(Arena *arena, const char *line, const char *cells)
{
    Text csv = {.arena = arena};
    text_add(&csv, "x,y\n");
    size_t rows = 0;
    size_t train = SIZE_MAX;
    for (const char *at = cells; *at; at += strspn(at, " ")) {
        int length = (int)strcspn(at, " ");
        if (*at == '|')
            train = rows;
        else
            text_addf(&csv, "%.*s,%zu\n", length, at, rows++);
        at += length;
    }
    int width;
    const float *values = inputs_of(arena, line, text_string(&csv), train, &width);
    if (!values)
        return "error";
    Text text = {.arena = arena};
    for (size_t i = 0; i < rows * width; i++)
        text_addf(&text, "%s%g",
                  i == 0      ? ""
                  : i % width ? ","
                              : " ",
                  round(values[i] * 1e3) / 1e3 + 0.0);
    return text_string(&text);
}

static const struct {
    const char *line, *cells, *wanted;
} cases[] = {
    {"x | center", "1 3 | 10", "-1 1 8"},
    {"x | standardize(2)", "100001 100003 | 100005", "-2 2 6"},
    {"x | rescale(-1, 1)", "2 6 4 | 8", "-1 1 0 2"},
    {"x | standardize", "14.62 14.62 14.62 | 99", "0 0 0 0"},
    {"x | rescale", "14.62 14.62 | 99", "0 0 0"},
    {"x | standardize", "NA NA | 7", "0 0 0"},
    {"x | standardize", "1e200 -1e200", "error"},

    {"x | robust", "1 2 3 4 1000 | NA", "-1 -0.5 0 0.5 498.5 0"},
    {"x | robust", "0 0 0 0 8", "0 0 0 0 2"},
    {"x | robust", "3 3 | 9", "0 0 0"},
    {"x | quantile", "1 1 1 10 1000 | 505 -7 1e9",
     "-1.732 -1.732 -1.732 0 1.732 0.866 -1.732 1.732"},
    {"x | quantile(2)", "0 1 4", "-1.732 -0.866 1.732"},
    {"x | quantile | impute(9)", "3 3 NA | 9", "0 0 9 0"},
    {"x | is_missing", "a NA | b", "0 1 0"},
    {"x | onehot(min_rows = 2)", "a b c b", "0,1 1,0 0,1 1,0"},
    {"x | onehot | shortcut", "a b", "1,0 0,1"},

    {"x | raw", "1 2 4 9 NA | 100 NA", "1 2 4 9 3 100 3"},
    {"x | impute(mean)", "1 2 9 NA", "1 2 9 4"},
    {"x | impute(mode)", "5 2 5 2 1 NA", "5 2 5 2 1 2"},
    {"x | center | impute(-9)", "1 3 NA", "-1 1 -9"},
    {"x | impute(mode) | onehot", "a b b NA", "1,0 0,1 0,1 0,1"},
    {"x | impute(\"a\") | onehot", "a b b NA", "1,0 0,1 0,1 1,0"},

    {"x", "red blue | green NA", "0,1 1,0 0,0 0,0"},
    {"x", "red NA blue", "0,1,0 0,0,1 1,0,0"},
    {"x | onehot(2)", "a c b c | d", "0,1 1,0 0,1 1,0 0,0"},
    {"x | onehot", "3 -1 NA 7 | 4 -2 8", "0,1,0,0 1,0,0,0 0,0,0,1 0,0,1,0 0,0,0,0 0,0,0,0 0,0,0,0"},
    {"x | onehot", "1 2 3+", "1,0,0 0,1,0 0,0,1"},
    {"x | onehot | center", "a b", "0.5,-0.5 -0.5,0.5"},
    {"x | raw; x | onehot; x | raw", "4 6", "4,1,0,4 6,0,1,6"},

    {"x | impute(0, flag = true) | center", "2 NA 4 | NA", "0,0 -2,1 2,0 -2,1"},
    {"x | impute(flag = true)", "2 4 | NA", "2,0 4,0 3,0"},
    {"x | impute(random, flag = true) | onehot", "a b b NA", "1,0,0 0,1,0 0,1,0 0,1,1"},
    {"x | ordinal([\"low\", \"mid\", \"high\", \"top\"])", "high low high NA | mid", "2 0 2 2 1"},
    {"x | pca(whiten = true)", "5 5 | 9", "0 0 0"},
    {"x | pca", "1e200 -1e200", "error"},
    {"x | glyph(1, 1, 1)", "1 | -1", "error"},
    {"x | impute(autoassoc)", "1 2 NA", "error"},

    {"x | cyclic(24)", "0 6 -6 36", "0,1 1,0 -1,0 0,-1"},
    {"x | time_of_day", "2021-03-01T13:30 1969-12-31T23:00", "13.5 23"},

    {"z = x != \"red\" | impute(-1)", "red blue NA | green", "0 1 -1 1"},
    {"z = x == \"green\" | raw", "red blue | green", "0 0 1"},
    {"x | max(0) | impute(-1)", "-5 NA 5", "0 -1 5"},
    {"z = max(0, x) + x^0 | impute(-1)", "-5 NA 5", "1 -1 6"},
    {"z = if(x > 0, log(x), 0) | impute(-1)", "-5 NA 1", "0 -1 0"},
    {"z = x > 0 and log(x) > 1 | raw", "-5 1 9", "0 0 1"},
    {"z = x == 0 or 1 / x > 1 | raw", "0 2 0.5", "1 0 1"},
    {"z = 1 / (1 + exp(-x)) | raw", "-1000 1000", "0 1"},
    {"z = max(log(x), 0) | impute(0)", "1 | -1", "error"},
    {"z = min(1 / x, 5) | raw", "1 | 0", "error"},
    {"z = (x^0.5 > 1) | raw", "1 | -1", "error"},
    {"z = exp(x) - exp(x) | impute(0)", "1 | 1000", "error"},
    {"x | raw", "1 | 1e39", "error"},
};

static void stages_give_what_they_should(void **state)
{
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *actual = outcome(*state, cases[i].line, cases[i].cells);
        if (strcmp(actual, cases[i].wanted) != 0)
            fail_msg("`%s` on %s gives %s, not %s", cases[i].line, cases[i].cells, actual,
                     cases[i].wanted);
    }
}

static void the_calendar_agrees_with_gmtime(void **state)
{
    enum { FIRST_DAY = -26000, ROWS_IN_TABLE = 15000, STEP = 5, SECONDS_IN_DAY = 86400 };
    struct tm *dates = ARENA_ARRAY(*state, struct tm, ROWS_IN_TABLE);
    Text csv = {.arena = *state};
    text_add(&csv, "x,y\n");
    for (int i = 0; i < ROWS_IN_TABLE; i++) {
        time_t moment = (time_t)(FIRST_DAY + STEP * i) * SECONDS_IN_DAY;
        gmtime_r(&moment, &dates[i]);
        text_addf(&csv, "%d-%02d-%02d,1\n", 1900 + dates[i].tm_year, 1 + dates[i].tm_mon,
                  dates[i].tm_mday);
    }
    int width = 0;
    const float *values = inputs_of(*state, "x | days; x | day_of_year; x | weekday",
                                    text_string(&csv), SIZE_MAX, &width);
    for (int i = 0; i < ROWS_IN_TABLE; i++, values += width) {
        assert_true(values[0] == FIRST_DAY + STEP * i);
        assert_true(values[1] == dates[i].tm_yday + 1);
        assert_true(values[2] == (dates[i].tm_wday + 6) % 7);
    }
}

/* Neighbouring tables of every length, so that the search meets each edge. */
static void numbers_find_their_slots(void **state)
{
    enum { COLUMNS = 18 };
    Text csv = {.arena = *state};
    for (int row = -1; row < COLUMNS; row++) {
        for (int column = 1; column <= COLUMNS; column++)
            text_addf(&csv, row < 0 ? "x%d," : "%d,", row < 0 ? column : row % column);
        text_add(&csv, row < 0 ? "y\n" : "1\n");
    }
    int width = 0;
    const float *values =
        inputs_of(*state, "like(\"x*\") | onehot", text_string(&csv), SIZE_MAX, &width);
    assert_int_equal(width, COLUMNS * (COLUMNS + 1) / 2);
    for (int row = 0; row < COLUMNS; row++)
        for (int column = 1; column <= COLUMNS; column++)
            for (int slot = 0; slot < column; slot++)
                assert_true(*values++ == (slot == row % column));
}

static void selection_agrees_with_sorting(void **state)
{
    Random random = random_stream(1, "selection");
    for (uint32_t count = 1; count < 20000; count += 1 + count / 100) {
        double *values = ARENA_ARRAY(*state, double, count);
        uint32_t distinct = 1 + random_below(&random, 2 * count);
        for (size_t i = 0; i < count; i++)
            values[i] = (double)random_below(&random, distinct) - 3;
        double *sorted = ARENA_COPY(*state, double, values, count);
        sort_values(sorted, count);
        for (size_t i = 1; i < count; i++)
            assert_true(sorted[i - 1] <= sorted[i]);
        assert_true(select_quantile(values, count, 0.5) ==
                    (sorted[(count - 1) / 2] + sorted[count / 2]) / 2);

        RowSet order = rows_sorted(*state, rows_in_order(*state, count), values);
        for (size_t i = 0; i < count; i++) {
            assert_true(values[order.items[i]] == sorted[i]);
            assert_true(i == 0 || sorted[i - 1] < sorted[i] || order.items[i - 1] < order.items[i]);
        }
        size_t kept = sort_distinct(values, count), at = 0;
        for (size_t i = 0; i < count; i++)
            if (i == 0 || sorted[i - 1] < sorted[i])
                assert_true(values[at++] == sorted[i]);
        assert_int_equal(kept, at);
    }
}

/* With an identity for a network, an output's stages and their inverses must cancel. */
static void output_stages_are_undone(void **state)
{
    static const char *const formulas[] = {
        "log(x)",    "log1p(x)",   "exp(x / 4)",  "expm1(x)", "sqrt(x)",
        "(x - 2)^3", "1 / x",      "3 - x * 2",   "-(x + 1)", "2^x",
        "x^1.5",     "sigmoid(x)", "tanh(x / 4)", "atan(x)",  "log(x) / log(10)",
    };
    static const char *const scalers[] = {"center", "standardize(3)", "rescale(-2, 5)", "robust",
                                          "quantile"};
    const double targets[] = {0.5, 1.25, 3};
    for (size_t i = 0; i < COUNT_OF(formulas); i++) {
        const char *scaler = scalers[i % COUNT_OF(scalers)];
        const char *program = string_format(
            *state, "fn f(x) = %s\ninputs { x | f | %s }\noutputs { y | f | %s }\nnetwork { }",
            formulas[i], scaler, scaler);
        Fixture fixture = fixture_of(*state, program, "x,y\n0.5,0.5\n1.25,1.25\n3,3\n");
        const Model *model = model_prepare(*state, fixture.bound, &fixture.job, fixture.diags);
        require(model, fixture.diags);
        tensor_set(store_find(&model->tensors, "output.weight"), 0, 0, 1);
        const double *answers = answers_of(*state, model, &fixture, ENGINE_INTERP);
        for (size_t row = 0; row < COUNT_OF(targets); row++)
            if (!(fabs(answers[row] - targets[row]) < 1e-5))
                fail_msg("%s turns %g into %g", formulas[i], targets[row], answers[row]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(stages_give_what_they_should), ARENA_TEST(the_calendar_agrees_with_gmtime),
        ARENA_TEST(numbers_find_their_slots),     ARENA_TEST(selection_agrees_with_sorting),
        ARENA_TEST(output_stages_are_undone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
