/* The algorithms are those of Nocedal and Wright's Numerical Optimization, chapters 3 and 7.  The
 * network stays in float32, and all else here is in double precision. */
#include "core/train/lbfgs.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "base/vectors.h"
#include "core/graph/layout.h"

enum { MOST_TRIALS = 20, EXPANSION = 4, MOST_IDLE_ITERATIONS = 50, MOST_SLIGHT_STEPS = 2 };
static const double sufficient_decrease = 1e-4, curvature_condition = 0.9;
static const double cost_noise = 1e-4;

/* All parameters, end to end. */
typedef struct {
    double *weights, *gradient;
    double loss, cost; /* without and with `l1` and `l2` */
} Iterate;

/* A correction pair, which is what one iteration showed of the curvature. */
typedef struct {
    double *s, *y;    /* the changes in the weights and in the gradient */
    double curvature; /* their product */
    double alpha;     /* scratch, for `choose_direction` */
} Correction;

struct Lbfgs {
    const Objective *objective;
    Descent *descent;
    size_t size;
    int epoch;
    Iterate here, best, trial;
    double *direction;
    Correction *corrections; /* the newest first */
    int correction_count, most_corrections;
    double lowest_cost;
    int idle_iterations; /* since that was reached */
    const Optimizer *settings;
    double *scratch;
    int slight_steps; /* the latest, that each promised less than the tolerance */
};

static Iterate iterate_new(Arena *arena, size_t size)
{
    return (Iterate){ARENA_ARRAY(arena, double, size),
                     .gradient = ARENA_ARRAY(arena, double, size)};
}

static void swap_iterates(Iterate *a, Iterate *b)
{
    Iterate old = *a;
    *a = *b;
    *b = old;
}

/* Copies a tensor to `values`, or back, in the order of its memory.  Returns the next value. */
static double *transfer(const Tensor *tensor, double *values, bool to_tensor)
{
    int inner = layout_inner_axis(tensor->extent);
    for (int line = 0; line < tensor->extent[!inner]; line++) {
        float *items = (float *)tensor->data + line * tensor->stride[!inner];
        for (int i = 0; i < tensor->extent[inner]; i++, values++) {
            if (to_tensor)
                items[i] = (float)*values;
            *values = items[i];
        }
    }
    return values;
}

/* Gives the network these weights, and rounds them as it does. */
static void set_weights(const Lbfgs *lbfgs, const Iterate *point)
{
    double *weights = point->weights;
    for (size_t k = 0; k < lbfgs->objective->parameter_count; k++)
        weights = transfer(lbfgs->objective->parameters[k].tensor, weights, true);
}

static void evaluate(const Lbfgs *lbfgs, Iterate *point)
{
    set_weights(lbfgs, point);
    Tensor *const *gradients = descent_gradients(lbfgs->descent, lbfgs->epoch);
    point->cost = point->loss = descent_loss(lbfgs->descent);
    for (size_t k = 0, at = 0; k < lbfgs->objective->parameter_count; k++) {
        const Parameter *parameter = &lbfgs->objective->parameters[k];
        size_t end =
            (size_t)(transfer(gradients[k], point->gradient + at, false) - point->gradient);
        for (; at < end && parameter->l1 + parameter->l2 > 0; at++) {
            double weight = point->weights[at];
            point->cost += parameter->l1 * fabs(weight) + parameter->l2 * weight * weight / 2;
            point->gradient[at] +=
                parameter->l1 * ((weight > 0) - (weight < 0)) + parameter->l2 * weight;
        }
        at = end;
    }
}

static void precondition(const Lbfgs *lbfgs, double *vector)
{
    const Preconditioner *it = lbfgs->settings->preconditioner;
    if (it)
        it->apply(it->context, vector);
}

