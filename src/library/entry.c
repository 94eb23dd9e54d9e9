#include "library/entry.h"

#include <omp.h>
#include <pthread.h>
#include <string.h>

#include "core/engine/loader.h"

/* A child has only the thread that forked, and would wait for ever on that thread's idle OpenMP
 * workers.  So they are ended first, and each process starts new ones when it needs them.
 *
 * To end a worker, libgomp joins a handle that the worker may have read before `pthread_create`
 * stored it, which only glibc rules out.  Elsewhere the child does without workers instead. */
#ifdef __GLIBC__
static const bool can_end_workers = true;
#else
static const bool can_end_workers = false;
#endif

static void prepare_to_fork(void)
{
    if (can_end_workers)
        omp_pause_resource(omp_pause_soft, omp_get_initial_device());
    jit_lock();
}

static void start_child(void)
{
    if (!can_end_workers)
        omp_set_max_active_levels(0);
    jit_unlock();
}

/* This runs on loading, since the caller's own use of OpenMP leaves such workers too. */
__attribute__((constructor)) static void watch_for_forks(void)
{
    pthread_atfork(prepare_to_fork, jit_unlock, start_child);
}

const char *netc_version(void)
{
    return PACKAGE_VERSION;
}

void environment_swap(ThreadEnvironment *others)
{
    ThreadEnvironment own = {.locale = uselocale(others->locale)};
    fegetenv(&own.floats);
    fesetenv(&others->floats);
    *others = own;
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
    Diagnostics diags = {.arena = call->arena, .spell = spell_for_caller};
    call->diags = &diags;
    bool sound = (!it->handle_name || require_argument(call, it->handle_place, it->handle_name)) &&
                 it->work(call, it->arguments);
    if (it->log)
        log_write(it->log, &diags);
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
        const netc_log *outer = log_swap_current(log);
        arena_try(attempt, &it);
        log_swap_current(outer);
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
        log_out_of_memory(log);
    return it.status;
}

netc_status enter(ApiWork *work, void *arguments, netc_log *log)
{
    return enter_to_make(NULL, NULL, work, arguments, log);
}
