/* Draws how a row's columns take its prediction away from the baseline, one step at a time. */
#ifndef NETC_REPORT_WATERFALL_H
#define NETC_REPORT_WATERFALL_H

#include "data/table/schema.h"
#include "tools/report/page.h"

typedef struct {
    const char *name, *value; /* not escaped; `value` may be NULL */
    double contribution;
    const char *remark; /* such as a text's telling words, or NULL */
} WaterfallStep;

typedef struct {
    const char *title;
    const Field *answer; /* the one that is explained */
    double baseline, prediction;
    LIST(WaterfallStep) steps; /* in any order */
} Waterfall;

/* The largest steps are drawn first, and the smallest as one. */
void draw_waterfall(Text *page, const Waterfall *waterfall);

#endif
