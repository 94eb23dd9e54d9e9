/* Shows how well a model tells classes apart, as confusion matrices. */
#include "runtime/counts.h"
#include "tools/report/sections.h"

enum { MOST_IN_TABLE = 10, MOST_IN_MAP = 200, MISTAKES_LISTED = 10 };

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
        side = LARGER(width, side);
        widths[i] = GAP + LARGER(width, LEAST_WIDTH);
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

static int heaviest_first(const void *a, const void *b)
{
    const Ranked *first = a;
    const Ranked *second = b;
    if (first->weight != second->weight)
        return first->weight < second->weight ? 1 : -1;
    return (first->index > second->index) - (first->index < second->index);
}

static void draw_mistakes(Text *page, Confusion confusion)
{
    LIST(Ranked) cells = {0};
    for (size_t i = 0; i < confusion.size * confusion.size; i++)
        if (confusion.counts[i] > 0 && i / confusion.size != i % confusion.size)
            LIST_PUSH(page->arena, cells, (Ranked){(double)confusion.counts[i], i});
    if (cells.count > 0)
        qsort(cells.items, cells.count, sizeof *cells.items, heaviest_first);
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
    draw_class_curves(page, model, scores, target);
}
