/* Prefetching for large products.  Processors foresee a walk along a line, but not down a column,
 * which is how a tile reads.  A tile is `height` lines by `vectors` from `corner`. */
#ifndef NETC_JIT_FETCH_H
#define NETC_JIT_FETCH_H

#include "core/jit/ir.h"

/* Where the vectors that this tile should fetch for later ones start, or NULL for none. */
IrValue fetch_choose_upcoming(const Ir *ir, LoopPoint corner, int height, int vectors);

/* For one step of the depth: a cache line of factors, and one of the upcoming vectors. */
void fetch_along_depth(const Ir *ir, LoopPoint point, int height, IrValue upcoming);

/* Whether what the instructions load and store is so large that it should be fetched. */
bool fetch_serves_instructions(const Kernel *kernel);

/* That, for the line of a tile from `start` on, to arrive while the tile is summed. */
void fetch_for_instructions(const Ir *ir, LoopPoint start, int vectors);

#endif
