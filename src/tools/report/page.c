#include "tools/report/page.h"

#include <math.h>

#include "base/render.h"

static const char style[] = {
#include "src/tools/report/style.inc"
    0};

const char *html(Arena *arena, const char *text)
{
    Text out = {.arena = arena};
    for (const char *at = string_escaped(arena, text); *at; at++) {
        if (*at == '<' || *at == '>' || *at == '&' || *at == '"' || *at == '\'')
            text_addf(&out, "&#%d;", *at);
        else
            text_add_bytes(&out, at, 1);
    }
    return text_string(&out);
}

Text page_open(Arena *arena, const char *command, const char *title)
{
    Text page = {.arena = arena};
    text_addf(&page,
              "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
              "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
              "<style>\n%s</style>\n",
              style);
    page_element(&page, "title", "netc %s: %s", command, title);
    text_add(&page, "<section>\n");
    page_element(&page, "small", "netc %s", command);
    page_element(&page, "h1", "%s", title);
    return page;
}

const char *page_close(Text *page)
{
    text_add(page, "</section>\n</html>\n");
    return text_string(page);
}

PRINTF_LIKE(3, 0)
static void add_element(Text *page, const char *tag, const char *format, va_list arguments)
{
    Text content = {.arena = page->arena};
    text_addv(&content, format, arguments);
    text_addf(page, "<%s>%s</%s>\n", tag, html(page->arena, text_string(&content)), tag);
}

void page_element(Text *page, const char *tag, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_element(page, tag, format, arguments);
    va_end(arguments);
}

void page_section(Text *page, const char *format, ...)
{
    text_add(page, "</section>\n<section>\n");
    va_list arguments;
    va_start(arguments, format);
    add_element(page, "h2", format, arguments);
    va_end(arguments);
}

void figure_open(Text *page, FigureWidth width, const char *title, const char *note)
{
    text_add(page, width == FIGURE_WHOLE ? "<figure class=\"whole\">" : "<figure>");
    page_element(page, "h3", "%s", title);
    if (note)
        page_element(page, "small", "%s", note);
    text_add(page, "<div>\n");
}

void figure_close(Text *page)
{
    text_add(page, "</div></figure>\n");
}

void table_row(Text *page, const char *name)
{
    text_add(page, "<tr>");
    page_element(page, "th", "%s", name);
}

void table_cell(Text *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_element(page, "td", format, arguments);
    va_end(arguments);
}

void table_bar(Text *page, double value, double spread, double low, double high)
{
    double scale = high > low ? 100 / (high - low) : 0;
    text_addf(page,
              "<td class=\"bar\"><svg><rect class=\"c0\" x=\"%.1f%%\" width=\"%.1f%%\" y=\"2\" "
              "height=\"12\"/>",
              (fmin(value, 0) - low) * scale, fabs(value) * scale);
    if (spread > 0)
        text_addf(page, "<line x1=\"%.1f%%\" x2=\"%.1f%%\" y1=\"8\" y2=\"8\"/>",
                  (value - spread - low) * scale, (value + spread - low) * scale);
    text_add(page, "</svg></td>\n");
}
