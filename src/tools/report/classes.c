/* Pictures of how well a model tells classes apart. */
#include <math.h>
#include <stdlib.h>

#include "base/render.h"
#include "tools/report/chart.h"
#include "tools/report/sections.h"

enum { MOST_IN_TABLE = 10, MOST_IN_MAP = 200, MISTAKES_LISTED = 10, CALIBRATION_BINS = 10 };

typedef struct {
    const Levels *classes;
    size_t size;
    const size_t *counts; /* a row for each actual class */
} Confusion;

/* Of the rows of that actual class. */
static double *shares_of(Arena *arena, Confusion confusion, size_t actual)
{
    const size_t *row = confusion.counts + actual * confusion.size;
    double *shares = ARENA_ARRAY(arena, double, confusion.size);
    double total = 0;
    for (size_t i = 0; i < confusion.size; i++)
        total += (double)row[i];
    for (size_t i = 0; i < confusion.size && total > 0; i++)
        shares[i] = (double)row[i] / total;
    return shares;
}

static void add_confusion_table(Text *page, Confusion confusion)
{
    figure_open(page, confusion.size > 5 ? FIGURE_WHOLE : FIGURE_HALF, "Confusion matrix",
                "Actual classes run down, and predicted ones across.");
    text_add(page, "<table class=\"confusion\">");
    table_row(page, "");
    for (size_t i = 0; i < confusion.size; i++)
        table_cell(page, "%s", confusion.classes->names[i]);
    for (size_t actual = 0; actual < confusion.size; actual++) {
        const double *shares = shares_of(page->arena, confusion, actual);
        table_row(page, confusion.classes->names[actual]);
        for (size_t i = 0; i < confusion.size; i++)
            text_addf(page, "<td class=\"%s\" style=\"--share:%.0f%%\">%s</td>",
                      i == actual ? "right" : "wrong", 50 * sqrt(shares[i]),
                      count_text(page->arena, confusion.counts[actual * confusion.size + i]));
    }
    text_add(page, "</table>");
    figure_close(page);
}

static void add_confusion_map(Text *page, Confusion confusion)
{
    figure_open(page, FIGURE_HALF, "Confusion matrix",
                "Actual classes run down and predicted ones across, in sorted order. Point at a "
                "square for its count.");
    text_addf(page,
              "<svg viewBox=\"0 0 %zu %zu\" style=\"max-width:360px;outline:1px solid "
              "var(--rule);outline-offset:-1px\">\n",
              confusion.size, confusion.size);
    for (size_t actual = 0; actual < confusion.size; actual++) {
        const double *shares = shares_of(page->arena, confusion, actual);
        for (size_t i = 0; i < confusion.size; i++) {
            if (shares[i] == 0)
                continue;
            text_addf(page,
                      "<rect class=\"c%d\" x=\"%zu\" y=\"%zu\" width=\"1\" height=\"1\" "
                      "opacity=\"%.2f\">",
                      i != actual, i, actual, 0.15 + 0.85 * sqrt(shares[i]));
            page_element(page, "title", "%.40s as %.40s: %zu", confusion.classes->names[actual],
                         confusion.classes->names[i],
                         confusion.counts[actual * confusion.size + i]);
            text_add(page, "</rect>");
        }
    }
    text_add(page, "</svg>\n");
    figure_close(page);
}

/* Something ranked by `weight`, heaviest first and then by `index`. */
typedef struct {
    double weight;
    size_t index;
} Ranked;

typedef LIST(Ranked) Ranks;

static int heaviest_first(const void *a, const void *b)
{
    const Ranked *first = a;
    const Ranked *second = b;
    if (first->weight != second->weight)
        return first->weight < second->weight ? 1 : -1;
    return (first->index > second->index) - (first->index < second->index);
}

static void rank(Ranks ranks)
{
    if (ranks.count > 0)
        qsort(ranks.items, ranks.count, sizeof *ranks.items, heaviest_first);
}

static void add_mistakes(Text *page, Confusion confusion)
{
    Ranks cells = {0};
    for (size_t i = 0; i < confusion.size * confusion.size; i++)
        if (confusion.counts[i] > 0 && i / confusion.size != i % confusion.size)
            LIST_PUSH(page->arena, cells, (Ranked){(double)confusion.counts[i], i});
    rank(cells);
    figure_open(page, FIGURE_HALF, "Commonest mistakes",
                cells.count > 0 ? NULL : "There are none.");
    text_add(page, "<table><tr><th>actual<th>predicted<td>rows");
    for (size_t i = 0; i < cells.count && i < MISTAKES_LISTED; i++) {
        size_t cell = cells.items[i].index;
        table_row(page, confusion.classes->names[cell / confusion.size]);
        page_element(page, "th", "%s", confusion.classes->names[cell % confusion.size]);
        table_cell(page, "%s", count_text(page->arena, confusion.counts[cell]));
    }
    text_add(page, "</table>");
    figure_close(page);
}