/* The gradient, negated and multiplied by the inverse Hessian that the corrections imply. */
static void choose_direction(Lbfgs *lbfgs)
{
    size_t size = lbfgs->size;
    double *direction = memcpy(lbfgs->direction, lbfgs->here.gradient, size * sizeof(double));
    vector_scale(direction, -1, size);
    if (lbfgs->correction_count == 0) {
        precondition(lbfgs, direction);
        if (!lbfgs->settings->preconditioner)
            vector_scale(direction, 1 / fmax(1, sqrt(vector_dot(direction, direction, size))),
                         size);
        return;
    }
    Correction *newest = lbfgs->corrections;
    for (Correction *it = newest; it < newest + lbfgs->correction_count; it++) {
        it->alpha = vector_dot(it->s, direction, size) / it->curvature;
        vector_add(direction, -it->alpha, it->y, size);
    }
    precondition(lbfgs, direction);
    precondition(lbfgs, memcpy(lbfgs->scratch, newest->y, size * sizeof(double)));
    vector_scale(direction, newest->curvature / vector_dot(newest->y, lbfgs->scratch, size), size);
    for (int i = lbfgs->correction_count; i-- > 0;) {
        const Correction *it = &newest[i];
        vector_add(direction, it->alpha - vector_dot(it->y, direction, size) / it->curvature, it->s,
                   size);
    }
}

/* The cost and its slope, some way along the direction. */
typedef struct {
    double step, cost, slope;
} LinePoint;

static LinePoint try_step(Lbfgs *lbfgs, double step)
{
    Iterate *trial = &lbfgs->trial;
    memcpy(trial->weights, lbfgs->here.weights, lbfgs->size * sizeof(double));
    vector_add(trial->weights, step, lbfgs->direction, lbfgs->size);
    evaluate(lbfgs, trial);
    return (LinePoint){step, trial->cost,
                       vector_dot(trial->gradient, lbfgs->direction, lbfgs->size)};
}

/* How much the cost grows from one point to another.  Where float32 rounding hides that, the slopes
 * tell it better, as in Hager and Zhang's approximate Wolfe conditions. */
static double rise(LinePoint from, LinePoint to)
{
    double measured = to.cost - from.cost;
    bool is_noise = fabs(measured) < cost_noise * fabs(from.cost);
    return is_noise ? (from.slope + to.slope) / 2 * (to.step - from.step) : measured;
}

/* The minimum of the cubic through two points, kept well between them. */
static double interpolate(LinePoint a, LinePoint b)
{
    const double margin = 0.1;
    double width = b.step - a.step;
    double bend = a.slope + b.slope - 3 * rise(a, b) / width;
    double root = copysign(sqrt(bend * bend - a.slope * b.slope), width);
    double share = 1 - (b.slope + root - bend) / (b.slope - a.slope + 2 * root);
    return a.step + width * (isfinite(share) ? clamp(share, margin, 1 - margin) : margin);
}

/* False if it found no lower point; otherwise that point is `best`. */
static bool search_line(Lbfgs *lbfgs)
{
    const LinePoint start = {0, lbfgs->here.cost,
                             vector_dot(lbfgs->here.gradient, lbfgs->direction, lbfgs->size)};
    LinePoint low = start;
    LinePoint high = {.step = INFINITY}; /* a minimum lies between the two */
    double step = 1;
    for (int trial = 0; trial < MOST_TRIALS && start.slope < 0; trial++) {
        LinePoint point = try_step(lbfgs, step);
        if (isfinite(point.slope) && rise(low, point) < 0 &&
            rise(start, point) <= sufficient_decrease * step * start.slope) {
            swap_iterates(&lbfgs->best, &lbfgs->trial);
            if (fabs(point.slope) <= -curvature_condition * start.slope)
                return true;
            if (point.slope * (high.step - low.step) >= 0)
                high = low;
            low = point;
        } else {
            high = point;
        }
        step = isinf(high.step) ? EXPANSION * step : interpolate(low, high);
    }
    return low.step > 0;
}

/* Records the move from `here` to `best`, in place of the oldest correction. */
static void add_correction(Lbfgs *lbfgs)
{
    Correction correction = lbfgs->corrections[lbfgs->most_corrections]; /* the spare one */
    for (size_t i = 0; i < lbfgs->size; i++) {
        correction.s[i] = lbfgs->best.weights[i] - lbfgs->here.weights[i];
        correction.y[i] = lbfgs->best.gradient[i] - lbfgs->here.gradient[i];
    }
    correction.curvature = vector_dot(correction.s, correction.y, lbfgs->size);
    if (!(correction.curvature > 0))
        return;
    memmove(lbfgs->corrections + 1, lbfgs->corrections,
            lbfgs->most_corrections * sizeof(Correction));
    lbfgs->corrections[0] = correction;
    lbfgs->correction_count += lbfgs->correction_count < lbfgs->most_corrections;
}

