/* Some rows of a frame, as a stage part of the way along a line sees them. */
#ifndef NETC_FIT_LINE_FIT_H
#define NETC_FIT_LINE_FIT_H

#include "pipeline/model/frame.h"
#include "pipeline/model/model.h"

typedef struct {
    Model *model;
    const Frame *frame;
    RowSet rows;
    Engine engine;
    Diagnostics *diags;
} Sample;

/* A Fit whose input is the result of the line's first `stage_count` stages, which are fitted. */
Fit *line_fit_begin(const Sample *sample, const Line *line, size_t stage_count);

/* Free it.  False if it failed. */
bool line_fit_end(Fit *fit);

#endif
