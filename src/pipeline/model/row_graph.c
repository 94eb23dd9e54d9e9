#include "pipeline/model/row_graph.h"

#include <float.h>
#include <math.h>
#include <omp.h>
#include <string.h>

#include "core/graph/arithmetic.h"
#include "core/series/history.h"
#include "runtime/counts.h"

RowGraph *row_graph_new(Arena *arena, const Model *model, int field_count, Diagnostics *diags)
{
    Graph *graph = graph_new(arena);
    RowGraph *rows = ARENA_NEW(arena, RowGraph);
    *rows = (RowGraph){model,
                       {graph, &model->tensors, .diags = diags},
                       .columns = graph_input(graph, TYPE_F64, field_count, ORDER_BY_UNIT)};
    return rows;
}

RowGraph *row_graph_of_line(Arena *arena, const Model *model, const Line *line, Diagnostics *diags)
{
    RowGraph *rows = row_graph_new(arena, model, (int)line->selectors.count, diags);
    rows->only_line = line;
    return rows;
}

static int field_at(const RowGraph *rows, int unit)
{
    return rows->only_line ? rows->only_line->fields[unit] : unit;
}

/* `count` of the line's columns, from its `first` on: a slice for each run of neighbours. */
static Node *pick_columns(const RowGraph *rows, const Line *line, int first, int count)
{
    if (rows->only_line)
        return node_slice(rows->columns, first, count);
    LIST(Node *) runs = {0};
    for (int start = first, end; start < first + count; start = end) {
        end = start + 1;
        while (end < first + count && line->fields[end] == line->fields[end - 1] + 1)
            end++;
        LIST_PUSH(rows->lowering.graph->arena, runs,
                  node_slice(rows->columns, line->fields[start], end - start));
    }
    return node_concat(runs.items, runs.count);
}

static Signal line_source(RowGraph *rows, const Line *line)
{
    Arena *arena = rows->lowering.graph->arena;
    int count = (int)line->selectors.count;
    Signal source = line_shape(arena, line, rows->model->columns.fields);
    if (!line->formula) {
        source.node = pick_columns(rows, line, 0, count);
        return source;
    }
    lowering_mark(&rows->lowering, line->scope, line->name, line->span);
    Signal *inputs = ARENA_ARRAY(arena, Signal, count);
    for (int i = 0; i < count; i++) {
        inputs[i] = signal_of(pick_columns(rows, line, i, 1));
        inputs[i].levels = &rows->model->columns.fields[line->fields[i]].levels;
    }
    source.node =
        formula_lower_checked(&rows->lowering, line->formula, inputs, count, source.names);
    return source;
}

static void apply_stage(Lowering *lowering, const Call *call, Signal *signal)
{
    const Stage *stage = stage_of(call);
    Signal before = *signal;
    if (stage->prepare)
        stage->prepare(lowering, call, signal);
    signal->kind = stage->gives ? stage->gives : before.kind;
    signal->width = signal->node->extent[0];
    if (signal->width != before.width && signal->names == before.names)
        signal->names = NULL;
}

/* A line's start, and how many of its stages that has behind it. */
static Signal line_start(RowGraph *rows, const Line *line, size_t *stages_done)
{
    const Model *model = rows->model;
    *stages_done = 0;
    for (size_t i = 0; rows->actuals && i < model->head_count; i++) {
        const Head *head = &model->heads[i];
        if (head->line != line)
            continue;
        Signal signal = line_shape(rows->actuals->graph->arena, line, model->columns.fields);
        if (head->type->has_labels) {
            signal = head->coded;
            *stages_done = head->transform_count;
        }
        signal.node = node_slice(rows->actuals, head->first_target, signal.width);
        return signal;
    }
    return line_source(rows, line);
}

Signal row_graph_line(RowGraph *rows, const Line *line, size_t stage_count)
{
    Lowering *lowering = &rows->lowering;
    size_t first;
    Signal signal = line_start(rows, line, &first);
    for (size_t i = first; i < stage_count && !lowering->failed; i++) {
        apply_stage(lowering, lowering_enter_stage(lowering, line, i), &signal);
        if (signal_expanded_width(&signal) > MAX_SIGNAL_WIDTH)
            lowering_fail(lowering, line->stages.items[i]->span, "this makes over %d inputs",
                          MAX_SIGNAL_WIDTH);
        bool expands = signal.kind == KIND_SLOT && i + 1 < line->stages.count &&
                       !(stage_of(line->stages.items[i + 1])->takes & KIND_SLOT);
        if (expands && !lowering->failed)
            signal = signal_of(signal_numbers(&signal).node);
    }
    return signal;
}

