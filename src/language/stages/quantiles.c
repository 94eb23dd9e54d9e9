/* `quantiles`: the head that predicts a number's median and other quantiles, by the pinball loss.
 *
 * The network has a block of units for each level, in rising order, the median's among them.  A
 * unit of 0 stands for that quantile of all the training rows.  The link from there is quadratic
 * for heavy tails, so that small values are resolved and large ones are in reach. */
#include "language/stages/quantiles.h"

#include <math.h>

#include "base/order.h"
#include "core/graph/arithmetic.h"
#include "language/stages/losses.h"
#include "language/stages/numbers.h"
#include "language/stages/statistics.h"
#include "language/syntax/literal.h"

#define MEDIAN 0.5
enum { MOST_LEVELS = 99 };

/* The least value is a floor if this many rows have it, as zeros often do. */
#define FLOOR_SHARE 0.02
#define NO_FLOOR (-1e30)
enum { LEAST_ROWS_ON_FLOOR = 10 };

/* The listed levels and the median. */
typedef struct {
    int count, median;
    bool lists_median;
    double items[MOST_LEVELS + 1];
} TrainedLevels;

static TrainedLevels trained_levels(const Call *call)
{
    const Value *listed = call_argument(call, "levels");
    TrainedLevels levels = {0};
    size_t at = 0;
    for (; at < listed->list.count && listed->list.items[at].number < MEDIAN; at++)
        levels.items[levels.count++] = listed->list.items[at].number;
    levels.median = levels.count;
    levels.items[levels.count++] = MEDIAN;
    levels.lists_median = at < listed->list.count && listed->list.items[at].number == MEDIAN;
    for (at += levels.lists_median; at < listed->list.count; at++)
        levels.items[levels.count++] = listed->list.items[at].number;
    return levels;
}

/* The position of a listed level among those. */
static int block_of(const TrainedLevels *levels, int which)
{
    return which + (which >= levels->median && !levels->lists_median);
}

int quantile_count(const Head *head)
{
    return (int)call_argument(head->call, "levels")->list.count;
}

double quantile_level(const Head *head, int which)
{
    return call_argument(head->call, "levels")->list.items[which].number;
}

/* Store each level's quantile of each unit of the fit's input, in the network's order. */
static const Tensor *store_quantiles(Fit *fit, const Call *call, const char *name)
{
    TrainedLevels levels = trained_levels(call);
    int width = fit->input.width;
    const Tensor *quantiles = fit_store(fit, name, levels.count * width, 1);
    WeightedValue *rows = ARENA_ARRAY(fit->arena, WeightedValue, fit->row_count);
    for (FitBlock block = {0}; fit_next_units(fit, &block);) {
        for (int unit = block.first_unit; unit < block.first_unit + block.unit_count; unit++) {
            for (size_t row = 0; row < fit->row_count; row++)
                rows[row] = (WeightedValue){block_unit(&block, unit)[row],
                                            fit->weights ? fit->weights[row] : 1};
            size_t count = sort_weighted(rows, fit->row_count);
            for (int level = 0; level < levels.count; level++)
                tensor_set(quantiles, level * width + unit, 0,
                           weighted_quantile(rows, count, levels.items[level]));
        }
    }
    return quantiles;
}

/* Where the link is nearly straight, and how it bends for heavy tails.  Normal values give it their
 * standard deviation for a slope, and no bend. */
static void find_link(double *values, size_t count, const Tensor *tensors[], int unit)
{
    const double normal_deviations = 1.4826, bend = 0.2;
    double median = select_quantile(values, count, MEDIAN), mean = 0, squares = 0;
    double least = select_quantile(values, count, 0), rows_at_least = 0;
    for (size_t i = 0; i < count; i++) {
        rows_at_least += values[i] == least;
        values[i] = fabs(values[i] - median);
        mean += values[i] / (double)count;
        squares += values[i] * values[i] / (double)count;
    }
    double slope = fmax(normal_deviations * select_quantile(values, count, MEDIAN), mean / 2);
    slope = slope > 0 ? slope : 1;
    bool has_floor = rows_at_least >= fmax(LEAST_ROWS_ON_FLOOR, FLOOR_SHARE * (double)count);
    double found[] = {median, slope, bend * fmax(sqrt(squares) / slope - 1, 0),
                      has_floor ? least : NO_FLOOR};
    for (size_t i = 0; i < COUNT_OF(found); i++)
        tensor_set(tensors[i], unit, 0, found[i]);
}

