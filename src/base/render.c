#include "base/render.h"

#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#include "runtime/counts.h"

/* In cells.  Of a longer line, a window is shown that starts a little before the caret. */
enum { WINDOW_WIDTH = 110, WINDOW_LEAD = 40 };

#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define HELP_STYLE "\033[1;32m"
#define PLAIN "\033[0m"

static const struct {
    const char *label, *style;
} severities[] = {
    [SEVERITY_ERROR] = {"error", "\033[1;31m"},
    [SEVERITY_WARNING] = {"warning", "\033[1;35m"},
    [SEVERITY_NOTE] = {"note", "\033[1;36m"},
};

/* One character, or one invalid byte, as it is shown. */
typedef struct {
    size_t size, width;
    char shown[16];
} Glyph;

bool is_hidden_character(int32_t code)
{
    /* The two joiners are part of ordinary words in many scripts. */
    if (code == 0x200c || code == 0x200d)
        return false;
    utf8proc_category_t category = utf8proc_category(code);
    return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
           category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

static Glyph read_glyph(const char *at, const char *end)
{
    utf8proc_int32_t code;
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)at, end - at, &code);
    Glyph glyph = {.size = size > 0 ? (size_t)size : 1};
    if (size > 0 && !is_hidden_character(code)) {
        memcpy(glyph.shown, at, glyph.size);
        glyph.width = (size_t)utf8proc_charwidth(code);
        return glyph;
    }
    if (glyph.size > 1)
        snprintf(glyph.shown, sizeof glyph.shown, "\\u{%x}", (unsigned)code);
    else if (*at == '\n' || *at == '\r' || *at == '\t')
        snprintf(glyph.shown, sizeof glyph.shown, "\\%c",
                 *at == '\n'   ? 'n'
                 : *at == '\r' ? 'r'
                               : 't');
    else
        snprintf(glyph.shown, sizeof glyph.shown, "\\x%02x", (unsigned char)*at);
    glyph.width = strlen(glyph.shown);
    return glyph;
}

/* In a quoted line a tab is layout, of a width that the caret can match. */
static Glyph read_source_glyph(const char *at, const char *end)
{
    return *at == '\t' ? (Glyph){1, 4, "    "} : read_glyph(at, end);
}

static size_t width_between(const char *at, const char *end,
                            Glyph (*read)(const char *, const char *))
{
    size_t width = 0;
    while (at < end) {
        Glyph glyph = read(at, end);
        width += glyph.width;
        at += glyph.size;
    }
    return width;
}

void render_escaped(Text *out, const char *bytes, size_t length)
{
    for (const char *end = bytes + length; bytes < end;) {
        Glyph glyph = read_glyph(bytes, end);
        text_add(out, glyph.shown);
        bytes += glyph.size;
    }
}

const char *string_escaped(Arena *arena, const char *string)
{
    Text text = {.arena = arena};
    render_escaped(&text, string, strlen(string));
    return text_string(&text);
}

size_t display_width(const char *string)
{
    return width_between(string, string + strlen(string), read_glyph);
}

/* The line that a span starts on, and the part of it that the span covers. */
typedef struct {
    size_t number;
    const char *start, *mark, *mark_end, *end;
} SourceLine;