/* The probabilities given to classes `first` to `end`, likeliest first.  An index is 1 if the row
 * is of that class, and else 0. */
static Ranks claims(Arena *arena, const Model *model, const Scores *scores, size_t target,
                    int first, int end)
{
    Ranks all = {0};
    for (size_t row = 0; row < scores->sample.count; row++) {
        const double *chances = scores->sample.answers + row * model->answers.count +
                                model->targets.items[target].probabilities;
        double actual = scores->sample.actuals[row * model->targets.count + target];
        for (int which = first; which < end; which++)
            LIST_PUSH(arena, all, (Ranked){chances[which], actual == which});
    }
    rank(all);
    return all;
}

static void add_roc_line(Chart *chart, Ranks ranks, int colour, const char *name)
{
    double totals[2] = {0};
    double passed[2] = {0};
    for (size_t i = 0; i < ranks.count; i++)
        totals[ranks.items[i].index]++;
    Series *line = chart_series(chart, SERIES_LINE, colour, name);
    /* Corners closer than a pixel are left out. */
    double drawn = -1;
    for (size_t i = 0; i <= ranks.count; i++) {
        double x = passed[0] / totals[0];
        double y = passed[1] / totals[1];
        bool tied = i > 0 && i < ranks.count && ranks.items[i].weight == ranks.items[i - 1].weight;
        if (!tied && (x + y > drawn + 0.003 || i == ranks.count)) {
            chart_dot(chart, line, x, y);
            drawn = x + y;
        }
        if (i < ranks.count)
            passed[ranks.items[i].index]++;
    }
}

static void add_calibration(Text *page, Ranks ranks)
{
    Chart chart = {page, "Calibration",
                   "Probabilities on the dashed line come true as often as they say.",
                   .x.title = "predicted probability", .y.title = "share that came true"};
    Series *line = chart_series(&chart, SERIES_LINE, 0, NULL);
    Series *dots = chart_series(&chart, SERIES_DOTS, 0, NULL);
    /* A bin is a tenth of the range, or as much more as it takes to hold a few claims. */
    for (size_t i = 0; i < ranks.count;) {
        double top = ranks.items[i].weight;
        double count = 0;
        double claimed = 0;
        double true_count = 0;
        for (; i < ranks.count &&
               (count < 10 || ranks.items[i].weight > top - 1.0 / CALIBRATION_BINS);
             i++) {
            count++;
            claimed += ranks.items[i].weight;
            true_count += (double)ranks.items[i].index;
        }
        chart_dot(&chart, line, claimed / count, true_count / count);
    }
    dots->dots = line->dots;
    chart_guide(&chart, (Dot){0}, (Dot){.x = 1, .y = 1});
    chart_draw(&chart);
}

void add_class_figures(Text *page, const Model *model, const Scores *scores, size_t target)
{
    const Target *own = &model->targets.items[target];
    int count = own->classes.count;
    Confusion confusion = {&own->classes, (size_t)count, scores->model[target].confusion};
    if (count <= MOST_IN_TABLE)
        add_confusion_table(page, confusion);
    else
        add_mistakes(page, confusion);
    if (count > MOST_IN_TABLE && count <= MOST_IN_MAP)
        add_confusion_map(page, confusion);

    int first = count == 2 ? own->positive : 0;
    int end = count == 2 ? first + 1 : count;
    Ranks pooled = claims(page->arena, model, scores, target, first, end);
    Chart roc = {page, "ROC",
                 "Each class against the rest. The nearer the top left corner, the better.",
                 .x.title = "false positive rate", .y.title = "true positive rate"};
    for (int which = first; which < end && count <= CHART_COLOURS; which++)
        add_roc_line(&roc, claims(page->arena, model, scores, target, which, which + 1),
                     which - first, own->classes.names[which]);
    if (count > CHART_COLOURS)
        add_roc_line(&roc, pooled, 0, "all classes pooled");
    chart_guide(&roc, (Dot){0}, (Dot){.x = 1, .y = 1});
    chart_draw(&roc);
    add_calibration(page, pooled);
}
