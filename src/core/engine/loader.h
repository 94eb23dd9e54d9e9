/* Loads the JIT, which is a module of its own, when it is first needed. */
#ifndef NETC_ENGINE_LOADER_H
#define NETC_ENGINE_LOADER_H

#include "core/jit/jit.h"

/* The JIT module, loaded at the first call; or NULL, with the reason. */
const Jit *jit_load(const char **reason);

/* Hold this for each call of the JIT.  It lies outside the module, so that one lock can keep a fork
 * from copying LLVM while it loads or compiles. */
void jit_lock(void);
void jit_unlock(void);

#endif
