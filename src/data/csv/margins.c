#include "data/csv/margins.h"

#include "data/csv/scanner.h"
#include "data/table/value.h"

/* Whether `text` starts with `pattern`, in which a 0 stands for any digit. */
static bool starts_like(CellText text, const char *pattern)
{
    for (size_t i = 0; pattern[i]; i++)
        if (i == text.length ||
            (pattern[i] == '0' ? !ascii_is_digit(text.bytes[i]) : text.bytes[i] != pattern[i]))
            return false;
    return true;
}

/* The stamp of Arduino's monitor, of PlatformIO's, or of a terminal: `[2024-01-31 13:30:00] `. */
static CellText stamp_of(CellText line)
{
    static const char *const arrows[] = {"00:00:00.000 ->", "00:00:00.000 >"};
    cell_text_take(&line, "\ufeff");
    for (size_t i = 0; i < COUNT_OF(arrows); i++)
        if (starts_like(line, arrows[i]))
            return (CellText){line.bytes, strlen(arrows[i])};
    const char *close = starts_like(line, "[") ? memchr(line.bytes, ']', line.length) : NULL;
    bool stamped = close && (close[1] == ' ' || is_line_end(close[1])) &&
                   parse_value(cell_text_between(line.bytes + 1, close), 0, NULL).has_time;
    return (CellText){line.bytes, stamped ? (size_t)(close + 1 - line.bytes) : 0};
}

static CellText without_semicolons(CellText line)
{
    CellText rest = cell_text_trim(line);
    while (cell_text_take_last(&rest, ";"))
        line = rest = cell_text_trim(rest);
    return line;
}

static bool has_unquoted(CellText line, const char *characters)
{
    bool quoted = false;
    for (size_t i = 0; i < line.length; i++) {
        quoted ^= line.bytes[i] == '"';
        if (!quoted && line.bytes[i] && strchr(characters, line.bytes[i]))
            return true;
    }
    return false;
}

/* Half of the lines are enough, since a header may have been typed in above a single row. */
Margins margins_find(CellText lines)
{
    enum { MOST_LINES = 200 };
    size_t count = 0, stamped = 0, ended = 0;
    bool separates = false, first_stamped = false;
    const char *at = lines.bytes, *end = at + lines.length;
    while (at < end && count < MOST_LINES) {
        CellText line = cell_text_between(at, find_line_end(at));
        at = past_line_end(line.bytes + line.length);
        if (cell_text_trim(line).length == 0)
            continue;
        CellText stamp = stamp_of(line), row = without_semicolons(line);
        first_stamped |= count++ == 0 && stamp.length;

        /* Under a header that has none, a time in brackets is part of the first cell. */
        stamped += stamp.length && (first_stamped || *stamp.bytes != '[');
        ended += row.length < line.length && has_unquoted(row, ",\t| ");
        separates |= has_unquoted(row, ";");
    }
    return (Margins){stamped && 2 * stamped >= count, ended && 2 * ended >= count && !separates};
}

void margins_blank(Margins margins, char *lines, size_t length)
{
    if (!margins.stamp && !margins.semicolon)
        return;
    for (const char *at = lines; at < lines + length;) {
        const char *end = find_line_end(at);
        if (margins.stamp) {
            CellText stamp = stamp_of(cell_text_between(at, end));
            memset(lines + (stamp.bytes - lines), ' ', stamp.length);
        }
        if (margins.semicolon) {
            CellText row = without_semicolons(cell_text_between(at, end));
            for (char *c = lines + (row.bytes + row.length - lines); c < end; c++)
                *c = (char)(*c == ';' ? ' ' : *c);
        }
        at = past_line_end(end);
    }
}
