#include "pipeline/score/learnt_rows.h"

#include "base/keys.h"
#include "data/table/overlap.h"
#include "data/table/timeline.h"

/* For each row.  A forecast's is learnt once its nearest target is, so further ones are left out.
 */
static uint64_t *hashes_of(Arena *arena, const Model *model, const Batch *batch)
{
    const Schema *columns = &model->columns;
    int nearest = INT32_MAX;
    for (int i = 0; i < columns->count; i++)
        if (columns->fields[i].ahead > 0 && columns->fields[i].ahead < nearest)
            nearest = columns->fields[i].ahead;
    uint64_t *hashes = ARENA_ARRAY(arena, uint64_t, batch->row_count);
    RowSet all = rows_in_order(arena, batch->row_count);
    for (int i = 0; i < columns->count; i++)
        if (columns->fields[i].ahead <= nearest)
            batch_hash(batch, all, i, i + 1, hashes);
    return hashes;
}

/* Those that have a target. */
static TimedRows timed_rows(Arena *arena, const Model *model, const Batch *batch)
{
    const Timeline *timeline = batch->timeline;
    uint32_t *series = ARENA_ARRAY(arena, uint32_t, batch->row_count);
    for (size_t row = 0; row < batch->row_count; row++)
        series[row] = timeline->ticks[row].series;
    return (TimedRows){rows_with_targets(arena, batch, &model->columns, timeline->order), series,
                       timeline->series_count,
                       timeline->columns.time ? timeline->columns.time->numbers : NULL,
                       hashes_of(arena, model, batch)};
}

/* With no time, rows recur by chance, so one counts only if all before it in its series do, and
 * only if the earlier rows are mostly distinct, as those of a coarse sensor are not. */
static RowSet repeated_starts(Arena *arena, const TimedRows *earlier, const TimedRows *later)
{
    KeyIndex seen = keys_new(arena, earlier->rows.count);
    for (size_t i = 0; i < earlier->rows.count; i++)
        keys_add(seen, earlier->hashes[earlier->rows.items[i]]);
    bool *has_parted = ARENA_ARRAY(arena, bool, later->series_count);
    LIST(uint32_t) copies = {0};
    for (size_t i = 0; 10 * keys_count(seen) > 9 * earlier->rows.count && i < later->rows.count;
         i++) {
        uint32_t row = later->rows.items[i];
        has_parted[later->series[row]] |= keys_find(seen, later->hashes[row]) == HASH_ABSENT;
        if (!has_parted[later->series[row]])
            LIST_PUSH(arena, copies, row);
    }
    return (RowSet){copies.items, copies.count};
}

bool skip_learnt_rows(RowSource *source, const Model *model, const Table *training)
{
    Arena *arena = arena_new(source->arena);
    Batch learnt = batch_of_table(arena, training, &model->columns);
    TimedRows earlier = timed_rows(arena, model, &learnt);
    TimedRows later = timed_rows(arena, model, &source->batch);
    RowSet copies = (earlier.times ? rows_in_overlap : repeated_starts)(arena, &earlier, &later);
    size_t before = source->waiting.count;
    source->waiting = rows_without(source->arena, source->waiting, copies);
    arena_free(arena);
    if (source->waiting.count == 0)
        diag_help(diag_error(source->diags, NO_SPAN, "%s only repeats rows of %s",
                             source->batch.name, training->name),
                  "test on later rows, or on other series");
    else if (source->waiting.count < before)
        diag_inform(source->diags, NO_SPAN,
                    "%s repeats rows of %s, which serve as history and are not scored",
                    source->batch.name, training->name);
    return source->waiting.count > 0;
}
