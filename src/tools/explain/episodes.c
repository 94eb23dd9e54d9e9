#include "tools/explain/episodes.h"

#include <math.h>
#include <string.h>

#include "language/stages/series.h"
#include "pipeline/model/recorder.h"
#include "runtime/counts.h"

enum { STEPS_AT_ONCE = 1 << 16 };

/* Where each row is in a timeline's order. */
typedef struct {
    const Timeline *timeline;
    uint32_t *of_row;
} RowPositions;

/* The episodes at hand, as a batch of series, and room for making them. */
struct Mixer {
    Arena *arena;
    Recorder *recorder;
    LIST(RowPositions) positions;
    size_t capacity; /* in episodes */

    Batch batch;
    Timeline timeline;
    RowSet in_order;
    Tick *ticks;
    uint32_t *ends; /* the last row of each */

    /* For one episode: the rows of the base and of the donor at each lag, and the lags in use. */
    uint32_t *own, *given;
    int *lags;
    bool *is_swapped; /* of each input */
};

/* An exponential mean never forgets, but after this long what it remembers is below rounding. */
static int steps_read(const Recall *recall)
{
    const double halvings = 36;
    return recall->rate > 0 && recall->rate < 1
               ? (int)fmin(halvings / -log2(1 - recall->rate), MAX_STEPS) + 1
               : recall->length;
}

/* A tap reaches further back if what it recalls is itself recalled. */
static int depth_of(Arena *arena, const Taps *taps)
{
    int *depths = ARENA_ARRAY(arena, int, taps->count), deepest = 1;
    for (size_t i = 0; i < taps->count; i++) {
        const Tap *tap = &taps->items[i];
        int before = 1;
        for (size_t stage = 0; stage < tap->stage_count; stage++) {
            const char *scope = stage_scope(arena, tap->line, stage);
            for (size_t k = 0; k < i; k++)
                if (strcmp(taps->items[k].scope, scope) == 0)
                    before = LARGER(before, depths[k]);
        }
        depths[i] = before + steps_read(&tap->recall) - 1;
        deepest = LARGER(deepest, depths[i]);
    }
    return deepest;
}

static Mixer *mixer_new(Arena *arena, const Model *model, size_t depth)
{
    Mixer *it = ARENA_NEW(arena, Mixer);
    it->arena = arena;
    it->capacity = 1 + STEPS_AT_ONCE / depth / (1 + (size_t)model->inputs.count / 16);
    size_t room = it->capacity * depth;
    it->in_order = rows_in_order(arena, room);
    it->timeline.ticks = it->ticks = ARENA_ARRAY(arena, Tick, room);
    it->batch = (Batch){"", .columns = ARENA_ARRAY(arena, Cells, model->inputs.count),
                        .lines = ARENA_ARRAY(arena, size_t, room), .timeline = &it->timeline};
    for (int i = 0; i < model->inputs.count; i++)
        it->batch.columns[i] = (Cells){ARENA_ARRAY(arena, double, room),
                                       .texts = model->inputs.fields[i].kind == KIND_PROSE
                                                    ? ARENA_ARRAY(arena, CellText, room)
                                                    : NULL};
    it->ends = ARENA_ARRAY(arena, uint32_t, it->capacity);
    it->own = ARENA_ARRAY(arena, uint32_t, depth);
    it->given = ARENA_ARRAY(arena, uint32_t, depth);
    it->lags = ARENA_ARRAY(arena, int, depth);
    it->is_swapped = ARENA_ARRAY(arena, bool, model->inputs.count);
    return it;
}

Episodes *episodes_new(Arena *arena, RowGraph *graph, size_t expected_rows)
{
    const Taps *taps = &graph->lowering.taps;
    Episodes it = {graph, depth_of(arena, taps),
                   .is_recalled = ARENA_ARRAY(arena, bool, graph->model->columns.count)};
    for (const Tap *tap = taps->items; tap < taps->items + taps->count; tap++)
        for (size_t i = 0; i < tap->line->selectors.count; i++)
            it.is_recalled[(tap->line->present ? tap->line->present : tap->line->fields)[i]] = true;
    it.mixer = mixer_new(arena, graph->model, (size_t)it.depth);
    it.mixer->recorder = recorder_new(graph, graph->engine, expected_rows * (size_t)it.depth);
    return it.mixer->recorder ? ARENA_COPY(arena, Episodes, &it, 1) : NULL;
}

static const uint32_t *positions_in(Mixer *it, const Batch *batch)
{
    for (size_t i = 0; i < it->positions.count; i++)
        if (it->positions.items[i].timeline == batch->timeline)
            return it->positions.items[i].of_row;
    RowPositions positions = {batch->timeline, ARENA_ARRAY(it->arena, uint32_t, batch->row_count)};
    for (uint32_t i = 0; i < batch->timeline->order.count; i++)
        positions.of_row[batch->timeline->order.items[i]] = i;
    LIST_PUSH(it->arena, it->positions, positions);
    return positions.of_row;
}

