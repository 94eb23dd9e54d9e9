/* The flash and RAM that a model adds to a firmware image. */
#ifndef NETC_DEVICE_FOOTPRINT_H
#define NETC_DEVICE_FOOTPRINT_H

#include "base/arena.h"
#include "core/integer/device.h"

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
    const char *what; /* the part of the flash that they make up */
    const CodePiece *pieces;
    size_t first_frame, count; /* those from `first_frame` on are of the stack */
} CodeTable;

typedef struct {
    const char *what;
    const CodePiece *piece;
    size_t count;
} PieceCount;

/* Constants and scratch space are exact.  Code and stack are estimates, meant to be a little high,
 * for GCC at -Os with unused sections dropped. */
typedef struct {
    MemoryUse flash, ram;
    LIST(PieceCount) pieces; /* what the estimate of code was made of */
    size_t constant_bytes;   /* of the flash */
    FootprintPart largest_array;
} Footprint;

/* Parts of one name are one part. */
void memory_add(Arena *arena, MemoryUse *use, const char *what, size_t bytes);

/* Add so many of each piece. */
void footprint_add_code(Arena *arena, Footprint *footprint, CodeTable table, const size_t *counts,
                        Cpu cpu);

/* Add an array of constants to the flash. */
void footprint_add_array(Arena *arena, Footprint *footprint, const char *what, size_t bytes);

/* What aligns a frame that holds so many bytes. */
static inline size_t stack_padding(size_t bytes, Cpu cpu)
{
    size_t alignment = cpu == CPU_AVR ? 1 : cpu == CPU_RISCV32 ? 16 : 8;
    return (alignment - bytes % alignment) % alignment;
}

/* An AVR reads constants from its first 64 KB, which also hold its vectors, and avr-gcc allows no
 * array or struct of 32 KB. */
enum { AVR_MOST_CONSTANTS = 64000, AVR_LARGEST_OBJECT = 32767 };

/* Whether a model can be too large for it. */
static inline bool device_has_limits(Device device)
{
    return device.flash || device.ram || device.cpu == CPU_AVR;
}

/* Whether its code compiles for the processor, however much memory there is. */
static inline bool footprint_is_addressable(const Footprint *footprint, Cpu cpu)
{
    return cpu != CPU_AVR || (footprint->constant_bytes <= AVR_MOST_CONSTANTS &&
                              footprint->largest_array.bytes <= AVR_LARGEST_OBJECT &&
                              footprint->ram.total <= AVR_LARGEST_OBJECT);
}

static inline bool footprint_is_in_budget(const Footprint *footprint, Device device)
{
    return (!device.flash || footprint->flash.total <= device.flash) &&
           (!device.ram || footprint->ram.total <= device.ram);
}

static inline bool footprint_fits(const Footprint *footprint, Device device)
{
    return footprint_is_in_budget(footprint, device) &&
           footprint_is_addressable(footprint, device.cpu);
}

/* What reading a caller's row takes beyond copying it. */
typedef struct {
    size_t recalled;            /* of the inputs, those that are no part of the row */
    size_t categories, markers; /* calls that code a level, and tests for a missing-value code */
} RowReading;

#endif
