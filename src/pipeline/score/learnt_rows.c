#include "pipeline/score/learnt_rows.h"

#include "base/keys.h"
#include "data/table/timeline.h"

/* A forecast's row has been learnt once its nearest target has, so further ones are not hashed. */
static uint64_t *hashes_of(Arena *arena, const Model *model, const Batch *batch, RowSet rows)
{
    const Schema *columns = &model->columns;
    int nearest = INT32_MAX;
    for (int i = 0; i < columns->count; i++)
        if (columns->fields[i].ahead > 0 && columns->fields[i].ahead < nearest)
            nearest = columns->fields[i].ahead;
    uint64_t *hashes = ARENA_ARRAY(arena, uint64_t, rows.count);
    for (int i = 0; i < columns->count; i++)
        if (columns->fields[i].ahead <= nearest)
            batch_hash(batch, rows, i, i + 1, hashes);
    return hashes;
}

/* Two recordings may well agree at one time of their own clocks, so a row counts as learnt only if
 * the rows before it in its series were too. */
bool skip_learnt_rows(RowSource *source, const Model *model, const Table *training)
{
    Arena *arena = arena_new(source->arena);
    Batch learnt = batch_of_table(arena, training, &model->columns);
    const uint64_t *hashes = hashes_of(arena, model, &learnt, training->timeline->order);
    KeyIndex seen = keys_new(arena, training->row_count);
    for (size_t i = 0; i < training->timeline->order.count; i++)
        keys_add(seen, hashes[i]);

    /* With no time, the rows of a coarse sensor recur by chance. */
    bool can_tell =
        10 * keys_count(seen) > 9 * training->row_count || model->bound->series->time != NO_FIELD;
    const Timeline *timeline = source->batch.timeline;
    hashes = hashes_of(arena, model, &source->batch, timeline->order);
    LIST(uint32_t) copies = {0};
    for (size_t i = 0, run = 0; can_tell && i < timeline->order.count; i++) {
        uint32_t row = timeline->order.items[i];
        bool goes_on = timeline->ticks[row].known == 1 || run == i;
        if (goes_on && keys_find(seen, hashes[i]) != HASH_ABSENT) {
            LIST_PUSH(arena, copies, row);
            run = i + 1;
        }
    }
    size_t before = source->waiting.count;
    source->waiting =
        rows_without(source->arena, source->waiting, (RowSet){copies.items, copies.count});
    arena_free(arena);
    if (source->waiting.count == 0)
        diag_help(diag_error(source->diags, NO_SPAN, "%s only repeats rows of %s",
                             source->batch.name, training->name),
                  "test on later rows, or on other series");
    else if (source->waiting.count < before)
        diag_inform(source->diags, NO_SPAN,
                    "%s starts with rows of %s, which serve as history and are not scored",
                    source->batch.name, training->name);
    return source->waiting.count > 0;
}