static void fit_link(Fit *fit, const Call *call)
{
    int width = fit->input.width;
    const Tensor *link[] = {fit_store(fit, "median", width, 1), fit_store(fit, "slope", width, 1),
                            fit_store(fit, "bend", width, 1), fit_store(fit, "floor", width, 1)};
    fit_summaries(fit, find_link, link);
    const Tensor *starts = store_quantiles(fit, call, "start");
    for (int i = 0; i < starts->extent[0]; i++) {
        int unit = i % width;
        double x = (tensor_get(starts, i, 0) - tensor_get(link[0], unit, 0)) /
                   tensor_get(link[1], unit, 0);
        tensor_set(starts, i, 0,
                   2 * x / (1 + sqrt(1 + 4 * tensor_get(link[2], unit, 0) * fabs(x))));
    }
}

static void fit_constants(Fit *fit, const Head *head)
{
    fit_target_moments(fit, head);
    const Tensor *quantiles = store_quantiles(fit, head->call, "quantiles");
    const Tensor *minima = fit_store(fit, "minimum", fit->input.width, 1);
    fit_store(fit, "shift", quantiles->extent[0], 1);
    const Moments *moments = fit_moments(fit);
    int first = trained_levels(head->call).median * fit->input.width;
    for (int unit = 0; unit < fit->input.width; unit++) {
        tensor_set(store_findf(fit->tensors, "%s.mean", fit->scope), unit, 0,
                   tensor_get(quantiles, first + unit, 0));
        tensor_set(minima, unit, 0, moments[unit].minimum);
    }
}

static int units_for_target(const Head *head)
{
    return trained_levels(head->call).count;
}

static void describe(Lowering *lowering, const Head *head, const Field *fields, Outputs *outputs)
{
    TrainedLevels levels = trained_levels(head->call);
    const Tensor *constants = fitted_tensor(lowering, "quantiles", head->unit_count, 1);
    for (int unit = 0; unit < head->coded.width; unit++) {
        Target *target = describe_number(lowering, head, fields, unit, outputs);
        Field field = outputs->fields.items[target->answer];
        target->quantiles = target->end;
        for (int i = 0; i < quantile_count(head); i++, target->end++)
            outputs_add_answer(
                outputs, field, number_literal(outputs->arena, quantile_level(head, i)),
                tensor_get(constants, block_of(&levels, i) * head->coded.width + unit, 0));
    }
}

static Node *of_link(Lowering *lowering, const Head *head, const char *name, ElementType type)
{
    lowering_enter_stage(lowering, head->line, head->transform_count - 1);
    return fitted_as(lowering, name, head->coded.width, type);
}

/* Each level's quantiles, as the targets are coded. */
static void link_units(Lowering *lowering, const Head *head, Node *units, Node **blocks)
{
    Node *median = of_link(lowering, head, "median", units->type);
    Node *slope = of_link(lowering, head, "slope", units->type);
    Node *bend = of_link(lowering, head, "bend", units->type);
    units = node_add(units, fitted_as(lowering, "start", head->unit_count, units->type));
    for (int i = 0, width = head->coded.width; i * width < head->unit_count; i++) {
        Node *x = node_slice(units, i * width, width);
        x = node_mul(x, node_plus(node_mul(node_unary(OP_ABS, x), bend), 1));
        blocks[i] = node_add(node_mul(x, slope), median);
    }
}

/* Values on the floor are learnt as if they lay below it.  A quantile that belongs there then comes
 * out on it exactly, and not just above it, where it would leave all those rows out. */
static void find_errors(Lowering *lowering, const Head *head, Node *units, Node *coded,
                        Node **errors)
{
    const double depth = 0.25;
    link_units(lowering, head, units, errors);
    Node *is_on_floor = node_equal(coded, of_link(lowering, head, "floor", coded->type));
    Node *drop = node_times(of_link(lowering, head, "slope", coded->type), depth);
    coded = node_select(is_on_floor, node_sub(coded, drop), coded);
    for (int i = 0; i < units_for_target(head); i++)
        errors[i] = node_sub(coded, errors[i]);
}

