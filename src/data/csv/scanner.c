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

/* The first quote from `at` on that no backslash escapes, or else the line's end. */
static const char *find_unescaped_quote(const char *at)
{
    while (*at != '"' && !is_line_end(*at))
        at += *at == '\\' && !is_line_end(at[1]) ? 2 : 1;
    return at;
}

/* The quote at `at` follows a backslash.  It is escaped, as in "3\", steel", if the field then
 * closes on this line and leaves no stray quote.  Otherwise, as in "C:\", this returns NULL. */
static const char *find_close_past_backslash(const Scanner *scanner, const char *at)
{
    const char *run = at;
    while (run[-1] == '\\')
        run--;
    const char *close = find_unescaped_quote(run);
    if (close == at || *close != '"' || !field_end(scanner, close + 1))
        return NULL;
    const char *next = find_unescaped_quote(close + 1), *before = next - 1;
    while (*before != scanner->separator && (*before == ' ' || *before == '\t'))
        before--;
    bool opens =
        *before == scanner->separator || (scanner->separator == BLANKS && before < next - 1);
    return *next != '"' || opens ? close : NULL;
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
        const char *close =
            at[-1] == '\\' && !escaped ? find_close_past_backslash(scanner, at) : NULL;
        if (close) {
            *field = (RawField){cell_text_between(quote + 1, close), true, true};
            return field_end(scanner, close + 1);
        }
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
    for (size_t i = 0; i < text.length; i++) {
        bool quote = text.bytes[i] == '"';
        if (quote && i + 1 < text.length && text.bytes[i + 1] == '"')
            i++;
        else if (quote)
            length--; /* it takes the place of its backslash */
        out[length++] = text.bytes[i];
    }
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
