#include "library/entry.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/render.h"
#include "core/engine/loader.h"

struct netc_log {
    char *text;
    const char *memory_failure; /* in place of the text; or NULL */
    char room[MEMORY_FAILURE_ROOM];
};

/* A child has only the thread that forked, and would wait for ever on that thread's idle OpenMP
 * workers.  So they are ended first, and each process starts new ones when it needs them. */
static void prepare_to_fork(void)
{
    omp_pause_resource(omp_pause_soft, omp_get_initial_device());
    jit_lock();
}

/* This runs on loading, since the caller's own use of OpenMP leaves such workers too. */
__attribute__((constructor)) static void watch_for_forks(void)
{
    pthread_atfork(prepare_to_fork, jit_unlock, jit_unlock);
}

const char *netc_version(void)
{
    return PACKAGE_VERSION;
}

netc_log *netc_log_new(void)
{
    return calloc(1, sizeof(netc_log));
}

void log_clear(netc_log *log)
{
    if (!log)
        return;
    free(log->text);
    log->text = NULL;
    log->memory_failure = NULL;
}

void netc_log_free(netc_log *log)
{
    log_clear(log);
    free(log);
}

const char *netc_log_text(const netc_log *log)
{
    return !log ? "" : log->memory_failure ? log->memory_failure : log->text ? log->text : "";
}

static void write_log(netc_log *log, const Diagnostics *diags)
{
    Text text = {.arena = diags->arena};
    for (size_t i = 0; i < diags->list.count; i++)
        render_diagnostic(&text, diags->list.items[i], false);
    log_clear(log);
    if (text.length > 0 && !(log->text = strdup(text_string(&text))))
        arena_out_of_memory();
}

void environment_swap(ThreadEnvironment *others)
{
    ThreadEnvironment own = {.locale = uselocale(others->locale)};
    fegetenv(&own.floats);
    fesetenv(&others->floats);
    *others = own;
}

/* Of the command's options, a caller can give only settings and the engine. */
static const char *spell_option(Arena *arena, const char *name, const char *value)
{
    (void)arena;
    if (strcmp(name, "engine") == 0 && strcmp(value, "interp") == 0)
        return "NETC_ENGINE_INTERP";
    return strcmp(name, "set") == 0 ? value : NULL;
}

typedef struct {
    ApiWork *work;
    void *arguments;
    netc_log *log;
    const char *handle_name; /* NULL if it makes none */
    void *handle_place;
    ApiCall call;
    netc_status status;
} Attempt;

static void attempt(void *context)
{
    Attempt *it = context;
    ApiCall *call = &it->call;
    call->arena = arena_new(NULL);
    if (it->handle_name)
        arena_keep_resident(call->handle_arena = arena_new(NULL));
    Diagnostics diags = {.arena = call->arena, .spell = spell_option};
    call->diags = &diags;
    bool sound = (!it->handle_name || require_argument(call, it->handle_place, it->handle_name)) &&
                 it->work(call, it->arguments);
    if (it->log)
        write_log(it->log, &diags);
    call->diags = NULL;
    it->status = call->cancelled ? NETC_CANCELLED : sound ? NETC_OK : NETC_ERROR;
}

netc_status enter_to_make(const char *name, void *place, ApiWork *work, void *arguments,
                          netc_log *log)
{
    Attempt it = {work, arguments, log, name, place, .status = NETC_NO_MEMORY};
    ThreadEnvironment *callers = &it.call.callers;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (plain) {
        callers->locale = uselocale(plain);
        fegetenv(&callers->floats);
        fesetenv(FE_DFL_ENV);
        arena_try(attempt, &it);
        arena_free(it.call.arena);
        if (it.status != NETC_OK) {
            arena_free(it.call.handle_arena);
            it.call.handle = NULL;
        }
        environment_swap(callers);
        freelocale(plain);
    }
    if (place)
        memcpy(place, &it.call.handle, sizeof it.call.handle);
    if (log && it.status == NETC_NO_MEMORY)
        log->memory_failure = memory_failure(log->room);
    return it.status;
}

netc_status enter(ApiWork *work, void *arguments, netc_log *log)
{
    return enter_to_make(NULL, NULL, work, arguments, log);
}
