/* The JIT's whole interface.  It is a module of its own, since loading LLVM takes longer than a
 * small job does.  One thread at a time may call it. */
#ifndef NETC_JIT_JIT_H
#define NETC_JIT_JIT_H

#include "runtime/plan.h"

typedef struct {
    char text[256];
} JitError;

typedef struct {
    /* Sets `code[i]` for each float32 kernel that is `wanted`, as all are if that is NULL; the rest
     * are left to the interpreter.  Code lasts as long as the process, and is shared by all kernels
     * that differ only in their buffers. */
    bool (*compile)(const Plan *plan, const bool *wanted, int threads, KernelCode **code,
                    JitError *error);

    /* The same kernels as LLVM IR or assembly, for the caller to free; NULL on failure. */
    char *(*listing)(const Plan *plan, bool assembly, JitError *error);
    /* Whether it can compile products in bfloat16. */
    bool (*has_bfloat16)(void);
} Jit;

/* The module exports one `Jit`, by this name. */
#define JIT_SYMBOL "netc_jit"

#endif
