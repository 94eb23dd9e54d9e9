/* Fits the axis of a drawn chart to its values: the scale, and ticks whose labels don't overlap. */
#ifndef NETC_REPORT_AXIS_H
#define NETC_REPORT_AXIS_H

#include "tools/report/chart.h"

/* In pixels, for the widest of the usual fonts. */
enum { LETTER_WIDTH = 8, LETTER_HEIGHT = 14 };

/* SCALE_ASINH is linear within a `unit` of 0, and logarithmic beyond it on both sides. */
typedef enum { SCALE_LINEAR, SCALE_LOG, SCALE_ASINH } ScaleKind;

typedef struct {
    const ChartAxis *axis;
    bool vertical;
    ScaleKind kind;
    double unit;
    double low, high; /* its ends, once scaled */
} AxisScale;

AxisScale axis_scale(const Chart *chart, bool vertical);

/* How far along the axis a value lies, from 0 to 1. */
double axis_share(const AxisScale *scale, double value);

typedef struct {
    double value;
    const char *label;
} AxisTick;

typedef LIST(AxisTick) AxisTicks;

/* At round values, in rising order, for an axis of so many pixels. */
AxisTicks axis_ticks(Arena *arena, const AxisScale *scale, double length);

/* Its title, with what the ticks leave unsaid: a scale that is not linear, or their one day. */
const char *axis_title(Arena *arena, const AxisScale *scale);

#endif
