#include "lsp/position.h"

#include "base/render.h"

/* A character's code units are counted at its first byte. */
static size_t code_units(char byte)
{
    unsigned char bits = (unsigned char)byte;
    return bits >= 0xf0 ? 2 : (bits & 0xc0) != 0x80;
}

size_t utf16_length(const char *text)
{
    size_t units = 0;
    for (; *text; text++)
        units += code_units(*text);
    return units;
}

size_t offset_of_position(const Source *source, size_t line, size_t character)
{
    const char *text = source->text;
    size_t at = 0;
    for (; at < source->length && line > 0; at++)
        line -= ends_line(text + at);
    for (size_t units = 0; at < source->length && text[at] != '\n' && text[at] != '\r'; at++) {
        units += code_units(text[at]);
        if (units > character)
            break;
    }
    return at;
}

static json_t *position_json(const Source *source, size_t offset)
{
    json_int_t line = 0;
    json_int_t character = 0;
    for (const char *at = source->text; at < source->text + offset; at++) {
        line += ends_line(at);
        character = ends_line(at) ? 0 : character + (json_int_t)code_units(*at);
    }
    return json_pack("{sI sI}", "line", line, "character", character);
}

json_t *range_json(Span span)
{
    return json_pack("{so so}", "start", position_json(span.source, span.begin), "end",
                     position_json(span.source, span.end));
}
