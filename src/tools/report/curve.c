/* Reports learning curves: the error against the number of training rows. */
#include "runtime/counts.h"
#include "tools/report/chart.h"
#include "tools/report/results.h"
#include "tools/report/sections.h"

enum { ROWS_WIDTH = 8, MEDIAN_WIDTH = 12, RANGE_WIDTH = 24, SIZES_ON_PAGE = 12 };

static void chart_errors(Chart *chart, const Curve *curve, size_t count, bool on_test)
{
    ChartSeries *band = chart_series(chart, SERIES_BAND, on_test, NULL);
    ChartSeries *line = chart_series(chart, SERIES_LINE, on_test, on_test ? "test" : "training");
    for (const CurvePoint *point = curve->points; point < curve->points + count; point++) {
        const Quartiles *error = on_test ? &point->test : &point->train;
        band_add(band, (double)point->size, error->low, error->high);
        series_add(line, (double)point->size, error->median);
    }
}

static Chart curve_chart(Arena *arena, const Curve *curve, size_t count)
{
    Chart chart = {arena, "Learning curve",
                   "Lines are medians, and bands hold the middle half of the repeats.",
                   .x = {"training rows", .may_be_logarithmic = true, .is_whole = true},
                   .y = {curve->has_classes ? "share of rows wrong" : score_label(curve->metric),
                         .may_be_logarithmic = true, .is_share = curve->has_classes}};
    /* A few rows are fitted exactly, which gives a training RMSE of 0. */
    chart.y.hides_zeros = !curve->has_classes;
    for (size_t i = 0; i < count; i++)
        chart.y.hides_zeros &= curve->points[i].test.median > 0;
    chart_errors(&chart, curve, count, false);
    chart_errors(&chart, curve, count, true);
    return chart;
}

static const char *error_text(Arena *arena, const Curve *curve, double error)
{
    return curve->has_classes
               ? string_format(arena, "%.1f%%", 100 * error)
               : string_format(arena, error >= 1e3 && error < 1e9 ? "%.0f" : "%.3g", error);
}

static void add_quartiles(Text *out, const Curve *curve, Quartiles errors)
{
    Arena *arena = out->arena;
    text_addf(out, "%*s%*s", MEDIAN_WIDTH, error_text(arena, curve, errors.median), RANGE_WIDTH,
              string_format(arena, "%s to %s", error_text(arena, curve, errors.low),
                            error_text(arena, curve, errors.high)));
}

static void add_outlook(Text *out, const Curve *curve)
{
    const char *range =
        string_format(out->arena, "from %s to %s rows", count_text(out->arena, curve->from),
                      count_text(out->arena, curve->to));
    if (curve->from >= curve->to)
        text_add(out, "It takes two sizes or more to tell whether more data would help.\n");
    else if (curve->outlook == OUTLOOK_MORE_HELPS)
        text_addf(out, "More data would help: %s, each doubling cut the test error by %.0f%%.\n",
                  range, 100 * curve->gain);
    else if (curve->outlook == OUTLOOK_LEVEL)
        text_addf(out, "More data would help little: the test error has levelled off, %s.\n",
                  range);
    else
        text_addf(
            out,
            "More data may help: the test error falls %s, but the repeats differ by as much.\n",
            range);
}

static void add_curve(Text *out, const CurveResult *result, const Curve *curve)
{
    text_addf(out, "%s%s: the median %s of %s at each size\n", out->length ? "\n" : "",
              string_escaped(out->arena, curve->name),
              curve->has_classes ? "share of wrong rows" : score_label(curve->metric),
              count_of(out->arena, (size_t)result->repeats, "fit"));
    text_addf(out, "%*s%*s%*s%*s%*s\n", ROWS_WIDTH, "rows", MEDIAN_WIDTH, "training", RANGE_WIDTH,
              "middle half", MEDIAN_WIDTH, "test", RANGE_WIDTH, "middle half");
    for (size_t i = 0; i < result->point_count; i++) {
        text_addf(out, "%*s", ROWS_WIDTH, count_text(out->arena, curve->points[i].size));
        add_quartiles(out, curve, curve->points[i].train);
        add_quartiles(out, curve, curve->points[i].test);
        text_add(out, "\n");
    }
    if (result->point_count > 1) {
        text_addf(out, "\n%s by rows:  * test   o training\n",
                  curve->has_classes ? "% wrong" : score_label(curve->metric));
        Chart chart = curve_chart(out->arena, curve, result->point_count);
        add_chart(out, &chart, PLOT_TALL);
    }
    text_add(out, "\n");
    add_outlook(out, curve);
}

static json_t *quartiles_json(Quartiles errors)
{
    return json_pack("{so so so so so}", "median", number_json(errors.median), "min",
                     number_json(errors.least), "q1", number_json(errors.low), "q3",
                     number_json(errors.high), "max", number_json(errors.most));
}

static json_t *curve_json(const Curve *curve, size_t count)
{
    static const char *const outlooks[] = {
        [OUTLOOK_UNCLEAR] = "unclear", [OUTLOOK_MORE_HELPS] = "helps", [OUTLOOK_LEVEL] = "little"};
    json_t *points = json_array();
    for (const CurvePoint *it = curve->points; it < curve->points + count; it++)
        json_push(points, json_pack("{sI so so}", "rows", (json_int_t)it->size, "train",
                                    quartiles_json(it->train), "test", quartiles_json(it->test)));
    return json_pack("{ss ss so so}", "error", curve->has_classes ? "error_rate" : curve->metric,
                     "more_data", outlooks[curve->outlook], "gain_per_doubling",
                     number_json(curve->from < curve->to ? curve->gain : NAN), "points", points);
}

static void draw_curve(Text *page, const Curve *curve, size_t count)
{
    page_section(page, curve->name);
    Chart chart = curve_chart(page->arena, curve, count);
    draw_chart(page, &chart);

    figure_open(page, FIGURE_HALF, "Median errors", chart.y.title);
    text_add(page, "<table><tr><th>rows<td>training<td>test");
    size_t listed = SMALLER(count, SIZES_ON_PAGE);
    for (size_t i = 0; i < listed; i++) {
        const CurvePoint *point = &curve->points[listed > 1 ? i * (count - 1) / (listed - 1) : 0];
        table_row(page, count_text(page->arena, point->size));
        table_score(page, point->train.median, curve->has_classes);
        table_score(page, point->test.median, curve->has_classes);
    }
    table_close(page);
}

void report_curves(const Report *report, const CurveResult *result)
{
    const Curve *curves = result->curves.items;
    size_t count = result->curves.count;
    if (report->text)
        add_split(report, result->data);
    for (size_t i = 0; report->text && i < count && i < TARGETS_SHOWN; i++)
        add_curve(report->text, result, &curves[i]);
    if (report->text && count > TARGETS_SHOWN)
        text_add(report->text,
                 option_advice(report->diags, "\n`{json}` gives the curves of all %zu outputs.\n",
                               count));
    if (report->json) {
        json_t *all = json_object();
        for (size_t i = 0; i < count; i++)
            json_put(all, curves[i].name, curve_json(&curves[i], result->point_count));
        report_json(report,
                    with_split(report->arena,
                               json_pack("{si so}", "repeats", result->repeats, "curves", all),
                               result->data));
    }
    if (report->page) {
        draw_split(report, result->data);
        page_element(report->page, "p",
                     "Each size was fitted %s, and tested on the rows left over.",
                     count_of(report->arena, (size_t)result->repeats, "time"));
        for (size_t i = 0, shown = page_target_count(report, count); i < shown; i++)
            draw_curve(report->page, &curves[i], result->point_count);
    }
}
