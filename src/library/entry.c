#include "library/entry.h"

#include <stdlib.h>
#include <string.h>

#include "base/render.h"

struct netc_log {
    char *text;
    bool out_of_memory;
};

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
    *log = (netc_log){0};
}

void netc_log_free(netc_log *log)
{
    log_clear(log);
    free(log);
}

const char *netc_log_text(const netc_log *log)
{
    return !log ? "" : log->out_of_memory ? "error: out of memory\n" : log->text ? log->text : "";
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

void surroundings_swap(Surroundings *others)
{
    Surroundings own = {.locale = uselocale(others->locale)};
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
    Entry entry;
    bool (*work)(Entry *entry, void *arguments);
    void *arguments;
    netc_log *log;
    netc_status status;
} Attempt;

static void attempt(void *context)
{
    Attempt *it = context;
    Entry *entry = &it->entry;
    entry->arena = arena_new(NULL);
    Diagnostics diags = {.arena = entry->arena, .spell = spell_option};
    entry->diags = &diags;
    bool sound = it->work(entry, it->arguments);
    if (it->log)
        write_log(it->log, &diags);
    entry->diags = NULL;
    it->status = entry->cancelled ? NETC_CANCELLED : sound ? NETC_OK : NETC_ERROR;
}

netc_status enter(bool (*work)(Entry *entry, void *arguments), void *arguments, netc_log *log)
{
    Attempt it = {.work = work, .arguments = arguments, .log = log, .status = NETC_NO_MEMORY};
    Surroundings *callers = &it.entry.callers;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (plain) {
        callers->locale = uselocale(plain);
        fegetenv(&callers->floats);
        fesetenv(FE_DFL_ENV);
        arena_try(attempt, &it);
        arena_free(it.entry.arena);
        if (it.status != NETC_OK)
            arena_free(it.entry.result);
        surroundings_swap(callers);
        freelocale(plain);
    }
    if (log && it.status == NETC_NO_MEMORY)
        log->out_of_memory = true;
    return it.status;
}

Arena *entry_result(Entry *entry)
{
    return entry->result = arena_new(NULL);
}

bool require_argument(Entry *entry, const void *argument, const char *name)
{
    if (!argument)
        diag_error(entry->diags, NO_SPAN, "the argument `%s` is NULL", name);
    return argument;
}

bool engine_of_options(Entry *entry, const netc_options *options, Engine *engine)
{
    static const EngineKind kinds[] = {[NETC_ENGINE_AUTO] = ENGINE_AUTO,
                                       [NETC_ENGINE_INTERP] = ENGINE_INTERP,
                                       [NETC_ENGINE_JIT] = ENGINE_JIT};
    netc_options given = options ? *options : (netc_options){0};
    if ((size_t)given.engine >= COUNT_OF(kinds) || given.threads < 0 ||
        given.threads > MAX_THREADS) {
        diag_error(entry->diags, NO_SPAN, "the options need a known engine, and 0 to %d threads",
                   MAX_THREADS);
        return false;
    }
    *engine = (Engine){kinds[given.engine], .threads = given.threads};
    return true;
}

const char *plain_path(const char *path)
{
    return strcmp(path, "-") == 0 ? "./-" : path;
}
