#include "tools/export/export.h"

#include "core/graph/arithmetic.h"
#include "pipeline/model/prediction.h"
#include "tools/export/onnx/onnx.h"

/* The graph that both back ends take: the answers, and then a flag for each status. */
static Graph *exported_graph(Arena *arena, const Model *model, Diagnostics *diags)
{
    RowGraph *rows = row_graph_new(arena, model, model->inputs.count, diags);
    TensorLabels labels = {.names = dictionary_new(arena)};
    Lowering *lowering = &rows->lowering;
    lowering->checks.as_flag = true;
    lowering->labels = &labels;
    Node *answers = prediction_answers(rows);
    if (!answers)
        return NULL;
    Node *ports[C_PORT_COUNT] = {
        [C_PORT_ANSWERS] = answers,
        [C_PORT_INVALID] = lowering->checks.fault,
        [C_PORT_IMPUTED] = any_caution(lowering, CAUTION_IMPUTED),
        [C_PORT_OUT_OF_RANGE] = any_caution(lowering, CAUTION_OUT_OF_RANGE),
        [C_PORT_UNSEEN_LEVEL] = any_caution(lowering, CAUTION_UNSEEN_LEVEL | CAUTION_UNSEEN_NUMBER),
    };
    for (int i = 0; i < C_PORT_COUNT; i++)
        graph_output(lowering->graph, ports[i] ? ports[i] : node_number(answers, 0), ORDER_BY_ROW);
    return lowering->failed ? NULL : lowering->graph;
}

CModule *c_export(Arena *arena, const Model *model, const char *file, Precision precision,
                  Diagnostics *diags)
{
    Graph *graph = exported_graph(arena, model, diags);
    if (!graph)
        return NULL;
    WideColumns wide = columns_needing_double(arena, model, diags);
    if (precision.single && wide.count > 0) {
        for (size_t i = 0; i < wide.count; i++)
            refuse_float(&wide.items[i], diags);
        return NULL;
    }
    CModule module = {file,
                      graph,
                      precision,
                      .inputs = &model->inputs,
                      .answers = &model->answers,
                      .needs_double = wide.count > 0 ? wide.items[0].field->name : NULL};
    return ARENA_COPY(arena, CModule, &module, 1);
}

bool onnx_export(Text *file, const Model *model, Diagnostics *diags)
{
    const Graph *graph = exported_graph(file->arena, model, diags);
    return graph && onnx_write(file, graph, &model->inputs, &model->answers, diags);
}
