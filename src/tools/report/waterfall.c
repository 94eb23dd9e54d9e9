#include "tools/report/waterfall.h"

#include <string.h>

enum { MOST_STEPS = 9 };

static int largest_first(const void *left, const void *right)
{
    const WaterfallStep *a = left, *b = right;
    if (fabs(a->contribution) != fabs(b->contribution))
        return fabs(a->contribution) < fabs(b->contribution) ? 1 : -1;
    return strcmp(a->name, b->name);
}

static Waterfall shortened(Arena *arena, Waterfall it)
{
    it.steps.items = ARENA_COPY(arena, WaterfallStep, it.steps.items, it.steps.count);
    qsort(it.steps.items, it.steps.count, sizeof *it.steps.items, largest_first);
    if (it.steps.count <= MOST_STEPS)
        return it;
    WaterfallStep rest = {.name = "all the others"};
    for (size_t i = MOST_STEPS - 1; i < it.steps.count; i++)
        rest.contribution += it.steps.items[i].contribution;
    it.steps.items[MOST_STEPS - 1] = rest;
    it.steps.count = MOST_STEPS;
    return it;
}

/* All of a figure's amounts have the decimals that suit its `span`.  Dates move by days. */
static const char *amount_text(Arena *arena, const Field *answer, double amount, double span,
                               bool is_step)
{
    if (answer->kind == KIND_DATE && !is_step)
        return field_value_text(arena, answer, answer->has_time ? amount : round(amount), 0);
    double factor = answer->role == ANSWER_PROBABILITY ? 100 : 1;
    return string_format(arena, "%s%s%s", is_step && amount > 0 ? "+" : "",
                         number_text(arena, factor * amount, factor * span),
                         factor > 1                  ? "%"
                         : answer->kind == KIND_DATE ? " days"
                                                     : "");
}

static void draw_level(Text *page, const char *name, const char *text, BarScale scale, double value)
{
    text_addf(page, "<tr class=\"level\"><th>%s", name);
    table_mark(page, scale, value);
    table_cell(page, text);
}

void draw_waterfall(Text *page, const Waterfall *waterfall)
{
    Arena *arena = page->arena;
    Waterfall it = shortened(arena, *waterfall);
    BarScale scale = {it.baseline, it.baseline};
    double at = it.baseline;
    for (size_t i = 0; i < it.steps.count; i++)
        scale = bar_scale_with(scale, at += it.steps.items[i].contribution);
    double span = scale.high > scale.low ? scale.high - scale.low : fabs(it.baseline);

    figure_open(page, FIGURE_HALF, it.title, it.answer->name);
    text_add(page, "<table class=\"waterfall\">");
    draw_level(page, "baseline", amount_text(arena, it.answer, it.baseline, span, false), scale,
               at = it.baseline);
    for (const WaterfallStep *step = it.steps.items; step < it.steps.items + it.steps.count;
         step++) {
        table_remarked_row(page,
                           step->value ? string_format(arena, "%s = %s", step->name, step->value)
                                       : step->name,
                           step->remark);
        table_step(page, scale, at, at + step->contribution);
        table_cell(page, amount_text(arena, it.answer, step->contribution, span, true));
        at += step->contribution;
    }
    draw_level(page, "prediction", amount_text(arena, it.answer, it.prediction, span, false), scale,
               at);
    table_close(page);
}
