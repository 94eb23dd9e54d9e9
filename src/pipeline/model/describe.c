/* Fitted preprocessing in; the shapes of the examples, the network and the answers out.  They are
 * read off a trial lowering, so no stage states its width twice. */
#include <math.h>

#include "data/table/names.h"
#include "language/syntax/print.h"
#include "pipeline/fit/calibration.h"
#include "pipeline/model/network.h"
#include "pipeline/model/row_graph.h"

enum { MAX_PARAMETERS = 500000000, MAX_MEMBERS = 100 };

static void describe_inputs(Model *model, RowGraph *rows)
{
    const Lines *lines = &model->design->program.inputs;
    Signal *inputs = ARENA_ARRAY(model->arena, Signal, lines->count);
    size_t total = 0;
    for (size_t i = 0; i < lines->count && !rows->lowering.failed; i++) {
        inputs[i] = row_graph_line(rows, &lines->items[i], lines->items[i].stages.count);
        inputs[i].node = NULL;
        model->input_width += inputs[i].width;
        total += signal_spelt_width(&inputs[i]);
        if (total > MAX_SIGNAL_WIDTH)
            lowering_fail(&rows->lowering, lines->items[i].span, "this makes over %d inputs",
                          MAX_SIGNAL_WIDTH);
    }
    model->inputs = inputs;
}

static size_t find_class(Arena *arena, const Levels *classes, const Value *value, Text *label)
{
    NameIndex *index = name_index_new(arena, classes->names, (size_t)classes->count);
    if (value->kind == VALUE_TEXT)
        text_add(label, value->text);
    else if (value->kind == VALUE_TRUTH && name_index_find(index, "true") != NAME_NOT_FOUND)
        text_add(label, value->number != 0 ? "true" : "false");
    else
        print_number(label, value->number);
    return name_index_find(index, text_string(label));
}

/* Check the options of `classes`, and return the position of the class that is not positive. */
static int negative_class(Lowering *lowering, const Line *line, const Signal *coded)
{
    const Call *call = line->stages.items[line->stages.count - 2];
    const Value *positive = call_argument(call, "positive");
    const Levels *classes = coded->levels;
    bool has_options = positive->kind != VALUE_NONE || call_number(call, "threshold") != EVEN_ODDS;
    if (has_options && classes->count != 2)
        lowering_fail(lowering, call->span,
                      "`positive` and `threshold` are for two classes, and `%s` has %d",
                      coded->names[0], classes->count);
    if (positive->kind == VALUE_NONE || lowering->failed)
        return 0;
    Text label = {.arena = lowering->graph->arena};
    size_t position = find_class(label.arena, classes, positive, &label);
    if (position == NAME_NOT_FOUND)
        lowering_fail(lowering, positive->span,
                      "the classes of `%s` are \"%s\" and \"%s\", not \"%s\"", coded->names[0],
                      classes->names[0], classes->names[1], text_string(&label));
    return position == 0;
}

static void describe_outputs(Model *model, RowGraph *rows)
{
    const Lines *lines = &model->design->program.outputs;
    OutputHead *heads = ARENA_ARRAY(model->arena, OutputHead, lines->count);
    model->example_width = model->input_width;
    for (size_t i = 0; i < lines->count && !rows->lowering.failed; i++) {
        const Line *line = &lines->items[i];
        Signal coded = row_graph_line(rows, line, line->stages.count);
        coded.node = NULL;
        heads[i] = (OutputHead){line,
                                coded,
                                model->network_output_width,
                                (int)signal_spelt_width(&coded),
                                model->example_width,
                                .first_answer = model->answer_count};
        if (coded.kind == KIND_SLOT && !rows->lowering.failed)
            heads[i].negative = negative_class(&rows->lowering, line, &coded);
        model->network_output_width += heads[i].unit_count;
        model->example_width += coded.width;
        model->answer_count +=
            heads[i].unit_count * (line_interval(line) ? 3 : 1) + (coded.kind == KIND_SLOT);
    }
    model->example_width += model->design->settings.weighting != WEIGHTING_NONE;
    model->heads = heads;
}

