#include "pipeline/score/learnt_rows.h"

#include "base/keys.h"
#include "base/render.h"
#include "data/table/dictionary.h"
#include "data/table/overlap.h"
#include "data/table/timeline.h"
#include "pipeline/model/periods.h"

/* A forecast's row is learnt once its nearest target is, so it goes by that one alone. */
static int nearest_horizon(const Schema *columns)
{
    int nearest = INT32_MAX;
    for (int i = 0; i < columns->count; i++)
        if (columns->fields[i].ahead > 0 && columns->fields[i].ahead < nearest)
            nearest = columns->fields[i].ahead;
    return nearest;
}

/* The rows that have a target.  Their series are numbered by the `names` of their keys. */
static TimedRows timed_rows(Arena *arena, const Model *model, const Batch *batch, Dictionary *names)
{
    const Timeline *timeline = batch->timeline;
    uint32_t *series = ARENA_ARRAY(arena, uint32_t, batch->row_count), number = 0;
    const uint32_t *order = timeline->order.items;
    for (size_t i = 0; i < timeline->order.count; i++) {
        if (i == 0 || timeline->ticks[order[i]].series != timeline->ticks[order[i - 1]].series)
            number = (uint32_t)dictionary_add(
                names, cell_text(name_key(arena, timeline_label(arena, timeline, order[i]))));
        series[order[i]] = number;
    }
    TimedRows it = {rows_with_targets(arena, batch, &model->columns, timeline->order), series,
                    .times = timeline->columns.time->numbers};
    RowSet all = rows_in_order(arena, batch->row_count);
    for (int i = 0; i < model->columns.count; i++) {
        const Field *field = &model->columns.fields[i];
        if (field->kind != KIND_NUMBER || field->ahead || i == model->bound->series->time)
            continue;
        double *values = ARENA_ARRAY(arena, double, batch->row_count);
        batch_read(batch, i, all, values, 1);
        LIST_PUSH(arena, it.channels, values);
    }
    return it;
}

static RowSet repeats_in_time(Arena *arena, const Model *model, const Batch *learnt,
                              const Batch *test)
{
    Dictionary *names = dictionary_new(arena);
    TimedRows earlier = timed_rows(arena, model, learnt, names);
    TimedRows later = timed_rows(arena, model, test, names);
    SeriesColumns columns = learnt->timeline->columns;
    size_t count = dictionary_count(names);
    SeriesOverlap by_key = overlap_find(arena, &earlier, &later, count,
                                        columns.keys.count > 0 && series_have_dates(columns));
    RowSet copies = overlap_of_copies(arena, &earlier, &later, count);
    return rows_joined(arena, by_key.repeats, rows_without(arena, copies, by_key.repeats));
}

static uint64_t *hashes_in_order(Arena *arena, const Model *model, const Batch *batch)
{
    uint64_t *hashes = ARENA_ARRAY(arena, uint64_t, batch->timeline->order.count);
    int nearest = nearest_horizon(&model->columns);
    for (int i = 0; i < model->columns.count; i++)
        if (model->columns.fields[i].ahead <= nearest)
            batch_hash(batch, batch->timeline->order, i, i + 1, hashes);
    return hashes;
}

/* With no time, rows recur by chance.  So one counts only if all before it in its series do, and
 * only if the learnt rows are mostly distinct, as those of a coarse sensor are not. */
static RowSet repeated_starts(Arena *arena, const Model *model, const Batch *learnt,
                              const Batch *test)
{
    size_t count = learnt->timeline->order.count;
    const uint64_t *hashes = hashes_in_order(arena, model, learnt);
    KeyIndex seen = keys_new(arena, count);
    for (size_t i = 0; i < count; i++)
        keys_add(seen, hashes[i]);
    hashes = hashes_in_order(arena, model, test);
    RowSet order = test->timeline->order;
    LIST(uint32_t) copies = {0};
    bool goes_on = false;
    for (size_t i = 0; 10 * keys_count(seen) > 9 * count && i < order.count; i++) {
        goes_on = (goes_on || test->timeline->ticks[order.items[i]].known == 1) &&
                  keys_find(seen, hashes[i]) != HASH_ABSENT;
        if (goes_on)
            LIST_PUSH(arena, copies, order.items[i]);
    }
    return (RowSet){copies.items, copies.count};
}

/* Those rows, and the ones whose windows reach back to any. */
static RowSet with_straddlers(Arena *arena, const Batch *batch, RowSet repeats, int window)
{
    bool *is_repeat = ARENA_ARRAY(arena, bool, batch->row_count);
    for (size_t i = 0; i < repeats.count; i++)
        is_repeat[repeats.items[i]] = true;
    RowSet order = batch->timeline->order;
    LIST(uint32_t) rows = {0};
    int first_clear = 0;
    for (size_t i = 0; i < order.count; i++) {
        int step = batch->timeline->ticks[order.items[i]].known;
        first_clear = is_repeat[order.items[i]] ? step + window : step == 1 ? 0 : first_clear;
        if (step < first_clear)
            LIST_PUSH(arena, rows, order.items[i]);
    }
    return (RowSet){rows.items, rows.count};
}

bool skip_learnt_rows(RowSource *source, const Model *model, const Table *training)
{
    Arena *arena = arena_new(source->arena);
    const Series *series = model->bound->series;
    Batch learnt = batch_of_table(arena, training, &model->columns);
    RowSet repeats = (series->time != NO_FIELD ? repeats_in_time : repeated_starts)(
        arena, model, &learnt, &source->batch);
    size_t before = source->waiting.count;
    source->waiting = rows_without(source->arena, source->waiting,
                                   with_straddlers(arena, &source->batch, repeats, series->window));
    if (source->waiting.count == 0)
        diag_help(diag_error(source->diags, NO_SPAN, "%s only repeats rows of %s",
                             source->batch.name, training->name),
                  "test on later rows, or on other series; `series` in `data` tells those apart");
    else if (source->waiting.count < before)
        diag_inform(source->diags, NO_SPAN,
                    "%s repeats %s of %s, which serve as history and are not scored",
                    source->batch.name, count_of(arena, repeats.count, "row"), training->name);
    arena_free(arena);
    return source->waiting.count > 0;
}

void skip_training_periods(RowSource *source, const Model *model)
{
    Arena *arena = arena_new(source->arena);
    const Batch *batch = &source->batch;
    RowSet within = rows_in_training_periods(arena, model, batch);
    if (within.count > 0) {
        RowSet others =
            rows_without(source->arena, source->waiting,
                         with_straddlers(arena, batch, within, model->bound->series->window));
        if (rows_with_targets(arena, batch, &model->columns, others).count > 0) {
            source->waiting = others;
            diag_inform(source->diags, NO_SPAN,
                        "%s has %s from the period of training, which serve as history and are "
                        "not scored",
                        batch->name, count_of(arena, within.count, "row"));
        }
    }
    arena_free(arena);
}

void warn_of_training_periods(const RowSource *source, const Model *model)
{
    Arena *arena = arena_new(source->arena);
    RowSet within = rows_in_training_periods(arena, model, &source->batch);
    size_t count = source->waiting.count - rows_without(arena, source->waiting, within).count;
    if (count > 0)
        diag_help(diag_warning(source->diags, NO_SPAN,
                               "%s has %s from the period of training, so these scores may flatter "
                               "the model",
                               source->batch.name, count_of(arena, count, "scored row")),
                  "for true scores, give `eval` later rows, or other series");
    arena_free(arena);
}
