#include "pipeline/fit/examples.h"

#include "pipeline/fit/row_weights.h"
#include "pipeline/model/row_graph.h"
#include "pipeline/model/weight_column.h"

/* With no `values`, the rows are only checked, and as predictions would see them. */
static bool preprocess(const Model *model, const Table *table, Engine engine, RowSet rows,
                       float *values, Diagnostics *diags)
{
    Arena *arena = arena_new(model->arena);
    RowGraph *graph = row_graph_new(arena, model, model->columns.count, diags);
    graph->lowering.pass.training = values != NULL;
    Node *inputs = row_graph_pack(graph, &model->bound->program.inputs);
    Node *targets = row_graph_targets(graph);
    Node *weight = node_broadcast(graph_number(inputs->graph, 1), TYPE_F32, 1, ROWS);
    bool is_weighted = model_settings(model)->weighting != WEIGHTING_NONE;
    if (values)
        graph_output(inputs->graph,
                     node_concat((Node *[]){inputs, targets, weight}, 2 + is_weighted),
                     ORDER_BY_ROW);
    Batch batch = batch_of_table(arena, table, &model->columns);
    bool sound = row_graph_run_once(graph, engine, &batch, rows, values) &&
                 (values || read_weights(arena, model, &batch, &model->columns, rows, diags));
    arena_free(arena);
    return sound;
}

bool examples_check(const Model *model, const Table *table, Engine engine, RowSet rows,
                    Diagnostics *diags)
{
    return preprocess(model, table, engine, rows, NULL, diags);
}

bool examples_fill(const Model *model, const Table *table, Engine engine, RowSet rows,
                   size_t learnt, float *values, Diagnostics *diags)
{
    Arena *arena = arena_new(model->arena);
    bool sound = preprocess(model, table, engine, rows, values, diags) &&
                 (model_settings(model)->weighting == WEIGHTING_NONE ||
                  row_weights_fill(arena, model, table, rows, learnt, values, diags));
    arena_free(arena);
    return sound;
}
