#include "core/integer/shapes.h"

#include <math.h>

#include "base/numbers.h"
#include "runtime/counts.h"

enum { MOST_TABLE_GAPS = 256, ENTRIES_FOR_A_KNOT = 4 };

static void include(TracedShape *shape, double y)
{
    shape->has_gaps |= isnan(y);
    shape->least = fmin(shape->least, y);
    shape->most = fmax(shape->most, y);
}

static double held(const Tolerance *limits, double y)
{
    return isnan(y) ? y : clamp(y, limits->least, limits->most);
}

TracedShape shape_trace(Arena *arena, Unary f, Placed root, Tolerance tolerance)
{
    TracedShape shape = {f,
                         root,
                         tolerance,
                         unary_trace(arena, &f, &tolerance),
                         held(&tolerance, unary_at(&f, NAN)),
                         NAN,
                         .most = NAN};
    for (size_t i = 0; i < shape.knots.count; i++)
        include(&shape, shape.knots.items[i].y);
    if (root.coding.may_be_missing)
        include(&shape, shape.fill);
    if (isnan(shape.least))
        shape.least = shape.most = 0;
    return shape;
}

static int64_t coded(Destination to, double y)
{
    if (isnan(y))
        return to.is_narrow ? 0 : INTEGER_MISSING;
    return llround(clamp((y - to.offset) * to.scale, to.is_narrow ? 0 : -INT32_MAX,
                         to.is_narrow ? NARROW_MAX : INT32_MAX));
}

static double value_at(const TracedShape *shape, int64_t x)
{
    return held(&shape->tolerance, unary_at(&shape->f, coding_value(&shape->root.coding, x)));
}

/* The factor is rounded down, so that the line never passes its end.  Narrow results have one
 * shift, which spares a loop a table. */
static bool try_line(const TracedShape *shape, Destination to, int64_t *args)
{
    TracePoint first = shape->knots.items[0], last = shape->knots.items[shape->knots.count - 1];
    int64_t y0 = coded(to, first.y), y1 = coded(to, last.y), span = last.x - first.x;
    int64_t rise = LARGER(y0, y1) - SMALLER(y0, y1);
    if (shape->knots.count > 2 || rise > INT32_MAX || isnan(first.y) || isnan(last.y))
        return false;
    args[ARG_LOW] = first.x;
    args[ARG_SPAN] = rise ? span : 0;
    args[ARG_FLIP] = y1 < y0;
    args[ARG_BIAS] = SMALLER(y0, y1);
    double slope = rise ? (double)rise / (double)span : 0;
    int exponent;
    frexp(slope, &exponent);
    args[ARG_SHIFT] = to.is_narrow ? FRACTION_BITS : LARGER(-exponent, 0);
    args[ARG_UP] = SMALLER(LARGER(exponent + args[ARG_SHIFT], 0), LONGEST_SHIFT);
    args[ARG_FACTOR] = (int64_t)ldexp(slope, (int)(FRACTION_BITS + args[ARG_SHIFT] - args[ARG_UP]));
    return true;
}

/* One flat stretch in a flat surround, or one jump. */
static bool try_match(const TracedShape *shape, Destination to, int64_t *args)
{
    const TracePoint *knots = shape->knots.items, *last = knots + shape->knots.count - 1;
    bool is_jump = shape->knots.count == 2;
    if (shape->knots.count < 2 || shape->knots.count > 4 || knots[1].x != knots[0].x + 1 ||
        (!is_jump && (last->x != last[-1].x + 1 || coded(to, last->y) != coded(to, knots->y) ||
                      coded(to, last[-1].y) != coded(to, knots[1].y))))
        return false;
    args[ARG_LOW] = knots[1].x;
    args[ARG_SPAN] = (is_jump ? INT32_MAX : last[-1].x) - knots[1].x;
    args[ARG_BIAS] = coded(to, knots[1].y);
    args[ARG_OTHER] = coded(to, knots[0].y);
    return true;
}

static void store_entries(Assembly *assembly, const TracedShape *shape, Destination to,
                          int64_t count, int64_t *args)
{
    Integers entries = {0};
    for (int64_t i = 0; i < count; i++)
        LIST_PUSH(assembly->arena, entries,
                  coded(to, value_at(shape, args[ARG_LOW] + (i << args[ARG_SHIFT]))));
    args[ARG_START] = assembly_entries(assembly, entries);
}

