/* The interpreter, which defines what a kernel computes. */
#ifndef NETC_RUNTIME_INTERPRET_H
#define NETC_RUNTIME_INTERPRET_H

#include "runtime/plan.h"

/* The arguments of a `KernelCode`. */
typedef struct {
    void *const *operands;
    int begin, end, rows;
    uint32_t key;
} KernelCall;

/* The bytes of workspace that `interpret` needs for this kernel; a multiple of a cache line. */
size_t interpret_workspace_size(const Kernel *kernel);

void interpret(const Kernel *kernel, const KernelCall *call, void *workspace);

#endif
