/* The algorithms are those of Nocedal and Wright's Numerical Optimization, chapters 3 and 7.  The
 * network stays in float32, and all else here is in double precision. */
#include "core/train/lbfgs.h"

#include <math.h>
#include <string.h>

#include "base/vectors.h"
#include "core/graph/layout.h"

enum { MOST_TRIALS = 20, LENGTHENING = 4, MOST_IDLE_ITERATIONS = 50 };
static const double sufficient_decrease = 1e-4, sufficient_flattening = 0.9;
static const double blur = 1e-4;

/* All parameters, end to end. */
typedef struct {
    double *weights, *gradient;
    double loss, cost; /* without and with `l1` and `l2` */
} Point;

/* What one iteration showed of the curvature. */
typedef struct {
    double *move, *turn; /* the changes in the weights and in the gradient */
    double curvature;    /* their product */
    double share;        /* scratch, for `choose_direction` */
} Lesson;

struct Lbfgs {
    const Objective *objective;
    Descent *descent;
    size_t size;
    int epoch;
    Point here, best, trial;
    double *direction;
    Lesson *lessons; /* the newest first */
    int lesson_count, most_lessons;
    double lowest_cost;
    int idle_iterations; /* since that was reached */
};

static Point point_new(Arena *arena, size_t size)
{
    return (Point){ARENA_ARRAY(arena, double, size), .gradient = ARENA_ARRAY(arena, double, size)};
}

