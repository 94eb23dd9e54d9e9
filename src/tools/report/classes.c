/* Shows how well a model tells classes apart: confusion matrices, ROC and calibration curves. */
#include "tools/report/sections.h"

enum { MOST_IN_TABLE = 10, MOST_IN_MAP = 200, MISTAKES_LISTED = 10, CALIBRATION_BINS = 10 };

typedef struct {
    const char *const *names;
    size_t size;
    const size_t *counts; /* a row for each actual class */
} Confusion;

static Confusion confusion_of(const Metrics *metrics)
{
    return (Confusion){metrics->classes.names, (size_t)metrics->classes.count, metrics->confusion};
}

void add_confusion(Text *out, const Metrics *metrics)
{
    static const char corner[] = "actual \\ predicted";
    enum { LEAST_WIDTH = 6, GAP = 2 };
    Confusion confusion = confusion_of(metrics);
    if (confusion.size > MOST_IN_TABLE)
        return;
    size_t side = sizeof corner - 1;
    size_t widths[MOST_IN_TABLE];
    for (size_t i = 0; i < confusion.size; i++) {
        size_t width = display_width(confusion.names[i]);
        side = width > side ? width : side;
        widths[i] = GAP + (width > LEAST_WIDTH ? width : LEAST_WIDTH);
    }
    text_addf(out, "\n  %-*s", (int)side, corner);
    for (size_t i = 0; i < confusion.size; i++)
        add_padded(out, confusion.names[i], widths[i], true);
    for (size_t actual = 0; actual < confusion.size; actual++) {
        text_add(out, "\n  ");
        add_padded(out, confusion.names[actual], side, false);
        for (size_t i = 0; i < confusion.size; i++)
            text_addf(out, " %*zu", (int)widths[i] - 1,
                      confusion.counts[actual * confusion.size + i]);
    }
    text_add(out, "\n");
}

void put_confusion(json_t *object, const Metrics *metrics)
{
    Confusion confusion = confusion_of(metrics);
    json_t *matrix = json_array();
    json_put(object, "classes", strings_json(confusion.names, confusion.size));
    json_put(object, "confusion", matrix);
    for (size_t actual = 0; actual < confusion.size; actual++) {
        json_t *row = json_array();
        json_push(matrix, row);
        for (size_t i = 0; i < confusion.size; i++)
            json_push(row, count_json(confusion.counts[actual * confusion.size + i]));
    }
}

/* A cell's share of the rows of its actual class. */
static double share_of_row(Confusion confusion, size_t actual, size_t predicted)
{
    const size_t *row = confusion.counts + actual * confusion.size;
    double total = 0;
    for (size_t i = 0; i < confusion.size && row[predicted] > 0; i++)
        total += (double)row[i];
    return total > 0 ? (double)row[predicted] / total : 0;
}

static void draw_confusion_table(Text *page, Confusion confusion)
{
    figure_open(page, confusion.size > 5 ? FIGURE_WHOLE : FIGURE_HALF, "Confusion matrix",
                "Actual classes run down, and predicted ones across.");
    text_add(page, "<table class=\"confusion\">");
    table_row(page, "");
    for (size_t i = 0; i < confusion.size; i++)
        table_cell(page, confusion.names[i]);
    for (size_t actual = 0; actual < confusion.size; actual++) {
        table_row(page, confusion.names[actual]);
        for (size_t i = 0; i < confusion.size; i++)
            text_addf(page, "<td class=\"%s\" style=\"--share:%.0f%%\">%s</td>",
                      i == actual ? "right" : "wrong",
                      50 * sqrt(share_of_row(confusion, actual, i)),
                      count_text(page->arena, confusion.counts[actual * confusion.size + i]));
    }
    table_close(page);
}

