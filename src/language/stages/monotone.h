/* What others need to know of `monotone`. */
#ifndef NETC_STAGES_MONOTONE_H
#define NETC_STAGES_MONOTONE_H

#include "language/stages/line.h"

/* The units that the last layer gains, after the heads', if any line is monotone. */
enum { MONOTONE_GATES = 16 };

/* The `monotone` that ends the line, or NULL. */
const Call *line_monotone(const Line *line);

/* Whether the line tells only which of its values are missing. */
bool line_flags_gaps(const Line *line);

/* `width` units that never fall as a ramp rises, whatever the gates and the weights are. */
Node *monotone_effects(Lowering *lowering, Node *ramps, Node *gates, int width);

#endif