void lbfgs_iterate(Lbfgs *lbfgs, int epoch)
{
    lbfgs->epoch = epoch;
    bool varies = descent_loss_varies(lbfgs->descent);
    if (epoch == 0 || varies)
        evaluate(lbfgs, &lbfgs->here);
    choose_direction(lbfgs);
    double promise = -vector_dot(lbfgs->here.gradient, lbfgs->direction, lbfgs->size) / 2;
    bool is_slight = fabs(promise) < lbfgs->settings->tolerance * lbfgs->here.cost;
    lbfgs->slight_steps = is_slight ? lbfgs->slight_steps + 1 : 0;
    if (lbfgs_has_converged(lbfgs))
        return;
    bool moved = search_line(lbfgs);
    if (!moved && lbfgs->correction_count > 0) {
        lbfgs->correction_count = 0;
        choose_direction(lbfgs);
        moved = search_line(lbfgs);
    }
    if (moved) {
        add_correction(lbfgs);
        swap_iterates(&lbfgs->here, &lbfgs->best);
    }
    set_weights(lbfgs, &lbfgs->here);
    if (varies || (moved && lbfgs->here.cost < lbfgs->lowest_cost)) {
        lbfgs->lowest_cost = lbfgs->here.cost;
        lbfgs->idle_iterations = 0;
    } else {
        lbfgs->idle_iterations += moved ? 1 : MOST_IDLE_ITERATIONS;
    }
}

Lbfgs *lbfgs_new(Arena *arena, const TrainJob *job, Descent *descent, Diagnostics *diags)
{
    const Objective *objective = &job->objective;
    size_t size = 0;
    for (size_t k = 0; k < objective->parameter_count; k++) {
        const Parameter *parameter = &objective->parameters[k];
        size += (size_t)parameter->tensor->extent[0] * (size_t)parameter->tensor->extent[1];
        if (parameter->max_norm > 0) {
            diag_help(diag_error(diags, NO_SPAN, "`lbfgs` cannot keep weights within a `max_norm`"),
                      "regularise them with `l2` instead, or choose another optimizer");
            return NULL;
        }
    }
    int history = job->settings.optimizer.history;
    Lbfgs *lbfgs = ARENA_NEW(arena, Lbfgs);
    *lbfgs = (Lbfgs){objective,
                     descent,
                     size,
                     .here = iterate_new(arena, size),
                     .best = iterate_new(arena, size),
                     .trial = iterate_new(arena, size),
                     .direction = ARENA_ARRAY(arena, double, size),
                     .corrections = ARENA_ARRAY(arena, Correction, history + 1),
                     .most_corrections = history,
                     .lowest_cost = INFINITY,
                     .settings = &job->settings.optimizer,
                     .scratch = ARENA_ARRAY(arena, double, size)};
    const Preconditioner *preconditioner = lbfgs->settings->preconditioner;
    if (preconditioner)
        preconditioner->prepare(preconditioner->context, &job->examples);
    for (int i = 0; i <= history; i++)
        lbfgs->corrections[i] =
            (Correction){ARENA_ARRAY(arena, double, size), .y = ARENA_ARRAY(arena, double, size)};
    double *weights = lbfgs->here.weights;
    for (size_t k = 0; k < objective->parameter_count; k++)
        weights = transfer(objective->parameters[k].tensor, weights, false);
    return lbfgs;
}

double lbfgs_loss(const Lbfgs *lbfgs)
{
    return lbfgs->here.loss;
}

bool lbfgs_has_converged(const Lbfgs *lbfgs)
{
    return lbfgs->idle_iterations >= MOST_IDLE_ITERATIONS ||
           lbfgs->slight_steps >= MOST_SLIGHT_STEPS;
}
