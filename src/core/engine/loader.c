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

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/arena.h"

#define MODULE_NAME "netc-jit.so"

static const Jit *loaded;
static char failure[PATH_MAX];

/* The program or the shared library that holds this code. */
static bool find_own_file(char path[PATH_MAX])
{
    Dl_info info;
    struct link_map *object;
    return dladdr1(failure, &info, (void **)&object, RTLD_DL_LINKMAP) &&
           realpath(*object->l_name ? object->l_name : "/proc/self/exe", path);
}

static const char *module_path(char path[PATH_MAX])
{
    /* From the program in the build folder; from the library there; from the installed library. */
    static const char *const places[] = {LT_OBJDIR, "", PACKAGE "/"};
    const char *chosen = secure_getenv("NETC_JIT_MODULE");
    if (chosen)
        return chosen;
    char own[PATH_MAX];
    const char *folder = find_own_file(own) ? dirname(own) : NULL;
    for (size_t i = 0; folder && i < COUNT_OF(places); i++)
        if (snprintf(path, PATH_MAX, "%s/%s" MODULE_NAME, folder, places[i]) < PATH_MAX &&
            access(path, F_OK) == 0)
            return path;
    return PKGLIBDIR "/" MODULE_NAME;
}

static void load(void)
{
    char path[PATH_MAX];
    void *module = dlopen(module_path(path), RTLD_LAZY | RTLD_LOCAL);
    loaded = module ? dlsym(module, JIT_SYMBOL) : NULL;
    if (!loaded)
        snprintf(failure, sizeof failure, "%s", dlerror());
}

const Jit *jit_load(const char **reason)
{
    jit_lock();
    if (!loaded && !*failure)
        load();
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
