/* Compiles a plan for the chosen engine, and makes the machines that run it. */
#ifndef NETC_ENGINE_COMPILE_H
#define NETC_ENGINE_COMPILE_H

#include "core/engine/engine.h"
#include "runtime/machine.h"

typedef struct {
    const Plan *plan;
    EngineKind kind;   /* never `auto` */
    KernelCode **code; /* NULL when it is interpreted */
} Executable;

/* `runs`, the number of full runs to come, tells `auto` which kernels repay compiling. */
bool engine_compile(Arena *arena, const Plan *plan, Engine engine, double runs,
                    Executable *executable, Diagnostics *diags);

/* A machine whose runs may be shared by `threads`. */
Machine engine_machine(Arena *arena, const Executable *executable, int threads);

/* Any listing but the graph's. */
const char *engine_listing(Arena *arena, const Plan *plan, Listing listing, Diagnostics *diags);

/* Whether plans in bfloat16 can run; they need `ENGINE_JIT`. */
bool engine_has_bfloat16(Engine engine);

#endif