static Node *losses(Lowering *lowering, const Head *head, Node *units, Node *coded, Node *exposure)
{
    (void)exposure;
    TrainedLevels levels = trained_levels(head->call);
    Node *errors[MOST_LEVELS + 1] = {0};
    find_errors(lowering, head, units, coded, errors);
    Node *sum = pinball(errors[0], levels.items[0]);
    for (int i = 1; i < levels.count; i++)
        sum = node_add(sum, pinball(errors[i], levels.items[i]));
    return node_times(sum, 1.0 / levels.count);
}

Node *quantile_errors(Lowering *lowering, const Head *head, Node *units, Node *examples)
{
    Node *errors[MOST_LEVELS + 1] = {0};
    find_errors(lowering, head, units, head_actual(head, examples), errors);
    return node_concat(errors, (size_t)units_for_target(head));
}

double level_of_unit(const Head *head, int unit)
{
    return trained_levels(head->call).items[unit / head->coded.width];
}

const Tensor *shifts_of(const Head *head, const TensorStore *tensors)
{
    return store_findf(tensors, "%s.shift", head->line->scope);
}

/* From the median outwards, each quantile is held beyond the last, so that none cross. */
static Node *answers(Lowering *lowering, const Head *head, const Target *targets, Node *units)
{
    (void)targets;
    TrainedLevels levels = trained_levels(head->call);
    Node *blocks[MOST_LEVELS + 1] = {0}, *listed[MOST_LEVELS + 1];
    link_units(lowering, head, node_cast(units, TYPE_F64), blocks);
    Node *coded_floor = of_link(lowering, head, "floor", TYPE_F64);
    lowering_enter(lowering, head->line->scope);
    Node *least = fitted(lowering, "minimum", head->coded.width);
    Node *shifts = fitted(lowering, "shift", head->unit_count);
    for (int i = 0, width = head->coded.width; i < levels.count; i++) {
        Node *x = node_add(blocks[i], node_slice(shifts, i * width, width));
        blocks[i] = node_select(node_less(x, coded_floor), least, decoded(lowering, head, x));
    }
    for (int i = levels.median + 1; i < levels.count; i++)
        blocks[i] = node_max(blocks[i], blocks[i - 1]);
    for (int i = levels.median; i-- > 0;)
        blocks[i] = node_min(blocks[i], blocks[i + 1]);
    listed[0] = blocks[levels.median];
    for (int i = 0; i < quantile_count(head); i++)
        listed[1 + i] = blocks[block_of(&levels, i)];
    return by_target(listed, 1 + quantile_count(head));
}

const HeadType quantile_head = {"pinball",     false,
                                fit_constants, describe,
                                answers,       .loss = "pinball",
                                losses,        .units_for_target = units_for_target};

static const char *quantiles_objection(const Call *call)
{
    const Value *levels = call_argument(call, "levels");
    if (levels->list.count == 0 || levels->list.count > MOST_LEVELS)
        return "`quantiles` takes from 1 to 99 levels, as in `quantiles([0.1, 0.9])`";
    for (size_t i = 0; i < levels->list.count; i++)
        if (levels->list.items[i].number <= (i > 0 ? levels->list.items[i - 1].number : 0))
            return "the levels must be above 0 and in rising order, as in `quantiles([0.1, 0.9])`";
    return NULL;
}

static const Stage stages[] = {
    {
        {"quantiles",
         "Quantile regression: predicts the median, and adds a column such as `NAME:0.9` for each "
         "of the `levels`.  They never cross.  Alone in its line, it implies `standardize`.",
         .params = {{"levels", .accepts = ACCEPTS_SHARE | ACCEPTS_LIST | ACCEPTS_LOOSE}},
         quantiles_objection},
        IN_OUTPUTS,
        .tensors = "The link `median + slope * x * (1 + bend * abs(x))`, where x is a unit plus "
                   "its `start`; and `floor`, a least value that many rows share, or else -1e30",
        .takes = KIND_NUMBER,
        .gaps = GAPS_PASSED,
        .head = &quantile_head,
        .fit = fit_link,
    },
};

const Choices quantile_stages = CHOICES(stages);