static bool try_lookup(Assembly *assembly, const TracedShape *shape, Destination to, int64_t *args)
{
    const Coding *root = &shape->root.coding;
    int64_t low = shape->knots.items[0].x, high = shape->knots.items[shape->knots.count - 1].x;
    if (!to.is_narrow || high - low >= ENTRIES_FOR_A_KNOT * (int64_t)shape->knots.count ||
        low < root->low || high > root->high)
        return false;
    args[ARG_LOW] = low;
    args[ARG_SPAN] = high - low;
    store_entries(assembly, shape, to, high - low + 1, args);
    return true;
}

static bool is_near(const TracedShape *shape, double y, double wanted)
{
    return fabs(y - wanted) <= tolerated(&shape->tolerance, wanted);
}

/* Whether entries that far apart, from `low` on, are close enough at `x`. */
static bool interpolates(const TracedShape *shape, int64_t low, int64_t spacing, int64_t x)
{
    int64_t left = x - (x - low) % spacing;
    double y0 = value_at(shape, left), y1 = value_at(shape, left + spacing);
    return is_near(shape, y0 + (y1 - y0) * (double)(x - left) / (double)spacing,
                   value_at(shape, x));
}

/* Tails that are all but flat, as those of `tanh`, need no entries. */
static bool try_table(Assembly *assembly, const TracedShape *shape, Destination to, int64_t *args)
{
    const TracePoint *first = shape->knots.items, *last = first + shape->knots.count - 1;
    if (!shape->is_shared || !to.is_narrow || shape->has_gaps)
        return false;
    int64_t low = is_near(shape, first[1].y, first->y) ? first[1].x : first->x;
    int64_t high = is_near(shape, last[-1].y, last->y) ? last[-1].x : last->x;
    for (int shift = NARROW_BITS; shift >= 0 && (high - low) >> shift < MOST_TABLE_GAPS; shift--) {
        int64_t spacing = (int64_t)1 << shift;
        bool is_close = low < high;
        for (int64_t x = low + spacing / 2; x < high && is_close; x += spacing)
            is_close = interpolates(shape, low, spacing, x);
        for (const TracePoint *knot = first; knot <= last && is_close; knot++)
            is_close =
                knot->x < low || knot->x > high || interpolates(shape, low, spacing, knot->x);
        if (!is_close)
            continue;
        args[ARG_LOW] = low;
        args[ARG_SPAN] = high - low;
        args[ARG_SHIFT] = shift;
        store_entries(assembly, shape, to, ((high - low) >> shift) + 2, args);
        return true;
    }
    return false;
}

static void store_curve(Assembly *assembly, const TracedShape *shape, Destination to, int64_t *args)
{
    Integers xs = {0}, ys = {0};
    for (size_t i = 0; i < LARGER(shape->knots.count, 2); i++) {
        bool is_real = i < shape->knots.count; /* a constant gap has one knot, and needs two */
        LIST_PUSH(assembly->arena, xs,
                  shape->knots.count > 1 ? shape->knots.items[i].x : (int64_t)i);
        LIST_PUSH(assembly->arena, ys, coded(to, shape->knots.items[is_real ? i : 0].y));
    }
    args[ARG_SPAN] = (int64_t)xs.count - 1;
    args[ARG_START] = assembly_knots(assembly, xs, ys);
}

static int64_t add_unary(Assembly *assembly, IntegerOp op, Placed root, const int64_t *args,
                         Destination to)
{
    IntegerStep step = step_of_one(assembly->arena, op, to.label, root.coding.may_be_missing, args);
    step.is_narrow = to.is_narrow;
    LIST_PUSH(assembly->arena, step.operands[0], root.slot);
    return assembly_add(assembly, (PendingStep){step, .block = to.block});
}

static Coding coding_between(Destination to, double least, double most, bool has_gaps)
{
    int64_t a = coded(to, least), b = coded(to, most);
    return (Coding){to.scale, to.offset, SMALLER(a, b), LARGER(a, b),
                    .may_be_missing = has_gaps && !to.is_narrow};
}