static void draw_confusion_map(Text *page, Confusion confusion)
{
    figure_open(page, FIGURE_HALF, "Confusion matrix",
                "Actual classes run down and predicted ones across, in sorted order. Point at a "
                "square for its count.");
    text_addf(page,
              "<svg viewBox=\"0 0 %zu %zu\" style=\"max-width:360px;outline:1px solid "
              "var(--rule);outline-offset:-1px\">\n",
              confusion.size, confusion.size);
    for (size_t actual = 0; actual < confusion.size; actual++) {
        for (size_t i = 0; i < confusion.size; i++) {
            size_t count = confusion.counts[actual * confusion.size + i];
            if (count == 0)
                continue;
            text_addf(page,
                      "<rect class=\"c%d\" x=\"%zu\" y=\"%zu\" width=\"1\" height=\"1\" "
                      "opacity=\"%.2f\">",
                      i != actual, i, actual,
                      0.15 + 0.85 * sqrt(share_of_row(confusion, actual, i)));
            page_element(page, "title", "%.40s as %.40s: %zu", confusion.names[actual],
                         confusion.names[i], count);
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

static void draw_mistakes(Text *page, Confusion confusion)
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
        table_row(page, confusion.names[cell / confusion.size]);
        page_element(page, "th", "%s", confusion.names[cell % confusion.size]);
        table_cell(page, count_text(page->arena, confusion.counts[cell]));
    }
    table_close(page);
}

/* The probabilities given to classes `first` to `end`, likeliest first.  An index is 1 if the row
 * is of that class, and else 0. */
static Ranks ranked_probabilities(Arena *arena, const Model *model, const Scores *scores,
                                  size_t target, int first, int end)
{
    Ranks all = {0};
    for (size_t row = 0; row < scores->sample.count; row++) {
        const double *chances = scores->sample.answers + row * model->answers.count +
                                model->targets.items[target].probabilities;
        double actual = scores->sample.actuals[row * model->targets.count + target];
        for (int which = first; which < end && !isnan(actual); which++)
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
    ChartSeries *line = chart_series(chart, SERIES_LINE, colour, name);
    /* Corners closer than a pixel are left out. */
    double drawn = -1;
    for (size_t i = 0; i <= ranks.count; i++) {
        double x = passed[0] / totals[0];
        double y = passed[1] / totals[1];
        bool tied = i > 0 && i < ranks.count && ranks.items[i].weight == ranks.items[i - 1].weight;
        if (!tied && (x + y > drawn + 0.003 || i == ranks.count)) {
            series_add(line, x, y);
            drawn = x + y;
        }
        if (i < ranks.count)
            passed[ranks.items[i].index]++;
    }
}

static void draw_calibration(Text *page, Ranks ranks)
{
    Chart chart = {page->arena, "Calibration",
                   "Probabilities on the dashed line come true as often as they say.",
                   .x.title = "predicted probability", .y.title = "share that came true"};
    ChartSeries *line = chart_series(&chart, SERIES_LINE, 0, NULL);
    ChartSeries *dots = chart_series(&chart, SERIES_DOTS, 0, NULL);
    /* A bin is a tenth of the range, or as much more as it takes to hold a few predictions. */
    for (size_t i = 0; i < ranks.count;) {
        double top = ranks.items[i].weight;
        double count = 0;
        double predicted = 0;
        double true_count = 0;
        for (; i < ranks.count &&
               (count < 10 || ranks.items[i].weight > top - 1.0 / CALIBRATION_BINS);
             i++) {
            count++;
            predicted += ranks.items[i].weight;
            true_count += (double)ranks.items[i].index;
        }
        series_add(line, predicted / count, true_count / count);
    }
    dots->dots = line->dots;
    chart_guide(&chart, (Dot){0}, (Dot){.x = 1, .y = 1});
    draw_chart(page, &chart);
}

void draw_class_figures(Text *page, const Model *model, const Scores *scores, size_t target)
{
    const Target *own = &model->targets.items[target];
    int count = own->classes.count;
    Confusion confusion = confusion_of(&scores->model[target]);
    if (count <= MOST_IN_TABLE)
        draw_confusion_table(page, confusion);
    else
        draw_mistakes(page, confusion);
    if (count > MOST_IN_TABLE && count <= MOST_IN_MAP)
        draw_confusion_map(page, confusion);

    int first = positive_class(own) ? own->positive : 0;
    int end = positive_class(own) ? first + 1 : count;
    Ranks pooled = ranked_probabilities(page->arena, model, scores, target, first, end);
    Chart roc = {page->arena, "ROC",
                 "Each class against the rest. The nearer the top left corner, the better.",
                 .x.title = "false positive rate", .y.title = "true positive rate"};
    for (int which = first; which < end && count <= CHART_COLOURS; which++)
        add_roc_line(&roc,
                     ranked_probabilities(page->arena, model, scores, target, which, which + 1),
                     which - first, own->classes.names[which]);
    if (count > CHART_COLOURS)
        add_roc_line(&roc, pooled, 0, "all classes pooled");
    chart_guide(&roc, (Dot){0}, (Dot){.x = 1, .y = 1});
    draw_chart(page, &roc);
    draw_calibration(page, pooled);
}
