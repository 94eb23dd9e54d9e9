/* Hands a stage that is being fitted its input: some rows, part of the way along its line. */
#ifndef NETC_FIT_LINE_FIT_H
#define NETC_FIT_LINE_FIT_H

#include "pipeline/fit/fit_rows.h"

/* A Fit whose input is the result of the line's first `stage_count` stages, which are fitted. */
Fit *line_fit_begin(const FitRows *sample, const Line *line, size_t stage_count);

/* Free it.  False if it failed. */
bool line_fit_end(Fit *fit);

#endif
