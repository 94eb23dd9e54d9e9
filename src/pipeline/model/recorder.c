#include "pipeline/model/recorder.h"

#include <string.h>

#include "pipeline/model/tracks.h"

struct Recorder {
    Tracks tracks;
    RowGraph **graphs; /* for each track; NULL where it is of plain columns */
    History *history;
    bool is_single; /* its values are rounded to float32 */
};

Recorder *recorder_new(const RowGraph *rows, Engine engine, size_t expected_rows)
{
    Arena *arena = rows->lowering.graph->arena;
    Recorder *it = ARENA_NEW(arena, Recorder);
    it->tracks = tracks_of(arena, &rows->lowering.taps);
    it->is_single = rows->precision.single;
    it->graphs = ARENA_ARRAY(arena, RowGraph *, it->tracks.list.count);
    it->history = history_new(arena, it->tracks.width, it->tracks.length);
    for (size_t i = 0; i < rows->lowering.taps.count; i++)
        history_name(it->history, rows->lowering.taps.items[i].scope,
                     it->tracks.list.items[it->tracks.of_tap[i]].first_channel);

    for (size_t i = 0; i < it->tracks.list.count; i++) {
        const Track *track = &it->tracks.list.items[i];
        if (track->is_plain)
            continue;
        RowGraph *graph = it->graphs[i] =
            it->is_single || track->first.integer
                ? row_graph_new(arena, rows->model, rows->model->inputs.count, rows->lowering.diags)
                : row_graph_of_line(arena, rows->model, &track->line, rows->lowering.diags);
        if (!track_lower(graph, track))
            return NULL;
        if (it->is_single)
            row_graph_specialize(graph, rows->precision);
        if (!row_graph_compile(graph, engine_for_pass(engine), expected_rows))
            return NULL;
    }
    return it;
}

typedef struct {
    const History *history;
    const Track *track;
} Recording;

static void drain_track(void *context, const Tensor *outputs, size_t first, size_t count)
{
    const Recording *it = context;
    const uint32_t *rows = it->history->timeline->order.items + first;
    for (size_t i = 0; i < count; i++)
        memcpy(history_step(it->history, rows[i]) + it->track->first_channel,
               tensor_at(outputs, 0, i), (size_t)it->track->channels * sizeof(double));
}

static void copy_columns(const History *history, const Track *track, const Batch *batch)
{
    enum { BLOCK_ROWS = 256 };
    double values[BLOCK_ROWS];
    RowSet order = history->timeline->order;
    for (size_t first = 0; first < order.count; first += BLOCK_ROWS) {
        RowSet rows = rows_part(order, first, BLOCK_ROWS);
        for (int channel = 0; channel < track->channels; channel++) {
            batch_read(batch, track->line.fields[channel], rows, values, 1);
            for (size_t i = 0; i < rows.count; i++)
                history_step(history, rows.items[i])[track->first_channel + channel] = values[i];
        }
    }
}

static void round_to_single(const History *history, const Track *track)
{
    RowSet order = history->timeline->order;
    for (size_t i = 0; i < order.count; i++) {
        double *values = history_step(history, order.items[i]) + track->first_channel;
        for (int channel = 0; channel < track->channels; channel++)
            values[channel] = (float)values[channel];
    }
}

History *recorder_run(Recorder *recorder, const Batch *batch, Diagnostics *diags)
{
    History *history = recorder->history;
    Batch recorded = *batch;
    recorded.history = history;
    history_lay_out(history, batch->timeline, batch->row_count);
    for (size_t i = 0; i < recorder->tracks.list.count; i++) {
        const Track *track = &recorder->tracks.list.items[i];
        RowGraph *graph = recorder->graphs[i];
        if (!graph) {
            copy_columns(history, track, batch);
        } else {
            graph->lowering.diags = diags;
            if (!row_graph_sweep(graph, &recorded, batch->timeline->order, drain_track,
                                 &(Recording){history, track})) {
                history->timeline = NULL; /* so that it is not taken for that of these rows */
                return NULL;
            }
        }
        if (track->first.rate > 0)
            history_smooth(history, track->first_channel, &track->first);
        if (recorder->is_single)
            round_to_single(history, track);
    }
    return history;
}

/* A graph keeps the history of the last table that it ran on. */
bool row_graph_run(RowGraph *rows, const Batch *batch, RowSet which, Drain *drain, void *context)
{
    Diagnostics *diags = rows->lowering.diags;
    if (rows->lowering.taps.count == 0 || batch->history)
        return row_graph_sweep(rows, batch, which, drain, context);
    if (batch->whole) {
        Arena *scratch = arena_new(rows->lowering.graph->arena);
        uint32_t *origins = ARENA_ARRAY(scratch, uint32_t, which.count);
        for (size_t i = 0; i < which.count; i++)
            origins[i] = batch->origins[which.items[i]];
        bool sound =
            row_graph_run(rows, batch->whole, (RowSet){origins, which.count}, drain, context);
        arena_free(scratch);
        return sound;
    }
    if (!batch->timeline) {
        diag_error(diags, NO_SPAN,
                   "the model reads earlier rows of a series, and these are single");
        return false;
    }
    if (!rows->recorder && !(rows->recorder = recorder_new(rows, rows->engine, batch->row_count)))
        return false;
    Batch recorded = *batch;
    recorded.history = rows->recorder->history;
    if (recorded.history->timeline != batch->timeline &&
        !recorder_run(rows->recorder, batch, diags))
        return false;
    return row_graph_sweep(rows, &recorded, which, drain, context);
}

bool row_graph_run_once(RowGraph *rows, Engine engine, const Batch *batch, RowSet which,
                        void *matrix)
{
    return row_graph_finish(rows) &&
           row_graph_compile(rows, engine_for_pass(engine), which.count) &&
           row_graph_run(rows, batch, which, matrix ? drain_rows : NULL, matrix);
}
