#include "pipeline/model/prediction.h"

#include <assert.h>
#include <float.h>

#include "core/graph/arithmetic.h"
#include "language/stages/losses.h"
#include "pipeline/fit/calibration.h"
#include "pipeline/model/network.h"

static Node *either(Node *a, Node *b)
{
    return node_select(a, a, b);
}

/* A value is far out if it misses the training range by more than that range's width. */
static void note_column_cautions(RowGraph *rows)
{
    Lowering *lowering = &rows->lowering;
    Signal columns = signal_of(rows->columns);
    const char **names = ARENA_ARRAY(lowering->graph->arena, const char *, columns.width);
    Tensor *categories = graph_table(lowering->graph, "columns.category", TYPE_F64, columns.width);
    for (int i = 0; i < columns.width; i++) {
        names[i] = rows->model->fields[i].name;
        tensor_set(categories, i, 0, rows->model->fields[i].kind == KIND_CATEGORY);
    }
    columns.names = names;

    lowering->scope = "columns";
    Node *x = columns.node;
    Node *zero = node_number(x, 0);
    Node *is_category = graph_tensor(lowering->graph, categories);
    Node *least = fitted(lowering, "minimum", columns.width);
    Node *most = fitted(lowering, "maximum", columns.width);
    Node *range = node_sub(most, least);
    Node *far = either(node_less(x, node_sub(least, range)), node_less(node_add(most, range), x));
    Node *had_gaps = fitted(lowering, "missing", columns.width);
    caution_if(lowering, node_is_nan(x), &columns, CAUTION_IMPUTED);
    caution_if(lowering, node_select(had_gaps, zero, node_is_nan(x)), &columns,
               CAUTION_NEWLY_MISSING);
    caution_if(lowering, node_select(is_category, zero, far), &columns, CAUTION_OUT_OF_RANGE);
    caution_if(lowering, node_select(is_category, node_less(x, zero), zero), &columns,
               CAUTION_UNSEEN_LEVEL);
}

Node *prediction_inputs(RowGraph *rows)
{
    note_column_cautions(rows);
    return row_graph_pack(rows, &rows->model->design->program.inputs);
}

static Node *caution_bits(const Lowering *lowering)
{
    Node *bits = graph_number(lowering->graph, 0);
    for (unsigned caution = 1; caution <= CAUTION_LAST; caution *= 2) {
        Node *applies = NULL;
        for (size_t i = 0; i < lowering->caution_sites.count; i++) {
            const CautionSite *site = &lowering->caution_sites.items[i];
            if (site->caution == caution)
                applies = applies ? either(applies, node_largest(site->mask, 0))
                                  : node_largest(site->mask, 0);
        }
        if (applies)
            bits = node_add(bits, node_times(applies, caution));
    }
    return bits;
}

/* The position of the first of the largest units. */
static Node *winner(Node *units)
{
    Node *from_end = node_sub(node_number(units, units->extent[0]),
                              graph_iota(units->graph, units->type, units->extent[0]));
    Node *is_largest = node_equal(units, node_largest(units, 0));
    return node_sub(node_number(units, units->extent[0]),
                    node_largest(node_mul(is_largest, from_end), 0));
}

static Node *class_answers(const OutputHead *head, Node *units)
{
    const Line *line = head->line;
    Node *probabilities = node_cast(loss_probabilities(line_loss(line), units), TYPE_F64);
    Node *chosen = node_cast(winner(units), TYPE_F64);

    double threshold = call_number(line->stages.items[line->stages.count - 2], "threshold");
    if (threshold != EVEN_ODDS) {
        Node *passes = node_less(node_number(units, threshold),
                                 node_slice(probabilities, 1 - head->negative, 1));
        chosen = head->negative == 0 ? passes : node_not(passes);
    }
    return node_concat((Node *[]){chosen, probabilities}, 2);
}

/* From the network's units to the user's. */
static Node *decoded(Lowering *lowering, const Line *line, Node *units)
{
    Signal signal = signal_of(units);
    for (size_t i = line->stages.count; i-- > 0;) {
        const Call *call = line->stages.items[i];
        lowering->scope = stage_scope(lowering->graph->arena, line, i);
        if (stage_of(call)->invert)
            stage_of(call)->invert(lowering, call, &signal);
    }
    return signal.node;
}

static Node *is_finite(Node *x)
{
    return node_map(OP_AT_MOST, node_unary(OP_ABS, x), node_number(x, DBL_MAX), NULL);
}

/* Each unit's value and bounds.  Decoding may turn the order round, or fold or fail past the values
 * that a stage can give, as for a negative square root.  So the bounds enclose whatever is finite
 * of both ends, and of both ends as held within the training range. */
