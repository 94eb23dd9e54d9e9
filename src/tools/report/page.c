#include "tools/report/page.h"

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

Text *page_open(Arena *arena, const char *command, const char *title)
{
    Text *page = ARENA_COPY(arena, Text, &(Text){.arena = arena}, 1);
    text_addf(page,
              "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
              "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
              "<style>\n%s</style>\n",
              style);
    page_element(page, "title", "netc %s: %s", command, title);
    text_add(page, "<section>\n");
    page_element(page, "small", "netc %s", command);
    page_element(page, "h1", "%s", title);
    return page;
}

void draw_warnings(Text *page, const Diagnostics *diags)
{
    for (size_t i = 0; i < diags->list.count; i++) {
        const Diag *diag = diags->list.items[i];
        if (diag->severity != SEVERITY_WARNING)
            continue;
        text_add(page, "<figure class=\"whole warning\">");
        page_element(page, "h3", "Warning: %s", diag->message.text);
        for (size_t k = 0; k < diag->notes.count; k++)
            page_element(page, "small", "%s", diag->notes.items[k].text);
        if (diag->help)
            page_element(page, "div", "%s", diag->help);
        text_add(page, "</figure>\n");
    }
}

const char *page_close(Text *page)
{
    text_add(page, "</section>\n</html>\n");
    return text_string(page);
}

void page_element(Text *page, const char *tag, const char *format, ...)
{
    const char *content;
    FORMAT_ARGUMENTS(content, page->arena, format);
    text_addf(page, "<%s>%s</%s>\n", tag, html(page->arena, content), tag);
}

void page_section(Text *page, const char *title)
{
    text_add(page, "</section>\n<section>\n");
    page_element(page, "h2", "%s", title);
}

size_t page_target_count(const Report *report, size_t count)
{
    if (count <= TARGETS_SHOWN)
        return count;
    page_element(report->page, "p", "These are the first %d of %zu outputs%s.", TARGETS_SHOWN,
                 count, option_advice(report->diags, "; {json} has them all"));
    return TARGETS_SHOWN;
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

void table_close(Text *page)
{
    text_add(page, "</table>");
    figure_close(page);
}

void table_row(Text *page, const char *name)
{
    text_add(page, "<tr>");
    page_element(page, "th", "%s", name);
}

void table_cell(Text *page, const char *text)
{
    page_element(page, "td", "%s", text);
}

void table_score(Text *page, double value, bool is_share)
{
    table_cell(page, score_text(page->arena, value, is_share));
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