static void swap_points(Point *a, Point *b)
{
    Point old = *a;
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
static void adopt(const Lbfgs *lbfgs, const Point *point)
{
    double *weights = point->weights;
    for (size_t k = 0; k < lbfgs->objective->parameter_count; k++)
        weights = transfer(lbfgs->objective->parameters[k].tensor, weights, true);
}

static void evaluate(const Lbfgs *lbfgs, Point *point)
{
    adopt(lbfgs, point);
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

/* The gradient, negated and multiplied by the inverse Hessian that the lessons imply. */
static void choose_direction(Lbfgs *lbfgs)
{
    size_t size = lbfgs->size;
    double *direction = memcpy(lbfgs->direction, lbfgs->here.gradient, size * sizeof(double));
    vector_scale(direction, -1, size);
    if (lbfgs->lesson_count == 0) {
        vector_scale(direction, 1 / fmax(1, sqrt(vector_dot(direction, direction, size))), size);
        return;
    }
    Lesson *newest = lbfgs->lessons;
    for (Lesson *it = newest; it < newest + lbfgs->lesson_count; it++) {
        it->share = vector_dot(it->move, direction, size) / it->curvature;
        vector_add(direction, -it->share, it->turn, size);
    }
    vector_scale(direction, newest->curvature / vector_dot(newest->turn, newest->turn, size), size);
    for (int i = lbfgs->lesson_count; i-- > 0;) {
        const Lesson *it = &newest[i];
        vector_add(direction, it->share - vector_dot(it->turn, direction, size) / it->curvature,
                   it->move, size);
    }
}

/* The cost and its slope, some way along the direction. */
typedef struct {
    double step, cost, slope;
} Probe;

static Probe try_step(Lbfgs *lbfgs, double step)
{
    Point *trial = &lbfgs->trial;
    memcpy(trial->weights, lbfgs->here.weights, lbfgs->size * sizeof(double));
    vector_add(trial->weights, step, lbfgs->direction, lbfgs->size);
    evaluate(lbfgs, trial);
    return (Probe){step, trial->cost, vector_dot(trial->gradient, lbfgs->direction, lbfgs->size)};
}

/* How much the cost grows from one probe to another.  Where float32 blurs that, the slopes tell it
 * better, as in Hager and Zhang's approximate Wolfe conditions. */
static double rise(Probe from, Probe to)
{
    double measured = to.cost - from.cost;
    bool is_blurred = fabs(measured) < blur * fabs(from.cost);
    return is_blurred ? (from.slope + to.slope) / 2 * (to.step - from.step) : measured;
}

/* The minimum of the cubic through two probes, kept well between them. */
static double interpolate(Probe a, Probe b)
{
    const double margin = 0.1;
    double width = b.step - a.step;
    double bend = a.slope + b.slope - 3 * rise(a, b) / width;
    double root = copysign(sqrt(bend * bend - a.slope * b.slope), width);
    double share = 1 - (b.slope + root - bend) / (b.slope - a.slope + 2 * root);
    return a.step + width * (isfinite(share) ? fmin(fmax(share, margin), 1 - margin) : margin);
}

/* False if it found no lower point; otherwise that point is `best`. */
static bool search_line(Lbfgs *lbfgs)
{
    const Probe start = {0, lbfgs->here.cost,
                         vector_dot(lbfgs->here.gradient, lbfgs->direction, lbfgs->size)};
    Probe low = start;
    Probe high = {.step = INFINITY}; /* a minimum lies between the two */
    double step = 1;
    for (int trial = 0; trial < MOST_TRIALS && start.slope < 0; trial++) {
        Probe probe = try_step(lbfgs, step);
        if (isfinite(probe.slope) && rise(low, probe) < 0 &&
            rise(start, probe) <= sufficient_decrease * step * start.slope) {
            swap_points(&lbfgs->best, &lbfgs->trial);
            if (fabs(probe.slope) <= -sufficient_flattening * start.slope)
                return true;
            if (probe.slope * (high.step - low.step) >= 0)
                high = low;
            low = probe;
        } else {
            high = probe;
        }
        step = isinf(high.step) ? LENGTHENING * step : interpolate(low, high);
    }
    return low.step > 0;
}

/* Records the move from `here` to `best`, in place of the oldest lesson. */
static void learn(Lbfgs *lbfgs)
{
    Lesson lesson = lbfgs->lessons[lbfgs->most_lessons]; /* the spare one */
    for (size_t i = 0; i < lbfgs->size; i++) {
        lesson.move[i] = lbfgs->best.weights[i] - lbfgs->here.weights[i];
        lesson.turn[i] = lbfgs->best.gradient[i] - lbfgs->here.gradient[i];
    }
    lesson.curvature = vector_dot(lesson.move, lesson.turn, lbfgs->size);
    if (!(lesson.curvature > 0))
        return;
    memmove(lbfgs->lessons + 1, lbfgs->lessons, lbfgs->most_lessons * sizeof(Lesson));
    lbfgs->lessons[0] = lesson;
    lbfgs->lesson_count += lbfgs->lesson_count < lbfgs->most_lessons;
}

void lbfgs_iterate(Lbfgs *lbfgs, int epoch)
{
    lbfgs->epoch = epoch;
    bool varies = descent_loss_varies(lbfgs->descent);
    if (epoch == 0 || varies)
        evaluate(lbfgs, &lbfgs->here);
    choose_direction(lbfgs);
    bool moved = search_line(lbfgs);
    if (!moved && lbfgs->lesson_count > 0) {
        lbfgs->lesson_count = 0;
        choose_direction(lbfgs);
        moved = search_line(lbfgs);
    }
    if (moved) {
        learn(lbfgs);
        swap_points(&lbfgs->here, &lbfgs->best);
    }
    adopt(lbfgs, &lbfgs->here);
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
                      "hold them back with `l2` instead, or choose another optimizer");
            return NULL;
        }
    }
    int history = job->settings.optimizer.history;
    Lbfgs *lbfgs = ARENA_NEW(arena, Lbfgs);
    *lbfgs = (Lbfgs){objective,
                     descent,
                     size,
                     .here = point_new(arena, size),
                     .best = point_new(arena, size),
                     .trial = point_new(arena, size),
                     .direction = ARENA_ARRAY(arena, double, size),
                     .lessons = ARENA_ARRAY(arena, Lesson, history + 1),
                     .most_lessons = history,
                     .lowest_cost = INFINITY};
    for (int i = 0; i <= history; i++)
        lbfgs->lessons[i] =
            (Lesson){ARENA_ARRAY(arena, double, size), .turn = ARENA_ARRAY(arena, double, size)};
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
    return lbfgs->idle_iterations >= MOST_IDLE_ITERATIONS;
}
