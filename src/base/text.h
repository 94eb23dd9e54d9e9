/* Building strings in an arena. */
#ifndef NETC_BASE_TEXT_H
#define NETC_BASE_TEXT_H

#include <locale.h>
#include <stdarg.h>

#include "base/arena.h"

#define PRINTF_LIKE(at, first) __attribute__((format(printf, at, first)))

/* A program that embeds the library may have chosen a locale with a decimal comma, which OpenMP's
 * threads have too.  These go around any `strtod` or `printf` of a fraction; `text_addf` and
 * `string_format` have them inside. */
locale_t enter_c_locale(void);
void leave_c_locale(locale_t previous);

/* A growing string.  Start one with `(Text){.arena = arena}`. */
typedef struct {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Text;

void text_add_bytes(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_addf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_addv(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* The text so far, terminated, and valid until the next addition. */
const char *text_string(const Text *text);

/* Make room for so many more bytes.  Growing leaves the old copy in the arena, so a text that will
 * be long should ask at once. */
void text_reserve(Text *text, size_t length);

typedef LIST(const char *) Strings;

const char *string_copy(Arena *arena, const char *bytes, size_t length);
const char *string_duplicate(Arena *arena, const char *string);
const char *string_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

bool starts_with(const char *string, const char *start);
bool string_is_among(const char *string, const char *const *strings, size_t count);

static inline bool strings_include(Strings strings, const char *string)
{
    return string_is_among(string, strings.items, strings.count);
}

/* In a function like `printf`: sets `result` to its formatted arguments, in the arena `owner`. */
#define FORMAT_ARGUMENTS(result, owner, format)   \
    do {                                          \
        Text formatted = {.arena = (owner)};      \
        va_list arguments;                        \
        va_start(arguments, format);              \
        text_addv(&formatted, format, arguments); \
        va_end(arguments);                        \
        (result) = text_string(&formatted);       \
    } while (0)

/* The ending of "row" or "cell" for that many. */
static inline const char *plural_ending(size_t count)
{
    return count == 1 ? "" : "s";
}

#endif
