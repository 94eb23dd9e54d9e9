#include "tools/report/chart.h"

ChartAxis axis_for(const Field *field, const char *title)
{
    if (field->kind != KIND_DATE)
        return (ChartAxis){title, .may_be_skewed = true};
    return (ChartAxis){title, .counts = field->has_date ? AXIS_DATES : AXIS_TIMES_OF_DAY};
}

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
        LIST_PUSH(series->arena, series->dots, (Dot){x, y});
}

void band_add(ChartSeries *band, double x, double low, double high)
{
    if (!isfinite(low) || !isfinite(high))
        return;
    series_add(band, x, low);
    series_add(band, x, high);
}

void chart_guide(Chart *chart, Dot from, Dot to)
{
    ChartSeries *guide = chart_series(chart, SERIES_GUIDE, 0, NULL);
    series_add(guide, from.x, from.y);
    series_add(guide, to.x, to.y);
}

void chart_diagonal(Chart *chart)
{
    ChartRange x = chart_range(chart, false);
    chart_guide(chart, (Dot){x.least, x.least}, (Dot){x.most, x.most});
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
