#include "pipeline/device/exported.h"

#include "core/graph/arithmetic.h"
#include "core/graph/layout.h"
#include "pipeline/model/prediction.h"

/* 1 by ROWS: 0, or the place in `names`, counted from 1, of a column that is out of range. */
static Node *range_culprit(const Lowering *lowering, Strings *names)
{
    Graph *graph = lowering->graph;
    Node *culprit = NULL;
    for (size_t i = 0; i < lowering->checks.caution_sites.count; i++) {
        const CautionSite *site = &lowering->checks.caution_sites.items[i];
        if (!(site->caution & RANGE_CAUTIONS))
            continue;
        int width = site->mask->extent[0];
        Tensor *table = tensor_named(graph->arena, "columns.place", TYPE_F64, width);
        for (int unit = 0; unit < width; unit++) {
            LIST_PUSH(graph->arena, *names, site->names ? site->names[unit] : "an input");
            tensor_set(table, unit, 0, (double)names->count);
        }
        Node *places = graph_tensor(graph, table);
        Node *here = node_largest(node_select(site->mask, places, node_number(places, 0)), 0);
        culprit = culprit ? node_max(culprit, here) : here;
    }
    return culprit;
}

/* A graph whose one input holds the row, and after it the scores of each text. */
static RowGraph *rows_with_scores(Arena *arena, const Model *model, Diagnostics *diags)
{
    int count = model->inputs.count, width = count;
    RowGraph *trial = row_graph_new(arena, model, count, diags);
    if (!first_text_field(&model->inputs))
        return trial;
    row_graph_pack(trial, &model->bound->program.inputs);
    TextPorts ports = trial->lowering.text_ports;
    for (size_t i = 0; i < ports.count; i++)
        width += ports.items[i].scores->extent[0];

    RowGraph *rows = row_graph_new(arena, model, width, diags);
    for (size_t i = 0, first = (size_t)count; i < ports.count; i++) {
        int units = ports.items[i].scores->extent[0];
        ports.items[i].scores = node_slice(rows->columns, (int)first, units);
        first += (size_t)units;
    }
    rows->lowering.text_ports = ports;
    rows->columns = node_slice(rows->columns, 0, count);
    return rows;
}

RowGraph *labelled_rows(Arena *arena, const Model *model, TensorLabels *labels, Diagnostics *diags)
{
    RowGraph *rows = rows_with_scores(arena, model, diags);
    rows->lowering.checks.as_flag = true;
    rows->lowering.labels = labels ? labels
                                   : ARENA_COPY(arena, TensorLabels,
                                                &(TensorLabels){.names = dictionary_new(arena)}, 1);
    return rows;
}

Graph *exported_graph(RowGraph *rows, Strings *range_names)
{
    Lowering *lowering = &rows->lowering;
    Node *answers = prediction_answers(rows);
    if (!answers)
        return NULL;
    graph_output(lowering->graph, answers, ORDER_BY_ROW);
    for (RowStatus status = 0; status < STATUS_COUNT; status++) {
        Node *culprit = range_names && status == STATUS_OUT_OF_RANGE
                            ? range_culprit(lowering, range_names)
                            : NULL;
        graph_output(lowering->graph, culprit ? culprit : prediction_status(rows, status),
                     ORDER_BY_ROW);
    }
    return lowering->failed ? NULL : lowering->graph;
}
