/* Which of a column's numbers count as values.  The others are taken for gaps. */
#ifndef NETC_TABLE_SCREEN_H
#define NETC_TABLE_SCREEN_H

#include <math.h>

#include "base/arena.h"

typedef struct {
    double low, high;
    LIST(double) codes; /* missing-value codes */
} Screen;

/* False for NaN.  A NULL screen admits every number. */
static inline bool screen_admits(const Screen *screen, double value)
{
    if (!screen)
        return !isnan(value);
    for (size_t i = 0; i < screen->codes.count; i++)
        if (value == screen->codes.items[i])
            return false;
    return value >= screen->low && value <= screen->high;
}

#endif
