#include "language/syntax/literal.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/render.h"

enum { REPLACEMENT_CHARACTER = 0xfffd };

/* The letter after a backslash, and what it stands for. */
static const char escape_letters[] = "ntr\\\"`";
static const char escape_meanings[] = "\n\t\r\\\"`";

size_t character_size(const char *character)
{
    return (size_t)utf8proc_utf8class[(unsigned char)*character];
}

/* Returns the character's size.  An invalid byte reads as the replacement character. */
static size_t decode(const char *text, size_t length, int32_t *code)
{
    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)length, code);
    if (size > 0)
        return (size_t)size;
    *code = REPLACEMENT_CHARACTER;
    return 1;
}

static void add_character(Text *out, int32_t code)
{
    uint8_t bytes[4];
    text_add_bytes(out, (const char *)bytes, (size_t)utf8proc_encode_char(code, bytes));
}

static bool is_word_character(int32_t code, bool is_first)
{
    switch (utf8proc_category(code)) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LT:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_LO:
        return true;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC:
    case UTF8PROC_CATEGORY_ND:
        return !is_first;
    default:
        return code == '_';
    }
}

size_t word_length(const char *text, size_t length)
{
    size_t at = 0;
    while (at < length) {
        int32_t code;
        size_t size = decode(text + at, length - at, &code);
        if (!is_word_character(code, at == 0))
            break;
        at += size;
    }
    return at;
}

/* Add what the escape at `backslash` stands for.  Returns its size, or 0 if it is none. */
static size_t unescape(Text *out, const char *backslash)
{
    const char *letter = strchr(escape_letters, backslash[1]);
    if (letter) {
        text_add_bytes(out, &escape_meanings[letter - escape_letters], 1);
        return 2;
    }
    if (!starts_with(backslash, "\\u{"))
        return 0;
    const char *hex = backslash + 3;
    size_t digits = strspn(hex, "0123456789abcdefABCDEF");
    int32_t code = digits <= 6 && hex[digits] == '}' ? (int32_t)strtol(hex, NULL, 16) : 0;
    if (code == 0 || !utf8proc_codepoint_valid(code))
        return 0;
    add_character(out, code);
    return strlen("\\u{}") + digits;
}

const char *literal_unquote(Text *out, const char *literal, size_t length)
{
    const char *at = literal + 1, *end = literal + length - 1;
    for (const char *backslash; (backslash = memchr(at, '\\', (size_t)(end - at)));) {
        text_add_bytes(out, at, (size_t)(backslash - at));
        size_t size = unescape(out, backslash);
        if (!size)
            return backslash;
        at = backslash + size;
    }
    text_add_bytes(out, at, (size_t)(end - at));
    return NULL;
}

void literal_quote(Text *out, const char *text, char quote)
{
    add_character(out, quote);
    for (const char *end = text + strlen(text); text < end;) {
        const char *meaning = strchr(escape_meanings, *text);
        int32_t code;
        text += decode(text, (size_t)(end - text), &code);
        if (meaning && (code == quote || !strchr("\"`", code)))
            text_addf(out, "\\%c", escape_letters[meaning - escape_meanings]);
        else if (is_hidden_character(code))
            text_addf(out, "\\u{%x}", (unsigned)code);
        else
            add_character(out, code);
    }
    add_character(out, quote);
}

bool literal_to_number(const char *literal, double *number)
{
    locale_t previous = enter_c_locale();
    errno = 0;
    *number = strtod(literal, NULL);
    bool is_lost = errno == ERANGE && (*number == 0 || isinf(*number));
    leave_c_locale(previous);
    return !is_lost;
}

const char *number_literal(Arena *arena, double number)
{
    char digits[32];
    locale_t previous = enter_c_locale();
    for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, number);
        if (strtod(digits, NULL) == number)
            break;
    }
    leave_c_locale(previous);

    /* 1e-5 and 1e20, where C writes 1e-05 and 1e+20. */
    int mantissa = (int)strcspn(digits, "e");
    return digits[mantissa] ? string_format(arena, "%.*se%ld", mantissa, digits,
                                            strtol(digits + mantissa + 1, NULL, 10))
                            : string_duplicate(arena, digits);
}
