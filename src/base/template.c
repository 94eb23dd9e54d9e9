#include "base/template.h"

#include <string.h>

typedef struct TemplateVariable {
    const char *name, *text;
    LIST(TemplateValues *) items;
} TemplateVariable;

static TemplateVariable *find_own(const TemplateValues *values, const char *name, size_t length)
{
    for (size_t i = 0; i < values->variables.count; i++) {
        TemplateVariable *it = &values->variables.items[i];
        if (*it->name == *name && strncmp(it->name, name, length) == 0 && !it->name[length])
            return it;
    }
    return NULL;
}

static TemplateVariable *find_or_add(TemplateValues *values, const char *name)
{
    TemplateVariable *found = find_own(values, name, strlen(name));
    if (!found)
        LIST_PUSH(values->arena, values->variables, (TemplateVariable){name, .text = ""});
    return found ? found : &values->variables.items[values->variables.count - 1];
}

void template_set(TemplateValues *values, const char *name, const char *text)
{
    if (text)
        find_or_add(values, name)->text = text;
}

void template_setf(TemplateValues *values, const char *name, const char *format, ...)
{
    const char *text;
    FORMAT_ARGUMENTS(text, values->arena, format);
    template_set(values, name, text);
}

TemplateValues *template_add_item(TemplateValues *values, const char *name)
{
    TemplateVariable *list = find_or_add(values, name);
    TemplateValues *item = ARENA_NEW(values->arena, TemplateValues);
    *item = (TemplateValues){values->arena, .outer = values};
    LIST_PUSH(values->arena, list->items, item);
    return item;
}

/* The variable that is named at `*at`, which moves past the name.  NULL if it is unset. */
static const TemplateVariable *take_variable(const char **at, const TemplateValues *values)
{
    size_t length = strspn(*at, "abcdefghijklmnopqrstuvwxyz_ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    const TemplateVariable *found = NULL;
    for (; values && !found; values = values->outer)
        found = find_own(values, *at, length);
    *at += length;
    return found;
}

static const char *next_line(const char *at)
{
    return strchr(at, '\n') + 1;
}

/* False if the line names an unset variable.  A text may bring the line's end with it. */
static bool fill_line(Text *out, const char *at, const TemplateValues *values)
{
    const char *ending = *at == '\n' ? "\n\n" : "\n";
    bool is_complete = true;
    for (;;) {
        size_t plain = strcspn(at, "$\n");
        text_add_bytes(out, at, plain);
        at += plain;
        if (*at++ != '$')
            break;
        bool has_braces = *at == '{';
        at += has_braces;
        const TemplateVariable *variable = take_variable(&at, values);
        at += has_braces;
        text_add(out, variable ? variable->text : "");
        is_complete &= variable != NULL;
    }
    if (out->length < 2 || !starts_with(out->bytes + out->length - strlen(ending), ending))
        text_add(out, "\n");
    return is_complete;
}

static const char *fill_lines(Text *out, const char *at, const TemplateValues *values);

/* From an `@if` or a `@for` to its `@end`, which is returned. */
static const char *fill_block(Text *out, const char *at, const TemplateValues *values)
{
    const char *body = next_line(at);
    bool repeats = starts_with(at, "@for ");
    bool is_set = false;
    for (const char *name = strchr(at, ' ') + 1; name < body; name++) {
        const TemplateVariable *variable = take_variable(&name, values);
        is_set |= variable != NULL;
        for (size_t i = 0; repeats && variable && i < variable->items.count; i++)
            fill_lines(out, body, variable->items.items[i]);
    }
    at = fill_lines(out, body, is_set && !repeats ? values : NULL);
    return starts_with(at, "@else") ? fill_lines(out, next_line(at), is_set ? NULL : values) : at;
}

/* Up to the next `@else` or `@end`, which is returned.  With no `values`, lines are passed over. */
static const char *fill_lines(Text *out, const char *at, const TemplateValues *values)
{
    size_t settled = out->length; /* what follows this is a comment that awaits its line */
    for (; *at && !starts_with(at, "@e"); at = next_line(at)) {
        if (*at == '@')
            at = fill_block(out, at, values);
        else if (values && !fill_line(out, at, values))
            out->bytes[out->length = settled] = '\0';
        if (!starts_with(at + strspn(at, " "), "# "))
            settled = out->length;
    }
    return at;
}

const char *template_fill(const char *pattern, const TemplateValues *values)
{
    Text out = {.arena = values->arena};
    fill_lines(&out, pattern, values);
    return text_string(&out);
}

const char *template_fill_all(const char *pattern, const TemplateValues *values)
{
    Text out = {.arena = values->arena};
    for (const char *at = pattern; *at; at = next_line(at))
        if (*at != '@')
            fill_line(&out, at, values);
    return text_string(&out);
}
