/* Shows how far training has come, on one line. */
#ifndef NETC_REPORT_PROGRESS_H
#define NETC_REPORT_PROGRESS_H

#include "core/train/train.h"

/* A bar, the epoch out of `epochs`, the losses, and the time left after so many `seconds`. */
const char *progress_line(Arena *arena, const Progress *progress, int epochs, double seconds);

#endif
