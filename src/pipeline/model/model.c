#include "pipeline/model/model.h"

#include <math.h>
#include <string.h>

#include "data/table/tokenizer.h"
#include "language/stages/interval.h"
#include "pipeline/model/member.h"
#include "pipeline/model/row_graph.h"
#include "runtime/counts.h"

enum { MAX_PARAMETERS = 500000000, MAX_MEMBERS = 100 };

Model *model_new(Arena *arena, const BoundProgram *bound, const Schema *columns)
{
    /* Too many are refused when the model is described. */
    int count = SMALLER(bound->program.settings.ensemble, MAX_MEMBERS);
    Model *model = ARENA_NEW(arena, Model);
    *model = (Model){arena,
                     bound,
                     columns ? *columns : bound->columns,
                     {.arena = arena},
                     ARENA_ARRAY(arena, Member, count),
                     .member_count = count,
                     .held_out.arena = arena};
    for (int i = 0; i < count; i++)
        model->members[i] =
            (Member){model, .prefix = count > 1 ? string_format(arena, "member%d.", i + 1) : ""};
    return model;
}

Model *model_clone(Arena *arena, const Model *model, const BoundProgram *bound)
{
    Model *copy = ARENA_COPY(arena, Model, model, 1);
    copy->arena = arena;
    copy->bound = bound;
    copy->integer = NULL;
    copy->tensors = store_clone(arena, &model->tensors);
    copy->held_out = store_clone(arena, &model->held_out);
    copy->members = ARENA_COPY(arena, Member, model->members, model->member_count);
    for (int i = 0; i < copy->member_count; i++)
        copy->members[i].model = copy;
    return copy;
}

void model_keep_members(Model *model, int count)
{
    TensorStore kept = {.arena = model->arena};
    for (size_t i = 0; i < model->tensors.tensors.count; i++) {
        Tensor *tensor = model->tensors.tensors.items[i];
        bool is_dropped = false;
        for (const Member *it = model->members + count; it < model->members + model->member_count;
             it++)
            is_dropped |= starts_with(tensor->name, it->prefix);
        if (!is_dropped)
            store_adopt(&kept, tensor);
    }
    model->tensors = kept;
    model->member_count = count;
    model->bound = bound_with_setting(model->arena, model->bound, "ensemble", count);
}

bool is_only_exposure(const Model *model, int field)
{
    const Program *program = &model->bound->program;
    bool is_exposure = false;
    for (size_t i = 0; i < program->outputs.count; i++)
        is_exposure |= model->bound->heads[i].exposure == field;
    for (size_t i = 0; is_exposure && i < program->inputs.count; i++)
        for (size_t k = 0; k < program->inputs.items[i].selectors.count; k++)
            is_exposure &= program->inputs.items[i].fields[k] != field;
    return is_exposure;
}

static void describe_columns(Model *model, Lowering *lowering)
{
    int count = model->bound->input_count;
    lowering_enter(lowering, "columns");
    const Tensor *minima = fitted_tensor(lowering, "minimum", count, 1);
    const Tensor *maxima = fitted_tensor(lowering, "maximum", count, 1);
    const Tensor *gaps = fitted_tensor(lowering, "missing", count, 1);
    Field *fields = ARENA_COPY(model->arena, Field, model->columns.fields, model->columns.count);
    for (int i = 0; i < count; i++) {
        Field *field = &fields[i];
        field->minimum = tensor_get(minima, i, 0);
        field->maximum = tensor_get(maxima, i, 0);
        field->missing_count = (size_t)fmin(fabs(tensor_get(gaps, i, 0)), UINT32_MAX);
        /* Only the ends are known. */
        field->whole =
            field->minimum == floor(field->minimum) && field->maximum == floor(field->maximum);
    }
    model->columns.fields = fields;
    model->inputs = model->columns;
    model->inputs.count = count;
}

/* Widths are read off a trial lowering, so no stage states its own twice. */
static void describe_inputs(Model *model, RowGraph *rows)
{
    const Lines *lines = &model->bound->program.inputs;
    Signal *inputs = ARENA_ARRAY(model->arena, Signal, lines->count);
    size_t total = 0;
    model->input_width = 0;
    for (size_t i = 0; i < lines->count && !rows->lowering.failed; i++) {
        inputs[i] = row_graph_line(rows, &lines->items[i], lines->items[i].stages.count);
        inputs[i].node = NULL;
        model->input_width += inputs[i].width;
        total += signal_expanded_width(&inputs[i]);
        if (total > MAX_SIGNAL_WIDTH)
            lowering_fail(&rows->lowering, lines->items[i].span, "this makes over %d inputs",
                          MAX_SIGNAL_WIDTH);
    }
    model->input_lines = inputs;
    model->text_weight_count = 0;
    for (size_t i = 0; i < rows->lowering.text_ports.count; i++) {
        const NgramModel *text = rows->lowering.text_ports.items[i].model;
        model->text_weight_count += text->feature_count * (size_t)text->width;
    }
}

