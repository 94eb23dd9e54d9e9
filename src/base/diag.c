#include "base/diag.h"

#include <string.h>

Source *source_new(Arena *arena, const char *name, const char *text)
{
    return ARENA_COPY(arena, Source, (&(Source){name, text, strlen(text)}), 1);
}

static Diag *add(Diagnostics *diags, Severity severity, Span span)
{
    Diag *diag = ARENA_NEW(diags->arena, Diag);
    *diag = (Diag){.arena = diags->arena, .severity = severity, .message = {span, ""}};
    LIST_PUSH(diags->arena, diags->list, diag);
    diags->error_count += severity == SEVERITY_ERROR;
    return diag;
}

Diag *diag_error(Diagnostics *diags, Span span, const char *format, ...)
{
    Diag *diag = add(diags, SEVERITY_ERROR, span);
    FORMAT_ARGUMENTS(diag->message.text, diag->arena, format);
    return diag;
}

Diag *diag_warning(Diagnostics *diags, Span span, const char *format, ...)
{
    Diag *diag = add(diags, SEVERITY_WARNING, span);
    FORMAT_ARGUMENTS(diag->message.text, diag->arena, format);
    return diag;
}

Diag *diag_inform(Diagnostics *diags, Span span, const char *format, ...)
{
    Diag *diag = add(diags, SEVERITY_NOTE, span);
    FORMAT_ARGUMENTS(diag->message.text, diag->arena, format);
    return diag;
}

void diag_note(Diag *diag, Span span, const char *format, ...)
{
    Remark note = {.span = span};
    FORMAT_ARGUMENTS(note.text, diag->arena, format);
    LIST_PUSH(diag->arena, diag->notes, note);
}

void diag_help(Diag *diag, const char *format, ...)
{
    FORMAT_ARGUMENTS(diag->help, diag->arena, format);
    diag->help = *diag->help ? diag->help : NULL;
}

void diag_suggest(Diag *diag, const char *name)
{
    if (name)
        diag_help(diag, "did you mean `%s`?", name);
}

static const char *spelling(const Diagnostics *diags, const char *name, const char *value)
{
    return diags->spell ? diags->spell(diags->arena, name, value) : NULL;
}

const char *option_text(const Diagnostics *diags, const char *name, const char *value)
{
    const char *text = spelling(diags, name, value);
    return text ? text : name;
}

const char *option_advice(const Diagnostics *diags, const char *format, ...)
{
    const char *rest;
    FORMAT_ARGUMENTS(rest, diags->arena, format);
    Text advice = {.arena = diags->arena};
    for (const char *brace; (brace = strchr(rest, '{')); rest = strchr(brace, '}') + 1) {
        size_t length = strcspn(brace + 1, " }");
        const char *value = brace + 1 + length + (brace[1 + length] == ' ');
        const char *option = spelling(diags, string_copy(diags->arena, brace + 1, length),
                                      string_copy(diags->arena, value, strcspn(value, "}")));
        if (!option)
            return "";
        text_addf(&advice, "%.*s%s", (int)(brace - rest), rest, option);
    }
    text_add(&advice, rest);
    return text_string(&advice);
}

Diagnostics *diagnostics_new(Arena *arena)
{
    return ARENA_COPY(arena, Diagnostics, &(Diagnostics){.arena = arena}, 1);
}

const char *first_error(const Diagnostics *diags)
{
    for (size_t i = 0; i < diags->list.count; i++)
        if (diags->list.items[i]->severity == SEVERITY_ERROR)
            return diags->list.items[i]->message.text;
    return NULL;
}

void diag_copy(Diagnostics *to, const Diag *diag)
{
    Diag *copy = add(to, diag->severity, diag->message.span);
    copy->is_routine = diag->is_routine;
    copy->message.text = string_duplicate(to->arena, diag->message.text);
    copy->help = diag->help ? string_duplicate(to->arena, diag->help) : NULL;
    for (size_t i = 0; i < diag->notes.count; i++)
        diag_note(copy, diag->notes.items[i].span, "%s", diag->notes.items[i].text);
}

void diagnostics_add_errors(Diagnostics *to, const Diagnostics *from)
{
    for (size_t i = 0; i < from->list.count; i++)
        if (from->list.items[i]->severity == SEVERITY_ERROR)
            LIST_PUSH(to->arena, to->list, from->list.items[i]);
    to->error_count += from->error_count;
}
