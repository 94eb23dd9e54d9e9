/* Draws a chart as inline SVG, with its axes fitted to its series. */
#include <string.h>

#include "base/bytes.h"
#include "runtime/counts.h"
#include "tools/report/axis.h"

enum { HALF_WIDTH = 440, WHOLE_WIDTH = 940, HEIGHT = 300, TOP = 10, BOTTOM = 254 };
enum { TITLE_ROOM = 28, RIGHT_MARGIN = 10, LABEL_GAP = 6 };
enum { MOST_DOTS = 1200, MANY_DOTS = 100, MOST_HALVINGS = 32 };

/* From values to places in the picture. */
typedef struct {
    AxisScale x, y;
    AxisTicks x_ticks, y_ticks;
    double width, left, right;
} SvgFrame;

static double place_x(const SvgFrame *frame, double value)
{
    return frame->left + axis_share(&frame->x, value) * (frame->right - frame->left);
}

static double place_y(const SvgFrame *frame, double value)
{
    return BOTTOM + axis_share(&frame->y, value) * (TOP - BOTTOM);
}

static double widest_label(AxisTicks ticks)
{
    size_t letters = 0;
    for (size_t i = 0; i < ticks.count; i++)
        letters = LARGER(letters, strlen(ticks.items[i].label));
    return (double)letters * LETTER_WIDTH;
}

/* The margins make room for the labels. */
static SvgFrame frame_of(const Chart *chart)
{
    SvgFrame frame = {axis_scale(chart, false), axis_scale(chart, true),
                      .width = chart->width == FIGURE_WHOLE ? WHOLE_WIDTH : HALF_WIDTH};
    frame.y_ticks = axis_ticks(chart->arena, &frame.y, BOTTOM - TOP);
    frame.left = TITLE_ROOM + LABEL_GAP + widest_label(frame.y_ticks);
    frame.right = frame.width - RIGHT_MARGIN;
    frame.x_ticks = axis_ticks(chart->arena, &frame.x, frame.right - frame.left);
    double overhang = widest_label(frame.x_ticks) / 2 + 1;
    frame.left = fmax(frame.left, overhang);
    frame.right = frame.width - fmax(RIGHT_MARGIN, overhang);
    frame.x_ticks = axis_ticks(chart->arena, &frame.x, frame.right - frame.left);
    return frame;
}

static void add_axes(Text *page, const SvgFrame *frame)
{
    Arena *arena = page->arena;
    for (size_t i = 0; i < frame->x_ticks.count; i++) {
        const AxisTick *tick = &frame->x_ticks.items[i];
        double at = place_x(frame, tick->value);
        text_addf(page,
                  "<path class=\"grid\" d=\"M%.1f %dV%d\"/><text x=\"%.1f\" y=\"%d\">%s</text>\n",
                  at, TOP, BOTTOM, at, BOTTOM + 18, tick->label);
    }
    for (size_t i = 0; i < frame->y_ticks.count; i++) {
        const AxisTick *tick = &frame->y_ticks.items[i];
        double at = place_y(frame, tick->value);
        text_addf(page,
                  "<path class=\"grid\" d=\"M%.0f %.1fH%.0f\"/>"
                  "<text class=\"left\" x=\"%.0f\" y=\"%.1f\">%s</text>\n",
                  frame->left, at, frame->right, frame->left - LABEL_GAP, at + 4, tick->label);
    }
    text_addf(page, "<text x=\"%.0f\" y=\"%d\">%s</text>\n", (frame->left + frame->right) / 2,
              HEIGHT - 6, html(arena, axis_title(arena, &frame->x)));
    text_addf(page, "<text transform=\"translate(13 %d) rotate(-90)\">%s</text>\n",
              (TOP + BOTTOM) / 2, html(arena, axis_title(arena, &frame->y)));
}

static void add_point(Text *page, const SvgFrame *frame, char command, Dot dot)
{
    text_addf(page, "%c%.1f %.1f", command, place_x(frame, dot.x), place_y(frame, dot.y));
}

