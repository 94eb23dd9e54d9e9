/* The flash and RAM that a model adds to a firmware image. */
#ifndef NETC_INTEGER_FOOTPRINT_H
#define NETC_INTEGER_FOOTPRINT_H

#include "core/integer/layout.h"

typedef struct {
    const char *what; /* such as "dense1" or "code" */
    size_t bytes;
} FootprintPart;

typedef struct {
    size_t total;
    LIST(FootprintPart) parts; /* the largest first */
} MemoryUse;

/* Constants and scratch space are exact.  Code and stack are estimates, meant to be a little high,
 * for GCC at -Os with unused sections dropped. */
typedef struct {
    MemoryUse flash, ram;
} Footprint;

/* Parts of one name are one part. */
void memory_add(Arena *arena, MemoryUse *use, const char *what, size_t bytes);

static inline bool footprint_fits(const Footprint *footprint, Device device)
{
    return (!device.flash || footprint->flash.total <= device.flash) &&
           (!device.ram || footprint->ram.total <= device.ram);
}

/* What reading a caller's row takes beyond copying it. */
typedef struct {
    size_t recalled;            /* of the inputs, those that are no part of the row */
    size_t categories, markers; /* calls that code a level, and tests for a missing-value code */
} RowReading;

Footprint integer_footprint(Arena *arena, const IntegerLayout *layout, RowReading reading);

#endif
