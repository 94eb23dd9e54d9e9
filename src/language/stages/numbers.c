/* Regression: the head that predicts numbers or dates, with their bounds if it has an interval. */
#include <math.h>

#include "core/graph/arithmetic.h"
#include "language/stages/head.h"
#include "language/stages/statistics.h"

/* The best constant is the weighted mean. */
static void weigh_means(Fit *fit)
{
    const Tensor *means = store_findf(fit->tensors, "%s.mean", fit->scope);
    double *totals = ARENA_ARRAY(fit->arena, double, fit->input.width);
    for (FitBlock block = {0}; fit_next_rows(fit, &block);) {
        const double *weights = fit->weights + block.first_row;
        for (int unit = 0; unit < block.unit_count; unit++) {
            const double *values = block_unit(&block, unit);
            double mean = tensor_get(means, unit, 0);
            for (size_t row = 0; row < block.row_count; row++) {
                if (isnan(values[row]) || weights[row] == 0)
                    continue;
                totals[unit] += weights[row];
                mean += (values[row] - mean) * (weights[row] / totals[unit]);
            }
            tensor_set(means, unit, 0, mean);
        }
    }
}

static void fit_target_moments(Fit *fit, const Head *head)
{
    const Moments *moments = fit_store_moments(fit);
    for (int unit = 0; unit < fit->input.width; unit++)
        if (moments[unit].count == 0 || !isfinite(moments[unit].sd))
            fit_fail(fit, head->line->span, "%s has %s", fit_unit_name(fit, unit),
                     moments[unit].count ? "values too large to score"
                                         : "no values in the training rows");
    if (fit->weights)
        weigh_means(fit);
}

static void describe(Lowering *lowering, const Head *head, const Field *fields, Outputs *outputs)
{
    const Tensor *means = fitted_tensor(lowering, "mean", head->unit_count, 1);
    const Tensor *sds = fitted_tensor(lowering, "sd", head->unit_count, 1);
    for (int unit = 0; unit < head->unit_count; unit++) {
        const Field *column = &fields[head->line->fields[unit]];
        Field field = {head->coded.names[unit], KIND_NUMBER, .spread = tensor_get(sds, unit, 0)};
        if (!head->line->formula && column->kind == KIND_DATE) {
            field.kind = KIND_DATE;
            field.has_date = column->has_date;
            field.has_time = column->has_time;
        }
        Target target = {head, field.name, field.kind, .spread = field.spread};
        target.answer = outputs_add_answer(outputs, field, NULL, tensor_get(means, unit, 0));
        target.explained = target.answer;
        if (head->interval) {
            field.role = ANSWER_BOUND;
            target.coverage = call_number(head->interval, "coverage");
            target.low = outputs_add_answer(outputs, field, "low", NAN);
            target.high = outputs_add_answer(outputs, field, "high", NAN);
        }
        target.end = (int)outputs->fields.count;
        LIST_PUSH(outputs->arena, outputs->targets, target);
    }
}

/* From the network's units to the user's. */
static Node *decoded(Lowering *lowering, const Head *head, Node *units)
{
    Signal signal = signal_of(units);
    for (size_t i = head->transform_count; i-- > 0;) {
        const Call *call = lowering_enter_stage(lowering, head->line, i);
        if (stage_of(call)->invert)
            stage_of(call)->invert(lowering, call, &signal);
    }
    return signal.node;
}

/* Each unit's value and bounds.  Decoding may turn the order round, or fold or fail past the values
 * that a stage can give, as for a negative square root.  So the bounds enclose whatever is finite
 * of both ends, and of both ends as held within the training range. */
static Node *bounded_answers(Lowering *lowering, const Head *head, Node *units)
{
    Arena *arena = lowering->graph->arena;
    int width = head->unit_count;
    lowering_enter_stage(lowering, head->line, head->transform_count);
    Node *radius = fitted(lowering, "radius", width);
    Node *below = node_sub(units, radius);
    Node *above = node_add(units, radius);
    Node *ends[] = {below, above,
                    node_min(node_max(below, fitted(lowering, "minimum", width)), units),
                    node_max(node_min(above, fitted(lowering, "maximum", width)), units)};

    Node *value = decoded(lowering, head, units);
    Node *low = value;
    Node *high = value;
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        Node *end = decoded(lowering, head, ends[i]);
        end = node_select(node_is_finite(end), end, value);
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

static Node *answers(Lowering *lowering, const Head *head, const Target *targets, Node *units)
{
    (void)targets;
    units = node_cast(units, TYPE_F64);
    return head->interval ? bounded_answers(lowering, head, units) : decoded(lowering, head, units);
}

const HeadType number_head = {"rmse", false, fit_target_moments, describe, answers, NULL};
