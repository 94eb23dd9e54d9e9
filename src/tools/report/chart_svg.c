/* Draws a chart as inline SVG, with its axes fitted to its series. */
#include <string.h>

#include "runtime/counts.h"
#include "tools/report/chart.h"

enum { WIDTH = 440, HEIGHT = 300, LEFT = 66, RIGHT = 420, TOP = 10, BOTTOM = 254 };
enum { MOST_DOTS = 1200, MANY_DOTS = 100, ABOUT_TICKS = 5 };

/* From values, or their logarithms, to places in the picture. */
typedef struct {
    bool logarithmic;
    double low, high;
    double start, end;
} SvgScale;

static SvgScale fit_scale(const Chart *chart, bool vertical)
{
    ChartRange range = chart_range(chart, vertical);
    double low = range.least <= range.most ? range.least : 0;
    double high = range.least <= range.most ? range.most : 0;
    bool logarithmic =
        (vertical ? chart->y : chart->x).may_be_logarithmic && low > 0 && high > 30 * low;
    low = logarithmic ? log10(low) : low;
    high = logarithmic ? log10(high) : high;
    double margin =
        fmax((high - low) / 30, high > low ? 1e-9 * fabs(high) : fmax(fabs(high) / 10, 1e-3));
    return (SvgScale){logarithmic, low - margin, high + margin, vertical ? BOTTOM : LEFT,
                      vertical ? TOP : RIGHT};
}

static double place(SvgScale scale, double value)
{
    double share =
        ((scale.logarithmic ? log10(value) : value) - scale.low) / (scale.high - scale.low);
    return scale.start + share * (scale.end - scale.start);
}

/* With the digits that tell it from a neighbour `step` away. */
static const char *tick_text(Arena *arena, double value, double step)
{
    static const char *const suffixes[] = {"", "k", "M", "G"};
    int digits = value == 0 ? 1 : (int)fmax(log10(fabs(value) / step), 0) + 2;
    size_t thousands = 0;
    for (; step >= 1000 && thousands + 1 < COUNT_OF(suffixes); thousands++) {
        step /= 1000;
        value /= 1000;
    }
    bool whole = step >= 1 && fabs(value) < 1e7;
    return whole ? string_format(arena, "%.0f%s", value, value == 0 ? "" : suffixes[thousands])
                 : string_format(arena, "%.*g%s", digits, value, suffixes[thousands]);
}

static void add_tick(Text *page, SvgScale scale, double value, const char *label)
{
    double at = place(scale, value);
    if (scale.start == LEFT)
        text_addf(page, "<path class=\"grid\" d=\"M%.1f %dV%d\"/><text x=\"%.1f\" y=\"%d\">", at,
                  TOP, BOTTOM, fmin(at, WIDTH - 4.0 * (double)strlen(label)), BOTTOM + 18);
    else
        text_addf(
            page,
            "<path class=\"grid\" d=\"M%d %.1fH%d\"/><text class=\"left\" x=\"%d\" y=\"%.1f\">",
            LEFT, at, RIGHT, LEFT - 6, at + 4);
    text_addf(page, "%s</text>\n", html(page->arena, label));
}

/* At round numbers: steps of 1, 2 or 5 times a power of ten, or else powers of ten, with
 * three times each between them if they are few. */
static void add_ticks(Text *page, SvgScale scale, ChartAxis axis)
{
    double rough = (scale.high - scale.low) / ABOUT_TICKS;
    double power = pow(10, floor(log10(rough)));
    double step = power * (rough > 7 * power     ? 10
                           : rough > 3 * power   ? 5
                           : rough > 1.4 * power ? 2
                                                 : 1);
    step = scale.logarithmic && step < 1 ? 0.5 : axis.is_whole ? ceil(step) : step;
    for (int i = 0; i < 2 * ABOUT_TICKS; i++) {
        double at = (ceil(scale.low / step) + i) * step + 0.0;
        double value = scale.logarithmic ? pow(10, floor(at)) * (at > floor(at) ? 3 : 1) : at;
        if (at <= scale.high)
            add_tick(page, scale, value,
                     tick_text(page->arena, value, scale.logarithmic ? value : step));
    }
}

static void add_series(Text *page, const ChartSeries *series, SvgScale x, SvgScale y)
{
    static const char *const classes[] = {"line", "dots", "band", "guide"};
    size_t count = series->dots.count;
    bool dotted = series->kind == SERIES_DOTS || count == 1;
    text_addf(page, "<path class=\"%s%s c%d\" d=\"", classes[dotted ? SERIES_DOTS : series->kind],
              dotted && count > MANY_DOTS ? " many" : "", series->colour);
    size_t shown = SMALLER(count, MOST_DOTS);
    for (size_t i = 0; i < shown; i++) {
        const Dot *dot = &series->dots.items[shown > 1 ? i * (count - 1) / (shown - 1) : 0];
        text_addf(page, "%c%.1f %.1f%s", dotted || i == 0 ? 'M' : 'L', place(x, dot->x),
                  place(y, dot->y), dotted ? "h0" : "");
    }
    text_add(page, "\"/>\n");
}

static void add_legend(Text *page, const Chart *chart)
{
    text_add(page, "<div class=\"legend\">");
    for (size_t i = 0; i < chart->series.count; i++) {
        const ChartSeries *series = chart->series.items[i];
        if (series->name && series->dots.count > 0)
            text_addf(page, "<span><b class=\"c%d\">&#9679;</b> %s</span>", series->colour,
                      html(page->arena, series->name));
    }
    text_add(page, "</div>\n");
}

void draw_chart(Text *page, const Chart *chart)
{
    SvgScale x = fit_scale(chart, false);
    SvgScale y = fit_scale(chart, true);
    figure_open(page, FIGURE_HALF, chart->title, chart->note);
    text_addf(page, "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">\n", WIDTH, HEIGHT,
              html(page->arena, chart->title));

    const ChartSeries *first = chart->series.items[0];
    if (first->dots.count > 0 && first->dots.items->label) {
        for (size_t half = 0; half <= 2; half++) {
            const Dot *dot = &first->dots.items[half * (first->dots.count - 1) / 2];
            add_tick(page, x, dot->x, dot->label);
        }
    } else {
        add_ticks(page, x, chart->x);
    }
    add_ticks(page, y, chart->y);
    text_addf(page, "<text x=\"%d\" y=\"%d\">%s</text>\n", (LEFT + RIGHT) / 2, HEIGHT - 6,
              html(page->arena, chart->x.title));
    text_addf(page, "<text transform=\"translate(12 %d) rotate(-90)\">%s</text>\n",
              (TOP + BOTTOM) / 2, html(page->arena, chart->y.title));

    for (size_t i = 0; i < chart->series.count; i++)
        add_series(page, chart->series.items[i], x, y);
    text_add(page, "</svg>\n");
    add_legend(page, chart);
    figure_close(page);
}