static SourceLine find_line(Span span)
{
    const char *text = span.source->text;
    SourceLine line = {.number = 1, .start = text, .mark = text + span.begin};
    if (span.begin >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
        line.start += 3;
    for (const char *at = line.start; at < line.mark; at++) {
        if (ends_line(at)) {
            line.number++;
            line.start = at + 1;
        }
    }
    line.end = line.mark;
    while (line.end < text + span.source->length && *line.end != '\n' && *line.end != '\r')
        line.end++;
    line.mark_end = text + span.end < line.end ? text + span.end : line.end;
    return line;
}

Position span_position(Span span)
{
    SourceLine line = find_line(span);
    Position position = {line.number, 1};
    for (const char *at = line.start; at < line.mark; at += read_glyph(at, line.mark).size)
        position.column++;
    return position;
}

typedef struct {
    Text *out;
    bool colour, quotes_source;
} Pen;

static void set_style(Pen pen, const char *style)
{
    if (pen.colour)
        text_add(pen.out, style);
}

/* Narrow a long line to the part around its mark. */
static SourceLine window_of(SourceLine line)
{
    if (width_between(line.start, line.end, read_source_glyph) <= WINDOW_WIDTH)
        return line;
    for (size_t lead = width_between(line.start, line.mark, read_source_glyph);
         lead > WINDOW_LEAD;) {
        Glyph glyph = read_source_glyph(line.start, line.mark);
        lead -= glyph.width;
        line.start += glyph.size;
    }
    const char *end = line.start;
    for (size_t width = 0; end < line.end && width < WINDOW_WIDTH;) {
        Glyph glyph = read_source_glyph(end, line.end);
        width += glyph.width;
        end += glyph.size;
    }
    line.end = end;
    line.mark_end = SMALLER(line.mark_end, end);
    return line;
}

static void add_excerpt(Pen pen, Span span, const char *style)
{
    SourceLine whole = find_line(span);
    SourceLine line = window_of(whole);
    const char *cut = line.start > whole.start ? "..." : "";
    int digits = snprintf(NULL, 0, "%zu", line.number);

    set_style(pen, FAINT);
    text_addf(pen.out, "  %zu |", line.number);
    set_style(pen, PLAIN);
    text_addf(pen.out, "%s%s", line.start < line.end ? " " : "", cut);
    for (const char *at = line.start; at < line.end;) {
        Glyph glyph = read_source_glyph(at, line.end);
        text_add(pen.out, glyph.shown);
        at += glyph.size;
    }
    text_add(pen.out, line.end < whole.end ? "...\n" : "\n");

    size_t indent = strlen(cut) + width_between(line.start, line.mark, read_source_glyph);
    set_style(pen, FAINT);
    text_addf(pen.out, "  %*s | %*s", digits, "", (int)indent, "");
    set_style(pen, PLAIN);
    set_style(pen, style);
    text_add(pen.out, "^");
    for (size_t n = width_between(line.mark, line.mark_end, read_source_glyph); n > 1; n--)
        text_add(pen.out, "~");
    set_style(pen, PLAIN);
    text_add(pen.out, "\n");
}

static void add_labelled(Pen pen, const char *label, const char *style, const char *message)
{
    set_style(pen, style);
    text_addf(pen.out, "%s:", label);
    set_style(pen, PLAIN);
    text_add(pen.out, " ");
    render_escaped(pen.out, message, strlen(message));
    text_add(pen.out, "\n");
}

static void add_remark(Pen pen, Severity severity, Remark remark)
{
    const Source *source = remark.span.source;
    if (source) {
        Position position = span_position(remark.span);
        set_style(pen, BOLD);
        render_escaped(pen.out, source->name, strlen(source->name));
        text_addf(pen.out, ":%zu:%zu: ", position.line, position.column);
    }
    add_labelled(pen, severities[severity].label, severities[severity].style, remark.text);
    if (source && pen.quotes_source)
        add_excerpt(pen, remark.span, severities[severity].style);
}

static void add_diagnostic(Pen pen, const Diag *diag)
{
    add_remark(pen, diag->severity, diag->message);
    for (size_t i = 0; i < diag->notes.count; i++)
        add_remark(pen, SEVERITY_NOTE, diag->notes.items[i]);
    if (diag->help)
        add_labelled(pen, "help", HELP_STYLE, diag->help);
}

void render_diagnostic(Text *out, const Diag *diag, bool colour)
{
    add_diagnostic((Pen){out, colour, .quotes_source = true}, diag);
}

void render_brief(Text *out, const Diag *diag, bool colour)
{
    add_diagnostic((Pen){out, colour, .quotes_source = false}, diag);
}

const char *count_text(Arena *arena, size_t count)
{
    if (count < 1000)
        return string_format(arena, "%zu", count);
    return string_format(arena, "%s,%03zu", count_text(arena, count / 1000), count % 1000);
}

const char *count_of(Arena *arena, size_t count, const char *noun)
{
    return string_format(arena, "%s %s%s", count_text(arena, count), noun, plural_ending(count));
}
