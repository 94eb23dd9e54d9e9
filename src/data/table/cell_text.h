/* A piece of a file's text, and the little that is done with one everywhere. */
#ifndef NETC_TABLE_CELL_TEXT_H
#define NETC_TABLE_CELL_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *bytes; /* not terminated */
    size_t length;
} CellText;

static inline CellText cell_text(const char *string)
{
    return (CellText){string, strlen(string)};
}

static inline CellText cell_text_between(const char *begin, const char *end)
{
    return (CellText){begin, (size_t)(end - begin)};
}

static inline bool cell_text_equal(CellText a, CellText b)
{
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

/* The eight bytes at `at`, the first in the lowest place. */
static inline uint64_t load_word(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* Unlike those of <ctype.h>, these ignore the locale. */
static inline bool ascii_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool ascii_is_letter(char c)
{
    return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

static inline bool ascii_is_alphanumeric(char c)
{
    return ascii_is_letter(c) || ascii_is_digit(c);
}

/* If `text` starts or ends with `piece`, remove it.  The piece's letters are lower case, and match
 * either case. */
bool cell_text_take(CellText *text, const char *piece);
bool cell_text_take_last(CellText *text, const char *piece);

/* Whether it is that piece and no more. */
static inline bool cell_text_is(CellText text, const char *piece)
{
    return cell_text_take(&text, piece) && text.length == 0;
}

/* Without the blanks at either end, be they no-break spaces, byte-order marks or NULs. */
CellText cell_text_trim(CellText text);

/* A cell to show in a message, and its line.  Line 0 means that there is none. */
typedef struct {
    size_t line;
    char text[40]; /* shortened to fit, and free of control codes */
} Sighting;

Sighting sighting_of(CellText text, size_t line);

static inline void sight_first(Sighting *sighting, CellText text, size_t line)
{
    if (!sighting->line)
        *sighting = sighting_of(text, line);
}

#endif