Placed shape_place(Assembly *assembly, const TracedShape *shape, Destination to)
{
    const Coding *root = &shape->root.coding;
    if (shape->f.result == shape->f.root && !to.is_narrow && !shape->root.is_narrow &&
        !root->saturates && root->scale == to.scale && root->offset == to.offset)
        return shape->root;
    int64_t args[ARG_COUNT] = {[ARG_FILL] = coded(to, shape->fill)};
    IntegerOp op = try_match(shape, to, args)              ? INTEGER_MATCH
                   : try_line(shape, to, args)             ? INTEGER_SCALE
                   : try_lookup(assembly, shape, to, args) ? INTEGER_LOOKUP
                   : try_table(assembly, shape, to, args)  ? INTEGER_TABLE
                                                           : INTEGER_CURVE;
    if (op == INTEGER_CURVE)
        store_curve(assembly, shape, to, args);
    return (Placed){add_unary(assembly, op, shape->root, args, to),
                    coding_between(to, shape->least, shape->most, shape->has_gaps), to.is_narrow};
}

/* The part of a turn, in so many bits. */
static int64_t turn_fraction(double radians, int bits)
{
    double turns = radians / (2 * M_PI);
    return llround(ldexp(turns - floor(turns), bits)) & (((int64_t)1 << bits) - 1);
}

Placed wave_place(Assembly *assembly, Placed angle, double gain, double offset, Destination to)
{
    Integers entries = {0};
    for (int x = 0; x <= NARROW_MAX + 1; x += 1 << SINE_SHIFT)
        LIST_PUSH(assembly->arena, entries, coded(to, sin(2 * M_PI * x / (NARROW_MAX + 1))));
    int64_t args[ARG_COUNT] = {
        [ARG_FACTOR] = turn_fraction(gain / angle.coding.scale, 32),
        [ARG_BIAS] = turn_fraction(gain * angle.coding.offset + offset, NARROW_BITS),
        [ARG_START] = assembly_entries(assembly, entries),
        [ARG_FILL] = coded(to, NAN),
    };
    return (Placed){add_unary(assembly, INTEGER_SINE, angle, args, to),
                    coding_between(to, -1, 1, angle.coding.may_be_missing), to.is_narrow};
}

typedef enum { CHECK_FOR_GAP, CHECK_ENDS, CHECK_STRETCH, CHECK_KINDS } CheckKind;

/* Any value but those from `low` up to `high`, going round if need be, raises the flag. */
static void add_check(Assembly *assembly, const TracedShape *shape, int flag, const char *label,
                      CheckKind kind, int64_t low, int64_t high)
{
    int64_t args[ARG_COUNT] = {
        [ARG_LOW] = low, [ARG_SPAN] = (uint32_t)(high - low), [ARG_FLAG] = flag};
    bool spares_gaps = kind == CHECK_ENDS && shape->root.coding.may_be_missing && shape->fill == 0;
    IntegerStep step = step_of_one(assembly->arena, INTEGER_CHECK, label, spares_gaps, args);
    LIST_PUSH(assembly->arena, step.operands[0], shape->root.slot);
    assembly_add(assembly, (PendingStep){step, .variant = flag * CHECK_KINDS + (int)kind});
}

void shape_check(Assembly *assembly, const TracedShape *shape, int flag, const char *label)
{
    const TracePoint *first = shape->knots.items, *last = first + shape->knots.count - 1;
    int64_t low = first->y == 0 ? -INT32_MAX : INT32_MAX;
    int64_t high = last->y == 0 ? INT32_MAX : -INT32_MAX;
    const TracePoint *quiet = NULL; /* the last knot so far at which it is 0 */
    for (const TracePoint *knot = first; knot <= last; knot++) {
        if (knot->y != 0)
            continue;
        if (quiet && quiet + 1 < knot)
            add_check(assembly, shape, flag, label, CHECK_STRETCH, knot->x, quiet->x);
        low = SMALLER(low, knot->x);
        high = LARGER(high, knot->x);
        quiet = knot;
    }
    if (!quiet)
        add_check(assembly, shape, flag, label, CHECK_ENDS, INT32_MIN, INT32_MIN);
    else if (low > -INT32_MAX || high < INT32_MAX)
        add_check(assembly, shape, flag, label, CHECK_ENDS, low, high);
    if (shape->root.coding.may_be_missing && shape->fill != 0 &&
        (!quiet || (low == -INT32_MAX && high == INT32_MAX)))
        add_check(assembly, shape, flag, label, CHECK_FOR_GAP, -INT32_MAX, INT32_MAX);
}
