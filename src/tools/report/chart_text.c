/* Draws a chart's lines in plain characters. */
#include <string.h>

#include "tools/report/chart.h"

enum { PLOT_WIDTH = 61, ROWS_BETWEEN_LABELS = 3, LABEL_WIDTH = 10 };
enum { COLUMNS_BETWEEN_LABELS = 15, LEAST_RATIO_FOR_LOGARITHMS = 16 };

static bool is_logarithmic(ChartRange axis)
{
    return axis.least > 0 && axis.most >= LEAST_RATIO_FOR_LOGARITHMS * axis.least;
}

/* How far along the axis a value lies, from 0 to 1. */
static double share_of(ChartRange axis, double value)
{
    if (axis.most == axis.least)
        return 0;
    return is_logarithmic(axis)
               ? (log(value) - log(axis.least)) / (log(axis.most) - log(axis.least))
               : (value / 2 - axis.least / 2) / (axis.most / 2 - axis.least / 2);
}

static const char *label_at(Arena *arena, ChartRange axis, double share)
{
    double value = is_logarithmic(axis) ? pow(axis.least, 1 - share) * pow(axis.most, share)
                                        : axis.least * (1 - share) + axis.most * share;
    bool rounds = fabs(value) >= 100 || (!axis.has_fractions && axis.most - axis.least >= 10);
    return string_format(arena, rounds && fabs(value) < 1e9 ? "%.0f" : "%.3g", value);
}

static Chart plotted_lines(const Chart *chart)
{
    Chart lines = {.arena = chart->arena};
    for (size_t i = 0; i < chart->series.count; i++) {
        const ChartSeries *series = chart->series.items[i];
        ChartSeries *line = chart_series(&lines, SERIES_LINE, series->colour, NULL);
        for (size_t k = 0; k < series->dots.count && series->kind == SERIES_LINE; k++) {
            Dot dot = series->dots.items[k];
            if (dot.y != 0 || !chart->y.hides_zeros)
                series_add(line, dot.x, chart->y.is_share ? 100 * dot.y : dot.y);
        }
    }
    return lines;
}

/* Full stops join the marks. */
static void plot_line(char grid[][PLOT_WIDTH], int height, const ChartSeries *line,
                      ChartRange across, ChartRange up)
{
    static const char marks[CHART_COLOURS + 1] = "o*x+#@";
    Dot before = {0};
    for (size_t i = 0; i < line->dots.count; i++) {
        double x = (PLOT_WIDTH - 1) * share_of(across, line->dots.items[i].x);
        double y = (height - 1) * share_of(up, line->dots.items[i].y);
        grid[lround(y)][lround(x)] = marks[line->colour];
        double dx = before.x - x, dy = before.y - y;
        for (int step = 1; i > 0 && step < fabs(dx); step++) {
            char *cell = &grid[lround(y + dy * step / fabs(dx))][lround(x + copysign(step, dx))];
            if (*cell == ' ')
                *cell = '.';
        }
        before = (Dot){.x = x, .y = y};
    }
}

static void add_bottom_axis(Text *out, ChartRange across)
{
    text_addf(out, "%*s +", LABEL_WIDTH, "");
    for (int column = 0; column < PLOT_WIDTH; column++)
        text_add(out, column % COLUMNS_BETWEEN_LABELS ? "-" : "+");
    text_add(out, "\n");
    for (int column = 0; column < PLOT_WIDTH; column += COLUMNS_BETWEEN_LABELS)
        text_addf(out, "%*s", column ? COLUMNS_BETWEEN_LABELS : LABEL_WIDTH + 3,
                  label_at(out->arena, across, column / (PLOT_WIDTH - 1.0)));
    text_add(out, "\n");
}

void add_chart(Text *out, const Chart *chart, PlotHeight height)
{
    Chart lines = plotted_lines(chart);
    ChartRange across = chart_range(&lines, false), up = chart_range(&lines, true);
    if (across.least > across.most)
        return;

    char grid[PLOT_TALL][PLOT_WIDTH];
    memset(grid, ' ', sizeof grid);
    for (size_t i = 0; i < lines.series.count; i++)
        plot_line(grid, (int)height, lines.series.items[i], across, up);
    for (int row = up.least == up.most ? 0 : (int)height - 1; row >= 0; row--) {
        int length = PLOT_WIDTH;
        while (length > 0 && grid[row][length - 1] == ' ')
            length--;
        text_addf(out, "%*s |%.*s\n", LABEL_WIDTH,
                  row % ROWS_BETWEEN_LABELS ? "" : label_at(out->arena, up, row / (height - 1.0)),
                  length, grid[row]);
    }
    add_bottom_axis(out, across);
}
