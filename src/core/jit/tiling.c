#include "core/jit/tiling.h"

#include <math.h>

#include "runtime/counts.h"

/* Two multiply-adds start in each cycle and take four, so eight sums must be under way. */
enum { SUMS_IN_FLIGHT = 8 };

/* In half cycles, for one step of the depth.  A load is charged a little even when it could hide,
 * since it may have to come from the second cache. */
static double tile_cost(int height, int vectors)
{
    int loads = height + vectors;
    return fmax(fmax(height * vectors, loads), SUMS_IN_FLIGHT) + 0.1 * height + 0.3 * vectors;
}

/* A tile that would pass the last line moves up, and does some lines again. */
static double kernel_cost(const Kernel *kernel, Tiling tiling, int all_vectors)
{
    int whole_tiles = all_vectors / tiling.vectors;
    double line = whole_tiles * tile_cost(tiling.height, tiling.vectors);
    if (tiling.tail)
        line = 1.02 * (line + tile_cost(tiling.height, tiling.tail)); /* for the extra code */
    int tile_lines = DIVIDE_UP(kernel->extent[AXIS_OUTER], tiling.height);
    return line * tile_lines;
}

/* This decides the order of additions, so it goes by the kernel's shape and not by its tile,
 * which may change with the number of threads. */
static int choose_chains(const Kernel *kernel, int all_vectors)
{
    if (kernel->rows_axis == AXIS_DEPTH || kernel->kind == KERNEL_PAIRED_PRODUCT)
        return 1;
    long sums = (long)kernel->extent[AXIS_OUTER] * all_vectors;
    int chains = 1;
    while (2 * chains * sums <= SUMS_IN_FLIGHT && 4 * chains <= kernel->extent[AXIS_DEPTH])
        chains *= 2;
    return chains;
}

Tiling tiling_choose(const Kernel *kernel, const JitTarget *target)
{
    int lanes = kernel->extent[AXIS_INNER] == 1 ? 1 : target->lanes;
    int all_vectors = DIVIDE_UP(kernel->extent[AXIS_INNER], lanes);
    int tallest = kernel_is_product(kernel) ? kernel->extent[AXIS_OUTER] : 1;
    Tiling tiling = {.lanes = lanes, .chains = choose_chains(kernel, all_vectors)};
    Tiling best = tiling;
    double least = INFINITY;
    for (int vectors = 1; vectors <= all_vectors && vectors <= SUMS_IN_FLIGHT; vectors++) {
        if (kernel_is_divided(kernel, AXIS_INNER) && kernel->granule % (vectors * lanes) != 0)
            continue;
        tiling.vectors = vectors;
        tiling.tail = all_vectors % vectors;
        /* Beside the sums, registers hold a line of vectors and one factor. */
        for (int height = 1; height <= tallest && height <= 16; height++) {
            if (height > 1 && (height + 1) * vectors + 1 > target->registers)
                break;
            tiling.height = height;
            double cost = kernel_cost(kernel, tiling, all_vectors);
            if (cost < least) {
                least = cost;
                best = tiling;
            }
        }
    }
    best.spare_registers = target->registers - (best.chains * best.height + 1) * best.vectors - 1;
    return best;
}
