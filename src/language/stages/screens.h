/* The stages that turn some numbers into gaps, as the rest of the compiler sees them. */
#ifndef NETC_STAGES_SCREENS_H
#define NETC_STAGES_SCREENS_H

#include "language/stages/line.h"

/* How many such stages a line starts with. */
size_t leading_screens(const Pipeline *stages);

/* What those do to the line's columns, or NULL if there are none or it has a formula. */
const Screen *line_screen(Arena *arena, const Line *line);

/* `x`, with NaN for all that the screen keeps out. */
Node *screen_lower(const Screen *screen, Node *x);

#endif
