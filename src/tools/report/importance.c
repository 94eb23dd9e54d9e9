/* Shows which columns a model relies on, as bars. */
#include <string.h>

#include "runtime/counts.h"
#include "tools/report/sections.h"

enum {
    BAR_WIDTH = 30,
    NAME_WIDTH = 26,
    VALUE_WIDTH = 10,
    COLUMNS_ON_PAGE = 12,
    COLUMNS_FOLDED = 100
};

void add_fitted(Text *out, const char *text, size_t width, bool align_right)
{
    enum { MOST_BYTES_IN_CELL = 4, CONTINUATION_MASK = 0xc0, CONTINUATION = 0x80 };
    const char *shown = text;
    for (size_t length = strnlen(text, MOST_BYTES_IN_CELL * width); display_width(shown) > width;
         length--)
        if ((text[length] & CONTINUATION_MASK) != CONTINUATION)
            shown = string_format(out->arena, "%.*s~", (int)length, text);
    add_padded(out, shown, width, align_right);
}

size_t widened(size_t width, const char *name)
{
    size_t needed = SMALLER(display_width(name), NAME_WIDTH);
    return LARGER(needed, width);
}

static void add_bar(Text *out, double share, bool colour)
{
    static const char bar[BAR_WIDTH + 1] = "##############################";
    int length = share > 0 ? (int)lround(BAR_WIDTH * fmin(share, 1)) : 0;
    if (length > 0)
        text_addf(out, colour ? "  \033[36m%.*s\033[0m" : "  %.*s", length, bar);
}

void add_importance_bars(Text *out, const Ranking *ranking, size_t most, bool colour)
{
    const Importance *columns = ranking->columns.items;
    size_t count = SMALLER(ranking->columns.count, most);
    const Importance *first = columns;
    for (size_t i = 1; i < count; i++)
        first = columns[i].mean > first->mean ? &columns[i] : first;
    double scale = fmax(first->mean, first->spread);
    size_t name_width = 0;
    int spread_width = 0;
    for (size_t i = 0; i < count; i++) {
        name_width = widened(name_width, columns[i].field->name);
        int width = (int)strlen(number_text(out->arena, columns[i].spread, scale));
        if (columns[i].spread > 0 && width > spread_width)
            spread_width = width;
    }
    for (size_t i = 0; i < count; i++) {
        text_add(out, "  ");
        add_fitted(out, columns[i].field->name, name_width, false);
        text_addf(out, " %*s", VALUE_WIDTH, number_text(out->arena, columns[i].mean, scale));
        if (spread_width > 0)
            text_addf(out, " +- %*s", spread_width,
                      number_text(out->arena, columns[i].spread, scale));
        add_bar(out, first->mean > 0 ? columns[i].mean / first->mean : 0, colour);
        text_add(out, "\n");
    }
}

static void draw_bars(Text *page, const char *heading, const Ranking *ranking, size_t first,
                      size_t end)
{
    const Importance *columns = ranking->columns.items;
    BarScale scale = {0};
    for (size_t i = 0; i < ranking->columns.count; i++)
        scale = bar_scale_with(bar_scale_with(scale, columns[i].mean - columns[i].spread),
                               columns[i].mean + columns[i].spread);
    text_addf(page, "<table class=\"ranking\"><tr><th>%s<td><td>rise", heading);
    for (size_t i = first; i < end && i < ranking->columns.count; i++) {
        table_row(page, columns[i].field->name);
        table_bar(page, scale, columns[i].mean, columns[i].spread);
        table_cell(page, number_text(page->arena, columns[i].mean, scale.high));
    }
    text_add(page, "</table>");
}

void draw_importance(Text *page, const Explanation *explanation, size_t target)
{
    Arena *arena = page->arena;
    const Ranking *ranking = &explanation->rankings[target];
    figure_open(page, FIGURE_HALF, "Importance",
                string_format(arena,
                              "How far the %s on %s rises from %s when a column is shuffled%s. "
                              "Whiskers show how shuffles differ.",
                              score_label(ranking->metric),
                              count_of(arena, explanation->sample_count,
                                       explanation->counts_windows ? "window" : "row"),
                              score_text(arena, ranking->error, false),
                              explanation->has_histories ? ", with its history" : ""));
    draw_bars(page, "column", ranking, 0, COLUMNS_ON_PAGE);
    if (ranking->columns.count > COLUMNS_ON_PAGE) {
        size_t end = SMALLER(ranking->columns.count, COLUMNS_ON_PAGE + COLUMNS_FOLDED);
        fold_open(page, count_of(arena, end - COLUMNS_ON_PAGE, "more column"));
        draw_bars(page, "column", ranking, COLUMNS_ON_PAGE, end);
        fold_close(page);
    }
    figure_close(page);
}

void draw_lag_importance(Text *page, const Explanation *explanation, size_t target)
{
    figure_open(page, FIGURE_HALF, "Importance by lag",
                "The same when only those steps of the history are shuffled, within each series. "
                "Lag 0 is the step from which the forecast is made.");
    draw_bars(page, "steps", &explanation->by_lag[target], 0, SIZE_MAX);
    figure_close(page);
}
