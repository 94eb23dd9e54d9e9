#include "data/csv/write.h"

#include <math.h>

#include "base/bytes.h"
#include "data/table/value.h"

/* A spreadsheet runs what starts with one of these, even after blanks; but -5 is just a number. */
static bool could_run(CellText text)
{
    if (text.length && (*text.bytes == '\t' || *text.bytes == '\r'))
        return true;
    text = cell_text_trim(text);
    if (text.length == 0)
        return false;
    CellValue value;
    bool signed_text = *text.bytes == '+' || *text.bytes == '-';
    return signed_text
               ? text.length > 1 && !(parse_number(text, 0, &value) && isfinite(value.number))
               : *text.bytes == '=' || *text.bytes == '@';
}

/* The bytes of the control code that `text` starts with, or 0.  Tabs and line ends are text. */
static size_t control_length(const unsigned char *text, size_t length)
{
    if (*text == 0xc2)
        return length > 1 && text[1] >= 0x80 && text[1] < 0xa0 ? 2 : 0;
    return (*text < ' ' && *text != '\t' && *text != '\n' && *text != '\r') || *text == 0x7f;
}

static char *put_spelt_out(char *out, unsigned char code)
{
    static const char digits[] = "0123456789abcdef";
    return put_bytes(out, (char[]){'\\', 'x', digits[code >> 4], digits[code & 0xf]}, 4);
}

char *csv_put_text(char *out, const char *text, size_t length, bool verbatim)
{
    /* Some spreadsheets split at semicolons and tabs, which could start a formula in mid-cell. */
    static const bool special[256] = {
        [','] = 1, ['"'] = 1, ['\n'] = 1, ['\r'] = 1, [';'] = 1, ['\t'] = 1};
    bool quoted = length && (text[0] == ' ' || text[length - 1] == ' ');
    for (size_t i = 0; i < length; i++)
        quoted |= special[(unsigned char)text[i]];
    if (quoted)
        *out++ = '"';
    if (!verbatim && could_run((CellText){text, length}))
        *out++ = '\'';
    for (size_t i = 0; i < length; i++) {
        size_t control = verbatim ? 0 : control_length((const unsigned char *)text + i, length - i);
        if (control) {
            i += control - 1;
            out = put_spelt_out(out, (unsigned char)text[i]);
            continue;
        }
        *out++ = text[i];
        if (text[i] == '"')
            *out++ = '"';
    }
    if (quoted)
        *out++ = '"';
    return out;
}

const char *csv_text(Arena *arena, const char *text, bool verbatim)
{
    char *cell = ARENA_ARRAY(arena, char, CSV_TEXT_ROOM(strlen(text)) + 1);
    *csv_put_text(cell, text, strlen(text), verbatim) = '\0';
    return cell;
}
