#include "tools/export/export.h"

#include <stdlib.h>

#include "core/graph/arithmetic.h"
#include "pipeline/model/prediction.h"

static const char *readable_name(Arena *arena, const void *context, const char *name)
{
    (void)arena;
    const TensorLabels *labels = context;
    size_t number = dictionary_find(labels->names, cell_text(name));
    return number == NOT_IN_DICTIONARY ? name : labels->labels.items[number];
}

/* The answers, and a flag for each status. */
static Graph *graph_with_flags(Arena *arena, const Model *model, TensorLabels *labels,
                               Diagnostics *diags)
{
    RowGraph *rows = row_graph_new(arena, model, model->inputs.count, diags);
    Lowering *lowering = &rows->lowering;
    lowering->checks.as_flag = true;
    lowering->labels = labels;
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
    return lowering->graph;
}

static void describe_columns(Arena *arena, const Schema *schema, CColumns *columns)
{
    for (int i = 0; i < schema->count; i++) {
        const Field *it = &schema->fields[i];
        if (it->role != ANSWER_PROBABILITY)
            LIST_PUSH(arena, *columns,
                      (CColumn){it->name, it->kind, it->levels.names, it->levels.count,
                                it->has_date, it->has_time, it->minimum, it->maximum,
                                it->missing_count > 0, i, it->spread});
    }
}

CModule *c_export(Arena *arena, const Model *model, const char *file, Precision precision,
                  Diagnostics *diags)
{
    TensorLabels *labels = ARENA_NEW(arena, TensorLabels);
    labels->names = dictionary_new(arena);
    Graph *graph = graph_with_flags(arena, model, labels, diags);
    if (!graph || (precision.single && !model_suits_float(arena, model, diags)))
        return NULL;
    const Program *program = &model->bound->program;
    CModule *module = ARENA_NEW(arena, CModule);
    *module = (CModule){file,
                        graph,
                        precision,
                        .table = &program->table_options,
                        .headerless = model->bound->columns.headerless_width > 0,
                        .tensor_name = readable_name,
                        .context = labels};
    describe_columns(arena, &model->inputs, &module->inputs);
    describe_columns(arena, &model->answers, &module->outputs);
    return module;
}

RowGraph *row_graph_with_precision(const RowGraph *rows, Precision precision)
{
    RowGraph *copy = ARENA_COPY(rows->lowering.graph->arena, RowGraph, rows, 1);
    copy->lowering.graph = specialize_for_trial(rows->lowering.graph, precision);
    return copy;
}
