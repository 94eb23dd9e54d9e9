/* Loads the JIT, which is a module of its own, when it is first needed. */
#ifndef NETC_ENGINE_LOADER_H
#define NETC_ENGINE_LOADER_H

#include "core/jit/jit.h"

/* The JIT module, loaded at the first call; or NULL, with the reason. */
const Jit *jit_load(const char **reason);

#endif
