#include "base/text.h"

#include <stdio.h>
#include <string.h>

void text_reserve(Text *text, size_t length)
{
    if (text->length + length < text->capacity)
        return;
    text->capacity = (text->length ? 2 : 1) * (text->length + length) + 1;
    char *larger = ARENA_ARRAY(text->arena, char, text->capacity);
    text->bytes = memcpy(larger, text_string(text), text->length);
}

/* Lengthen the text, and return where the new bytes go.  A terminator follows them. */
static char *extend(Text *text, size_t length)
{
    text_reserve(text, length);
    char *start = text->bytes + text->length;
    text->length += length;
    start[length] = '\0';
    return start;
}

void text_add_bytes(Text *text, const char *bytes, size_t length)
{
    memcpy(extend(text, length), bytes, length);
}

void text_add(Text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

locale_t enter_c_locale(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        arena_out_of_memory();
    return uselocale(plain);
}

void leave_c_locale(locale_t previous)
{
    freelocale(uselocale(previous));
}

PRINTF_LIKE(3, 0)
static int format_plainly(char *out, size_t room, const char *format, va_list arguments)
{
    locale_t previous = enter_c_locale();
    int length = vsnprintf(out, room, format, arguments);
    leave_c_locale(previous);
    return length;
}

void text_addv(Text *text, const char *format, va_list arguments)
{
    va_list trial;
    va_copy(trial, arguments);
    int length = format_plainly(NULL, 0, format, trial);
    va_end(trial);
    if (length < 0)
        arena_out_of_memory();
    format_plainly(extend(text, (size_t)length), (size_t)length + 1, format, arguments);
}

void text_addf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_addv(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const Text *text)
{
    return text->bytes ? text->bytes : "";
}

const char *string_copy(Arena *arena, const char *bytes, size_t length)
{
    Text text = {.arena = arena};
    text_add_bytes(&text, bytes, length);
    return text_string(&text);
}

const char *string_duplicate(Arena *arena, const char *string)
{
    return string_copy(arena, string, strlen(string));
}

const char *string_format(Arena *arena, const char *format, ...)
{
    const char *text;
    FORMAT_ARGUMENTS(text, arena, format);
    return text;
}

bool starts_with(const char *string, const char *start)
{
    return strncmp(string, start, strlen(start)) == 0;
}

bool string_is_among(const char *string, const char *const *strings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(strings[i], string) == 0)
            return true;
    return false;
}
