/* Keeps a call's messages for the caller, and spells the options that they name. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/render.h"
#include "library/entry.h"

typedef struct {
    const char *text;
    netc_severity severity;
} LogMessage;

struct netc_log {
    Arena *arena; /* NULL if there is nothing to free */
    const char *text;
    const LogMessage *messages;
    size_t count;
    const netc_spelling *spellings;

    /* For when memory has run out */
    LogMessage failure;
    char room[MEMORY_FAILURE_ROOM];
};

/* That of the call which this thread is in.  A progress callback may make calls of its own. */
static _Thread_local const netc_log *current;

netc_log *netc_log_new(void)
{
    return calloc(1, sizeof(netc_log));
}

void log_clear(netc_log *log)
{
    if (!log)
        return;
    arena_free(log->arena);
    log->arena = NULL;
    log->text = NULL;
    log->count = 0;
}

void netc_log_free(netc_log *log)
{
    log_clear(log);
    free(log);
}

const char *netc_log_text(const netc_log *log)
{
    return log && log->text ? log->text : "";
}

const char *netc_log_message(const netc_log *log, size_t position, netc_severity *severity)
{
    if (!log || position >= log->count)
        return NULL;
    if (severity)
        *severity = log->messages[position].severity;
    return log->messages[position].text;
}

void log_write(netc_log *log, const Diagnostics *diags)
{
    static const netc_severity severities[] = {[SEVERITY_ERROR] = NETC_SEVERITY_ERROR,
                                               [SEVERITY_WARNING] = NETC_SEVERITY_WARNING,
                                               [SEVERITY_NOTE] = NETC_SEVERITY_NOTE};
    log_clear(log);
    if (diags->list.count == 0)
        return;
    Arena *arena = log->arena = arena_new(NULL);
    arena_keep_resident(arena);
    LogMessage *messages = ARENA_ARRAY(arena, LogMessage, diags->list.count);
    Text all = {.arena = arena};
    for (size_t i = 0; i < diags->list.count; i++) {
        size_t start = all.length;
        render_diagnostic(&all, diags->list.items[i], false);
        messages[i] = (LogMessage){string_copy(arena, all.bytes + start, all.length - start),
                                   severities[diags->list.items[i]->severity]};
    }
    log->text = text_string(&all);
    log->messages = messages;
    log->count = diags->list.count;
}

void log_out_of_memory(netc_log *log)
{
    log_clear(log);
    log->text = memory_failure(log->room);
    log->failure = (LogMessage){log->text, NETC_SEVERITY_ERROR};
    log->messages = &log->failure;
    log->count = 1;
}

void netc_log_set_spellings(netc_log *log, const netc_spelling *spellings)
{
    if (log)
        log->spellings = spellings;
}

const netc_log *log_swap_current(const netc_log *log)
{
    const netc_log *outer = current;
    current = log;
    return outer;
}

const char *spell_for_caller(Arena *arena, const char *name, const char *value)
{
    static const netc_spelling own[] = {{"set", "settings", "%s"},
                                        {"engine", "engine", "NETC_ENGINE_INTERP"},
                                        {"o", "path", "%s"},
                                        {0}};
    const netc_spelling *it = current && current->spellings ? current->spellings : own;
    while (it->option && strcmp(it->option, name) != 0)
        it++;
    if (!*value || !it->with_value)
        return it->alone;
    const char *gap = strstr(it->with_value, "%s");
    return gap ? string_format(arena, "%.*s%s%s", (int)(gap - it->with_value), it->with_value,
                               value, gap + strlen("%s"))
               : it->with_value;
}
