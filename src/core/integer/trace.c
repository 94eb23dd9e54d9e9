/* Sampling alone would miss a spike, such as a missing-value code makes.  So each probe also notes
 * how every comparison came out, and two probes that differ in that are bisected until they are
 * neighbours.  Between probes that agree the function is smooth, and its midpoints show its bend.
 */
#include "core/integer/trace.h"

#include <math.h>
#include <stdlib.h>

#include "base/numbers.h"

enum { LEAST_DEPTH = 5, MOST_PROBES = 1 << 18, MOST_KNOTS = 4096 };

static void collect(Arena *arena, Unary *f, ScalarNode *scalar)
{
    if (scalar->kind == SCALAR_CONSTANT || scalar == f->root)
        return;
    for (size_t i = f->steps.count; i-- > 0;)
        if (f->steps.items[i] == scalar)
            return;
    for (int k = 0; k < scalar->arg_count; k++)
        collect(arena, f, scalar->args[k]);
    LIST_PUSH(arena, f->steps, scalar);
}

Unary unary_of(Arena *arena, ScalarNode *result, ScalarNode *root, Coding coding)
{
    Unary f = {result, root, .coding = coding};
    collect(arena, &f, result);
    return f;
}

double unary_at(const Unary *f, double x)
{
    f->root->value = x;
    for (size_t i = 0; i < f->steps.count; i++)
        f->steps.items[i]->value = scalar_evaluate(f->steps.items[i]);
    return f->result->value;
}

static bool is_same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool repeats_at(const Unary *f, int64_t n, int64_t period)
{
    int64_t first = f->coding.low + ((n - f->coding.low) % period + period) % period;
    double a = unary_at(f, coding_value(&f->coding, n));
    double b = unary_at(f, coding_value(&f->coding, first));
    return is_same(a, b) || fabs(a - b) < 1e-6;
}

/* It is tried over several periods, and at each constant, in case that is a missing-value code. */
static bool has_period(const Unary *f, double length)
{
    enum { TRIALS = 211, PERIODS = 9 };
    double period = round(length);
    if (!(period >= 2 && period < INT32_MAX / PERIODS && fabs(length - period) < 1e-6))
        return false;
    bool holds = true;
    for (int i = 0; i < TRIALS && holds; i++)
        holds = repeats_at(f, f->coding.low + (int64_t)(period * PERIODS * i / TRIALS) + i,
                           (int64_t)period);
    for (size_t i = 0; i < f->steps.count && holds; i++) {
        const ScalarNode *step = f->steps.items[i], *code = step->args[step->arg_count - 1];
        double n = round((code->value - f->coding.offset) * f->coding.scale);
        if (scalar_is_map(step, OP_EQUAL) && code->kind == SCALAR_CONSTANT && fabs(n) <= INT32_MAX)
            holds = repeats_at(f, (int64_t)n, (int64_t)period);
    }
    return holds;
}

/* A period comes from a `floor`: it is 1, or a divisor just before one. */
int64_t unary_period(const Unary *f)
{
    double least = INFINITY;
    for (size_t i = 0; i < f->steps.count; i++) {
        if (!scalar_is_map(f->steps.items[i], OP_FLOOR))
            continue;
        Affine affine;
        bool divides = scalar_as_affine(f->steps.items[i]->args[0], &affine) && affine.gain != 0;
        double length = fabs(f->coding.scale / (divides ? affine.gain : 1));
        if (length < least && has_period(f, length))
            least = length;
    }
    return isinf(least) ? 0 : llround(least);
}

int64_t unary_tread(const Unary *f, int64_t period)
{
    int64_t whole = llround(fmin(f->coding.scale, INT32_MAX));
    if (whole < 1 || whole > UINT16_MAX || period % whole != 0)
        return 1;
    for (const ScalarNode *it = f->result; it != f->root; it = it->parent)
        if (scalar_is_map(it, OP_FLOOR) && it->args[0] == f->root)
            return whole;
    return 1;
}

typedef struct {
    int64_t x;
    double y;
    uint64_t branches, floors; /* hashes of how those came out */
} Probe;

typedef struct {
    Arena *arena;
    const Unary *f;
    const Tolerance *tolerance;
    Trace points;
} Tracer;

static void mix(uint64_t *hash, int64_t value)
{
    *hash = (*hash + (uint64_t)value) * 0x9E3779B97F4A7C15U + 1;
}

static int order_of(double a, double b)
{
    return a < b ? 0 : a == b ? 1 : a > b ? 2 : 3;
}

static Probe probe(const Tracer *it, int64_t x)
{
    const Tolerance *limits = it->tolerance;
    double y = unary_at(it->f, coding_value(&it->f->coding, x));
    Probe result = {x, .y = y < limits->least  ? limits->least
                            : y > limits->most ? limits->most
                                               : y};
    for (size_t i = 0; i < it->f->steps.count; i++) {
        const ScalarNode *step = it->f->steps.items[i];
        double a = step->args[0]->value, b = step->args[step->arg_count - 1]->value;
        if (step->kind == SCALAR_ENTRY)
            mix(&result.branches, (int64_t)clamp(a, 0, step->number_count));
        else if (scalar_is_map(step, OP_FLOOR))
            mix(&result.floors, (int64_t)clamp(step->value, -0x1p62, 0x1p62));
        else if (step->kind == SCALAR_MAP && step->op >= OP_LESS && step->op <= OP_EQUAL)
            mix(&result.branches, order_of(a, b));
        else if (scalar_is_map(step, OP_ABS) || scalar_is_map(step, OP_SELECT))
            mix(&result.branches, order_of(a, 0));
    }
    mix(&result.branches, isnan(y));
    return result;
}

