#include "base/module.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/arena.h"

/* From the program in the build folder; from the library there; from the installed library. */
static const char *const places[] = {LT_OBJDIR, "", PACKAGE "/"};

/* The program or the shared library that holds this code.  For a program, `dladdr` gives only its
 * `argv[0]`, which may be any name. */
static bool find_own_file(char path[PATH_MAX])
{
    Dl_info info;
    if (!dladdr(places, &info))
        return false;
    void *library =
        strchr(info.dli_fname, '/') ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (library)
        dlclose(library);
    return realpath(library ? info.dli_fname : "/proc/self/exe", path);
}

static const char *module_path(ModuleName name, char path[PATH_MAX])
{
    const char *chosen = secure_getenv(name.variable);
    if (chosen)
        return chosen;
    char own[PATH_MAX];
    const char *folder = find_own_file(own) ? dirname(own) : NULL;
    for (size_t i = 0; folder && i < COUNT_OF(places); i++)
        if (snprintf(path, PATH_MAX, "%s/%s%s", folder, places[i], name.file) < PATH_MAX &&
            access(path, F_OK) == 0)
            return path;
    snprintf(path, PATH_MAX, "%s/%s", PKGLIBDIR, name.file);
    return path;
}

const void *module_load(ModuleName name, char failure[PATH_MAX])
{
    char path[PATH_MAX];
    void *module = dlopen(module_path(name, path), RTLD_LAZY | RTLD_LOCAL);
    const void *address = module ? dlsym(module, name.symbol) : NULL;
    if (!address)
        snprintf(failure, PATH_MAX, "%s", dlerror());
    return address;
}
