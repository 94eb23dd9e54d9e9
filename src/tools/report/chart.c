#include "tools/report/chart.h"

ChartSeries *chart_series(Chart *chart, SeriesKind kind, int colour, const char *name)
{
    ChartSeries *series = ARENA_NEW(chart->arena, ChartSeries);
    *series = (ChartSeries){chart->arena, kind, colour % CHART_COLOURS, .name = name};
    LIST_PUSH(chart->arena, chart->series, series);
    return series;
}

void series_add(ChartSeries *series, double x, double y)
{
    if (isfinite(x) && isfinite(y))
        LIST_PUSH(series->arena, series->dots, (Dot){x, y, NULL});
}

void chart_guide(Chart *chart, Dot from, Dot to)
{
    ChartSeries *guide = chart_series(chart, SERIES_GUIDE, 0, NULL);
    series_add(guide, from.x, from.y);
    series_add(guide, to.x, to.y);
}

ChartRange chart_range(const Chart *chart, bool vertical)
{
    ChartRange range = {INFINITY, -INFINITY, false};
    for (size_t i = 0; i < chart->series.count; i++) {
        const ChartSeries *series = chart->series.items[i];
        for (size_t k = 0; k < series->dots.count; k++) {
            double value = vertical ? series->dots.items[k].y : series->dots.items[k].x;
            range.least = fmin(range.least, value);
            range.most = fmax(range.most, value);
            range.has_fractions |= value != floor(value);
        }
    }
    return range;
}