static bool is_held(const Tracer *it, double y)
{
    return y == it->tolerance->least || y == it->tolerance->most;
}

static bool is_straight(const Tracer *it, Probe a, Probe middle, Probe b)
{
    if (a.branches != b.branches || a.branches != middle.branches ||
        is_held(it, a.y) != is_held(it, b.y))
        return false;
    double error = tolerated(it->tolerance, middle.y) / 4;
    double line = a.y + (b.y - a.y) * (double)(middle.x - a.x) / (double)(b.x - a.x);
    return !(fabs(middle.y - line) > error || (a.floors != b.floors && fabs(b.y - a.y) > error));
}

static void add_point(Tracer *it, int64_t x, double y)
{
    LIST_PUSH(it->arena, it->points, (TracePoint){x, y});
}

/* Add the points after `a`, up to `b`. */
static void refine(Tracer *it, Probe a, Probe b, int depth)
{
    if (b.x - a.x > 1 && it->points.count < MOST_PROBES) {
        Probe middle = probe(it, a.x + (b.x - a.x) / 2);
        if (depth < LEAST_DEPTH || !is_straight(it, a, middle, b)) {
            refine(it, a, middle, depth + 1);
            refine(it, middle, b, depth + 1);
            return;
        }
    }
    add_point(it, b.x, b.y);
}

/* Past its edge a root saturates, unless a comparison tells it apart, as with a valid range.  Add
 * the two ends of each such step, in the order from `a` to `b`. */
static void step_outwards(Tracer *it, Probe a, Probe b, size_t most)
{
    if (a.branches == b.branches || it->points.count >= most)
        return;
    if (llabs(b.x - a.x) > 1) {
        Probe middle = probe(it, a.x + (b.x - a.x) / 2);
        step_outwards(it, a, middle, most);
        step_outwards(it, middle, b, most);
        return;
    }
    TracePoint last = it->points.items[it->points.count - 1];
    if (is_same(last.y, b.y))
        return;
    if (last.x != a.x)
        add_point(it, a.x, last.y);
    add_point(it, b.x, b.y);
}

static void trace_points(Tracer *it)
{
    enum { MOST_STEPS = 64 };
    const Coding *coding = &it->f->coding;
    Probe low = probe(it, coding->low), high = probe(it, coding->high);
    add_point(it, low.x, low.y);
    if (coding->saturates)
        step_outwards(it, low, probe(it, -INT32_MAX), MOST_STEPS);
    for (TracePoint *a = it->points.items, *b = a + it->points.count - 1; a < b; a++, b--) {
        TracePoint first = *a;
        *a = *b;
        *b = first;
    }
    if (high.x > low.x)
        refine(it, low, high, 0);
    if (coding->saturates)
        step_outwards(it, high, probe(it, INT32_MAX), it->points.count + MOST_STEPS);
}

/* The furthest point that a line from `first` can reach: its slope must suit all those between. */
static size_t reach(const Tracer *it, size_t first, size_t last)
{
    const TracePoint *points = it->points.items, from = points[first];
    double least = -INFINITY, most = INFINITY;
    size_t best = first + 1;
    for (size_t i = first + 1; i <= last && least <= most; i++) {
        double run = (double)(points[i].x - from.x), rise = points[i].y - from.y;
        if (isnan(from.y) != isnan(points[i].y) || run > INT32_MAX)
            break;
        if (!(rise / run < least || rise / run > most))
            best = i;
        double error = tolerated(it->tolerance, points[i].y);
        least = fmax(least, (rise - error) / run);
        most = fmin(most, (rise + error) / run);
    }
    return best;
}

Trace unary_trace(Arena *arena, const Unary *f, const Tolerance *tolerance)
{
    Tracer it = {arena_new(arena), f, tolerance, {0}};
    trace_points(&it);
    const TracePoint *points = it.points.items;
    size_t first = 0, last = it.points.count - 1;
    while (first < last && is_same(points[first].y, points[first + 1].y))
        first++;
    while (first < last && is_same(points[last].y, points[last - 1].y))
        last--;

    Trace knots = {0};
    LIST_PUSH(arena, knots, points[first]);
    while (first < last) {
        TracePoint from = points[first];
        first = reach(&it, first, last);
        if (points[first].x - from.x > INT32_MAX) /* only a flat stretch is so long */
            LIST_PUSH(arena, knots, (TracePoint){(from.x + points[first].x) / 2, from.y});
        LIST_PUSH(arena, knots, points[first]);
    }
    bool is_sound = it.points.count < MOST_PROBES && knots.count <= MOST_KNOTS;
    arena_free(it.arena);
    return is_sound ? knots : (Trace){0};
}
