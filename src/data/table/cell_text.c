#include "data/table/cell_text.h"

#include "base/arena.h"

static bool matches(const char *bytes, const char *piece, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (ascii_lower(bytes[i]) != piece[i])
            return false;
    return true;
}

bool cell_text_take(CellText *text, const char *piece)
{
    size_t length = strlen(piece);
    if (length > text->length || !matches(text->bytes, piece, length))
        return false;
    text->bytes += length;
    text->length -= length;
    return true;
}

bool cell_text_take_last(CellText *text, const char *piece)
{
    size_t length = strlen(piece);
    if (length > text->length || !matches(text->bytes + text->length - length, piece, length))
        return false;
    text->length -= length;
    return true;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\0' || (c >= '\t' && c <= '\r');
}

static bool take_wide_blank(CellText *text, char edge, bool (*take)(CellText *, const char *))
{
    static const char *const blanks[] = {"\u00a0", "\u2009", "\u200b",
                                         "\u202f", "\u3000", "\ufeff"};
    for (size_t i = 0; (edge & 0x80) && i < COUNT_OF(blanks); i++)
        if (take(text, blanks[i]))
            return true;
    return false;
}

CellText cell_text_trim(CellText text)
{
    while (text.length) {
        char first = text.bytes[0], last = text.bytes[text.length - 1];
        if (is_blank(last))
            text.length--;
        else if (is_blank(first))
            text = (CellText){text.bytes + 1, text.length - 1};
        else if (!take_wide_blank(&text, first, cell_text_take) &&
                 !take_wide_blank(&text, last, cell_text_take_last))
            break;
    }
    return text;
}

Sighting sighting_of(CellText text, size_t line)
{
    static const char ellipsis[] = "...";
    Sighting sighting = {.line = line};
    size_t length = text.length;
    if (length >= sizeof sighting.text) {
        length = sizeof sighting.text - sizeof ellipsis;
        while (length && (text.bytes[length] & 0xc0) == 0x80)
            length--;
        memcpy(sighting.text + length, ellipsis, sizeof ellipsis);
    }
    for (size_t i = 0; i < length; i++)
        sighting.text[i] = (char)((unsigned char)text.bytes[i] < ' ' ? ' ' : text.bytes[i]);
    return sighting;
}
