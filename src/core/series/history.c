#include "core/series/history.h"

#include <string.h>

#include "base/bytes.h"
#include "runtime/counts.h"

History *history_new(Arena *arena, int width, int length)
{
    History history = {arena,
                       .width = width,
                       .length = length,
                       .values = buffer_new(arena),
                       .places = buffer_new(arena),
                       .tails = buffer_new(arena)};
    return ARENA_COPY(arena, History, &history, 1);
}

void history_name(History *history, const char *name, int first_channel)
{
    LIST_PUSH(history->arena, history->names, (HistoryName){name, first_channel});
}

int history_channel(const History *history, const char *name)
{
    const HistoryName *it = history->names.items;
    while (strcmp(it->name, name) != 0)
        it++;
    return it->first_channel;
}

static const Tick *tick_at(const History *history, size_t place)
{
    return &history->timeline->ticks[history->timeline->order.items[place]];
}

/* The skipped steps before a row that could ever be read. */
static size_t skipped_before(const History *history, const Tick *tick)
{
    return tick->known > 1 ? (size_t)SMALLER(tick->steps - 1, history->length) : 0;
}

/* The steps before those that come from an earlier batch. */
static size_t carried_before(const History *history, size_t place)
{
    const Tick *tick = tick_at(history, place);
    bool is_first = place == 0 || tick_at(history, place - 1)->series != tick->series;
    return is_first && tick->known > 1 ? (size_t)SMALLER(tick->known - tick->steps, history->length)
                                       : 0;
}

/* Just past a series' tail. */
static double *tail_end(const History *history, uint32_t series)
{
    return (double *)history->tails->bytes +
           ((size_t)series + 1) * history->length * history->width;
}

void history_lay_out(History *history, const Timeline *timeline, size_t row_count)
{
    history->timeline = timeline;
    RowSet order = timeline->order;
    size_t *places = buffer_reserve(history->places, row_count * sizeof *places);
    size_t width = (size_t)history->width, count = 0;
    for (size_t i = 0; i < order.count; i++) {
        count += carried_before(history, i) + skipped_before(history, tick_at(history, i));
        places[order.items[i]] = count++;
    }
    buffer_reserve(history->values, size_product(count, width * sizeof(double)));
    for (size_t i = 0; i < order.count; i++) {
        const Tick *tick = tick_at(history, i);
        size_t skipped = skipped_before(history, tick) * width;
        size_t carried = carried_before(history, i) * width;
        double *gap = history_step(history, order.items[i]) - skipped;
        for (size_t k = 0; k < skipped; k++)
            gap[k] = NAN;
        if (carried > 0)
            memcpy(gap - carried, tail_end(history, tick->series) - carried, carried * sizeof *gap);
    }
}

void history_smooth(const History *history, int first_channel, const Recall *recall)
{
    RowSet order = history->timeline->order;
    for (size_t i = 0; i < order.count; i++) {
        const Tick *tick = tick_at(history, i);
        double *values = history_step(history, order.items[i]) + first_channel;
        if (tick->known == 1)
            continue;
        const double *means = values - (skipped_before(history, tick) + 1) * history->width;
        for (int channel = 0; channel < recall->channels; channel++)
            values[channel] = recall_smoothed(recall, channel, means[channel], values[channel]);
    }
}

void history_carry(History *history)
{
    RowSet order = history->timeline->order;
    size_t width = (size_t)history->width;
    buffer_reserve(history->tails,
                   history->timeline->series_count * history->length * width * sizeof(double));
    for (size_t i = 0; i < order.count; i++) {
        const Tick *tick = tick_at(history, i);
        if (i + 1 < order.count && tick_at(history, i + 1)->series == tick->series)
            continue;
        size_t kept = (size_t)SMALLER(tick->known, history->length) * width;
        memcpy(tail_end(history, tick->series) - kept,
               history_step(history, order.items[i]) + width - kept, kept * sizeof(double));
    }
}

void history_recall(const History *history, int first_channel, const Recall *recall, RowSet rows,
                    const Tensor *values, void *workspace)
{
    for (size_t first = 0; first < rows.count; first += TRAILS_AT_ONCE) {
        RowSet part = rows_part(rows, first, TRAILS_AT_ONCE);
        Trail trails[TRAILS_AT_ONCE];
        for (size_t i = 0; i < part.count; i++)
            trails[i] =
                (Trail){history_step(history, part.items[i]) + first_channel, history->width,
                        .known = history->timeline->ticks[part.items[i]].known};
        recall_run(recall, trails, (int)part.count, values, first, workspace);
    }
}
