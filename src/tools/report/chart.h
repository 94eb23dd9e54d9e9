/* Describes a chart as series of points, to be drawn on a page or in plain characters. */
#ifndef NETC_REPORT_CHART_H
#define NETC_REPORT_CHART_H

#include "data/table/schema.h"
#include "tools/report/page.h"

enum { CHART_COLOURS = 6 };

typedef struct {
    double x, y;
} Dot;

typedef enum { SERIES_LINE, SERIES_DOTS, SERIES_BAND, SERIES_GUIDE } SeriesKind;

/* A band's dots are pairs, from `band_add`.  Later series cover earlier ones. */
typedef struct {
    Arena *arena;
    SeriesKind kind;
    int colour;
    const char *name; /* for the legend; may be NULL */
    LIST(Dot) dots;
} ChartSeries;

/* Dates are days since 1970, and times of day are fractions of a day. */
typedef enum { AXIS_NUMBERS, AXIS_DATES, AXIS_TIMES_OF_DAY } AxisCounts;

typedef struct {
    const char *title;
    bool may_be_logarithmic; /* on a page, if its values are positive and span a factor of 30 */
    bool may_be_skewed; /* the same, if a few large values would crowd the others, of any sign */
    bool is_whole;      /* it counts something, so its ticks are whole numbers */
    bool is_share;      /* it is given in percent, and a page can show 0 beside logarithms */
    bool hides_zeros;   /* text leaves them out, so that it can be logarithmic */
    AxisCounts counts;  /* on a page */
    double least_span;  /* on a page, so that a slight change looks slight */
} ChartAxis;

/* The axis for a column's values: dates, times of day, or numbers that may be skewed. */
ChartAxis axis_for(const Field *field, const char *title);

typedef struct {
    Arena *arena;
    const char *title, *note;
    ChartAxis x, y;
    FigureWidth width;
    LIST(ChartSeries *) series;
} Chart;

ChartSeries *chart_series(Chart *chart, SeriesKind kind, int colour, const char *name);

/* A dot that is not finite is left out. */
void series_add(ChartSeries *series, double x, double y);

/* Extend a band to `x`, where it reaches from `low` to `high`. */
void band_add(ChartSeries *band, double x, double low, double high);

/* A dashed line between two points. */
void chart_guide(Chart *chart, Dot from, Dot to);

/* The one on which y equals x, across the dots so far. */
void chart_diagonal(Chart *chart);

/* The values along one axis.  With no dots, `least` is above `most`. */
typedef struct {
    double least, most;
    bool has_fractions;
} ChartRange;

ChartRange chart_range(const Chart *chart, bool vertical);

/* chart_svg.c: a figure with an inline picture. */
void draw_chart(Text *page, const Chart *chart);

/* In lines of text, so that the first and the last have labels. */
typedef enum { PLOT_SHORT = 7, PLOT_TALL = 13 } PlotHeight;

/* chart_text.c: only its lines, with no titles.  The first two colours are `o` and `*`. */
void add_chart(Text *out, const Chart *chart, PlotHeight height);

#endif
