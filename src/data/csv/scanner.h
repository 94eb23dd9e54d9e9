/* Text becomes fields, by RFC 4180 with three allowances: blanks may pad a field, a backslash may
 * escape a quote, and a quote that doesn't enclose a whole field is an ordinary character, so it
 * swallows nothing. */
#ifndef NETC_CSV_SCANNER_H
#define NETC_CSV_SCANNER_H

#include "base/arena.h"
#include "data/table/cell_text.h"

enum { BLANKS = ' ', NO_SEPARATOR = '\n' };

typedef struct {
    const char *end; /* of the text, just after a line end */
    bool more;       /* the file goes on after `end` */
    char separator;
    bool stops[256]; /* the bytes that end an unquoted field */
} Scanner;

typedef struct {
    CellText text; /* within its quotes */
    bool quoted;
    bool escaped; /* the text holds doubled or backslashed quotes */
} RawField;

Scanner scanner_new(char separator, const char *end, bool more);

static inline bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

/* `at` is a line end.  Python's csv module writes CR CR LF on Windows; that is one too. */
static inline const char *past_line_end(const char *at)
{
    if (*at == '\n')
        return at + 1;
    return at + (at[1] == '\n' ? 2 : at[1] == '\r' && at[2] == '\n' ? 3 : 1);
}

static inline const char *find_line_end(const char *at)
{
    while (!is_line_end(*at))
        at++;
    return at;
}

size_t count_line_ends(CellText text);

static inline const char *skip_padding(const Scanner *scanner, const char *at)
{
    while (*at == ' ' || (*at == '\t' && scanner->separator != '\t'))
        at++;
    return at;
}

/* If only padding lies between `at` and the end of a field, that end: a line end, or the byte
 * before the next field.  Otherwise NULL. */
static inline const char *field_end(const Scanner *scanner, const char *at)
{
    const char *next = skip_padding(scanner, at);
    if (is_line_end(*next) || *next == scanner->separator)
        return next;
    return scanner->separator == BLANKS && next > at ? next - 1 : NULL;
}

/* `scan_field` for one that starts with a quote at `quote`. */
const char *scan_quoted_field(const Scanner *scanner, const char *quote, RawField *field);

/* The first separator or line end from `at` on, for any separator but blanks.  It takes eight bytes
 * at a time, so that a field's length is seldom a branch to guess. */
static inline const char *find_stop(const char *at, char separator)
{
    const uint64_t ones = 0x0101010101010101U;
    for (;; at += sizeof ones) {
        uint64_t word = load_word(at);
        uint64_t a = word ^ ones * (unsigned char)separator, b = word ^ ones * '\n',
                 c = word ^ ones * '\r';
        uint64_t zeros = (((a - ones) & ~a) | ((b - ones) & ~b) | ((c - ones) & ~c)) & ones << 7;
        if (zeros)
            return at + __builtin_ctzll(zeros) / 8;
    }
}

static inline const char *scan_bare_field(const Scanner *scanner, const char *at, RawField *field)
{
    const char *begin = at;
    if (scanner->separator != BLANKS)
        at = find_stop(at, scanner->separator);
    else
        while (!scanner->stops[(unsigned char)*at])
            at++;
    *field = (RawField){.text = cell_text_between(begin, at)};
    return scanner->separator == BLANKS ? field_end(scanner, at) : at;
}

/* Read the field at `at` and return its end, as `field_end` does.  NULL if a quote is still open
 * where the text ends and more is to come. */
static inline const char *scan_field(const Scanner *scanner, const char *at, RawField *field)
{
    at = skip_padding(scanner, at);
    return *at == '"' ? scan_quoted_field(scanner, at, field) : scan_bare_field(scanner, at, field);
}

/* Copy a field's text to `out` with each escaped quote made a plain one. */
CellText unescape_field(CellText text, char *out);

/* A whole row, for the few that are looked at closely. */
typedef struct {
    CellText text;        /* without its line end */
    LIST(CellText) cells; /* unquoted and trimmed; cut off just past MAX_COLUMNS */
    size_t filled;        /* how many are not empty */
    size_t used;          /* how many there are up to the last of those */
    bool starts_quoted;
} Record;

/* Returns the start of the next record, or NULL as `scan_field` does. */
const char *scan_record(Arena *arena, const Scanner *scanner, const char *at, Record *record);

#endif
