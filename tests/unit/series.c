/* The stages of series against plain formulas, and the splits of series against their promise. */
#include "modelling.h"

#include <math.h>

#include "pipeline/model/row_graph.h"

enum { STEPS = 60, WINDOW = 20 };

/* One series of `x`, far from 0, and `y`.  Rows whose value is NaN are skipped. */
static const char *table_of(Arena *arena, const double *x)
{
    Text csv = {.arena = arena};
    text_add(&csv, "t,x,y\n");
    for (int t = 0; t < STEPS; t++)
        if (!isnan(x[t]))
            text_addf(&csv, "%d,%.17g,%d\n", t, x[t], t % 7);
    return text_string(&csv);
}

static double *noise(Arena *arena)
{
    double *x = ARENA_ARRAY(arena, double, STEPS);
    Random random = random_stream(1, "series");
    for (int t = 0; t < STEPS; t++)
        x[t] = 1e6 + random_below(&random, 1000) / 100.0 + 3 * sin(t);
    return x;
}

/* What all stages but the implied `impute` give on the table's last row. */
static const double *last_values(Arena *arena, const char *stages, const double *x)
{
    const char *program = string_format(
        arena, "data { time = t }\ninputs { x | %s }\noutputs { y }\nnetwork { }", stages);
    Fixture fixture = fixture_of(arena, program, table_of(arena, x));
    const Model *model = model_prepare(arena, fixture.bound, &fixture.job, fixture.diags);
    require(model, fixture.diags);
    const Line *line = model->bound->program.inputs.items;
    RowGraph *graph = row_graph_of_line(arena, model, line, fixture.diags);
    size_t count = line->stages.count;
    count -= call_has(line->stages.items[count - 1], TRAIT_IMPUTES);
    Signal signal = row_graph_line(graph, line, count);
    graph_output(graph->lowering.graph, signal.node, ORDER_BY_ROW);

    Batch batch = batch_of_table(arena, fixture.job.data->table, &model->columns);
    double *values = ARENA_ARRAY(arena, double, signal.width);
    uint32_t last = (uint32_t)batch.row_count - 1;
    require(row_graph_run_once(graph, SMALL_JOB, &batch, (RowSet){&last, 1}, values),
            fixture.diags);
    return values;
}

static void lags_count_steps_and_not_rows(void **state)
{
    double *x = noise(*state);
    x[57] = x[54] = NAN;
    const double *lags = last_values(*state, "lag([0, 1, 2, 3, 59, 60])", x);
    assert_true(lags[0] == x[59] && lags[1] == x[58] && lags[3] == x[56] && lags[4] == x[0]);
    assert_true(isnan(lags[2]) && isnan(lags[5]));

    lags = last_values(*state, "lag([2, 8, 61], fill = 3)", x);
    assert_true(lags[0] == x[51] && lags[1] == x[51] && lags[2] == x[1]);
    assert_true(*last_values(*state, "diff(3)", x) == x[59] - x[56]);
    assert_true(*last_values(*state, "diff(1) | lag(3)", x) == x[56] - x[55]);
}

static void a_gap_leaves_an_exponential_mean(void **state)
{
    double *x = noise(*state), mean = x[0];
    x[57] = x[30] = x[31] = NAN;
    for (int t = 1; t < STEPS; t++)
        mean += isnan(x[t]) ? 0 : 0.1 * (x[t] - mean);
    assert_close(*last_values(*state, "ema(0.1)", x), mean, 1e-7);
}

static void statistics_follow_their_definitions(void **state)
{
    const double *all = noise(*state), *x = all + STEPS - WINDOW;
    double mean = 0, least = INFINITY, most = -INFINITY;
    for (int t = 0; t < WINDOW; t++) {
        mean += x[t] / WINDOW;
        least = fmin(least, x[t]);
        most = fmax(most, x[t]);
    }
    double moments[5] = {0}, trend = 0, spread = 0, change = 0, crossings = 0, above = 0;
    for (int t = 0; t < WINDOW; t++) {
        for (int power = 2; power <= 4; power++)
            moments[power] += pow(x[t] - mean, power) / WINDOW;
        trend += (x[t] - mean) * (t - 9.5);
        spread += (t - 9.5) * (t - 9.5);
        above += (x[t] > mean) / (double)WINDOW;
        change += t > 0 ? fabs(x[t] - x[t - 1]) / (WINDOW - 1) : 0;
        crossings += (t > 0 && (x[t] > mean) != (x[t - 1] > mean)) / (WINDOW - 1.0);
    }
    double sd = sqrt(moments[2]);
    const double expected[] = {mean,
                               sd,
                               least,
                               most,
                               most - least,
                               hypot(mean, sd),
                               x[WINDOW - 1],
                               trend / spread,
                               moments[3] / pow(sd, 3),
                               moments[4] / pow(sd, 4),
                               change,
                               crossings,
                               above,
                               WINDOW * mean};
    const double *values =
        last_values(*state,
                    "window(20) | stats([mean, sd, min, max, range, rms, latest, slope, skewness, "
                    "kurtosis, change, crossings, above, sum])",
                    all);
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_close(values[i], expected[i], 1e-4);
}

