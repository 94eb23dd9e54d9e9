/* netc curve: a program and a table in; errors against the number of training rows out. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/render.h"
#include "cli/cli.h"
#include "cli/plot.h"
#include "cli/summary.h"
#include "tools/report/report.h"
#include "tools/study/curve.h"

enum { USUAL_REPEATS = 5, TARGETS_SHOWN = 10 };
enum { ROWS_WIDTH = 8, MEDIAN_WIDTH = 12, RANGE_WIDTH = 24 };

/* The whole number at `*at`, which is moved past it; 0 if there is none. */
static size_t read_count(const char **at)
{
    if (!isdigit((unsigned char)**at))
        return 0;
    char *end;
    size_t count = strtoul(*at, &end, 10);
    *at = end;
    return count;
}

/* Such as "10,20,50..60", in rising order. */
static bool read_sizes(Arena *arena, const char *at, Sizes *sizes)
{
    for (size_t last = 0;; at++) {
        at += strspn(at, " ");
        size_t first = read_count(&at);
        if (first <= last)
            return false;
        last = first;
        if (strncmp(at, "..", 2) == 0) {
            at += 2;
            last = read_count(&at);
        }
        if (last < first || last > UINT32_MAX)
            return false;
        /* One size too many is enough to have them refused. */
        for (size_t size = first; size <= last && sizes->count <= MAX_CURVE_FITS; size++)
            LIST_PUSH(arena, *sizes, size);
        if (*at != ',')
            return *at == 0;
    }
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

static void add_plot(Text *out, const Curve *curve, size_t count)
{
    double *sizes = ARENA_ARRAY(out->arena, double, count);
    double *train = ARENA_ARRAY(out->arena, double, count);
    double *test = ARENA_ARRAY(out->arena, double, count);
    double unit = curve->has_classes ? 100 : 1;
    bool all_positive = true;
    for (size_t i = 0; i < count; i++) {
        sizes[i] = (double)curve->points[i].size;
        train[i] = unit * curve->points[i].train.median;
        test[i] = unit * curve->points[i].test.median;
        all_positive &= test[i] > 0;
    }
    /* A few rows are fitted exactly, and that 0 would rule out a logarithmic axis. */
    for (size_t i = 0; i < count && all_positive && !curve->has_classes; i++)
        train[i] = train[i] > 0 ? train[i] : NAN;
    text_addf(out, "\n%s by rows:  * test   o training\n", curve->has_classes ? "% wrong" : "RMSE");
    plot_add(out, (Series[]){{'o', sizes, train, count}, {'*', sizes, test, count}}, 2, PLOT_TALL);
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
              curve->has_classes ? "share of wrong rows" : "RMSE",
              count_of(out->arena, (size_t)result->repeats, "fit"));
    text_addf(out, "%*s%*s%*s%*s%*s\n", ROWS_WIDTH, "rows", MEDIAN_WIDTH, "training", RANGE_WIDTH,
              "middle half", MEDIAN_WIDTH, "test", RANGE_WIDTH, "middle half");
    for (size_t i = 0; i < result->point_count; i++) {
        text_addf(out, "%*s", ROWS_WIDTH, count_text(out->arena, curve->points[i].size));
        add_quartiles(out, curve, curve->points[i].train);
        add_quartiles(out, curve, curve->points[i].test);
        text_add(out, "\n");
    }
    if (result->point_count > 1)
        add_plot(out, curve, result->point_count);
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
    return json_pack("{ss ss so so}", "error", curve->has_classes ? "error_rate" : "rmse",
                     "more_data", outlooks[curve->outlook], "gain_per_doubling",
                     number_json(curve->from < curve->to ? curve->gain : NAN), "points", points);
}

static void add_result(Text *out, const CurveResult *result, bool as_json)
{
    const Curve *curves = result->curves.items;
    if (as_json) {
        json_t *all = json_object();
        for (size_t i = 0; i < result->curves.count; i++)
            json_put(all, curves[i].name, curve_json(&curves[i], result->point_count));
        print_json(out, json_pack("{si so}", "repeats", result->repeats, "curves", all));
        return;
    }
    for (size_t i = 0; i < result->curves.count && i < TARGETS_SHOWN; i++)
        add_curve(out, result, &curves[i]);
    if (result->curves.count > TARGETS_SHOWN)
        text_addf(out, "\n`--json` gives the curves of all %zu outputs.\n", result->curves.count);
}

static Status draw_curves(Invocation *invocation)
{
    CurveRequest request = {.repeats = USUAL_REPEATS, .engine = invocation->engine};
    if (invocation->sizes && !read_sizes(invocation->arena, invocation->sizes, &request.sizes))
        return wrong_call(invocation,
                          "`--sizes` takes rising numbers of rows, as in `10,20,50..60`, not `%s`",
                          invocation->sizes);
    const char *at = invocation->repeats;
    if (at) {
        request.repeats = (int)fmin((double)read_count(&at), MAX_CURVE_FITS + 1);
        if (request.repeats == 0 || *at)
            return wrong_call(invocation, "`--repeats` takes a whole number above 0, not `%s`",
                              invocation->repeats);
    }
    const Program *program = read_program(invocation, invocation->operands[0]);
    Experiment experiment;
    if (!program || !open_experiment(invocation, program, invocation->operands[1], &experiment))
        return STATUS_FAILED;
    show_diagnostics(invocation);

    request.experiment = &experiment;
    request.monitor = progress_begin(invocation, 0);
    CurveResult result;
    bool sound = learning_curves(invocation->arena, &request, &result, invocation->diags);
    progress_end(request.monitor);
    if (!sound)
        return STATUS_FAILED;

    show_diagnostics(invocation);
    if (invocation->report)
        invocation->report_page =
            report_curve(invocation->arena, report_title(invocation), &result);
    Text out = {.arena = invocation->arena};
    add_result(&out, &result, invocation->json);
    fputs(text_string(&out), stdout);
    return STATUS_OK;
}

const Command curve_command = {
    "curve",
    "MODEL.net DATA.csv",
    "Plot the error against the number of training rows, to see whether more would help.",
    "sizes repeats set engine threads json report data",
    draw_curves,
};
