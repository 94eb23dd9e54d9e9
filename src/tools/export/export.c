#include "tools/export/export.h"

#include "core/graph/arithmetic.h"
#include "core/graph/layout.h"
#include "pipeline/model/model_file.h"
#include "pipeline/model/prediction.h"
#include "tools/export/c/text.h"
#include "tools/export/onnx/onnx.h"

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

/* The graph that both back ends take: the answers, and then a flag for each status.  Given
 * `range_names` to fill, the flag for a value out of range also says which. */
static Graph *exported_graph(Arena *arena, const Model *model, Strings *range_names,
                             Diagnostics *diags)
{
    RowGraph *rows = row_graph_new(arena, model, model->inputs.count, diags);
    TensorLabels labels = {.names = dictionary_new(arena)};
    Lowering *lowering = &rows->lowering;
    lowering->checks.as_flag = true;
    lowering->labels = &labels;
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

CModule *c_export(Arena *arena, const Model *model, const char *file, Precision precision,
                  Diagnostics *diags)
{
    if (model->bound->series) {
        diag_error(diags, NO_SPAN, "generated C can't follow a series");
        return NULL;
    }
    const Field *text = first_text_field(&model->inputs);
    if (text) {
        diag_error(diags, NO_SPAN, "generated C can't read the free text in `%s`", text->name);
        return NULL;
    }
    if (model_settings(model)->device.arithmetic == ARITHMETIC_INTEGER) {
        diag_error(diags, NO_SPAN, "generated C has no integer arithmetic");
        return NULL;
    }
    precision.single |= model_settings(model)->device.arithmetic == ARITHMETIC_FLOAT32;
    const char *id = model_id(arena, model);
    bool *drops_date = ARENA_ARRAY(arena, bool, model->inputs.count);
    WideColumns wide = columns_needing_double(arena, model, diags);
    if (precision.single && wide.count > 0) {
        model = without_unread_dates(arena, model, drops_date);
        wide = columns_needing_double(arena, model, diags);
    }
    if (precision.single && wide.count > 0) {
        for (size_t i = 0; i < wide.count; i++)
            refuse_float(&wide.items[i], diags);
        return NULL;
    }
    Strings names = {0};
    Graph *graph = exported_graph(arena, model, &names, diags);
    if (!graph)
        return NULL;
    CModule module = {file,
                      graph,
                      precision,
                      .inputs = &model->inputs,
                      .answers = &model->answers,
                      .range_names = {LIST_SLICE(names, 0, names.count)},
                      .drops_date = drops_date,
                      .id = id,
                      .needs_double = wide.count > 0 ? wide.items[0].field->name : NULL};
    return ARENA_COPY(arena, CModule, &module, 1);
}

bool onnx_export(Text *file, const Model *model, Diagnostics *diags)
{
    if (model->bound->series) {
        diag_help(diag_error(diags, NO_SPAN,
                             "ONNX keeps nothing from one row to the next, so it can't express a "
                             "model of series"),
                  "emit C instead");
        return false;
    }
    const Field *text = first_text_field(&model->inputs);
    if (text) {
        diag_help(diag_error(diags, NO_SPAN,
                             "ONNX can't express the stage `text`, which reads `%s`: it has no "
                             "operator to hash words with",
                             text->name),
                  "emit C instead, or train without that column");
        return false;
    }
    const Graph *graph = exported_graph(file->arena, model, NULL, diags);
    return graph && onnx_write(file, graph, &model->inputs, &model->answers, diags);
}