/* Powers are in a channel's own scale, so only their ratios are compared. */
static void a_spectrum_is_a_fourier_transform(void **state)
{
    enum { SIZE = 32, BANDS = 8 };
    const double *all = noise(*state), *x = all + STEPS - WINDOW;
    double mean = 0, powers[BANDS] = {0};
    for (int t = 0; t < WINDOW; t++)
        mean += x[t] / WINDOW;
    for (int k = 1; k <= SIZE / 2; k++) {
        double re = 0, im = 0;
        for (int t = 0; t < WINDOW; t++) {
            double tapered = (x[t] - mean) * pow(sin(M_PI * (t + 0.5) / WINDOW), 2);
            re += tapered * cos(2 * M_PI * k * t / SIZE);
            im += tapered * sin(2 * M_PI * k * t / SIZE);
        }
        powers[(k - 1) / 2] += re * re + im * im;
    }
    const double *values = last_values(*state, "window(20) | spectrum(8)", all);
    for (int band = 1; band < BANDS; band++)
        assert_close(values[band] - values[0], log(powers[band] / powers[0]), 1e-3);
}

static void kernels_ignore_the_level_and_not_the_direction(void **state)
{
    enum { FEATURES = 6 * 4 };
    double *ramp = ARENA_ARRAY(*state, double, STEPS), *raised = ARENA_ARRAY(*state, double, STEPS);
    double *turned = ARENA_ARRAY(*state, double, STEPS);
    for (int t = 0; t < STEPS; t++) {
        ramp[t] = t % 5;
        raised[t] = ramp[t] + 1000;
        turned[t] = t < STEPS - WINDOW ? ramp[t] : 4 - ramp[t];
    }
    const char *stages = "window(20) | kernels(6)";
    const double *shares = last_values(*state, stages, ramp);
    assert_memory_equal(shares, last_values(*state, stages, raised), FEATURES * sizeof *shares);
    assert_memory_not_equal(shares, last_values(*state, stages, turned), FEATURES * sizeof *shares);
    for (int i = 0; i < FEATURES; i++)
        assert_true(shares[i] >= 0 && shares[i] <= (i % 4 ? shares[i - 1] : 1));
}

/* Series of unlike lengths with skipped rows, in which `y` is a class that changes now and then. */
static const char *random_series(Arena *arena, Random *random, bool has_dates)
{
    Text csv = {.arena = arena};
    text_add(&csv, "k,t,x,y\n");
    for (uint32_t series = 0, count = 1 + random_below(random, 8); series < count; series++) {
        uint32_t length = 150 + random_below(random, 150), run = 20 + random_below(random, 300);
        for (uint32_t t = 0; t < length; t++)
            if (random_below(random, 20) > 0)
                text_addf(&csv,
                          has_dates ? "%u,2024-01-%02u %02u:00,%u,c%u\n" : "%u,%u%02u,%u,c%u\n",
                          series, 1 + t / (has_dates ? 24 : 100), t % (has_dates ? 24 : 100),
                          random_below(random, 1000), (series + t / run) % 2);
    }
    return text_string(&csv);
}

static void assert_apart(const Dataset *data, RowSet first, RowSet second, int before, int after)
{
    const Tick *ticks = data->table->timeline->ticks;
    for (size_t i = 0; i < first.count; i++) {
        for (size_t k = 0; k < second.count; k++) {
            const Tick *a = &ticks[first.items[i]], *b = &ticks[second.items[k]];
            if (a->series == b->series && a->known - before <= b->known + after &&
                b->known - before <= a->known + after)
                fail_msg("steps %d and %d of one series are in two parts", a->known, b->known);
        }
    }
}

static void no_window_or_horizon_is_in_two_parts(void **state)
{
    Random random = random_stream(2, "splits");
    for (int round = 0; round < 24; round++) {
        Arena *arena = arena_new(*state);
        int window = round % 3 == 0 ? 1 : 8 + (int)random_below(&random, 8);
        int horizon = round % 3 == 1 ? 0 : 1 + (int)random_below(&random, 9);
        const char *program =
            string_format(arena, "data { series = k; time = t; window = %d }\noutputs { %s }",
                          window, horizon ? string_format(arena, "x | ahead(%d)", horizon) : "y");
        Fixture it = fixture_of(arena, program, random_series(arena, &random, round % 2));
        const Dataset *data = it.job.data;
        assert_true(it.split.train.count > 0 && it.split.test.count > 0);
        assert_apart(data, it.split.train, it.split.validation, window - 1, horizon);
        assert_apart(data, it.split.train, it.split.test, window - 1, horizon);
        assert_apart(data, it.split.validation, it.split.test, window - 1, horizon);

        const RowSet *folds = split_folds(arena, data, data->rows, 3, 1, it.diags);
        require(folds, it.diags);
        for (int i = 0; i < 3; i++)
            assert_apart(data, rows_beside_fold(arena, data, data->rows, folds[i]), folds[i],
                         window - 1, horizon);
        arena_free(arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(lags_count_steps_and_not_rows),
        ARENA_TEST(a_gap_leaves_an_exponential_mean),
        ARENA_TEST(statistics_follow_their_definitions),
        ARENA_TEST(a_spectrum_is_a_fourier_transform),
        ARENA_TEST(kernels_ignore_the_level_and_not_the_direction),
        ARENA_TEST(no_window_or_horizon_is_in_two_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
