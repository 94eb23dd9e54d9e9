#include "pipeline/model/member.h"

#include "core/graph/arithmetic.h"

static bool line_trains(const Line *line)
{
    return call_has(line->stages.items[line->stages.count - 1], TRAIT_TRAINS);
}

static bool is_plain(const Model *model, size_t line)
{
    return !line_trains(&model->bound->program.inputs.items[line]) &&
           !model->input_lines[line].factors;
}

static Signal trained_input(Lowering *lowering, const Line *line, Signal signal)
{
    const Call *call = lowering_enter_stage(lowering, line, line->stages.count - 1);
    stage_of(call)->layer(lowering, call, &signal);
    return signal_of(signal.node);
}

Signal network_inputs(Lowering *lowering, const Model *model, Node *examples)
{
    Arena *arena = lowering->graph->arena;
    const Lines *lines = &model->bound->program.inputs;
    Levels *levels = ARENA_ARRAY(arena, Levels, model->input_width);
    LIST(Node *) parts = {0};
    Signal part = {0};

    /* Neighbouring plain lines are expanded together, as one map. */
    int start = 0;
    int end = 0;
    for (size_t i = 0; i < lines->count; i++) {
        Signal shape = model->input_lines[i];
        for (int unit = 0; unit < shape.width && shape.kind == KIND_SLOT; unit++)
            levels[end + unit] = shape.levels[unit];
        end += shape.width;
        if (is_plain(model, i) && i + 1 < lines->count && is_plain(model, i + 1))
            continue;
        shape.node = node_slice(examples, start, end - start);
        part = line_trains(&lines->items[i]) ? trained_input(lowering, &lines->items[i], shape)
               : shape.factors               ? signal_numbers(&shape)
                                             : signal_expand(shape.node, levels + start);
        LIST_PUSH(arena, parts, part.node);
        start = end;
    }
    return parts.count == 1 ? part : signal_of(node_concat(parts.items, parts.count));
}

Node *member_outputs(Lowering *lowering, const Member *member, Node *examples)
{
    const Model *model = member->model;
    lowering->network = (NetworkState){member->prefix, .output_width = model->network_output_width};
    Signal signal = network_inputs(lowering, model, examples);
    lower_layers(lowering, &model->bound->program.network, &signal);
    if (lowering->failed)
        return node_broadcast(graph_number(lowering->graph, 0), TYPE_F32,
                              lowering->network.output_width, ROWS);
    return signal.node;
}

Node *member_calibrated(Lowering *lowering, const Member *member, const Head *head, Node *outputs)
{
    Node *units = head_units(head, outputs);
    if (!head_is_calibrated(member->model, head))
        return units;
    lowering_enter(lowering,
                   string_format(units->graph->arena, "%s%s", member->prefix, head->line->scope));
    /* A float64 operand would keep the last layer from being compiled. */
    const Tensor *wide = fitted_tensor(lowering, "temperature", 1, 1);
    Tensor *narrow = tensor_named(units->graph->arena, wide->name, TYPE_F32, 1);
    tensor_copy(narrow, wide);
    return node_div(units, graph_tensor(units->graph, narrow));
}

Node *weighted_losses(const Model *model, Node *examples, Node *losses)
{
    if (model_settings(model)->weighting == WEIGHTING_NONE)
        return losses;
    return node_mul(losses, node_slice(examples, model->example_width - 1, 1));
}

Node *outputs_loss(Lowering *lowering, const Model *model, Node *outputs, Node *examples)
{
    Node *total = NULL;
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++)
        total = node_accumulate(total, head_loss(lowering, head, outputs, examples));
    return weighted_losses(model, examples, total);
}

Node *member_loss(Lowering *lowering, const Member *member, Node *examples)
{
    Node *outputs = member_outputs(lowering, member, examples);
    Node *loss = outputs_loss(lowering, member->model, outputs, examples);
    return node_accumulate(loss, lowering->network.penalty);
}

Tensor *member_tensor(const Member *member, const char *name)
{
    return store_findf(&member->model->tensors, "%s%s", member->prefix, name);
}

const char *temperature_name(Arena *arena, const Member *member, const Head *head)
{
    return string_format(arena, "%s%s.temperature", member->prefix, head->line->scope);
}

bool member_predicts(const Member *member)
{
    const Model *model = member->model;
    for (int other = 0; model->is_unfinished && other < model->member_count; other++)
        if (2 * member->epochs_done < model->members[other].epochs_done)
            return false;
    return true;
}
