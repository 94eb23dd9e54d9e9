/* The way into the library: every call that can fail runs through `enter`. */
#ifndef NETC_LIBRARY_ENTRY_H
#define NETC_LIBRARY_ENTRY_H

#include <fenv.h>
#include <locale.h>

#include "core/engine/engine.h"
#include "library/netc.h"

/* What a thread's results could depend on. */
typedef struct {
    locale_t locale;
    fenv_t floats;
} Surroundings;

/* One call of the library. */
typedef struct {
    Arena *arena; /* freed when it returns */
    Diagnostics *diags;
    Arena *result; /* set by `entry_result`; freed unless the call succeeds */
    bool cancelled;
    Surroundings callers;
} Entry;

/* Run `work`, which returns false after an error, in the C locale and the default floating-point
 * mode.  Running out of memory ends it early.  What it reports replaces the text of `log`. */
netc_status enter(bool (*work)(Entry *entry, void *arguments), void *arguments, netc_log *log);

/* The arena of the handle that the call makes. */
Arena *entry_result(Entry *entry);

/* Take on `others`, and leave the thread's own there. */
void surroundings_swap(Surroundings *others);

void log_clear(netc_log *log);

/* Reports a NULL argument, and returns whether it is there. */
bool require_argument(Entry *entry, const void *argument, const char *name);

/* Takes in `options`, which may be NULL. */
bool engine_of_options(Entry *entry, const netc_options *options, Engine *engine);

/* To the commands `-` is a standard stream; to the library it is a file like any other. */
const char *plain_path(const char *path);

#endif
