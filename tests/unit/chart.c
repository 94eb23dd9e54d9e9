/* The axes of drawn charts: their scales, their ticks, and room for every label. */
#include "unit.h"

#include <string.h>

#include "base/random.h"
#include "tools/report/axis.h"

static Chart chart_of(Arena *arena, ChartAxis x, const double *values, size_t count)
{
    x.title = "";
    Chart chart = {arena, "", .x = x, .y = x};
    ChartSeries *dots = chart_series(&chart, SERIES_DOTS, 0, NULL);
    for (size_t i = 0; i < count; i++)
        series_add(dots, values[i], values[i]);
    return chart;
}

static const char *labels_of(Arena *arena, ChartAxis axis, const double *values, size_t count)
{
    Chart chart = chart_of(arena, axis, values, count);
    AxisScale scale = axis_scale(&chart, false);
    AxisTicks ticks = axis_ticks(arena, &scale, 360);
    Text labels = {.arena = arena};
    for (size_t i = 0; i < ticks.count; i++)
        text_addf(&labels, "%s ", ticks.items[i].label);
    text_addf(&labels, "(%s)", axis_title(arena, &scale));
    return text_string(&labels);
}

#define LABELS(axis, ...) \
    labels_of(*state, axis, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

static void dates_get_ticks_from_the_calendar(void **state)
{
    enum { NEW_YEAR_2024 = 19723 };
    const double day = NEW_YEAR_2024;
    ChartAxis dates = {.counts = AXIS_DATES};
    assert_string_equal(LABELS(dates, day - 100, day + 1100), "2024 2025 2026 2027 ()");
    assert_string_equal(LABELS(dates, day + 20, day + 130), "2024-02 2024-03 2024-04 2024-05 ()");
    assert_string_equal(LABELS(dates, day + 2, day + 25), "2024-01-08 2024-01-15 2024-01-22 ()");
    assert_string_equal(LABELS(dates, day + 0.7, day + 1.3), "18:00 2024-01-02 06:00 ()");
    assert_string_equal(LABELS(dates, day + 0.5, day + 0.6), "12:00 13:00 14:00 (2024-01-01)");
    assert_string_equal(LABELS(dates, 0, 4e7), "0 10M 20M 30M 40M (days since 1970)");
    assert_string_equal(LABELS((ChartAxis){.counts = AXIS_TIMES_OF_DAY}, 0, 0.95),
                        "00:00 06:00 12:00 18:00 ()");
}

static void only_skewed_values_get_a_log_scale(void **state)
{
    ChartAxis skewed = {.may_be_skewed = true};
    assert_string_equal(LABELS(skewed, 1, 20, 50, 70, 100), "0 20 40 60 80 100 ()");
    assert_string_equal(LABELS(skewed, 1, 5, 10, 50, 10000), "1 10 100 1k 10k (log scale)");
    assert_string_equal(LABELS(skewed, -2000, -10, 0, 10, 10, 2000),
                        "-1k -100 -10 0 10 100 1k (log scale)");
    assert_string_equal(LABELS(skewed, 1000, 1001, 1002, 1003, 1040),
                        "1000 1010 1020 1030 1040 ()");
    assert_string_equal(LABELS(((ChartAxis){.is_share = true, .least_span = 1}), 0.6, 1),
                        "0% 20% 40% 60% 80% 100% ()");
    ChartAxis rare = {.may_be_logarithmic = true, .is_share = true};
    assert_string_equal(LABELS(rare, 0, 0.001, 0.5), "0% 1% 10% (log scale)");
}

static void labels_never_overlap(void **state)
{
    const ChartAxis axes[] = {{.may_be_skewed = true},
                              {.may_be_logarithmic = true, .is_share = true},
                              {.counts = AXIS_DATES},
                              {.counts = AXIS_NUMBERS}};
    Random random = random_stream(0, "axes");
    for (int trial = 0; trial < 400; trial++) {
        double offset = trial % 3 ? 0 : pow(10, 9 * random_uniform(&random));
        double size = pow(10, 12 * random_uniform(&random) - 4), values[9];
        for (size_t i = 0; i < COUNT_OF(values); i++)
            values[i] = offset + size * pow(random_uniform(&random) - trial % 5 / 8.0, 5);
        Chart chart = chart_of(*state, axes[trial % COUNT_OF(axes)], values, COUNT_OF(values));
        Text page = {.arena = *state};
        draw_chart(&page, &chart);

        /* Those along the bottom, as they are drawn. */
        double end = 0;
        int count = 0;
        for (const char *at = text_string(&page); (at = strstr(at, "/><text x=\"")); count++) {
            double middle = strtod(strchr(at, '"') + 1, NULL);
            at = strchr(strchr(at, '"'), '>') + 1;
            double half = (double)strcspn(at, "<") * LETTER_WIDTH / 2;
            assert_true(middle - half > end);
            end = middle + half;
        }
        assert_true(count > 0 && end <= 440);
    }
}

static void a_band_goes_out_along_one_edge_and_back_along_the_other(void **state)
{
    Chart chart = {*state, "", .x.title = "", .y.title = "", .width = FIGURE_WHOLE};
    ChartSeries *band = chart_series(&chart, SERIES_BAND, 0, NULL);
    band_add(band, 0, 0, 1);
    band_add(band, 1, NAN, 1);
    band_add(band, 2, 0, 1);
    Text page = {.arena = *state};
    draw_chart(&page, &chart);
    char *at = strstr(text_string(&page), "band c0\" d=\"") + strlen("band c0\" d=\"");
    Dot corners[4];
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        corners[i].x = strtod(at + 1, &at);
        corners[i].y = strtod(at, &at);
    }
    assert_int_equal(*at, '"');
    assert_true(corners[0].x < corners[1].x && corners[0].y == corners[1].y);
    assert_true(corners[2].x == corners[1].x && corners[2].y < corners[1].y);
    assert_true(corners[3].x == corners[0].x && corners[3].y == corners[2].y);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(dates_get_ticks_from_the_calendar),
        ARENA_TEST(only_skewed_values_get_a_log_scale),
        ARENA_TEST(labels_never_overlap),
        ARENA_TEST(a_band_goes_out_along_one_edge_and_back_along_the_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