Node *row_graph_pack(RowGraph *rows, const Lines *lines)
{
    Node **parts = ARENA_ARRAY(rows->lowering.graph->arena, Node *, lines->count);
    for (size_t i = 0; i < lines->count; i++) {
        const Line *line = &lines->items[i];
        Signal signal = row_graph_line(rows, line, line->stages.count);
        Node *x = signal.node;
        if (signal.kind != KIND_SLOT) {
            Node *size = node_unary(OP_ABS, x), *most = node_number(x, FLT_MAX);
            bool may_be_missing = lines == &rows->model->bound->program.outputs;
            fault_if(&rows->lowering,
                     may_be_missing ? node_less(most, size)
                                    : node_not(node_map(OP_AT_MOST, size, most, NULL)),
                     &signal,
                     (FaultSite){line->span, "the value is too large for the network",
                                 .help = "correct it, or list it under `missing` in `data`"});
        }
        parts[i] = node_cast(x, TYPE_F32);
    }
    return node_concat(parts, lines->count);
}

Node *row_graph_exposure(RowGraph *rows, const Head *head, bool with_targets)
{
    if (head->exposure < 0)
        return NULL;
    Signal column = signal_of(head_exposure_column(head, rows->columns));
    column.names = &rows->model->columns.fields[head->exposure].name;
    Node *sound = node_map(with_targets ? OP_LESS : OP_AT_MOST, node_number(column.node, 0),
                           column.node, NULL);
    fault_if(
        &rows->lowering, node_not(sound), &column,
        (FaultSite){head_exposure_name(head)->span,
                    with_targets ? "an exposure must be above 0" : "an exposure must be 0 or more",
                    .help = "correct it, or take the row out of the table"});
    return column.node;
}

Node *row_graph_targets(RowGraph *rows)
{
    const Model *model = rows->model;
    Node **parts = ARENA_ARRAY(rows->lowering.graph->arena, Node *, 1 + model->head_count);
    size_t count = 0;
    parts[count++] = row_graph_pack(rows, &model->bound->program.outputs);
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++)
        if (head->exposure >= 0)
            parts[count++] = node_cast(row_graph_exposure(rows, head, true), TYPE_F32);
    return node_concat(parts, count);
}

bool row_graph_finish(RowGraph *rows)
{
    Lowering *lowering = &rows->lowering;
    Node *fault =
        lowering->checks.fault ? lowering->checks.fault : graph_number(lowering->graph, 0);
    graph_output(lowering->graph, node_broadcast(fault, TYPE_F64, 1, ROWS), ORDER_BY_UNIT);
    return !lowering->failed;
}

void row_graph_specialize(RowGraph *rows, Precision precision)
{
    Lowering *lowering = &rows->lowering;
    Graph *graph = lowering->graph = specialize_for_trial(lowering->graph, precision);
    for (size_t i = 0; i < lowering->taps.count; i++) {
        Tap *tap = &lowering->taps.items[i];
        tap->values = graph->inputs.items[tap->values->index].node;
    }
}

bool row_graph_compile(RowGraph *rows, Engine engine, size_t expected_rows)
{
    Graph *graph = rows->lowering.graph;
    const Taps *taps = &rows->lowering.taps;
    if (taps->count > 0) {
        for (size_t i = 0; i < taps->count; i++)
            rows->workspace_size =
                LARGER(rows->workspace_size, recall_workspace_size(&taps->items[i].recall));
        rows->workspaces =
            arena_alloc(graph->arena, (size_t)engine_threads(engine), rows->workspace_size);
        rows->is_live = graph_live_nodes(graph->arena, graph);
        rows->engine = engine;
    }
    rows->evaluator =
        evaluator_new(graph->arena, graph, engine, expected_rows, rows->lowering.diags);
    const TextPorts *ports = &rows->lowering.text_ports;
    rows->scorers = ARENA_ARRAY(graph->arena, TextScorer *, ports->count);
    for (size_t i = 0; i < ports->count; i++)
        rows->scorers[i] =
            text_scorer_new(graph->arena, rows->model, &ports->items[i], engine_threads(engine));
    return rows->evaluator != NULL;
}

typedef struct {
    const RowGraph *rows;
    const Batch *batch;
    RowSet which;
    Drain *drain;
    void *context;
    RowScores *scores; /* for each text port */
    omp_lock_t lock;   /* guards the rest */
    size_t faulty_row; /* the first, or SIZE_MAX */
    int fault_code;
} Sweep;

static void feed_taps(const Sweep *sweep, const Tensor *inputs, RowSet rows)
{
    const RowGraph *graph = sweep->rows;
    const History *history = sweep->batch->history;
    for (size_t i = 0; i < graph->lowering.taps.count; i++) {
        const Tap *tap = &graph->lowering.taps.items[i];
        if (graph->is_live[tap->values->id])
            history_recall(history, history_channel(history, tap->scope), &tap->recall, rows,
                           &inputs[tap->values->index],
                           graph->workspaces + omp_get_thread_num() * graph->workspace_size);
    }
}