static Node *bounded_answers(Lowering *lowering, const OutputHead *head, Node *units)
{
    Arena *arena = lowering->graph->arena;
    int width = head->unit_count;
    lowering->scope = stage_scope(arena, head->line, head->line->stages.count - 2);
    Node *radius = fitted(lowering, "radius", width);
    Node *below = node_sub(units, radius);
    Node *above = node_add(units, radius);
    Node *ends[] = {below, above,
                    node_min(node_max(below, fitted(lowering, "minimum", width)), units),
                    node_max(node_min(above, fitted(lowering, "maximum", width)), units)};

    Node *value = decoded(lowering, head->line, units);
    Node *low = value;
    Node *high = value;
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        Node *end = decoded(lowering, head->line, ends[i]);
        end = node_select(is_finite(end), end, value);
        low = node_min(low, end);
        high = node_max(high, end);
    }
    Node **parts = ARENA_ARRAY(arena, Node *, width);
    for (int unit = 0; unit < width; unit++)
        parts[unit] = node_concat((Node *[]){node_slice(value, unit, 1), node_slice(low, unit, 1),
                                             node_slice(high, unit, 1)},
                                  3);
    return node_concat(parts, (size_t)width);
}

static Node *number_answers(Lowering *lowering, const OutputHead *head, Node *units)
{
    units = node_cast(units, TYPE_F64);
    return line_interval(head->line) ? bounded_answers(lowering, head, units)
                                     : decoded(lowering, head->line, units);
}

static void require_finite(Lowering *lowering, const OutputHead *head, Node *x)
{
    Signal signal = signal_of(x);
    fault_if(lowering, node_not(is_finite(x)), &signal,
             (FaultSite){head->line->span, "the prediction is not a finite number",
                         .help = "look for an extreme input there, or for an output stage that "
                                 "cannot be undone at the network's value"});
}

/* A member's units for a head.  Logits are divided by their temperature. */
static Node *member_units(RowGraph *rows, const OutputHead *head, Node *const *outputs, int member)
{
    Lowering *lowering = &rows->lowering;
    Node *units = node_slice(outputs[member], head->first_unit, head->unit_count);
    if (!head_is_calibrated(rows->model, head))
        return units;
    lowering->scope = temperature_scope(lowering->graph->arena, rows->model, head, member);
    return node_div(units, node_cast(fitted(lowering, "temperature", 1), TYPE_F32));
}

/* In an unfinished model, members that are under half as far on as the furthest have no say. */
static bool has_say(const Model *model, int member)
{
    for (int other = 0; model->epochs_done && other < model->design->settings.ensemble; other++)
        if (2 * model->epochs_done[member] < model->epochs_done[other])
            return false;
    return true;
}

static Node *pooled_units(RowGraph *rows, const OutputHead *head, Node *const *outputs)
{
    int count = 0;
    Node *sum = NULL;
    for (int member = 0; member < rows->model->design->settings.ensemble; member++) {
        Node *units = member_units(rows, head, outputs, member);
        if (has_say(rows->model, member))
            sum = count++ ? node_add(sum, units) : units;
    }
    assert(sum);
    return node_times(sum, 1.0 / count);
}

static RowGraph *build_graph(Arena *arena, const Model *model, bool cautious, Diagnostics *diags)
{
    RowGraph *rows = row_graph_new(arena, model, model->design->input_field_count, diags);
    Lowering *lowering = &rows->lowering;
    Node *inputs = prediction_inputs(rows);
    Node **outputs = ARENA_ARRAY(arena, Node *, model->design->settings.ensemble);
    for (int member = 0; member < model->design->settings.ensemble && !lowering->failed; member++)
        outputs[member] = member_outputs(lowering, model, member, inputs);
    if (lowering->failed)
        return NULL;

    size_t count = model->design->program.outputs.count;
    Node **answers = ARENA_ARRAY(arena, Node *, count);
    for (size_t i = 0; i < count; i++) {
        const OutputHead *head = &model->heads[i];
        Node *units = pooled_units(rows, head, outputs);
        answers[i] = head->coded.kind == KIND_SLOT ? class_answers(head, units)
                                                   : number_answers(lowering, head, units);
        require_finite(lowering, head, answers[i]);
    }
    graph_output(lowering->graph, node_concat(answers, count), ORDER_BY_ROW);
    if (cautious)
        graph_output(lowering->graph, caution_bits(lowering), ORDER_BY_UNIT);
    return row_graph_finish(rows) ? rows : NULL;
}

RowGraph *prediction_graph(Arena *arena, const Model *model, Diagnostics *diags)
{
    return build_graph(arena, model, true, diags);
}

RowGraph *answer_graph(Arena *arena, const Model *model, Diagnostics *diags)
{
    return build_graph(arena, model, false, diags);
}
