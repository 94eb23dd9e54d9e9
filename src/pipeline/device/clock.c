/* Single precision cannot hold a date and a time of day together.  If a program reads only the
 * time of such a column, the caller can pass just that. */
#include "data/table/time_units.h"
#include "language/stages/series.h"
#include "pipeline/device/single.h"

static bool holds_unit(const Node *node, const Node *columns, int unit)
{
    return node == columns || (node->kind == NODE_SLICE && node->args[0] == columns &&
                               unit >= node->index && unit < node->index + node->extent[0]);
}

static bool is_fraction(const Node *node)
{
    return node_is_map(node, OP_SUB) && node_is_map(node->args[1], OP_FLOOR) &&
           node->args[1]->args[0] == node->args[0];
}

/* Whether the line takes nothing from its selector but `x - floor(x)`, and whether it is missing.
 */
static bool takes_fraction(Arena *arena, const Model *model, const Line *line, int selector)
{
    RowGraph *rows = row_graph_of_line(arena, model, line, diagnostics_new(arena));
    Graph *graph = rows->lowering.graph;
    graph_output(graph, row_graph_line(rows, line, line->stages.count).node, ORDER_BY_ROW);
    bool *has_date = ARENA_ARRAY(arena, bool, graph->nodes.count);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        has_date[i] = holds_unit(node, rows->columns, selector);
        bool is_test = node_is_map(node, OP_EQUAL) && node->args[0] == node->args[1];
        bool is_other_column = node->kind == NODE_SLICE && node->args[0] == rows->columns;
        for (int k = 0; k < node->arg_count && !is_test && !is_other_column; k++)
            has_date[i] |= has_date[node->args[k]->id] && !is_fraction(node);
    }
    return !has_date[graph->outputs.items->node->id];
}

static bool reads_only_time(Arena *arena, const Model *model, int field)
{
    const Lines *lines = &model->bound->program.inputs;
    for (size_t i = 0; i < lines->count; i++)
        for (size_t k = 0; k < lines->items[i].selectors.count; k++)
            if (lines->items[i].fields[k] == field &&
                (line_recalls(&lines->items[i]) ||
                 !takes_fraction(arena, model, &lines->items[i], (int)k)))
                return false;
    return true;
}

static void set_column_fact(const Model *model, const char *name, int field, double value)
{
    const Tensor *tensor = store_find(&model->tensors, name);
    if (tensor)
        tensor_set(tensor, field, 0, value);
}

const Model *without_unread_dates(Arena *arena, const Model *model, bool *drops_date)
{
    Model *copy = NULL;
    Field *fields = ARENA_COPY(arena, Field, model->columns.fields, model->columns.count);
    for (int i = 0; i < model->inputs.count; i++) {
        Field *field = &fields[i];
        bool counts_steps = model->bound->series && model->bound->series->time == i;
        if (counts_steps || !field->has_date || !field->has_time || field->screen ||
            field->is_target || !reads_only_time(arena, model, i))
            continue;
        copy = copy ? copy : model_clone(arena, model, model->bound);
        copy->columns.fields = copy->inputs.fields = fields;
        drops_date[i] = true;
        field->has_date = false;
        field->minimum = 0;
        field->maximum = (SECONDS_IN_DAY - 1.0) / SECONDS_IN_DAY;
        set_column_fact(copy, "columns.minimum", i, field->minimum);
        set_column_fact(copy, "columns.maximum", i, field->maximum);
        set_column_fact(copy, "columns.nonzero", i, 0);
    }
    return copy ? copy : model;
}

Precision precision_for_model(const Model *model, Precision precision)
{
    int time = model->bound->series ? model->bound->series->time : NO_FIELD;
    precision.splits_date = precision.single && time != NO_FIELD && time < model->inputs.count &&
                            model->inputs.fields[time].has_date &&
                            model->inputs.fields[time].has_time;
    precision.date = time;
    return precision;
}
