#include "tools/explain/series_reasons.h"

#include <math.h>

struct SeriesReasons {
    Arena *arena;
    Shapley *shapley;
    const Batch *whole;
    uint32_t next_row;    /* of the whole: none before it is still to come in the stream */
    Attribution **latest; /* for each series, or NULL before its first answer */
};

SeriesReasons *series_reasons_new(Arena *arena, Shapley *shapley, const Batch *whole)
{
    SeriesReasons it = {arena, shapley, whole,
                        .latest = ARENA_ARRAY(arena, Attribution *, whole->timeline->series_count)};
    return ARENA_COPY(arena, SeriesReasons, &it, 1);
}

/* NO_ROW for a line that only a stream counts as a row, such as one of bare separators. */
static uint32_t row_on_line(SeriesReasons *it, size_t line)
{
    const Batch *whole = it->whole;
    while (it->next_row < whole->row_count && batch_line(whole, it->next_row) < line)
        it->next_row++;
    return it->next_row < whole->row_count && batch_line(whole, it->next_row) == line ? it->next_row
                                                                                      : NO_ROW;
}

/* One row's, or with no `from` those of a row that has no answer. */
static void copy_reasons(const SeriesReasons *it, Arena *arena, Attribution *to,
                         const Attribution *from)
{
    const Targets *targets = &it->shapley->permuter->model->targets;
    size_t features = it->shapley->feature_count;
    for (size_t i = 0; i < targets->count; i++) {
        double *room = to[i].contributions;
        to[i] = from ? from[i] : (Attribution){targets->items[i].answer, NAN, .baseline = NAN};
        to[i].contributions = room ? room : ARENA_ARRAY(arena, double, features);
        for (size_t k = 0; k < features; k++)
            to[i].contributions[k] = from ? from[i].contributions[k] : NAN;
    }
}

const Attribution *series_reasons_run(SeriesReasons *it, Arena *arena, const RowSource *stream,
                                      bool *is_due)
{
    const Tick *ticks = it->whole->timeline->ticks;
    size_t count = stream->rows.count, targets = it->shapley->permuter->model->targets.count;
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, count);
    RowSet due = {0};
    uint32_t *due_rows = ARENA_ARRAY(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        rows[i] = row_on_line(it, batch_line(&stream->batch, stream->rows.items[i]));
        is_due[i] = rows[i] != NO_ROW && ticks[rows[i]].is_due;
        if (is_due[i])
            due_rows[due.count++] = rows[i];
    }
    due.items = due_rows;
    const Attribution *fresh = shapley_run(it->shapley, arena, it->whole, due);
    if (!fresh)
        return NULL;

    Attribution *all = ARENA_ARRAY(arena, Attribution, count * targets);
    for (size_t i = 0; i < count; i++) {
        const Tick *tick = rows[i] == NO_ROW ? NULL : &ticks[rows[i]];
        Attribution **latest = tick ? &it->latest[tick->series] : &(Attribution *){0};
        if (is_due[i] && !*latest)
            *latest = ARENA_ARRAY(it->arena, Attribution, targets);
        if (is_due[i] || (*latest && tick->known == 1))
            copy_reasons(it, it->arena, *latest, is_due[i] ? fresh : NULL);
        fresh += is_due[i] ? targets : 0;
        copy_reasons(it, arena, all + i * targets, *latest);
    }
    return all;
}
