/* Series of points in; a figure with an inline SVG chart, its axes fitted to them, out. */
#ifndef NETC_REPORT_CHART_H
#define NETC_REPORT_CHART_H

#include "tools/report/page.h"

enum { CHART_COLOURS = 6 };

typedef struct {
    double x, y;
    const char *label; /* stands for `x` on the axis, if the first series' points have them */
} Dot;

typedef enum { SERIES_LINE, SERIES_DOTS, SERIES_BAND, SERIES_GUIDE } SeriesKind;

/* A band's dots go round its outline.  Dots that are not finite are left out. */
typedef struct {
    SeriesKind kind;
    int colour;
    const char *name; /* for the legend; may be NULL */
    LIST(Dot) dots;
} Series;

typedef struct {
    const char *title;
    bool may_be_logarithmic; /* it is, if its values are positive and span a factor of 30 */
    bool is_whole;           /* it counts something, so its ticks are whole numbers */
} ChartAxis;

typedef struct {
    Text *page;
    const char *title, *note;
    ChartAxis x, y;
    LIST(Series *) series;
} Chart;

Series *chart_series(Chart *chart, SeriesKind kind, int colour, const char *name);
void chart_dot(const Chart *chart, Series *series, double x, double y);

/* A dashed line between two points. */
void chart_guide(Chart *chart, Dot from, Dot to);

void chart_draw(const Chart *chart);

#endif
