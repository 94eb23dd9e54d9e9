/* A rare class has few held-out rows, and the threshold that suits those few best mostly fits their
 * luck.  So a logistic curve is first fitted to the outcomes (Platt scaling), which takes two
 * numbers from all of the rows.  Each row then counts as positive partly by its outcome and partly
 * by that curve.  The more positives there are, the more their outcomes count. */
#include "language/stages/threshold.h"

#include <math.h>

#include "runtime/counts.h"

enum { VALUE, ROW_COUNT, POSITIVE_COUNT, STORED_COUNT };
enum { MOST_STEPS = 50, MOST_HALVINGS = 30 };

/* With so many rows of the rarer class, outcomes and the curve count equally. */
static const double even_count = 1000;

/* The weights, in rows, that hold the curve's slope and offset near those of the model's own. */
static const double slope_prior = 4, offset_prior = 1;

static const double least_chance = 1e-12;

static const Signature goals[] = {
    {"f1", .doc = "The highest F1 score, which weighs precision and recall alike."},
    {"recall", .doc = "The highest recall at which the precision is at least `precision`, by a "
                      "margin of one standard error."},
    {"cost", .doc = "The least total cost of misses and false alarms."},
};

static const Choices goal_choices = CHOICES(goals);

static bool aims_at(const Call *rule, const char *goal)
{
    return call_is(call_argument(rule, "goal")->choice, goal);
}

static const char *best_objection(const Call *rule)
{
    bool has_precision = call_argument(rule, "precision")->kind != VALUE_NONE;
    if (aims_at(rule, "recall") && !(call_number(rule, "precision") > 0))
        return "`recall` needs the least precision to allow, as in `best(recall, precision = 0.9)`";
    if (has_precision && !aims_at(rule, "recall"))
        return "`precision` goes with `recall`";
    if (!aims_at(rule, "cost") &&
        (call_number(rule, "miss") != 1 || call_number(rule, "false_alarm") != 1))
        return "`miss` and `false_alarm` go with `cost`";
    return NULL;
}

static const Signature rules[] = {
    {"best", "The threshold that best meets a goal on the validation rows.",
     .params = {{"goal", .choices = &goal_choices},
                {"precision", ACCEPTS_SHARE | ACCEPTS_NONE, .fallback = "none"},
                {"miss", ACCEPTS_POSITIVE, .fallback = "1"},
                {"false_alarm", ACCEPTS_POSITIVE, .fallback = "1"}},
     best_objection},
};

const Choices threshold_choices = CHOICES(rules);

const Call *threshold_rule(const Head *head)
{
    return head->type == &class_head ? call_argument(head->call, "threshold")->choice : NULL;
}

static Tensor *stored_for(const Head *head, const TensorStore *tensors)
{
    return store_findf(tensors, "%s.threshold", head->line->scope);
}

Threshold threshold_of(const Head *head, const TensorStore *tensors)
{
    const Tensor *stored = stored_for(head, tensors);
    if (!stored)
        return (Threshold){.value = call_number(head->call, "threshold")};
    return (Threshold){tensor_get(stored, VALUE, 0), (size_t)tensor_get(stored, ROW_COUNT, 0),
                       (size_t)tensor_get(stored, POSITIVE_COUNT, 0)};
}

void threshold_store(const Head *head, TensorStore *tensors, Threshold threshold)
{
    Tensor *stored = stored_for(head, tensors);
    if (!stored)
        stored =
            store_add(tensors, string_format(tensors->arena, "%s.threshold", head->line->scope),
                      TYPE_F64, STORED_COUNT, 1);
    tensor_set(stored, VALUE, 0, threshold.value);
    tensor_set(stored, ROW_COUNT, 0, (double)threshold.rows);
    tensor_set(stored, POSITIVE_COUNT, 0, (double)threshold.positives);
}

void threshold_check(Lowering *lowering, const Head *head)
{
    if (!threshold_rule(head) && !stored_for(head, lowering->tensors))
        return;
    const Tensor *stored = fitted_tensor(lowering, "threshold", STORED_COUNT, 1);
    for (int i = 0; i < STORED_COUNT; i++)
        if (!(tensor_get(stored, i, 0) >= 0 && tensor_get(stored, i, 0) < (i == VALUE ? 1 : 1e15)))
            lowering_fail(lowering, head->call->span, "the stored threshold is out of range");
}

bool threshold_costs(const Call *rule, double costs[2])
{
    if (!rule || !aims_at(rule, "cost"))
        return false;
    costs[0] = call_number(rule, "false_alarm");
    costs[1] = call_number(rule, "miss");
    return true;
}

const char *threshold_goal_words(Arena *arena, const Call *rule)
{
    if (aims_at(rule, "recall"))
        return string_format(arena, "the best recall at a target precision of %g",
                             call_number(rule, "precision"));
    return aims_at(rule, "cost") ? "the least cost" : "the best F1";
}

static double log_odds(double chance)
{
    return log(fmax(chance, least_chance) / fmax(1 - chance, least_chance));
}

static double logistic(double x)
{
    return 1 / (1 + exp(-x));
}

/* From a row's probability to how often such rows are positive. */
typedef struct {
    double slope, offset, shift;
} PlattCurve;

static double curve_input(PlattCurve curve, double chance)
{
    return log_odds(chance) - curve.shift;
}

