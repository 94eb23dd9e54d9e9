#include "data/csv/scanner.h"

#include "data/table/limits.h"

Scanner scanner_new(char separator, const char *end, bool more)
{
    Scanner scanner = {.end = end, .more = more, .separator = separator};
    scanner.stops['\n'] = scanner.stops['\r'] = true;
    scanner.stops['\t'] = separator == BLANKS;
    scanner.stops[(unsigned char)separator] = true;
    return scanner;
}

size_t count_line_ends(CellText text)
{
    size_t count = 0;
    for (const char *at = text.bytes, *end = at + text.length; at < end;) {
        count += is_line_end(*at);
        at = is_line_end(*at) ? past_line_end(at) : at + 1;
    }
    return count;
}

const char *scan_quoted_field(const Scanner *scanner, const char *quote, RawField *field)
{
    /* A closing quote is sought far enough that a field over the limit is named as such. */
    const size_t reach = 2 * (size_t)MAX_FIELD_BYTES;
    bool within_reach = (size_t)(scanner->end - quote) <= reach;
    const char *limit = within_reach ? scanner->end : quote + reach;
    bool escaped = false;
    for (const char *at = quote + 1; at < limit; at += 2) {
        at = memchr(at, '"', (size_t)(limit - at));
        if (!at)
            break;
        if (at[1] != '"') {
            const char *end = field_end(scanner, at + 1);
            *field = (RawField){cell_text_between(quote + 1, at), true, escaped};
            return end ? end : scan_bare_field(scanner, quote, field);
        }
        escaped = true;
    }
    return within_reach && scanner->more ? NULL : scan_bare_field(scanner, quote, field);
}

CellText unescape_field(CellText text, char *out)
{
    size_t length = 0;
    for (size_t i = 0; i < text.length; i += text.bytes[i] == '"' ? 2 : 1)
        out[length++] = text.bytes[i];
    return (CellText){out, length};
}

const char *scan_record(Arena *arena, const Scanner *scanner, const char *at, Record *record)
{
    *record = (Record){.text.bytes = at};
    for (;; at++) {
        RawField field;
        at = scan_field(scanner, at, &field);
        if (!at)
            return NULL;
        if (record->cells.count == 0)
            record->starts_quoted = field.quoted;
        if (record->cells.count <= MAX_COLUMNS) {
            if (field.escaped)
                field.text = unescape_field(field.text, arena_alloc(arena, field.text.length, 1));
            CellText cell = cell_text_trim(field.text);
            LIST_PUSH(arena, record->cells, cell);
            record->filled += cell.length > 0;
            record->used = cell.length ? record->cells.count : record->used;
        }
        if (is_line_end(*at))
            break;
    }
    record->text = cell_text_between(record->text.bytes, at);
    return past_line_end(at);
}
