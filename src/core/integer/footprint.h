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

/* Code is counted in pieces, such as loops and helpers.  bench/device_sizes.py fits their sizes to
 * the linked images of random programs, and rewrites the rows that CODE_PIECE starts. */
typedef struct {
    const char *name;
    unsigned short bytes[CPU_COUNT];
} CodePiece;

#define CODE_PIECE(piece, ...) [piece] = {#piece, {__VA_ARGS__}}

typedef struct {
    const CodePiece *piece;
    size_t count;
} PieceCount;

/* Constants and scratch space are exact.  Code and stack are estimates, meant to be a little high,
 * for GCC at -Os with unused sections dropped. */
typedef struct {
    MemoryUse flash, ram;
    LIST(PieceCount) pieces; /* what the estimate of code was made of */
} Footprint;

/* Parts of one name are one part. */
void memory_add(Arena *arena, MemoryUse *use, const char *what, size_t bytes);

/* Add so many of each piece.  Those from `first_frame` on are of the stack, and not of flash. */
void footprint_add_code(Arena *arena, Footprint *footprint, const CodePiece *pieces,
                        const size_t *counts, size_t first_frame, size_t piece_count, Cpu cpu);

/* What aligns a frame that holds so many bytes. */
static inline size_t stack_padding(size_t bytes, Cpu cpu)
{
    size_t alignment = cpu == CPU_AVR ? 1 : cpu == CPU_RISCV32 ? 16 : 8;
    return (alignment - bytes % alignment) % alignment;
}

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