/* Fill in the row at each lag, or NO_ROW, and return the batch that those are of. */
static const Batch *trace_back(const Episodes *it, const Batch *batch, uint32_t row, uint32_t *rows)
{
    memset(rows, 0xff, (size_t)it->depth * sizeof *rows);
    row = batch->whole ? batch->origins[row] : row;
    batch = batch->whole ? batch->whole : batch;
    rows[0] = row;
    if (!batch->timeline)
        return batch;
    const Tick *ticks = batch->timeline->ticks;
    const uint32_t *at = batch->timeline->order.items + positions_in(it->mixer, batch)[row];
    while (ticks[*at].known > 1 && ticks[row].known - ticks[at[-1]].known < it->depth) {
        at--;
        rows[ticks[row].known - ticks[*at].known] = *at;
    }
    return batch;
}

static bool is_within(LagRange range, int lag)
{
    return lag >= range.first && lag < range.end;
}

/* The episode has a step wherever a row that supplies it has one.  Returns how many that makes. */
static size_t add_steps(const Episodes *it, LagRange swapped, uint32_t episode)
{
    Mixer *mixer = it->mixer;
    bool takes = false, keeps = false;
    for (int field = 0; field < it->graph->model->inputs.count; field++) {
        takes |= it->is_recalled[field] && mixer->is_swapped[field];
        keeps |= it->is_recalled[field] && !mixer->is_swapped[field];
    }
    size_t count = 0;
    for (int lag = it->depth - 1; lag >= 0; lag--) {
        bool is_taken = takes && is_within(swapped, lag);
        if (!(is_taken && mixer->given[lag] != NO_ROW) &&
            !((keeps || !is_taken) && mixer->own[lag] != NO_ROW))
            continue;
        mixer->lags[count] = lag;
        mixer->ticks[mixer->batch.row_count + count] =
            (Tick){episode, count > 0 ? mixer->lags[count - 1] - lag : 1,
                   .known = mixer->lags[0] - lag + 1};
        count++;
    }
    return count;
}

static double cell_of(const Batch *batch, int field, uint32_t row)
{
    const double *numbers = batch->columns[field].numbers;
    return row == NO_ROW ? NAN : numbers ? numbers[row] : batch_value(batch, field, row);
}

static void add_episode(const Episodes *it, const Mixture *mixture, size_t at, LagRange swapped)
{
    Mixer *mixer = it->mixer;
    Swap swap = mixture->swaps[at];
    const Batch *own = trace_back(it, mixture->batch, mixture->rows.items[at], mixer->own);
    const Batch *given = trace_back(it, mixture->donors, swap.donor, mixer->given);
    int width = it->graph->model->inputs.count;
    memset(mixer->is_swapped, 0, (size_t)width * sizeof(bool));
    for (size_t i = 0; i < swap.fields.count; i++)
        mixer->is_swapped[swap.fields.items[i]] = true;

    uint32_t episode = (uint32_t)mixer->timeline.series_count++;
    size_t first = mixer->batch.row_count, count = add_steps(it, swapped, episode);
    for (int field = 0; field < width; field++) {
        double *values = (double *)mixer->batch.columns[field].numbers + first;
        for (size_t i = it->is_recalled[field] ? 0 : count - 1; i < count; i++) {
            int lag = mixer->lags[i];
            values[i] = mixer->is_swapped[field] && is_within(swapped, lag)
                            ? cell_of(given, field, mixer->given[lag])
                            : cell_of(own, field, mixer->own[lag]);
        }
        CellText *texts = (CellText *)mixer->batch.columns[field].texts;
        if (texts)
            texts[first + count - 1] = mixer->is_swapped[field]
                                           ? batch_text(given, field, *mixer->given)
                                           : batch_text(own, field, *mixer->own);
    }
    mixer->batch.row_count += count;
    mixer->ends[episode] = (uint32_t)mixer->batch.row_count - 1;
}

/* A fault does not say which episodes are sound, so they are halved until it stands alone. */
static void replay(const Episodes *it, const Mixture *mixture, LagRange lags, size_t first,
                   size_t count, double *answers)
{
    Mixer *mixer = it->mixer;
    mixer->batch.row_count = mixer->timeline.series_count = 0;
    for (size_t i = 0; i < count; i++)
        add_episode(it, mixture, first + i, lags);
    mixer->timeline.order = rows_part(mixer->in_order, 0, mixer->batch.row_count);

    Batch batch = mixer->batch;
    double *own = answers + first * (size_t)it->graph->model->answers.count;
    if ((batch.history = recorder_run(mixer->recorder, &batch, it->graph->lowering.diags)) &&
        row_graph_sweep(it->graph, &batch, (RowSet){mixer->ends, count}, drain_rows, own))
        return;
    if (count == 1) {
        *own = NAN;
        return;
    }
    replay(it, mixture, lags, first, count / 2, answers);
    replay(it, mixture, lags, first + count / 2, count - count / 2, answers);
}

void episodes_run(const Episodes *it, Arena *arena, Mixture mixture, LagRange lags, double *answers)
{
    Diagnostics *diags = it->graph->lowering.diags;
    it->graph->lowering.diags = diagnostics_new(arena);
    for (size_t first = 0; first < mixture.rows.count; first += it->mixer->capacity)
        replay(it, &mixture, lags, first, SMALLER(it->mixer->capacity, mixture.rows.count - first),
               answers);
    it->graph->lowering.diags = diags;
}
