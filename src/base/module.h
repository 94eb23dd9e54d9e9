/* Loads the optional parts of netc, which are shared objects of their own. */
#ifndef NETC_BASE_MODULE_H
#define NETC_BASE_MODULE_H

#include <limits.h>

typedef struct {
    const char *file;     /* such as "netc-jit.so" */
    const char *variable; /* of the environment, which may give another path */
    const char *symbol;
} ModuleName;

/* The address of its symbol; or NULL, with the reason in `failure`. */
const void *module_load(ModuleName name, char failure[PATH_MAX]);

#endif
