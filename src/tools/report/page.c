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

void fold_open(Text *page, const char *title)
{
    text_add(page, "<details>");
    page_element(page, "summary", "%s", title);
    text_add(page, "<section>\n");
}

void fold_close(Text *page)
{
    text_add(page, "</section></details>\n");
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

void table_remarked_row(Text *page, const char *name, const char *remark)
{
    text_addf(page, "<tr><th>%s", html(page->arena, name));
    if (remark)
        page_element(page, "small", "%s", remark);
    text_add(page, "</th>\n");
}

void table_row(Text *page, const char *name)
{
    table_remarked_row(page, name, NULL);
}

void table_cell(Text *page, const char *text)
{
    page_element(page, "td", "%s", text);
}

void table_score(Text *page, double value, bool is_share)
{
    table_cell(page, score_text(page->arena, value, is_share));
}

BarScale bar_scale_with(BarScale scale, double value)
{
    return (BarScale){fmin(scale.low, value), fmax(scale.high, value)};
}

static double percent_along(BarScale scale, double value)
{
    return scale.high > scale.low ? 100 * (value - scale.low) / (scale.high - scale.low) : 0;
}

static void open_bar(Text *page, BarScale scale, double from, double to, int colour)
{
    double start = percent_along(scale, from), end = percent_along(scale, to);
    text_addf(page,
              "<td class=\"bar\"><svg><rect class=\"c%d\" x=\"%.1f%%\" width=\"%.1f%%\" y=\"2\" "
              "height=\"12\"/>",
              colour, fmin(start, end), fabs(end - start));
}

static void add_upright(Text *page, BarScale scale, double value)
{
    double at = percent_along(scale, value);
    text_addf(page, "<line x1=\"%.1f%%\" x2=\"%.1f%%\" y1=\"-3\" y2=\"19\"/></svg></td>\n", at, at);
}

void table_bar(Text *page, BarScale scale, double value, double spread)
{
    open_bar(page, scale, 0, value, 0);
    if (spread > 0)
        text_addf(page, "<line x1=\"%.1f%%\" x2=\"%.1f%%\" y1=\"8\" y2=\"8\"/>",
                  percent_along(scale, value - spread), percent_along(scale, value + spread));
    text_add(page, "</svg></td>\n");
}

void table_step(Text *page, BarScale scale, double from, double to)
{
    open_bar(page, scale, from, to, to > from);
    add_upright(page, scale, from);
}

void table_mark(Text *page, BarScale scale, double value)
{
    text_add(page, "<td class=\"bar\"><svg>");
    add_upright(page, scale, value);
}
