#include "pipeline/model/integer_rows.h"

#include "core/graph/arithmetic.h"
#include "core/integer/lower.h"
#include "pipeline/model/ticks.h"

/* A device gets a series' time in ticks, and rounds those to its port.  Rounding the time itself
 * could take a half minute the other way. */
static Node *by_way_of_ticks(const Model *model, Node *columns, int time)
{
    double ticks = model_ticks(model), scale = model->integer->inputs.items[time].scale;
    double in_count = round(ticks / scale);
    Node *x = node_unary(OP_FLOOR, node_plus(node_times(node_slice(columns, time, 1), ticks), 0.5));
    x = node_div(node_plus(x, floor(in_count / 2)), node_number(x, in_count));
    x = node_div(node_unary(OP_FLOOR, x), node_number(x, scale));
    Node *place = graph_iota(columns->graph, TYPE_F64, columns->extent[0]);
    return node_select(node_equal(place, node_number(place, time)), x, columns);
}

void row_graph_use_integers(RowGraph *rows)
{
    const Model *model = rows->model;
    int count = rows->columns->extent[0];
    int time = model->bound->series ? model->bound->series->time : NO_FIELD;
    if (time != NO_FIELD && time < count)
        rows->columns = by_way_of_ticks(model, rows->columns, time);
    IntegerPorts ports = {LIST_SLICE(model->integer->inputs, 0, (size_t)count)};
    rows->columns = integer_decode(ports, integer_encode(ports, rows->columns));
    rows->lowering.integer = model->integer;
}

const Tap *row_graph_tap_at(const RowGraph *rows, const Node *input)
{
    for (size_t i = 0; i < rows->lowering.taps.count; i++)
        if (rows->lowering.taps.items[i].values == input)
            return &rows->lowering.taps.items[i];
    return NULL;
}

Node *row_graph_integer_results(RowGraph *rows, const IntegerProgram *program)
{
    Lowering *lowering = &rows->lowering;
    const Graph *graph = lowering->graph;
    LIST(Node *) parts = {0};
    for (size_t i = 0; i < graph->inputs.count; i++) {
        const Tap *tap = row_graph_tap_at(rows, graph->inputs.items[i].node);
        if (!tap || strings_include(program->reads, tap->scope))
            LIST_PUSH(graph->arena, parts, i == 0 ? rows->columns : graph->inputs.items[i].node);
    }
    Node *inputs = node_concat(parts.items, parts.count);
    if (program->inputs.count != (size_t)inputs->extent[0])
        lowering_fail(lowering, NO_SPAN, "the model's integer code does not suit its program");
    if (lowering->failed)
        return NULL;
    IntegerResults results = integer_lower(program, integer_encode(program->inputs, inputs));
    if (results.flags[0])
        fault_if(lowering, results.flags[0], &(Signal){.width = 1},
                 (FaultSite){NO_SPAN, "the device's integers give no prediction",
                             .help = "look for an extreme input there"});
    return integer_decode(program->outputs, results.outputs);
}
