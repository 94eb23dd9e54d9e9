/* Regression: the head that predicts numbers or dates, with their bounds if it has an interval. */
#include "language/stages/numbers.h"

#include <math.h>

#include "core/graph/arithmetic.h"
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

void fit_target_moments(Fit *fit, const Head *head)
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

Target *describe_number(Lowering *lowering, const Head *head, const Field *fields, int unit,
                        Outputs *outputs)
{
    const Tensor *means = fitted_tensor(lowering, "mean", head->coded.width, 1);
    const Tensor *sds = fitted_tensor(lowering, "sd", head->coded.width, 1);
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
    return &outputs->targets.items[outputs->targets.count - 1];
}

void describe_numbers(Lowering *lowering, const Head *head, const Field *fields, Outputs *outputs)
{
    for (int unit = 0; unit < head->coded.width; unit++)
        describe_number(lowering, head, fields, unit, outputs);
}

Node *decoded(Lowering *lowering, const Head *head, Node *units)
{
    Signal signal = signal_of(units);
    const char *label = string_format(units->graph->arena, "%s.decoding", head->line->scope);
    for (size_t i = head->transform_count; i-- > 0;) {
        const Call *call = lowering_enter_stage(lowering, head->line, i);
        /* Integer code undoes all the stages in one step, so that is named for none of them. */
        lowering_mark(lowering, label, call->signature->name, call->span);
        if (stage_of(call)->invert)
            stage_of(call)->invert(lowering, call, &signal);
    }
    return signal.node;
}

Node *by_target(Node *const *answers, int count)
{
    int width = answers[0]->extent[0];
    Node **parts = ARENA_ARRAY(answers[0]->graph->arena, Node *, (size_t)width * (size_t)count);
    for (int i = 0; i < width * count; i++)
        parts[i] = node_slice(answers[i % count], i / count, 1);
    return node_concat(parts, (size_t)width * (size_t)count);
}

/* Each unit's value and bounds.  Decoding may turn the order round, or fold or fail past the values
 * that a stage can give, as for a negative square root.  So the bounds enclose whatever is finite
 * of both ends, and of both ends as held within the training range. */
static Node *bounded_answers(Lowering *lowering, const Head *head, Node *all)
{
    int width = head->unit_count;
    lowering_enter_stage(lowering, head->line, head->transform_count);
    Node *radius = fitted(lowering, "radius", width);
    Node *units = node_slice(all, 0, width);
    Node *reaches[] = {radius, radius};
    for (int side = 0; side < 2 && all->extent[0] > width; side++)
        reaches[side] = node_mul(node_slice(all, (1 + side) * width, width), radius);
    Node *below = node_sub(units, reaches[0]);
    Node *above = node_add(units, reaches[1]);
    Node *ends[] = {below, above,
                    node_min(node_max(below, fitted(lowering, "minimum", width)), units),
                    node_max(node_min(above, fitted(lowering, "maximum", width)), units)};

    Node *value = decoded(lowering, head, units);
    Node *low = value;
    Node *high = value;
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        Node *end = decoded(lowering, head, ends[i]);
        lowering_enter_stage(lowering, head->line, head->transform_count);
        end = node_select(node_is_finite(end), end, value);
        low = node_min(low, end);
        high = node_max(high, end);
    }
    if (head->exposure >= 0) /* a mean of 0 comes of no exposure, and leaves no doubt */
        high = node_select(value, high, value);
    return by_target((Node *[]){value, low, high}, 3);
}

Node *number_answers(Lowering *lowering, const Head *head, const Target *targets, Node *units)
{
    (void)targets;
    units = node_cast(units, TYPE_F64);
    return head->interval ? bounded_answers(lowering, head, units) : decoded(lowering, head, units);
}

const HeadType number_head = {"rmse", false, fit_target_moments, describe_numbers,
                              .answers = number_answers};
