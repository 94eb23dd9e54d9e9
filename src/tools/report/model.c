/* A model drawn: its lines as chains of stages, and its dense layers as columns of units. */
#include <math.h>

#include "base/render.h"
#include "tools/report/sections.h"

enum { LINES_SHOWN = 30, NAMES_SHOWN = 4, STAGES_SHOWN = 24, LAYERS_DRAWN = 10, UNITS_DRAWN = 9 };
enum { WIDTH = 440, HEIGHT = 240, UNIT_GAP = 22 };

static void add_chain(Text *page, const char *start, const Pipeline *stages)
{
    text_add(page, "<p class=\"flow\">");
    page_element(page, "b", "%s", start);
    for (size_t i = 0; i < stages->count && i <= STAGES_SHOWN; i++) {
        text_add(page, "&rarr;&nbsp;");
        page_element(page, "span", "%.200s",
                     i < STAGES_SHOWN ? call_summary(page->arena, stages->items[i]) : "...");
    }
    text_add(page, "</p>\n");
}

static const char *columns_of(Arena *arena, const Line *line)
{
    Text names = {.arena = arena};
    text_addf(&names, "%s%s", line->name ? line->name : "", line->name ? ", from " : "");
    for (size_t i = 0; i < line->selectors.count && i < NAMES_SHOWN; i++)
        text_addf(&names, "%s%s", i ? ", " : "", line->selectors.items[i].name);
    if (line->selectors.count > NAMES_SHOWN)
        text_addf(&names, " and %s more", count_text(arena, line->selectors.count - NAMES_SHOWN));
    return text_string(&names);
}

static void add_lines(Text *page, const char *title, const Lines *lines)
{
    page_element(page, "small", "%s", title);
    for (size_t i = 0; i < lines->count && i < LINES_SHOWN; i++)
        add_chain(page, columns_of(page->arena, &lines->items[i]), &lines->items[i].stages);
    if (lines->count > LINES_SHOWN)
        page_element(page, "p", "and %s",
                     count_of(page->arena, lines->count - LINES_SHOWN, "more line"));
}

/* A column of circles, which stand for more units when there are many. */
typedef struct {
    int width, circles;
    double x;
} Stack;

static double circle_y(Stack stack, int circle)
{
    return (HEIGHT - 30) / 2.0 + (circle - (stack.circles - 1) / 2.0) * UNIT_GAP;
}

static void draw_stacks(Text *page, Stack *stacks, size_t count)
{
    text_addf(page,
              "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"Network\">\n<path "
              "class=\"links\" d=\"",
              WIDTH, HEIGHT);
    for (size_t i = 0; i < count; i++) {
        stacks[i].x = WIDTH * ((double)i + 0.5) / (double)count;
        stacks[i].circles =
            (int)fmin(fmin(stacks[i].width, 2 + log2(stacks[i].width)), UNITS_DRAWN);
        for (int to = 0; i > 0 && to < stacks[i].circles; to++)
            for (int from = 0; from < stacks[i - 1].circles; from++)
                text_addf(page, "M%.0f %.0fL%.0f %.0f", stacks[i - 1].x,
                          circle_y(stacks[i - 1], from), stacks[i].x, circle_y(stacks[i], to));
    }
    text_add(page, "\"/>\n");
    for (size_t i = 0; i < count; i++) {
        for (int circle = 0; circle < stacks[i].circles; circle++)
            text_addf(page, "<circle class=\"c%d\" cx=\"%.0f\" cy=\"%.0f\" r=\"6\"/>",
                      i == 0 ? 2 : i + 1 == count, stacks[i].x, circle_y(stacks[i], circle));
        text_addf(page, "<text x=\"%.0f\" y=\"%d\">%d</text>\n", stacks[i].x, HEIGHT - 8,
                  stacks[i].width);
    }
    text_add(page, "</svg>\n");
}

static void add_network(Text *page, const Model *model)
{
    Stack stacks[LAYERS_DRAWN + 2] = {{.width = model->network_input_width}};
    size_t count = 1;
    size_t hidden = 0;
    for (size_t i = 0; i < model->inventory.layers.count; i++)
        if (call_has(model->inventory.layers.items[i].call, TRAIT_HIDDEN) &&
            ++hidden <= LAYERS_DRAWN)
            stacks[count++].width = model->inventory.layers.items[i].width;
    stacks[count++].width = model->network_output_width;

    Text note = {.arena = page->arena};
    text_addf(&note, "Units in each layer; %s in all",
              count_of(page->arena, model_parameter_count(model), "parameter"));
    if (model->member_count > 1)
        text_addf(&note, ", in %d such networks, which are averaged", model->member_count);
    if (hidden > LAYERS_DRAWN)
        text_addf(&note, ". The first %d of %zu hidden layers are drawn", LAYERS_DRAWN, hidden);
    text_add(&note, ".");
    figure_open(page, FIGURE_HALF, "Network", text_string(&note));
    draw_stacks(page, stacks, count);
    figure_close(page);
}

void add_model(Text *page, const Model *model)
{
    const Program *program = &model->bound->program;
    page_section(page, "The model");
    figure_open(page, FIGURE_WHOLE, "Pipeline", NULL);
    add_lines(page, "inputs", &program->inputs);
    page_element(page, "small", "network");
    add_chain(page, count_of(page->arena, (size_t)model->network_input_width, "input"),
              &program->network);
    add_lines(page, "outputs", &program->outputs);
    figure_close(page);
    add_network(page, model);
}
