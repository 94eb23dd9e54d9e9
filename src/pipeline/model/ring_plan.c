#include "pipeline/model/ring_plan.h"

#include <string.h>

#include "core/graph/layout.h"
#include "core/series/integer_recall.h"
#include "pipeline/model/prediction.h"
#include "pipeline/model/tracks.h"

/* The stage that asked for a tap, as people know it. */
static const char *tap_name(Arena *arena, const Tap *tap)
{
    size_t stage = 0;
    while (strcmp(stage_scope(arena, tap->line, stage), tap->scope) != 0)
        stage++;
    return string_format(arena, "%s.%s", tap->line->scope,
                         tap->line->stages.items[stage]->signature->name);
}

/* `all` are the taps that the tracks were made for. */
static RingReads live_reads(const Lowering *lowering, const Taps *all, const Tracks *tracks)
{
    Arena *arena = lowering->graph->arena;
    const bool *is_live = graph_live_nodes(arena, lowering->graph);
    RingReads reads = {0};
    for (size_t i = 0; i < lowering->taps.count; i++) {
        const Tap *tap = &lowering->taps.items[i];
        size_t same = 0;
        while (strcmp(all->items[same].scope, tap->scope) != 0)
            same++;
        if (is_live[tap->values->id])
            LIST_PUSH(
                arena, reads,
                (RingRead){tap->recall, tracks->of_tap[same], tap_name(arena, tap), tap->scope});
    }
    return reads;
}

/* It takes the same row as `rows`, which may have the scores of texts after its columns. */
static RowGraph *track_graph(const RowGraph *rows, const Track *track)
{
    const Graph *graph = rows->lowering.graph;
    RowGraph *it = row_graph_new(graph->arena, rows->model, graph->inputs.items->node->extent[0],
                                 rows->lowering.diags);
    it->columns = node_slice(it->columns, 0, rows->model->inputs.count);
    it->lowering.checks.as_flag = rows->lowering.checks.as_flag;
    it->lowering.labels = rows->lowering.labels;
    return track_lower(it, track) ? it : NULL;
}

RingPlan *ring_plan_of(const RowGraph *rows, RowGraph ***sources)
{
    Arena *arena = rows->lowering.graph->arena;
    const Taps *taps = &rows->lowering.taps;
    Tracks tracks = tracks_of(arena, taps);
    RowGraph **graphs = ARENA_ARRAY(arena, RowGraph *, tracks.list.count);
    RingPlan plan = {rows->model->bound->series->rhythm,
                     .reads = live_reads(&rows->lowering, taps, &tracks)};
    for (size_t i = 0; i < tracks.list.count; i++) {
        const Track *track = &tracks.list.items[i];
        RingSpec ring = {track->line.scope, track->channels, track->length, track->first,
                         .fields = track->is_plain ? track->line.fields : NULL};
        if (!track->is_plain) {
            if (!(graphs[i] = track_graph(rows, track)))
                return NULL;
            ring.graph = graphs[i]->lowering.graph;
            ring.reads = live_reads(&graphs[i]->lowering, taps, &tracks);
        }
        LIST_PUSH(arena, plan.rings, ring);
    }
    if (sources)
        *sources = graphs;
    return ARENA_COPY(arena, RingPlan, &plan, 1);
}

static RingReads reads_of(Arena *arena, const IntegerProgram *program, RingReads live)
{
    RingReads reads = {0};
    for (size_t i = 0; i < live.count; i++)
        if (strings_include(program->reads, live.items[i].scope))
            LIST_PUSH(arena, reads, live.items[i]);
    return reads;
}

const RingPlan *integer_ring_plan(Arena *arena, const Model *model, Diagnostics *diags)
{
    const RowGraph *rows = prediction_graph(arena, model, diags);
    RingPlan *plan = rows ? ring_plan_of(rows, NULL) : NULL;
    if (!plan)
        return NULL;
    plan->reads = reads_of(arena, model->integer, plan->reads);
    for (size_t i = 0; i < plan->rings.count; i++) {
        RingSpec *ring = &plan->rings.items[i];
        ring->reads = reads_of(arena, model->integer->signals.items[ring->first.integer->signal],
                               ring->reads);
    }
    return plan;
}
