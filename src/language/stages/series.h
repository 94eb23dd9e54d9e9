/* What the stages of series share.
 *
 * Such a stage reads no earlier row itself.  It asks for a Recall of some signal, and gets the
 * results as a further input of the graph.  Whoever runs the graph records that signal at each
 * step, and supplies them. */
#ifndef NETC_STAGES_SERIES_H
#define NETC_STAGES_SERIES_H

#include "language/stages/line.h"

enum { MAX_STEPS = 100000 };

/* The results of recalling what the first `stage_count` stages of the line at hand give. */
Node *recalled(Lowering *lowering, size_t stage_count, Recall recall);

/* That of the stage before the one at hand, or NULL. */
const Tap *tap_before(const Lowering *lowering);

/* `x` over and over, up to `width` units. */
Node *node_repeated(Node *x, int width);

/* A signal for `node`, whose units stem from those of `signal` over and over. */
Signal signal_repeated(const Signal *signal, Node *node);

/* The steps of the window that the stage at hand takes, oldest first, with their gaps filled. */
Signal window_samples(Lowering *lowering, const Signal *window, size_t window_stage);

/* The name of a column of values so many steps later: "demand:+24". */
const char *ahead_name(Arena *arena, const char *column, int steps);

/* The line's `ahead`, or NULL. */
const Call *line_forecast(const Line *line);

/* Whether it reads earlier rows. */
bool line_recalls(const Line *line);

/* The steps that it takes to fill the line's windows; 1 if it has none. */
int line_warmup(const Line *line);

#endif