static void feed_block(void *context, const Tensor *inputs, size_t first, size_t count)
{
    const Sweep *sweep = context;
    for (int unit = 0; unit < inputs->extent[0]; unit++)
        batch_read(sweep->batch, field_at(sweep->rows, unit), rows_part(sweep->which, first, count),
                   tensor_at(inputs, unit, 0), inputs->stride[1]);
    feed_taps(sweep, inputs, rows_part(sweep->which, first, count));
    const TextPorts *ports = &sweep->rows->lowering.text_ports;
    for (size_t i = 0; i < ports->count; i++)
        feed_scores(&inputs[ports->items[i].scores->index], sweep->scores[i] + first, count);
}

static void drain_block(void *context, const Tensor *outputs, size_t first, size_t count)
{
    Sweep *sweep = context;
    const Tensor *faults = &outputs[sweep->rows->lowering.graph->outputs.count - 1];
    for (size_t i = 0; i < count; i++) {
        if (tensor_get(faults, 0, i) == 0)
            continue;
        omp_set_lock(&sweep->lock);
        if (sweep->which.items[first + i] < sweep->faulty_row) {
            sweep->faulty_row = sweep->which.items[first + i];
            sweep->fault_code = (int)tensor_get(faults, 0, i);
        }
        omp_unset_lock(&sweep->lock);
        return;
    }
    if (sweep->drain)
        sweep->drain(sweep->context, outputs, first, count);
}

static void add_cell(Text *text, const Sweep *sweep, int field)
{
    const Field *it = &sweep->rows->model->columns.fields[field];
    double value = batch_value(sweep->batch, field, (uint32_t)sweep->faulty_row);
    if (it->kind & (KIND_NUMBER | KIND_DATE))
        text_addf(text, "%s`%s` is %s", text->length ? ", " : "", it->name,
                  isnan(value) ? "missing" : field_value_text(text->arena, it, value, DBL_DIG));
}

/* The cells behind a unit of that name: a column's own, or those of a derived column. */
static void add_cells(Text *text, const Sweep *sweep, const char *name)
{
    const Model *model = sweep->rows->model;
    for (int unit = 0; unit < sweep->rows->columns->extent[0]; unit++)
        if (model->columns.fields[field_at(sweep->rows, unit)].name == name)
            add_cell(text, sweep, field_at(sweep->rows, unit));

    const Lines *blocks[] = {&model->bound->program.inputs, &model->bound->program.outputs};
    for (size_t block = 0; block < COUNT_OF(blocks); block++) {
        for (size_t i = 0; i < blocks[block]->count && text->length == 0; i++) {
            const Line *line = &blocks[block]->items[i];
            for (size_t k = 0; line->name == name && k < line->selectors.count; k++)
                add_cell(text, sweep, line->fields[k]);
        }
    }
}

static void report_fault(const Sweep *sweep)
{
    const Lowering *lowering = &sweep->rows->lowering;
    const FaultSite *site = lowering->checks.fault_sites.items;
    while (sweep->fault_code >= site->first_code + site->width)
        site++;
    Text cells = {.arena = lowering->diags->arena};
    if (site->names)
        add_cells(&cells, sweep, site->names[sweep->fault_code - site->first_code]);
    Diag *diag = diag_error(
        lowering->diags, site->span, "%s, on %s%s%s", site->problem,
        place_words(lowering->diags->arena, batch_place(sweep->batch, sweep->faulty_row), NULL),
        cells.length ? ", where " : "", text_string(&cells));
    diag_help(diag, "%s", site->help);
}

RowScores *row_graph_score_texts(RowGraph *rows, Arena *arena, const Batch *batch, RowSet which)
{
    RowScores *scores = ARENA_ARRAY(arena, RowScores, rows->lowering.text_ports.count);
    for (size_t i = 0; i < rows->lowering.text_ports.count; i++) {
        text_scorer_tidy(rows->scorers[i]);
        scores[i] = text_scorer_run(rows->scorers[i], arena, batch, which);
    }
    return scores;
}

void row_graph_report_fault(const RowGraph *rows, const Batch *batch, size_t row, int code)
{
    report_fault(&(Sweep){rows, batch, .faulty_row = row, .fault_code = code});
}

bool row_graph_sweep(RowGraph *rows, const Batch *batch, RowSet which, Drain *drain, void *context)
{
    Sweep sweep = {rows, batch, which, drain, context, .faulty_row = SIZE_MAX};
    Arena *arena = arena_new(rows->lowering.graph->arena);
    sweep.scores = row_graph_score_texts(rows, arena, batch, which);
    omp_init_lock(&sweep.lock);
    evaluator_run(rows->evaluator, which.count, (RowStream){feed_block, drain_block, &sweep});
    omp_destroy_lock(&sweep.lock);
    arena_free(arena);
    if (sweep.fault_code)
        report_fault(&sweep);
    return !sweep.fault_code;
}

void drain_rows(void *matrix, const Tensor *outputs, size_t first, size_t count)
{
    size_t size = (size_t)outputs->extent[0] * element_size(outputs->type);
    for (size_t row = 0; row < count; row++)
        memcpy((char *)matrix + (first + row) * size, tensor_at(outputs, 0, row), size);
}
