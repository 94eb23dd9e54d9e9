#include "base/template.h"

#include <string.h>

static const char *slot_value(const Slots *slots, const char *name, size_t length)
{
    for (size_t i = 0; i < slots->count; i++)
        if (strlen(slots->items[i].name) == length &&
            strncmp(slots->items[i].name, name, length) == 0)
            return slots->items[i].value;
    return NULL;
}

/* Adds the line that starts at `at`, with no line end.  False if a slot has no value. */
static bool fill_line(Text *out, const char *at, const Slots *slots)
{
    for (;;) {
        size_t plain = strcspn(at, "$\n");
        text_add_bytes(out, at, plain);
        at += plain;
        if (*at++ != '$')
            return true;
        size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz_");
        const char *value = slot_value(slots, at, length);
        if (!value)
            return false;
        text_add(out, value);
        at += length;
    }
}

void template_fill(Text *out, const char *pattern, const Slots *slots)
{
    Text pending = {.arena = out->arena};
    for (const char *line = pattern; *line; line = strchr(line, '\n') + 1) {
        bool filled = fill_line(&pending, line, slots);
        text_add(&pending, "\n");
        if (filled && line[strspn(line, " ")] == '#')
            continue;
        bool doubles_blank = pending.length == 1 && out->length >= 2 &&
                             strcmp(text_string(out) + out->length - 2, "\n\n") == 0;
        if (filled && !doubles_blank)
            text_add(out, text_string(&pending));
        pending = (Text){.arena = out->arena};
    }
}
