/* A program with slots, and their values, in; a program out. */
#ifndef NETC_BASE_TEMPLATE_H
#define NETC_BASE_TEMPLATE_H

#include "base/text.h"

typedef struct {
    const char *name, *value;
} Slot;

typedef LIST(Slot) Slots;

/* Replace each `$name` by its slot's value.  A line that names no slot's name is left out, with the
 * comment just above it.  Needs: a line end at the end of `pattern`. */
void template_fill(Text *out, const char *pattern, const Slots *slots);

#endif