static void describe_classes(Model *model, const OutputHead *head, const Tensor *shares)
{
    int answer = head->first_answer;
    int commonest = 0;
    for (int i = 0; i < head->unit_count; i++) {
        model->baseline[answer + 1 + i] = tensor_get(shares, i, 0);
        commonest = tensor_get(shares, i, 0) > tensor_get(shares, commonest, 0) ? i : commonest;
    }
    model->baseline[answer] = commonest;
    LIST_PUSH(model->arena, model->targets,
              (Target){head->coded.names[0], head->coded.levels[0], .answer = answer,
                       .negative = head->negative});
}

static void describe_numbers(Model *model, const OutputHead *head, const Tensor *means,
                             const Tensor *sds)
{
    const Call *interval = line_interval(head->line);
    for (int unit = 0, answer = head->first_answer; unit < head->unit_count; unit++) {
        const Field *field = &model->fields[head->line->fields[unit]];
        bool is_date = !head->line->formula && field->kind == KIND_DATE;
        Target target = {head->coded.names[unit], .answer = answer,
                         .spread = tensor_get(sds, unit, 0), .date = is_date ? field : NULL,
                         .coverage = interval ? call_number(interval, "coverage") : 0};
        LIST_PUSH(model->arena, model->targets, target);
        model->baseline[answer++] = tensor_get(means, unit, 0);
        for (int i = 0; i < target_extras(&target).count; i++)
            model->baseline[answer++] = NAN;
    }
}

static void describe_targets(Model *model, Lowering *lowering)
{
    model->baseline = ARENA_ARRAY(model->arena, double, model->answer_count);
    for (size_t i = 0; i < model->design->program.outputs.count; i++) {
        const OutputHead *head = &model->heads[i];
        lowering->scope = head->line->scope;
        const Tensor *means = fitted_tensor(lowering, "mean", head->unit_count, 1);
        if (head->coded.kind == KIND_SLOT)
            describe_classes(model, head, means);
        else
            describe_numbers(model, head, means,
                             fitted_tensor(lowering, "sd", head->unit_count, 1));
    }
}

static bool describe_network(Model *model, Diagnostics *diags)
{
    Graph *graph = graph_new(model->arena);
    Lowering lowering = {graph, &model->tensors, diags, .inventory = &model->inventory,
                         .output_width = model->network_output_width};
    Signal signal = network_inputs(&lowering, model,
                                   graph_input(graph, TYPE_F32, model->input_width, ORDER_BY_ROW));
    model->network_input_width = signal.width;
    lower_layers(&lowering, &model->design->program.network, &signal);
    if (model->design->settings.ensemble > MAX_MEMBERS)
        lowering_fail(&lowering, NO_SPAN, "an ensemble has at most %d members", MAX_MEMBERS);
    if (model_parameter_count(model) > MAX_PARAMETERS)
        lowering_fail(&lowering, NO_SPAN, "the network has %zu parameters, and the limit is %d",
                      model_parameter_count(model), MAX_PARAMETERS);
    return !lowering.failed;
}

bool model_describe(Model *model, Diagnostics *diags)
{
    RowGraph *rows = row_graph_new(model->arena, model, model->design->field_count, diags);
    describe_inputs(model, rows);
    describe_outputs(model, rows);
    if (!rows->lowering.failed)
        describe_targets(model, &rows->lowering);
    return !rows->lowering.failed && calibration_applies(model, diags) &&
           describe_network(model, diags);
}

const char *member_prefix(Arena *arena, const Model *model, int member)
{
    return model->design->settings.ensemble > 1 ? string_format(arena, "member%d.", member + 1)
                                                : "";
}

size_t model_parameter_count(const Model *model)
{
    return model->inventory.parameter_count * (size_t)model->design->settings.ensemble;
}

Levels target_extras(const Target *target)
{
    static const char *const bounds[] = {"low", "high"};
    return target->coverage > 0 ? (Levels){COUNT_OF(bounds), bounds} : target->classes;
}
