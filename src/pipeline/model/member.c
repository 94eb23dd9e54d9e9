#include "pipeline/model/member.h"

#include "core/graph/arithmetic.h"
#include "language/stages/interval.h"
#include "language/stages/monotone.h"

static bool line_trains(const Line *line)
{
    return call_has(line->stages.items[line->stages.count - 1], TRAIT_TRAINS);
}

static bool is_plain(const Model *model, size_t line)
{
    const Line *it = &model->bound->program.inputs.items[line];
    return !line_trains(it) && !line_monotone(it) && !model->input_lines[line].factors;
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
    LIST(Node *) parts = {0}, ramps = {0};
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
        if (line_monotone(&lines->items[i])) {
            LIST_PUSH(arena, ramps, shape.node);
            start = end;
            continue;
        }
        part = line_trains(&lines->items[i]) ? trained_input(lowering, &lines->items[i], shape)
               : shape.factors               ? signal_numbers(&shape)
                                             : signal_expand(shape.node, levels + start);
        LIST_PUSH(arena, parts, part.node);
        start = end;
    }
    lowering->network.ramps = ramps.count ? node_concat(ramps.items, ramps.count) : NULL;
    if (parts.count == 0)
        return signal_of(node_broadcast(node_number(examples, 1), TYPE_F32, 1, ROWS));
    return parts.count == 1 ? part : signal_of(node_concat(parts.items, parts.count));
}

const Call *model_monotone(const Model *model)
{
    const Lines *lines = &model->bound->program.inputs;
    for (size_t i = 0; i < lines->count; i++)
        if (line_monotone(&lines->items[i]))
            return line_monotone(&lines->items[i]);
    return NULL;
}

/* The heads' units of a last layer that ends in gates, with the effects of the monotone lines.  Of
 * two classes, only the positive one's unit gets any. */
static Node *with_monotone_effects(Lowering *lowering, const Model *model, Node *outputs)
{
    int width = model->network_output_width;
    Node *effects = monotone_effects(lowering, lowering->network.ramps,
                                     node_slice(outputs, width, MONOTONE_GATES), width);
    Tensor *applies = tensor_named(lowering->graph->arena, "monotone.applies", TYPE_F32, width);
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++) {
        const Target *target = &model->targets.items[head->first_target];
        for (int unit = 0; unit < head->unit_count; unit++)
            tensor_set(applies, head->first_unit + unit, 0,
                       !has_classes(target) || unit == target->positive);
    }
    if (bound_has_classes(model->bound))
        effects = node_mul(effects, graph_tensor(lowering->graph, applies));
    return node_add(node_slice(outputs, 0, width), effects);
}

Node *member_outputs(Lowering *lowering, const Member *member, Node *examples)
{
    const Model *model = member->model;
    const Pipeline *layers = &model->bound->program.network;
    int gates = model_monotone(model) ? MONOTONE_GATES : 0;
    lowering->network = (NetworkState){member->prefix, model->network_output_width + gates, gates,
                                       .inventory = lowering->network.inventory};
    Signal signal = lowering->network.inputs = network_inputs(lowering, model, examples);
    for (size_t i = 0; i < layers->count; i++) {
        lower_layers(lowering, &(Pipeline){LIST_SLICE(*layers, i, 1)}, &signal);
        if (gates && call_has(layers->items[i], TRAIT_OUTPUT) && !lowering->failed)
            signal = signal_of(with_monotone_effects(lowering, model, signal.node));
    }
    if (lowering->failed)
        return node_broadcast(graph_number(lowering->graph, 0), TYPE_F32,
                              model->network_output_width, ROWS);
    return signal.node;
}

Node *mean_outputs(Lowering *lowering, const Model *model, int first, int end, Node *examples)
{
    Node *sum = member_outputs(lowering, &model->members[first], examples);
    for (int i = first + 1; i < end; i++)
        sum = node_add(sum, member_outputs(lowering, &model->members[i], examples));
    return node_times(sum, 1.0 / (end - first));
}

Node *with_log_widths(Lowering *lowering, const Model *model, Node *outputs, Node *rows,
                      ExposureReader *exposure_in)
{
    LIST(Node *) parts = {0};
    LIST_PUSH(lowering->graph->arena, parts, outputs);
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++)
        if (head->first_width)
            LIST_PUSH(lowering->graph->arena, parts,
                      interval_log_widths(lowering, head, head_units(head, outputs),
                                          exposure_in(head, rows)));
    return node_concat(parts.items, parts.count);
}

Node *member_calibrated(Lowering *lowering, const Member *member, const Head *head, Node *outputs)
{
    Node *units = head_units(head, outputs);
    if (!head_is_calibrated(member->model, head))
        return units;
    lowering_enter(lowering,
                   string_format(units->graph->arena, "%s%s", member->prefix, head->line->scope));
    return node_div(units, fitted_as(lowering, "temperature", 1, TYPE_F32));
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

Parameter member_parameter(const Member *member, size_t index)
{
    const Weights *weights = &member->model->inventory.weights.items[index];
    Parameter parameter = weights->treatment;
    parameter.tensor = member_tensor(member, weights->name);
    if (parameter.rate_factor == 0)
        parameter.rate_factor = 1;
    return parameter;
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
