#include "pipeline/model/tracks.h"

#include <string.h>

#include "core/series/integer_recall.h"
#include "pipeline/model/integer_rows.h"
#include "runtime/counts.h"

/* The track's line with only the stages that change its values. */
static Line essence(Arena *arena, const Track *track, bool *is_fitted)
{
    Line line = track->line;
    line.name = NULL;
    line.stages = (Pipeline){0};
    for (size_t i = 0; i < track->stage_count; i++) {
        const Call *call = track->line.stages.items[i];
        const Stage *stage = stage_of(call);
        if ((stage->prepare && !call_has(call, TRAIT_FORECASTS)) || stage->gives == KIND_WINDOW) {
            LIST_PUSH(arena, line.stages, call);
            *is_fitted |= stage->fit != NULL;
        }
    }
    return line;
}

static bool same_signal(Arena *arena, const Track *a, const Track *b)
{
    bool is_fitted = false;
    Line first = essence(arena, a, &is_fitted), second = essence(arena, b, &is_fitted);
    return a->first.rate == b->first.rate && line_equal(&first, &second) &&
           line_equal(&second, &first) && (!is_fitted || strcmp(first.scope, second.scope) == 0);
}

Tracks tracks_of(Arena *arena, const Taps *taps)
{
    Tracks it = {.of_tap = ARENA_ARRAY(arena, size_t, taps->count)};
    for (size_t i = 0; i < taps->count; i++) {
        const Tap *tap = &taps->items[i];
        Track track = {*tap->line, tap->stage_count, .first = tap->recall,
                       .channels = tap->recall.channels, .first_channel = it.width};
        if (track.line.present)
            track.line.fields = track.line.present;
        track.is_plain = !tap->recall.integer && !track.line.formula &&
                         essence(arena, &track, &(bool){0}).stages.count == 0;

        size_t at = 0;
        while (at < it.list.count && !same_signal(arena, &it.list.items[at], &track))
            at++;
        if (at == it.list.count) {
            LIST_PUSH(arena, it.list, track);
            it.width += track.channels;
        }
        it.of_tap[i] = at;
        it.list.items[at].length = LARGER(it.list.items[at].length, tap->recall.length);
        it.length = LARGER(it.length, tap->recall.length);
    }
    return it;
}

bool track_lower(RowGraph *rows, const Track *track)
{
    const IntegerRecall *integer = track->first.integer;
    if (integer)
        row_graph_use_integers(rows);
    Node *signal = row_graph_line(rows, &track->line, track->stage_count).node;
    if (integer)
        signal =
            row_graph_integer_results(rows, rows->model->integer->signals.items[integer->signal]);
    if (!signal)
        return false;
    graph_output(rows->lowering.graph, signal, ORDER_BY_ROW);
    return row_graph_finish(rows);
}
