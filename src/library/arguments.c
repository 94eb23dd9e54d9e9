/* Checks what a caller passes in, and puts it in the library's own terms. */
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "library/entry.h"

bool require_argument(ApiCall *call, const void *argument, const char *name)
{
    if (!argument)
        diag_error(call->diags, NO_SPAN, "the argument `%s` is NULL", name);
    return argument;
}

bool engine_of_options(ApiCall *call, const netc_options *options, Engine *engine)
{
    static const EngineKind kinds[] = {[NETC_ENGINE_AUTO] = ENGINE_AUTO,
                                       [NETC_ENGINE_INTERP] = ENGINE_INTERP,
                                       [NETC_ENGINE_JIT] = ENGINE_JIT};
    netc_options given = options ? *options : (netc_options){0};
    if ((size_t)given.engine >= COUNT_OF(kinds) || given.threads < 0 ||
        given.threads > MAX_THREADS) {
        diag_error(call->diags, NO_SPAN, "the options need a known engine, and 0 to %d threads",
                   MAX_THREADS);
        return false;
    }
    *engine = (Engine){kinds[given.engine], .threads = given.threads};
    return true;
}

bool request_taken(ApiCall *call, const netc_request *given, netc_request *own, Engine *engine)
{
    const size_t first_size = offsetof(netc_request, check) + sizeof(void *);
    call->start = clock_seconds();
    *own = (netc_request){0};
    if (given && given->size < first_size) {
        diag_error(call->diags, NO_SPAN, "the request's `size` must be `sizeof(netc_request)`");
        return false;
    }
    for (size_t at = sizeof *own; given && at < given->size; at++) {
        if (((const char *)given)[at] != 0) {
            diag_error(call->diags, NO_SPAN, "the request sets a field that libnetc %s lacks",
                       PACKAGE_VERSION);
            return false;
        }
    }
    if (given)
        memcpy(own, given, given->size < sizeof *own ? given->size : sizeof *own);
    size_t memory = own->memory ? memory_limit_parse(own->memory) : 0;
    if (own->memory && memory == 0) {
        diag_error(call->diags, NO_SPAN,
                   "`memory` takes a size of 16M or more, such as 500M or 2G, not `%s`",
                   own->memory);
        return false;
    }
    arena_defer(call->arena, memory_limit_lift, memory_limit_impose(memory));
    return engine_of_options(call, &own->options, engine);
}

unsigned public_cautions(unsigned cautions)
{
    return (cautions & CAUTION_IMPUTED ? NETC_IMPUTED : 0) |
           (cautions & CAUTION_NEWLY_MISSING ? NETC_NEWLY_MISSING : 0) |
           (cautions & (CAUTION_UNSEEN_LEVEL | CAUTION_UNSEEN_NUMBER) ? NETC_UNSEEN_LEVEL : 0) |
           (cautions & RANGE_CAUTIONS ? NETC_OUT_OF_RANGE : 0);
}

const char *plain_path(const char *path)
{
    return is_standard_stream(path) ? "./-" : path;
}

const ColumnArray *columns_taken(ApiCall *call, const netc_column *columns, size_t count)
{
    static const Kind types[] = {[NETC_NUMBER] = KIND_NUMBER,
                                 [NETC_DATE] = KIND_DATE,
                                 [NETC_CATEGORY] = KIND_CATEGORY,
                                 [NETC_TEXT] = KIND_PROSE};
    if (!require_argument(call, columns, "columns"))
        return NULL;
    ColumnArray *arrays = ARENA_ARRAY(call->arena, ColumnArray, count);
    for (size_t i = 0; i < count; i++) {
        const netc_column *it = &columns[i];
        bool is_text = it->type == NETC_CATEGORY || it->type == NETC_TEXT;
        const char *problem = !it->name || !*it->name               ? "has no name"
                              : !is_utf8(it->name)                  ? "has a name that is not UTF-8"
                              : (size_t)it->type >= COUNT_OF(types) ? "has no known type"
                              : is_text && !it->texts               ? it->type == NETC_TEXT
                                                                          ? "is free text with no `texts`"
                                                                          : "is a category with no `texts`"
                              : !is_text && !it->numbers ? "has no `numbers`, and is no category"
                                                         : NULL;
        if (problem) {
            diag_error(call->diags, NO_SPAN, "`columns[%zu]` %s", i, problem);
            return NULL;
        }
        arrays[i] = (ColumnArray){it->name, types[it->type], is_text ? NULL : it->numbers,
                                  is_text ? it->texts : NULL, it->stride ? it->stride : 1};
    }
    return arrays;
}