static double curve_at(PlattCurve curve, double chance)
{
    return logistic(curve.slope * curve_input(curve, chance) + curve.offset);
}

/* The log loss with its priors, and the Newton step from here. */
typedef struct {
    double loss, slope_step, offset_step;
} PlattTrial;

static PlattTrial try_curve(PlattCurve curve, RankSweep sweep)
{
    double rows_per_weight = sweep_rows_per_weight(&sweep);
    double by_slope = slope_prior * (curve.slope - 1), by_offset = offset_prior * curve.offset;
    double loss = (by_slope * (curve.slope - 1) + by_offset * curve.offset) / 2;
    double slope_slope = slope_prior, slope_offset = 0, offset_offset = offset_prior;
    while (sweep_next(&sweep)) {
        double x = curve_input(curve, sweep.chance), share = curve_at(curve, sweep.chance);
        double negatives = rows_per_weight * sweep.step[0];
        double positives = rows_per_weight * sweep.step[1];
        double error = negatives * share - positives * (1 - share);
        double variance = (negatives + positives) * share * (1 - share);
        loss -= positives * log(fmax(share, least_chance)) +
                negatives * log(fmax(1 - share, least_chance));
        by_slope += error * x;
        by_offset += error;
        slope_slope += variance * x * x;
        slope_offset += variance * x;
        offset_offset += variance;
    }
    double determinant = slope_slope * offset_offset - slope_offset * slope_offset;
    return (PlattTrial){loss, (slope_offset * by_offset - offset_offset * by_slope) / determinant,
                        (slope_offset * by_slope - slope_slope * by_offset) / determinant};
}

/* Newton's method, with each step halved until it gains. */
static PlattCurve fit_curve(RankSweep start, double shift)
{
    PlattCurve curve = {1, 0, shift};
    PlattTrial now = try_curve(curve, start);
    for (int step = 0; step < MOST_STEPS && hypot(now.slope_step, now.offset_step) > 1e-4; step++) {
        PlattCurve next;
        PlattTrial tried = {.loss = INFINITY};
        for (int i = 0; i < MOST_HALVINGS && !(tried.loss < now.loss); i++) {
            next = (PlattCurve){curve.slope + ldexp(now.slope_step, -i),
                                curve.offset + ldexp(now.offset_step, -i), shift};
            tried = try_curve(next, start);
        }
        if (!(tried.loss < now.loss))
            break;
        curve = next;
        now = tried;
    }
    return curve;
}

/* The weight of the rows that passed last that is to count as positive. */
static double expected_positives(const RankSweep *sweep, PlattCurve curve, double trust)
{
    return trust * sweep->step[1] +
           (1 - trust) * (sweep->step[0] + sweep->step[1]) * curve_at(curve, sweep->chance);
}

/* One standard error below the share that is expected of so many rows.  Without that margin, about
 * half of all thresholds would fall short on new rows. */
static double assured_precision(double share, double rows)
{
    return share - sqrt(fmax(share * (1 - share), 0) / rows);
}

/* Higher is better.  Any threshold that is precise enough ranks above all that are not. */
static double merit(const Call *rule, double found, double passed, double positives,
                    double rows_per_weight)
{
    double costs[2];
    if (threshold_costs(rule, costs))
        return costs[1] * found - costs[0] * (passed - found);
    if (aims_at(rule, "f1"))
        return 2 * found / (passed + positives);
    double precision = assured_precision(found / passed, passed * rows_per_weight);
    return precision >= call_number(rule, "precision") ? 1 + found / positives : precision;
}

bool threshold_passes_all(const Call *rule, double share)
{
    return merit(rule, share, 1, share, INFINITY) > aims_at(rule, "recall");
}

ThresholdChoice threshold_choose(const Call *rule, const RankedRows sides[2], double shift)
{
    const RankSweep start = sweep_start(sides);
    PlattCurve curve = fit_curve(start, shift);
    double rarer = (double)SMALLER(start.left[0], start.left[1]);
    double trust = rarer / (rarer + even_count);
    double positives = 0;
    for (RankSweep sweep = start; sweep_next(&sweep);)
        positives += expected_positives(&sweep, curve, trust);

    /* A threshold lies halfway, in log odds, between the last row to pass and the next.  At first
     * no row passes, which may well cost least. */
    ThresholdChoice choice = {.threshold = {0, start.left[0] + start.left[1], start.left[1]}};
    double best = 0, found = 0, last_passed = 1, next_below = 0;
    bool wants_next = true;
    for (RankSweep sweep = start; sweep_next(&sweep);) {
        next_below = wants_next ? sweep.chance : next_below;
        found += expected_positives(&sweep, curve, trust);
        double passed = sweep.passed[0] + sweep.passed[1];
        double own = merit(rule, found, passed, positives, sweep_rows_per_weight(&sweep));
        wants_next = own > best;
        if (wants_next) {
            best = own;
            last_passed = sweep.chance;
            choice.precision = found / passed;
        }
    }
    if (!wants_next)
        choice.threshold.value = logistic((log_odds(last_passed) + log_odds(next_below)) / 2);
    choice.meets_goal =
        !aims_at(rule, "recall") || choice.precision >= call_number(rule, "precision");
    return choice;
}