/* The position of the `i`th of those that are drawn, which are spread evenly over `count`. */
static size_t drawn_position(size_t i, size_t count)
{
    return count > MOST_DOTS ? size_share(count - 1, i, MOST_DOTS - 1) : i;
}

/* Out along the lower edge, and back along the upper. */
static void add_band(Text *page, const SvgFrame *frame, const ChartSeries *band)
{
    size_t pairs = band->dots.count / 2, shown = SMALLER(pairs, MOST_DOTS);
    for (size_t i = 0; i < 2 * shown; i++) {
        bool back = i >= shown;
        size_t pair = drawn_position(back ? 2 * shown - 1 - i : i, pairs);
        add_point(page, frame, i == 0 ? 'M' : 'L', band->dots.items[2 * pair + back]);
    }
}

/* A slanting line bends unless both scales are linear.  So it is halved until its pieces are short.
 */
static void add_guide(Text *page, const SvgFrame *frame, Dot from, Dot to, int halvings)
{
    Dot middle = {from.x / 2 + to.x / 2, from.y / 2 + to.y / 2};
    double length = hypot(place_x(frame, to.x) - place_x(frame, from.x),
                          place_y(frame, to.y) - place_y(frame, from.y));
    bool bends = (frame->x.kind != SCALE_LINEAR || frame->y.kind != SCALE_LINEAR) &&
                 from.x != to.x && from.y != to.y;
    if (bends && length > LETTER_HEIGHT && halvings > 0) {
        add_guide(page, frame, from, middle, halvings - 1);
        add_guide(page, frame, middle, to, halvings - 1);
    } else {
        add_point(page, frame, 'L', to);
    }
}

static void add_series(Text *page, const SvgFrame *frame, const ChartSeries *series)
{
    static const char *const classes[] = {"line", "dots", "band", "guide"};
    size_t count = series->dots.count;
    SeriesKind kind = series->kind == SERIES_LINE && count == 1 ? SERIES_DOTS : series->kind;
    text_addf(page, "<path class=\"%s%s c%d\" d=\"", classes[kind],
              kind == SERIES_DOTS && count > MANY_DOTS ? " many" : "", series->colour);
    if (kind == SERIES_BAND)
        add_band(page, frame, series);
    for (size_t i = 0; i < count && i < MOST_DOTS && kind != SERIES_BAND; i++) {
        const Dot *dot = &series->dots.items[drawn_position(i, count)];
        if (kind == SERIES_GUIDE && i > 0)
            add_guide(page, frame, dot[-1], *dot, MOST_HALVINGS);
        else
            add_point(page, frame, kind == SERIES_DOTS || i == 0 ? 'M' : 'L', *dot);
        text_add(page, kind == SERIES_DOTS ? "h0" : "");
    }
    text_add(page, "\"/>\n");
}

static void add_legend(Text *page, const Chart *chart)
{
    text_add(page, "<div class=\"legend\">");
    for (size_t i = 0; i < chart->series.count; i++) {
        const ChartSeries *series = chart->series.items[i];
        if (series->name && series->dots.count > 0)
            text_addf(page, "<span><b class=\"c%d%s\">&#9679;</b> %s</span>", series->colour,
                      series->kind == SERIES_BAND ? " pale" : "", html(page->arena, series->name));
    }
    text_add(page, "</div>\n");
}

void draw_chart(Text *page, const Chart *chart)
{
    SvgFrame frame = frame_of(chart);
    figure_open(page, chart->width, chart->title, chart->note);
    text_addf(page, "<svg viewBox=\"0 0 %.0f %d\" role=\"img\" aria-label=\"%s\">\n", frame.width,
              HEIGHT, html(page->arena, chart->title));
    add_axes(page, &frame);
    for (size_t i = 0; i < chart->series.count; i++)
        add_series(page, &frame, chart->series.items[i]);
    text_add(page, "</svg>\n");
    add_legend(page, chart);
    figure_close(page);
}
