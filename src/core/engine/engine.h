/* Choosing who runs a plan: the interpreter, or kernels compiled for it. */
#ifndef NETC_ENGINE_ENGINE_H
#define NETC_ENGINE_ENGINE_H

#include "base/diag.h"

typedef enum { ENGINE_AUTO, ENGINE_INTERP, ENGINE_JIT } EngineKind;

enum { MAX_THREADS = 1024 };

/* What the user asked for.  All zeros is the default. */
typedef struct {
    EngineKind kind;
    int threads; /* the most to use; 0 for one on each core */
    int jobs;    /* how many like this one will run in all and share its code, if more than one */
} Engine;

/* "auto", "interp" or "jit". */
const char *engine_name(EngineKind kind);

/* The most threads that a job may use: one, if it is already among others running side by side. */
int engine_threads(Engine engine);

/* The forms in which a job's code can be shown. */
typedef enum { LISTING_PLAN, LISTING_LLVM, LISTING_ASM, LISTING_GRAPH } Listing;

#endif
