/* Writes each kernel as an LLVM function, with vectors throughout, sizes as constants and loops
 * left rolled, so that LLVM has only to pick instructions and registers. */
#ifndef NETC_JIT_GENERATE_H
#define NETC_JIT_GENERATE_H

#include "core/jit/ir.h"
#include "core/jit/tiling.h"

void generate_kernel(Arena *arena, LLVMModuleRef module, const JitTarget *target,
                     const Kernel *kernel, const char *name);

/* The kernels with no instructions. */
void generate_transpose(const Ir *ir);
void generate_line_pairs(const Ir *ir);
void generate_lane_pairs(const Ir *ir);
void generate_scatter(const Ir *ir);

#endif
