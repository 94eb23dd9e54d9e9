#include "core/engine/loader.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void jit_lock(void)
{
    pthread_mutex_lock(&lock);
}

void jit_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

#ifdef HAVE_LLVM

#include "base/module.h"

static const Jit *loaded;
static char failure[PATH_MAX];

const Jit *jit_load(const char **reason)
{
    jit_lock();
    if (!loaded && !*failure)
        loaded = module_load((ModuleName){"netc-jit.so", "NETC_JIT_MODULE", JIT_SYMBOL}, failure);
    jit_unlock();
    *reason = failure;
    return loaded;
}

#else

const Jit *jit_load(const char **reason)
{
    *reason = "netc was built without LLVM";
    return NULL;
}

#endif
