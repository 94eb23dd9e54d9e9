/* Remembers every kernel that the process has compiled, by what its code depends on. */
#ifndef NETC_JIT_CACHE_H
#define NETC_JIT_CACHE_H

#include "base/arena.h"
#include "runtime/plan.h"

typedef struct {
    const char *signature;
    const char *name;      /* of its function */
    KernelCode *code;      /* NULL until it is compiled */
    const Kernel *pending; /* set while it waits to be */
} Routine;

typedef struct {
    Arena *arena;
    void *tree;
    size_t count;
} Cache;

/* The kernel's routine, which is added if it is new. */
Routine *cache_find(Cache *cache, Arena *scratch, const Kernel *kernel);

void cache_free(Cache *cache);

#endif
