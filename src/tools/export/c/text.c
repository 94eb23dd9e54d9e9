#include "tools/export/c/text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "base/render.h"

enum {
    LINE_WIDTH = 100,
    LONGEST_WORDS = 48,
    LONGEST_LITERAL = 4095 /* that C99 promises to take */
};

const CTypeInfo c_types[] = {
    {"signed char", 1}, {"short", 2}, {"int", 4}, {"float", 4}, {"double", 8}};

/* Keywords, and the macros of common C libraries and compilers that a name could come to equal.
 * Names are all in one case, and those in upper case have a prefix and two more words. */
static const char reserved[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await"
    " co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
    " decltype default delete do double dynamic_cast else enum explicit export extern false float"
    " for fortran friend goto if inline int long mutable namespace new noexcept not not_eq nullptr"
    " operator or or_eq private protected public register reinterpret_cast requires restrict return"
    " short signed sizeof static static_assert static_cast struct switch template this thread_local"
    " throw true try typedef typeid typename typeof typeof_unqual union unsigned using virtual void"
    " volatile while xor xor_eq"
    " cdecl complex d_fileno errno far h_addr h_errno i386 imaginary interface linux"
    " math_errhandling mips near noreturn pascal powerpc s6_addr s_addr sa_handler sa_sigaction"
    " sched_priority si_addr si_band si_fd si_int si_pid si_ptr si_status si_uid si_value signgam"
    " small sparc st_atime st_ctime st_mtime stderr stdin stdout sun unix"
    " DBL_MAX_EXP DBL_MIN_EXP FLT_MAX_EXP FLT_MIN_EXP"
    " FP_INT_DOWNWARD FP_INT_UPWARD M_1_PI M_2_PI M_2_SQRTPI M_PI_2 M_PI_4 M_SQRT1_2 ";

const char *c_words(Arena *arena, const char *text, const char *fallback)
{
    utf8proc_uint8_t *plain = NULL;
    utf8proc_map((const utf8proc_uint8_t *)text, 0, &plain,
                 UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_STRIPMARK |
                     UTF8PROC_CASEFOLD);
    char words[LONGEST_WORDS + 2];
    size_t length = 0;
    bool after_gap = false;
    for (const char *at = plain ? (const char *)plain : text; *at && length < LONGEST_WORDS; at++) {
        if (ascii_is_alphanumeric(*at) && after_gap && length > 0)
            words[length++] = '_';
        if (ascii_is_alphanumeric(*at))
            words[length++] = ascii_lower(*at);
        after_gap = !ascii_is_alphanumeric(*at);
    }
    free(plain);
    return length ? string_copy(arena, words, length) : fallback;
}

const char *c_upper(Arena *arena, const char *words)
{
    char *upper = ARENA_COPY(arena, char, words, strlen(words) + 1);
    for (char *at = upper; *at; at++)
        if (ascii_is_letter(*at))
            *at = (char)(ascii_lower(*at) - 'a' + 'A');
    return upper;
}

/* Names that end in `_t` belong to POSIX. */
static bool is_reserved(Arena *arena, const char *name)
{
    CellText text = cell_text(name);
    return strstr(reserved, string_format(arena, " %s ", name)) ||
           (text.length > 2 && strcmp(name + text.length - 2, "_t") == 0);
}

static bool is_taken(const Dictionary *taken, const char *name)
{
    return dictionary_find(taken, cell_text(name)) != NOT_IN_DICTIONARY;
}

const char *c_claim(Arena *arena, Dictionary *taken, const char *words)
{
    const char *stem = ascii_is_digit(*words) ? string_format(arena, "x%s", words) : words;
    const char *name = is_reserved(arena, stem) ? string_format(arena, "%s_", stem) : stem;

    /* Doubling and halving find a free number quickly, however many names share a stem. */
    size_t used = 0;
    size_t spare = 1;
    while (is_taken(taken, name) || (spare > 1 && is_reserved(arena, name))) {
        used = spare;
        spare *= 2;
        name = string_format(arena, "%s_%zu", stem, spare);
    }
    while (spare - used > 1) {
        size_t middle = (used + spare) / 2;
        const char *other = string_format(arena, "%s_%zu", stem, middle);
        if (is_taken(taken, other) || is_reserved(arena, other)) {
            used = middle;
        } else {
            spare = middle;
            name = other;
        }
    }
    dictionary_add(taken, cell_text(name));
    return name;
}

const char *c_define(CDefinitions *definitions, const Text *content, const char *words,
                     bool *is_new)
{
    Arena *arena = definitions->text.arena;
    size_t number =
        dictionary_add(definitions->contents, (CellText){content->bytes, content->length});
    *is_new = number == definitions->names.count;
    if (*is_new)
        LIST_PUSH(arena, definitions->names, c_claim(arena, definitions->identifiers, words));
    return definitions->names.items[number];
}

const char *c_comment(Arena *arena, const char *text)
{
    Text safe = {.arena = arena};
    for (const char *at = string_escaped(arena, text); *at; at++) {
        text_add_bytes(&safe, at, 1);
        if (starts_with(at, "*/") || starts_with(at, "/*") || starts_with(at, "??"))
            text_add(&safe, " ");
    }
    return text_string(&safe);
}

const char *c_characters(Arena *arena, const char *text)
{
    Text out = {.arena = arena};
    if (strlen(text) > LONGEST_LITERAL) {
        text_add(&out, "{");
        for (const char *at = text; *at; at++)
            c_add_wrapped(&out, string_format(arena, "'\\%o',", (unsigned char)*at), 8);
        text_add(&out, " '\\0'}");
        return text_string(&out);
    }
    text_add(&out, "\"");
    /* A numeric escape is followed by escapes alone, so that no reader can miss where it ends. */
    bool is_escaping = false;
    for (const char *at = text; *at; at++) {
        is_escaping |= *at < ' ' || *at > '~';
        if (is_escaping)
            text_addf(&out, "\\%03o", (unsigned char)*at);
        else if (*at == '"' || *at == '\\' || (*at == '?' && at > text && at[-1] == '?'))
            text_addf(&out, "\\%c", *at);
        else
            text_add_bytes(&out, at, 1);
    }
    text_add(&out, "\"");
    return text_string(&out);
}

const char *c_string(Arena *arena, const char *text)
{
    const char *characters = c_characters(arena, text);
    return *characters == '{' ? string_format(arena, "(const char[])%s", characters) : characters;
}

static bool reads_back(const char *text, double value, CType type)
{
    return (type == C_FLOAT ? strtof(text, NULL) : strtod(text, NULL)) == value;
}

char *c_put_number(char *out, double value, CType type, bool shortest)
{
    bool single = type == C_FLOAT;
    if (type < C_FLOAT) /* it has five digits at most */
        return stpcpy(format_number(out, value, 5), "");
    value = single ? (float)value : value;
    if (!isfinite(value)) {
        out = stpcpy(out, value < 0 ? "-" : "");
        out = stpcpy(out, single ? "" : "(double)");
        return stpcpy(out, isnan(value) ? "NAN" : "INFINITY");
    }
    int exact = single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    int digits = !shortest ? exact : single ? FLT_DIG : DBL_DIG;
    char *end;
    do
        *(end = format_number(out, value, digits)) = 0;
    while (digits++ < exact && !reads_back(out, value, type));
    end = stpcpy(end, strpbrk(out, ".e") ? "" : ".0");
    return stpcpy(end, single ? "f" : "");
}

const char *c_number(Arena *arena, double value, CType type)
{
    char text[C_NUMBER_ROOM];
    return string_copy(arena, text, (size_t)(c_put_number(text, value, type, true) - text));
}

void c_add_wrapped(Text *out, const char *item, int indent)
{
    size_t column = 0;
    while (column < out->length && out->bytes[out->length - column - 1] != '\n')
        column++;
    if (column > 0 && column + 1 + strlen(item) > LINE_WIDTH) {
        text_add(out, "\n");
        column = 0;
    }
    if (column == 0)
        text_addf(out, "%*s", indent, "");
    else if (!strchr("({", out->bytes[out->length - 1]))
        text_add(out, " ");
    text_add(out, item);
}

void c_add_list(Text *out, Strings items, int indent, const char *ending)
{
    for (size_t i = 0; i < items.count; i++) {
        const char *after = i + 1 < items.count ? "," : ending;
        c_add_wrapped(out, string_format(out->arena, "%s%s", items.items[i], after), indent);
    }
}

void c_reserve_words(Dictionary *taken, const char *code)
{
    const char *word = code;
    for (const char *at = code; *at; at++) {
        if (c_is_in_word(*at))
            continue;
        if (at > word)
            dictionary_add(taken, (CellText){word, (size_t)(at - word)});
        word = at + 1;
    }
}