static void describe_heads(Model *model, RowGraph *rows)
{
    Lowering *lowering = &rows->lowering;
    model->head_count = model->bound->program.outputs.count;
    Head *heads = ARENA_COPY(model->arena, Head, model->bound->heads, model->head_count);
    Outputs outputs = {.arena = model->arena};
    model->example_width = model->input_width;
    model->network_output_width = 0;
    for (Head *head = heads; head < heads + model->head_count && !lowering->failed; head++) {
        head->coded = row_graph_line(rows, head->line, head->line->stages.count);
        head->coded.node = NULL;
        head->first_unit = model->network_output_width;
        head->unit_count = (int)signal_expanded_width(&head->coded);
        if (head->type->units_for_target)
            head->unit_count *= head->type->units_for_target(head);
        head->in_example = model->example_width;
        head->first_target = (int)outputs.targets.count;
        model->network_output_width += head->unit_count;
        model->example_width += head->coded.width;
        lowering_enter(lowering, head->line->scope);
        if (!lowering->failed)
            head->type->describe(lowering, head, model->columns.fields, &outputs);
    }
    model->actual_width = (int)outputs.targets.count;
    int unit_count = model->network_output_width;
    for (Head *head = heads; head < heads + model->head_count && !lowering->failed; head++) {
        head->exposure_in_example = head->exposure < 0 ? 0 : model->example_width++;
        head->exposure_in_actuals = head->exposure < 0 ? 0 : model->actual_width++;
        head->first_width = interval_adapts(lowering, head) ? unit_count : 0;
        unit_count += head->first_width ? 2 * head->unit_count : 0;
    }
    model->example_width += model_settings(model)->weighting != WEIGHTING_NONE;
    model->heads = heads;
    model->targets = outputs.targets;
    model->answers = (Schema){outputs.fields.items, .count = (int)outputs.fields.count};
    model->constant = outputs.constant.items;
}

static bool check_calibration(const Model *model, Diagnostics *diags)
{
    bool applies = !model_settings(model)->calibrate;
    for (size_t i = 0; i < model->head_count; i++)
        applies |= head_is_calibrated(model, &model->heads[i]);
    if (!applies)
        diag_help(diag_error(diags, setting_value(model_settings(model), "calibrate")->span,
                             "`calibrate` would do nothing: no output has classes under "
                             "`cross_entropy`"),
                  "leave it out; a number's uncertainty comes from `interval`");
    return applies;
}

static bool check_constraints(const Model *model, Diagnostics *diags)
{
    const Call *monotone = model_monotone(model);
    for (size_t i = 0; monotone && i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        if (target->classes.count <= 2)
            continue;
        diag_help(diag_error(diags, monotone->span,
                             "`monotone` needs a number or two classes, and `%s` has %d classes",
                             target->name, target->classes.count),
                  "if they have an order, predict them as a number");
        return false;
    }
    return true;
}

static bool describe_network(Model *model, Diagnostics *diags)
{
    model->inventory = (Inventory){0};
    Graph *graph = graph_new(model->arena);
    Lowering lowering = {graph, &model->tensors, diags, .network.inventory = &model->inventory};
    Node *outputs = member_outputs(&lowering, model->members,
                                   graph_input(graph, TYPE_F32, model->input_width, ORDER_BY_ROW));
    const Node *ramps = lowering.network.ramps;
    model->network_input_width = lowering.network.inputs.width + (ramps ? ramps->extent[0] : 0);
    model->first_width_weights = model->inventory.weights.count;
    with_log_widths(&lowering, model, outputs,
                    graph_input(graph, TYPE_F64, model->columns.count, ORDER_BY_ROW),
                    head_exposure_column);
    if (model_settings(model)->ensemble > MAX_MEMBERS)
        lowering_fail(&lowering, NO_SPAN, "an ensemble has at most %d members", MAX_MEMBERS);
    if (model_parameter_count(model) > MAX_PARAMETERS)
        lowering_fail(&lowering, NO_SPAN, "the network has %zu parameters, and the limit is %d",
                      model_parameter_count(model), MAX_PARAMETERS);
    return !lowering.failed;
}

bool model_describe(Model *model, Diagnostics *diags)
{
    RowGraph *rows = row_graph_new(model->arena, model, model->columns.count, diags);
    describe_columns(model, &rows->lowering);
    describe_inputs(model, rows);
    describe_heads(model, rows);
    return !rows->lowering.failed && check_calibration(model, diags) &&
           check_constraints(model, diags) && describe_network(model, diags);
}
