#include "pipeline/model/network.h"

#include "core/graph/arithmetic.h"
#include "language/stages/losses.h"
#include "pipeline/fit/row_weights.h"
#include "pipeline/model/row_graph.h"

static bool line_trains(const Line *line)
{
    return stage_of(line->stages.items[line->stages.count - 1])->trains;
}

static Signal trained_input(Lowering *lowering, const Line *line, Signal signal)
{
    size_t last = line->stages.count - 1;
    lowering->scope = stage_scope(lowering->graph->arena, line, last);
    stage_of(line->stages.items[last])->layer(lowering, line->stages.items[last], &signal);
    return signal_of(signal.node);
}

Signal network_inputs(Lowering *lowering, const Model *model, Node *examples)
{
    Arena *arena = lowering->graph->arena;
    const Lines *lines = &model->design->program.inputs;
    Levels *levels = ARENA_ARRAY(arena, Levels, model->input_width);
    LIST(Node *) parts = {0};
    Signal part = {0};

    /* Neighbouring lines that train nothing are spelt out together, as one map. */
    int start = 0;
    int end = 0;
    for (size_t i = 0; i < lines->count; i++) {
        Signal shape = model->inputs[i];
        for (int unit = 0; unit < shape.width && shape.kind == KIND_SLOT; unit++)
            levels[end + unit] = shape.levels[unit];
        end += shape.width;
        bool trains = line_trains(&lines->items[i]);
        if (!trains && i + 1 < lines->count && !line_trains(&lines->items[i + 1]))
            continue;
        shape.node = node_slice(examples, start, end - start);
        part = trains ? trained_input(lowering, &lines->items[i], shape)
                      : signal_spell_out(shape.node, levels + start);
        LIST_PUSH(arena, parts, part.node);
        start = end;
    }
    return parts.count == 1 ? part : signal_of(node_concat(parts.items, parts.count));
}

Node *member_outputs(Lowering *lowering, const Model *model, int member, Node *examples)
{
    lowering->member = member_prefix(lowering->graph->arena, model, member);
    lowering->layer_counts.count = 0;
    lowering->layer_total = 0;
    lowering->output_width = model->network_output_width;
    Signal signal = network_inputs(lowering, model, examples);
    lower_layers(lowering, &model->design->program.network, &signal);
    if (lowering->failed)
        return node_broadcast(graph_number(lowering->graph, 0), TYPE_F32, lowering->output_width,
                              ROWS);
    return signal.node;
}

Node *head_actual(const OutputHead *head, Node *examples)
{
    Node *actual = node_slice(examples, head->in_example, head->coded.width);
    return head->coded.kind == KIND_SLOT ? signal_spell_out(actual, head->coded.levels).node
                                         : actual;
}

Node *member_loss(Lowering *lowering, const Model *model, int member, Node *examples)
{
    Node *outputs = member_outputs(lowering, model, member, examples);
    Node *total = NULL;

    for (size_t i = 0; i < model->design->program.outputs.count; i++) {
        const OutputHead *head = &model->heads[i];
        Node *predicted = node_slice(outputs, head->first_unit, head->unit_count);
        Node *loss =
            loss_lower(lowering, line_loss(head->line), predicted, head_actual(head, examples));
        total = total ? node_add(total, loss) : loss;
    }
    total = row_weights_apply(model, examples, total);
    return lowering->penalty ? node_add(total, lowering->penalty) : total;
}
