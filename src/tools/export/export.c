#include "tools/export/export.h"

#include <stdlib.h>

#include "core/graph/arithmetic.h"
#include "pipeline/model/prediction.h"

static Node *either(Node *a, Node *b)
{
    return node_select(a, node_number(a, 1), b);
}

/* 1 where a fault code is not 0, without working out which code it is.  `known` is by node. */
static Node *is_raised(Node *code, Node **known)
{
    if (known[code->id])
        return known[code->id];
    Node **args = code->args;
    Node *raised;
    if (code->kind == NODE_BROADCAST ||
        (node_is_map(code, OP_MUL) && args[1]->kind == NODE_NUMBER && args[1]->number > 0) ||
        (node_is_map(code, OP_SELECT) && args[0] == args[2] && node_is_map(args[1], OP_ADD)))
        raised = is_raised(args[0], known);
    else if (code->kind == NODE_MAX)
        raised = node_largest(is_raised(args[0], known), code->index);
    else if (node_is_map(code, OP_SELECT))
        raised = args[0] == args[1]
                     ? either(is_raised(args[0], known), is_raised(args[2], known))
                     : node_select(args[0], is_raised(args[1], known), is_raised(args[2], known));
    else
        raised = node_select(code, node_number(code, 1), node_number(code, 0));
    return known[code->id] = raised;
}

static Node *any_fault(Graph *graph, Node *fault)
{
    Node **known = ARENA_ARRAY(graph->arena, Node *, graph->nodes.count);

    /* A row's faults form a chain as long as the program, so it is followed from its start. */
    LIST(Node *) chain = {0};
    for (Node *link = fault; node_is_map(link, OP_SELECT) && link->args[0] == link->args[1];
         link = link->args[0])
        LIST_PUSH(graph->arena, chain, link);
    while (chain.count > 0)
        is_raised(chain.items[--chain.count], known);
    return is_raised(fault, known);
}

static Node *any_caution(const Lowering *lowering, unsigned cautions)
{
    Node *any = NULL;
    for (size_t i = 0; i < lowering->caution_sites.count; i++) {
        const CautionSite *site = &lowering->caution_sites.items[i];
        if (site->caution & cautions)
            any = any ? either(any, node_largest(site->mask, 0)) : node_largest(site->mask, 0);
    }
    return any ? any : graph_number(lowering->graph, 0);
}

/* The answers stay, and a flag for each status takes the place of the other outputs. */
static Graph *graph_with_flags(RowGraph *rows)
{
    const Lowering *lowering = &rows->lowering;
    Graph *graph = lowering->graph;
    Node *fault = graph->outputs.items[PORT_FAULT].node;
    Node *ports[C_PORT_COUNT] = {
        [C_PORT_ANSWERS] = graph->outputs.items[PORT_ANSWERS].node,
        [C_PORT_INVALID] = any_fault(graph, fault),
        [C_PORT_IMPUTED] = any_caution(lowering, CAUTION_IMPUTED),
        [C_PORT_OUT_OF_RANGE] = any_caution(lowering, CAUTION_OUT_OF_RANGE),
        [C_PORT_UNSEEN_LEVEL] = any_caution(lowering, CAUTION_UNSEEN_LEVEL | CAUTION_UNSEEN_NUMBER),
    };
    graph->outputs.count = 0;
    for (int i = 0; i < C_PORT_COUNT; i++)
        graph_output(graph, ports[i], ORDER_BY_ROW);
    return graph;
}

/* "input2.stage1.mean" becomes "input2.standardize.mean". */
static const char *readable_name(Arena *arena, const void *context, const char *name)
{
    const Program *program = context;
    const char *stage = strstr(name, ".stage");
    if (!stage)
        return name;
    const char *digits = stage;
    while (digits > name && ascii_is_digit(digits[-1]))
        digits--;
    const Lines *lines = strstr(name, "input") ? &program->inputs : &program->outputs;
    char *role;
    size_t line = strtoul(digits, NULL, 10) - 1;
    size_t place = strtoul(stage + strlen(".stage"), &role, 10) - 1;
    if (line >= lines->count || place >= lines->items[line].stages.count)
        return name;
    return string_format(arena, "%.*s.%s%s", (int)(stage - name), name,
                         lines->items[line].stages.items[place]->signature->name, role);
}

static void describe_inputs(Arena *arena, const Model *model, CModule *module)
{
    const Tensor *minima = store_find(&model->tensors, "columns.minimum");
    const Tensor *maxima = store_find(&model->tensors, "columns.maximum");
    const Tensor *gaps = store_find(&model->tensors, "columns.missing");
    for (int i = 0; i < model->design->input_field_count; i++) {
        const Field *field = &model->fields[i];
        ColumnType type = field->kind == KIND_CATEGORY ? COLUMN_CATEGORY
                          : field->kind == KIND_DATE   ? COLUMN_DATE
                                                       : COLUMN_NUMBER;
        LIST_PUSH(arena, module->inputs,
                  (CColumn){field->name, type, field->levels.names, field->levels.count,
                            field->has_date, field->has_time, tensor_get(minima, i, 0),
                            tensor_get(maxima, i, 0), .had_gaps = tensor_get(gaps, i, 0) > 0});
    }
}

static void describe_outputs(Arena *arena, const Model *model, CModule *module)
{
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        ColumnType type = target->classes.count > 0 ? COLUMN_CATEGORY
                          : target->date            ? COLUMN_DATE
                                                    : COLUMN_NUMBER;
        CColumn column = {target->name,
                          type,
                          target->classes.names,
                          target->classes.count,
                          .has_date = target->date && target->date->has_date,
                          .has_time = target->date && target->date->has_time,
                          .answer = target->answer,
                          .spread = target->spread};
        LIST_PUSH(arena, module->outputs, column);
        for (int k = 0; target->coverage > 0 && k < target_extras(target).count; k++) {
            column.name =
                string_format(arena, "%s:%s", target->name, target_extras(target).names[k]);
            column.answer++;
            LIST_PUSH(arena, module->outputs, column);
        }
    }
}

CModule *c_export(Arena *arena, const Model *model, const char *file, Precision precision,
                  Diagnostics *diags)
{
    RowGraph *rows = prediction_graph(arena, model, diags);
    if (!rows || (precision.single && !model_suits_float(arena, model, diags)))
        return NULL;
    const Program *program = &model->design->program;
    CModule *module = ARENA_NEW(arena, CModule);
    *module = (CModule){file,
                        graph_with_flags(rows),
                        precision,
                        .table = &program->table_options,
                        .headerless = model->design->headerless_width > 0,
                        .tensor_name = readable_name,
                        .context = program};
    describe_inputs(arena, model, module);
    describe_outputs(arena, model, module);
    return module;
}

RowGraph *row_graph_with_precision(const RowGraph *rows, Precision precision)
{
    RowGraph *copy = ARENA_COPY(rows->lowering.graph->arena, RowGraph, rows, 1);
    copy->lowering.graph = specialize_for_trial(rows->lowering.graph, precision);
    return copy;
}
