/* Conversion works back from the outputs.  To place a scalar is to give it a slot.
 *
 * A root is an input, or a scalar that has several: a layer's sum, say.  Each has an operation of
 * its own.  Any other scalar is a function of one root, however many operations lead there, and is
 * traced and placed in one step.  Whoever uses a number chooses its scale, so shifts and stretches
 * cost nothing. */
#include "core/integer/convert.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/order.h"
#include "base/text.h"
#include "core/integer/dense.h"
#include "core/integer/shapes.h"
#include "core/integer/verify.h"
#include "runtime/counts.h"

/* Wide values stay below this, so that two can be added. */
#define WIDE_LIMIT 0x1p29

/* What a number is needed for. */
typedef enum { FOR_LAYER, FOR_ARITHMETIC, FOR_CHECK } Purpose;

typedef struct {
    Placed place;
    bool exists;
    bool is_coarse; /* it is only good enough for another layer */
} Home;

typedef struct {
    Arena *arena;
    const Conversion *job;
    ScalarGraph *scalars;
    Assembly *assembly;
    Home *homes; /* by id */
    Obstacle *obstacle;
} Converter;

static Placed place_root(Converter *it, ScalarNode *root, Purpose purpose);

static const char *label_of(const Converter *it, const ScalarNode *scalar)
{
    return it->job->labels[scalar->node->id];
}

static void refuse(Converter *it, const Node *node, const char *reason)
{
    if (!it->obstacle->reason)
        *it->obstacle = (Obstacle){node, reason};
}

static void settle(Converter *it, const ScalarNode *scalar, Placed place, bool is_coarse)
{
    if (scalar->id && !it->homes[scalar->id].exists)
        it->homes[scalar->id] = (Home){place, true, is_coarse};
}

/* A check looks past other scalars' places, whose values are already held within their ranges. */
static ScalarNode *root_of(const Converter *it, ScalarNode *scalar, Purpose purpose)
{
    for (; scalar->parent && !scalar_is_layer(scalar); scalar = scalar->parent) {
        const Home *home = &it->homes[scalar->id];
        if (home->exists && purpose != FOR_CHECK && (purpose == FOR_LAYER || !home->is_coarse))
            break;
    }
    return scalar;
}

static Placed add_step(Converter *it, const ScalarNode *scalar, IntegerOp op, const int64_t *args,
                       const Placed *operands, int count, Coding result)
{
    bool has_gaps = false;
    for (int k = 0; k < count; k++)
        has_gaps |= operands[k].coding.may_be_missing;
    int64_t all[ARG_COUNT] = {0};
    if (args)
        memcpy(all, args, sizeof all);
    all[ARG_FILL] = INTEGER_MISSING;
    IntegerStep step =
        step_of_one(it->arena, op, label_of(it, scalar), has_gaps && op != INTEGER_SELECT, all);
    for (int k = 0; k < count; k++)
        LIST_PUSH(it->arena, step.operands[integer_is_loop(op) ? k : 0], operands[k].slot);
    if (has_gaps && !integer_is_loop(op))
        refuse(it, scalar->node, "sums or compares values that may be missing");
    result.may_be_missing = has_gaps;
    return (Placed){assembly_add(it->assembly, (PendingStep){.step = step}), .coding = result};
}

/* A function that repeats is traced over one period, and so holds for every date. */
static Placed wrapped(Converter *it, const Unary *f, Placed root)
{
    int64_t period = root.coding.saturates ? unary_period(f) : 0;
    if (!period)
        return root;
    int64_t unit = unary_tread(f, period), start = (root.coding.low / period + 1) * period;
    int64_t args[ARG_COUNT] = {
        [ARG_LOW] = -INT32_MAX / period * period, [ARG_SPAN] = period, [ARG_FACTOR] = unit};
    Coding coding = {root.coding.scale / (double)unit, coding_value(&root.coding, start),
                     .high = period / unit - 1};
    return add_step(it, f->result, INTEGER_WRAP, args, &root, 1, coding);
}

/* Widen the range by the function's values while its root runs from `low` to `high`. */
static void survey(const Unary *f, double low, double high, double *least, double *most)
{
    enum { PROBES = 256 };
    for (int i = 0; i <= PROBES + f->coding.may_be_missing; i++) {
        double n = round((low + (high - low) * i / PROBES - f->coding.offset) * f->coding.scale);
        double y = unary_at(f, i > PROBES ? NAN : n / f->coding.scale + f->coding.offset);
        *least = isfinite(y) ? fmin(*least, y) : *least;
        *most = isfinite(y) ? fmax(*most, y) : *most;
    }
}

/* The error allowed is a share of the spread of the measured values, and grows in the tails.  The
 * units of an activation pool their values, and so can share a table. */
static void allow_error(Converter *it, const Unary *f, Purpose purpose, bool pools,
                        Tolerance *limits)
{
    const double activation_share = 0.01, input_share = 0.005, precise_share = 0.001;
    double share = pools ? activation_share : purpose == FOR_LAYER ? input_share : precise_share;
    enum { POOLED_SAMPLES = 8, LEAST_SPREADS = 256 };
    ScalarNode *const *units = pools ? scalars_of(it->scalars, f->result->node) : &f->result;
    LIST(double) values = {0};
    for (int unit = 0; unit < (pools ? f->result->node->extent[0] : 1); unit++) {
        const Measured *seen = units[unit]->measured;
        for (size_t i = 0; seen && i < seen->samples.count && (!pools || i < POOLED_SAMPLES); i++)
            LIST_PUSH(it->arena, values, seen->samples.items[i]);
    }
    if (values.count == 0)
        LIST_PUSH(it->arena, values, 0);
    qsort(values.items, values.count, sizeof *values.items, compare_numbers);
    double median = values.items[values.count / 2], spread = 0;
    for (size_t i = 0; i < values.count; i++)
        spread += fabs(values.items[i] - median) / (double)values.count;
    if (spread == 0)
        spread = fmin(limits->most - limits->least, 1) / 4;

    /* Values that crowd just above 0, as from an exponential, are judged by their own size. */
    bool is_relative = purpose != FOR_LAYER && values.items[0] > 0 && values.items[0] < spread &&
                       median < 2 * spread;
    limits->centre = is_relative ? 0 : median;
    limits->error = share * (is_relative ? fmax(values.items[0], spread / LEAST_SPREADS) : spread);
    limits->growth = share;
}

/* Values are held near their measured range, so that a wild one does not take all the bits. */
static Tolerance tolerance_for(Converter *it, const Unary *f, Purpose purpose)
{
    if (purpose == FOR_CHECK)
        return (Tolerance){0, .most = DBL_MIN};
    const Coding *coding = &f->coding;
    double low = coding_value(coding, coding->low), high = coding_value(coding, coding->high);
    bool pools = purpose == FOR_LAYER && scalar_is_layer(f->root);
    const Measured *seen = pools ? NULL : f->result->measured;
    double least = seen && seen->count ? seen->minimum : INFINITY;
    double most = seen && seen->count ? seen->maximum : -INFINITY;
    if (f->root->kind == SCALAR_INPUT)
        survey(f, it->job->inputs[f->root->unit].minimum, it->job->inputs[f->root->unit].maximum,
               &least, &most);
    if (!(least < most) || f->result == f->root)
        survey(f, low, high, &least, &most);

    double room = least < most ? (most - least) * (purpose == FOR_LAYER ? 1.001 : 4) : FLT_MAX;
    Tolerance limits = {fmax(least - room, -FLT_MAX), .most = fmin(most + room, FLT_MAX)};
    if (least > most)
        limits = (Tolerance){-FLT_MAX, .most = FLT_MAX};
    limits.usual_least = least;
    limits.usual_most = most;
    allow_error(it, f, purpose, pools, &limits);
    return limits;
}

/* Whether it is one of many units that take one function of a layer. */
static bool is_activation(const Converter *it, ScalarNode *scalar)
{
    enum { MANY = 4 };
    const ScalarNode *root = root_of(it, scalar, FOR_ARITHMETIC);
    return scalar_is_layer(root) && root != scalar_stripped(scalar).base &&
           scalar->node->type == TYPE_F32 && scalar->node->extent[0] >= MANY;
}

static TracedShape shape_of(Converter *it, ScalarNode *scalar, Purpose purpose);

/* Spread the shape over the narrow range, and make that its scalar's place. */
static Placed settle_narrow(Converter *it, const TracedShape *shape)
{
    double width = shape->most > shape->least ? shape->most - shape->least : 1;
    Placed place = shape_place(it->assembly, shape,
                               (Destination){NARROW_MAX / width, shape->least, !shape->has_gaps,
                                             .label = label_of(it, shape->f.result)});
    settle(it, shape->f.result, place, false);
    return place;
}

/* Arithmetic gets it by way of the table that the units share, rather than from a curve for each.
 */
static void settle_activation(Converter *it, ScalarNode *scalar)
{
    enum { FEW_KNOTS = 4 };
    TracedShape shape = shape_of(it, scalar, FOR_LAYER);
    shape.is_shared = shape.knots.count > FEW_KNOTS;
    settle_narrow(it, &shape);
}

static TracedShape shape_of(Converter *it, ScalarNode *scalar, Purpose purpose)
{
    if (scalar->kind == SCALAR_CONSTANT) {
        double value = isinf(scalar->value) ? copysign(WIDE_LIMIT, scalar->value) : scalar->value;
        double finite = isnan(value) ? 0 : value;
        Trace knots = {ARENA_COPY(it->arena, TracePoint, (&(TracePoint){0, value}), 1), .count = 1};
        return (TracedShape){{.result = scalar},      .knots = knots, .fill = value, finite, finite,
                             .has_gaps = isnan(value)};
    }
    if (purpose == FOR_ARITHMETIC && !it->homes[scalar->id].exists && is_activation(it, scalar))
        settle_activation(it, scalar);
    ScalarNode *root = root_of(it, scalar, purpose);
    Placed place = place_root(it, root, purpose);
    Unary f = unary_of(it->arena, scalar, root, place.coding);
    Tolerance tolerance = tolerance_for(it, &f, purpose);
    place = wrapped(it, &f, place);
    f.coding = place.coding;
    TracedShape shape = shape_trace(it->arena, f, place, tolerance);
    if (shape.knots.count == 0) {
        refuse(it, scalar->node, "has too many jumps or bends for a table");
        LIST_PUSH(it->arena, shape.knots, (TracePoint){0});
    }
    return shape;
}

static double magnitude_of(const TracedShape *shape)
{
    return fmax(fmax(fabs(shape->least), fabs(shape->most)), FLT_MIN);
}

static Placed place_wide(Converter *it, const TracedShape *shape, double scale)
{
    return shape_place(it->assembly, shape,
                       (Destination){scale, .label = label_of(it, shape->f.result)});
}

/* A scale of up to `most`.  If one of the shapes is a line, it is that line's own times a power of
 * two, so that whole numbers and decimals stay exact. */
static double exact_scale(const TracedShape *shapes, int count, double most)
{
    double own = 0;
    for (const TracedShape *shape = shapes; shape < shapes + count; shape++) {
        const TracePoint *ends = shape->knots.items;
        if (shape->knots.count == 2)
            own = fmax(own, (double)(ends[1].x - ends[0].x) / fabs(ends[1].y - ends[0].y));
    }
    own = fabs(own - round(own)) < 1e-9 * own ? round(own) : own;
    own = own > 0 && isfinite(own) ? own : 1;
    return ldexp(own, (int)floor(log2(most / own)));
}

/* Place the arguments from `first` on in one scale, in which their sum has room. */
static Placed *place_alike(Converter *it, const ScalarNode *scalar, int first)
{
    TracedShape *shapes = ARENA_ARRAY(it->arena, TracedShape, scalar->arg_count);
    Placed *places = ARENA_ARRAY(it->arena, Placed, scalar->arg_count);
    double total = 0;
    for (int k = first; k < scalar->arg_count; k++) {
        shapes[k] = shape_of(it, scalar->args[k], FOR_ARITHMETIC);
        total += magnitude_of(&shapes[k]);
    }
    double scale = exact_scale(shapes + first, scalar->arg_count - first, WIDE_LIMIT / total);
    for (int k = first; k < scalar->arg_count; k++)
        places[k] = place_wide(it, &shapes[k], k && scalar_is_map(scalar, OP_SUB) ? -scale : scale);
    return places;
}

/* A sum, a maximum or a choice. */
static Placed place_combined(Converter *it, const ScalarNode *scalar, IntegerOp op)
{
    int first = op == INTEGER_SELECT;
    Placed *places = place_alike(it, scalar, first);
    Coding result = places[first].coding;
    for (int k = first + 1; k < scalar->arg_count; k++) {
        bool adds = op == INTEGER_ADD || op == INTEGER_TOTAL;
        const Coding *next = &places[k].coding;
        result.low = adds ? result.low + next->low : SMALLER(result.low, next->low);
        result.high = adds ? result.high + next->high : LARGER(result.high, next->high);
    }
    if (op == INTEGER_SELECT) {
        TracedShape condition = shape_of(it, scalar->args[0], FOR_ARITHMETIC);
        places[0] = place_wide(it, &condition,
                               exact_scale(&condition, 1, WIDE_LIMIT / magnitude_of(&condition)));
    }
    return add_step(it, scalar, op, NULL, places, scalar->arg_count, result);
}

static Placed place_product(Converter *it, const ScalarNode *scalar)
{
    TracedShape a = shape_of(it, scalar->args[0], FOR_ARITHMETIC);
    TracedShape b = shape_of(it, scalar->args[1], FOR_ARITHMETIC);
    Placed factors[] = {
        place_wide(it, &a, exact_scale(&a, 1, WIDE_LIMIT / magnitude_of(&a))),
        place_wide(it, &b, exact_scale(&b, 1, (UINT16_MAX - 1) / magnitude_of(&b)))};
    int64_t most = LARGER(-factors[0].coding.low, factors[0].coding.high);
    double scale = ldexp(factors[0].coding.scale * factors[1].coding.scale, -FRACTION_BITS);
    return add_step(it, scalar, INTEGER_PRODUCT, NULL, factors, 2,
                    (Coding){scale, .low = -most, .high = most});
}

/* The dividend is scaled down by the most that the quotient may be. */
static Placed place_quotient(Converter *it, const ScalarNode *scalar)
{
    enum { HEADROOM = 4, ONE = 1 << QUOTIENT_BITS };
    TracedShape a = shape_of(it, scalar->args[0], FOR_ARITHMETIC);
    TracedShape b = shape_of(it, scalar->args[1], FOR_ARITHMETIC);
    double most = HEADROOM * fmax(-scalar->measured->minimum, scalar->measured->maximum);
    most = most > 0 ? most : 1;
    double room = WIDE_LIMIT / fmax(magnitude_of(&b), 2 * magnitude_of(&a) / most);
    double below = exact_scale(&b, 1, room), above = exact_scale(&a, 1, below / most);
    Placed parts[] = {place_wide(it, &a, above), place_wide(it, &b, below)};
    return add_step(it, scalar, INTEGER_QUOTIENT, NULL, parts, 2,
                    (Coding){ONE * above / below, .low = -ONE, .high = ONE});
}

/* What a wave's angle is a straight line of, spread over the narrow range. */
static Placed place_angle(Converter *it, const ScalarNode *wave)
{
    ScalarNode *base = scalar_stripped(wave->args[0]).base;
    const Home *home = &it->homes[base->id];
    if (home->exists && !home->is_coarse && home->place.is_narrow)
        return home->place;
    TracedShape shape = shape_of(it, base, FOR_ARITHMETIC);
    return settle_narrow(it, &shape);
}

static Placed place_wave(Converter *it, const ScalarNode *wave, Placed angle, Destination to)
{
    Affine line = scalar_stripped(wave->args[0]);
    return wave_place(it->assembly, angle, line.gain,
                      line.offset + (wave->op == OP_COS ? M_PI / 2 : 0), to);
}

/* The sum that a scalar is the positive part of, or NULL. */
static ScalarNode *rectified_sum(const Converter *it, const ScalarNode *scalar)
{
    if (!scalar_is_map(scalar, OP_SELECT) || !scalar_is_map(scalar->args[0], OP_LESS) ||
        !scalar->parent || !scalar_is_layer(scalar->parent) || it->homes[scalar->id].exists ||
        it->homes[scalar->parent->id].exists)
        return NULL;
    ScalarNode *const *compared = scalar->args[0]->args; /* a < b ? b : a is the larger */
    const ScalarNode *other = compared[compared[0] == scalar->parent];
    for (int k = 0; k < 2; k++) {
        const ScalarNode *chosen = scalar->args[2 - k];
        if (compared[k] == other ? chosen->id || chosen->value != 0
                                 : compared[k] != scalar->parent || chosen != scalar->parent)
            return NULL;
    }
    return !other->id && other->value == 0 ? scalar->parent : NULL;
}

/* One input of a layer, on its way to a slot. */
typedef struct {
    ScalarNode *sum; /* of which it is the positive part, or NULL */
    Placed angle;    /* of a wave */
    bool is_wave;
    TracedShape shape;
    double reach;
} LayerInput;

/* The inputs that are the positive parts of one earlier layer, which gives them in one step. */
typedef struct {
    Scalars sums;
    LIST(size_t) columns;
    LIST(double) reaches;
    LinearMap map;
} RectifiedLayer;

typedef LIST(RectifiedLayer) RectifiedLayers;

static LinearMap open_layer(Converter *it, Scalars sums);

static RectifiedLayers open_rectified(Converter *it, const LinearMap *map, LayerInput *inputs)
{
    RectifiedLayers layers = {0};
    for (size_t i = 0; i < map->inputs.count; i++) {
        ScalarNode *sum = inputs[i].sum = rectified_sum(it, map->inputs.items[i]);
        size_t at = 0;
        if (!sum)
            continue;
        while (at < layers.count && layers.items[at].sums.items[0]->node != sum->node)
            at++;
        if (at == layers.count)
            LIST_PUSH(it->arena, layers, (RectifiedLayer){0});
        LIST_PUSH(it->arena, layers.items[at].sums, sum);
        LIST_PUSH(it->arena, layers.items[at].columns, i);
        LIST_PUSH(it->arena, layers.items[at].reaches, inputs[i].reach);
    }
    for (size_t at = 0; at < layers.count; at++)
        layers.items[at].map = open_layer(it, layers.items[at].sums);
    return layers;
}

static bool have_one_table(const LayerInput *a, const LayerInput *b)
{
    if (a->is_wave || b->is_wave)
        return a->is_wave && b->is_wave;
    Trace ours = a->shape.knots, theirs = b->shape.knots;
    return ours.count > 2 && ours.count == theirs.count && a->shape.root.is_narrow &&
           memcmp(ours.items, theirs.items, ours.count * sizeof *ours.items) == 0;
}

/* Waves come first, since their angles are often inputs too, and need the finer place. */
static void trace_inputs(Converter *it, const LinearMap *map, LayerInput *inputs)
{
    for (size_t i = 0; i < map->inputs.count; i++) {
        const ScalarNode *input = map->inputs.items[i];
        inputs[i].is_wave = scalar_is_wave(input) && !it->homes[input->id].exists;
        if (inputs[i].is_wave) {
            inputs[i].angle = place_angle(it, input);
            inputs[i].shape = (TracedShape){.least = -1, .most = 1};
        }
    }
    for (size_t i = 0; i < map->inputs.count; i++)
        if (!inputs[i].is_wave && !inputs[i].sum)
            inputs[i].shape = shape_of(it, map->inputs.items[i], FOR_LAYER);

    /* Those with one table must have one scale. */
    for (size_t i = 0; i < map->inputs.count; i++) {
        LayerInput *own = &inputs[i];
        for (size_t k = 0; k < map->inputs.count && (own->is_wave || own->shape.knots.count > 2);
             k++) {
            if (k == i || !have_one_table(own, &inputs[k]))
                continue;
            own->shape.is_shared = true;
            own->reach = fmax(own->reach, inputs[k].reach);
        }
    }
}

/* Place a layer's inputs side by side.  One count of each adds about the same `grain` to the sums
 * that weigh it most, so that every input's weights use all of their 8 bits. */
static LinearMap open_layer(Converter *it, Scalars sums)
{
    assert(sums.count > 0);
    LinearMap map = linear_map_of(it->arena, sums, label_of(it, sums.items[0]));
    LayerInput *inputs = ARENA_ARRAY(it->arena, LayerInput, map.inputs.count);
    for (size_t i = 0; i < map.inputs.count; i++)
        inputs[i].reach = fmax(linear_map_reach(&map, i), FLT_MIN);
    RectifiedLayers layers = open_rectified(it, &map, inputs);
    trace_inputs(it, &map, inputs);

    double grain = 0, limit = (double)linear_map_input_limit(&map);
    for (const LayerInput *input = inputs; input < inputs + map.inputs.count; input++)
        grain = fmax(grain, input->reach * (input->shape.most - input->shape.least) / limit);
    int block = ++it->assembly->block_count;
    for (size_t at = 0; at < layers.count; at++) {
        const RectifiedLayer *layer = &layers.items[at];
        Placed *results = ARENA_ARRAY(it->arena, Placed, layer->sums.count);
        dense_place_rectified(it->assembly, &layer->map, layer->reaches.items, &grain, block,
                              results);
        for (size_t i = 0; i < layer->sums.count; i++)
            map.places[layer->columns.items[i]] = results[i];
    }
    for (size_t i = 0; i < map.inputs.count; i++) {
        const LayerInput *own = &inputs[i];
        const ScalarNode *input = map.inputs.items[i];
        Destination to = {grain > 0 ? own->reach / grain : 1, own->shape.least, true, block,
                          label_of(it, input)};
        if (!own->sum)
            map.places[i] = own->is_wave ? place_wave(it, input, own->angle, to)
                                         : shape_place(it->assembly, &own->shape, to);
        if (input->kind != SCALAR_INPUT)
            settle(it, input, map.places[i], true);
    }
    return map;
}

/* All the sums of its node are placed at once.  Those for an answer get room to extrapolate. */
static void place_layer(Converter *it, const ScalarNode *sum, Purpose purpose)
{
    ScalarNode **units = scalars_of(it->scalars, sum->node);
    Scalars sums = {0};
    for (int i = 0; i < sum->node->extent[0]; i++)
        if (units[i]->node == sum->node && scalar_is_layer(units[i]))
            LIST_PUSH(it->arena, sums, units[i]);
    LinearMap map = open_layer(it, sums);
    Placed *results = ARENA_ARRAY(it->arena, Placed, sums.count);
    dense_place(it->assembly, &map, purpose == FOR_LAYER ? 0.25 : 1, results);
    for (size_t i = 0; i < sums.count; i++)
        it->homes[sums.items[i]->id] = (Home){results[i], .exists = true};
}

/* The arguments side by side in one coding, which rises with them.  A layer's sums are so already.
 */
static Placed *place_logits(Converter *it, const ScalarNode *scalar)
{
    int count = scalar->arg_count;
    Placed *places = ARENA_ARRAY(it->arena, Placed, count);
    bool are_in_order = true;
    for (int k = 0; k < count && are_in_order; k++) {
        Affine own = scalar_stripped(scalar->args[k]), first = scalar_stripped(*scalar->args);
        are_in_order = scalar_is_layer(own.base) && own.base->node == first.base->node &&
                       own.gain > 0 && own.gain == first.gain && own.offset == first.offset;
        if (are_in_order) {
            places[k] = place_root(it, own.base, FOR_ARITHMETIC);
            places[k].coding.scale /= own.gain;
            are_in_order = places[k].slot == places->slot + k;
        }
    }
    if (are_in_order)
        return places;

    const Placed *wide = place_alike(it, scalar, 0);
    Coding all = wide->coding;
    for (int k = 0; k < count; k++) {
        all.low = SMALLER(all.low, wide[k].coding.low);
        all.high = LARGER(all.high, wide[k].coding.high);
    }
    all.high += all.high == all.low;
    all.may_be_missing = false;
    double least = coding_value(&all, all.low), most = coding_value(&all, all.high);
    TracePoint ends[] = {{all.low, least}, {all.high, most}};
    Destination to = {NARROW_MAX / (most - least), least, true, ++it->assembly->block_count,
                      label_of(it, scalar)};
    for (int k = 0; k < count; k++)
        places[k] = shape_place(it->assembly,
                                &(TracedShape){.root = {wide[k].slot, .coding = all},
                                               .knots = {ends, .count = 2},
                                               .least = least,
                                               .most = most},
                                to);
    return places;
}

/* Its factor turns a difference of logits into a power of two. */
static void place_softmax(Converter *it, const ScalarNode *scalar)
{
    const Placed *logits = place_logits(it, scalar);
    double gain = ldexp(M_LOG2E / logits->coding.scale, POWER_BITS);
    int exponent;
    frexp(gain, &exponent);
    int shift = SMALLER(LARGER(FRACTION_BITS - exponent, 0), LONGEST_SHIFT);
    int64_t args[ARG_COUNT] = {
        [ARG_FACTOR] = (int64_t)fmin(ldexp(gain, shift), UINT16_MAX), [ARG_SHIFT] = shift};
    Placed place = add_step(it, scalar, INTEGER_SOFTMAX, args, logits, scalar->arg_count,
                            (Coding){PROBABILITY_SCALE, .low = 1, .high = PROBABILITY_SCALE});
    for (int k = 0; k < scalar->arg_count; k++, place.slot++)
        settle(it, scalars_of(it->scalars, scalar->node)[k], place, false);
}

static Placed place_map(Converter *it, const ScalarNode *map)
{
    if (scalar_is_wave(map)) {
        Placed angle = place_angle(it, map);
        return place_wave(it, map, angle,
                          (Destination){NARROW_MAX / 2.0, -1, !angle.coding.may_be_missing,
                                        .label = label_of(it, map)});
    }
    if (map->op == OP_MUL)
        return place_product(it, map);
    if (map->op == OP_DIV)
        return place_quotient(it, map);
    if (map->op == OP_POW)
        refuse(it, map->node, "raises one varying number to the power of another");
    return place_combined(it, map, map->op == OP_SELECT ? INTEGER_SELECT : INTEGER_ADD);
}

static Placed place_root(Converter *it, ScalarNode *root, Purpose purpose)
{
    if (it->homes[root->id].exists)
        return it->homes[root->id].place;
    if (scalar_is_layer(root))
        place_layer(it, root, purpose);
    else if (root->kind == SCALAR_SOFTMAX)
        place_softmax(it, root);
    else if (root->kind == SCALAR_ARGMAX)
        settle(it, root,
               add_step(it, root, INTEGER_ARGMAX, NULL, place_logits(it, root), root->arg_count,
                        (Coding){1, .high = root->arg_count - 1}),
               false);
    else if (root->kind == SCALAR_MAP)
        settle(it, root, place_map(it, root), false);
    else
        settle(
            it, root,
            place_combined(it, root, root->kind == SCALAR_TOTAL ? INTEGER_TOTAL : INTEGER_LARGEST),
            false);
    return it->homes[root->id].place;
}

static void place_input(Converter *it, const ScalarNode *scalar)
{
    IntegerInput input = it->job->inputs[scalar->unit];
    double low = round(input.minimum * input.scale), high = round(input.maximum * input.scale);
    double room = input.is_bounded ? 0 : fmax(high - low, 1);
    Coding coding = {input.scale,
                     0,
                     (int64_t)clamp(low - room, -INT32_MAX, INT32_MAX),
                     (int64_t)fmax(fmin(high + room, INT32_MAX), -INT32_MAX),
                     !input.is_bounded,
                     true};
    settle(it, scalar, (Placed){scalar->unit, .coding = coding}, false);
    LIST_PUSH(it->arena, it->assembly->program->inputs, (IntegerPort){input.scale, scalar->unit});
}

double largest_decimal_scale(double size)
{
    enum { MOST_DECIMALS = 22 }; /* float64 holds no further power of ten exactly */
    return pow(10, fmin(floor(log10(INT32_MAX / 1.5 / size)), MOST_DECIMALS));
}

/* The codes of a category stay as they are, and so does a signal that is always 0. */
static double signal_scale(const Converter *it, const ScalarNode *scalar, const TracedShape *shape)
{
    double finest = exact_scale(shape, 1, (double)it->job->limit / magnitude_of(shape));
    bool is_code = scalar->kind == SCALAR_INPUT && it->job->inputs[scalar->unit].is_bounded;
    return is_code || magnitude_of(shape) == FLT_MIN ? fmin(finest, 1) : finest;
}

/* The decimals that some answers share.  Rounding to them adds less than the error that each has
 * anyway. */
static double decimals_for(const TracedShape *shapes, size_t count)
{
    double error = INFINITY, size = 0;
    for (const TracedShape *shape = shapes; shape < shapes + count; shape++) {
        size = fmax(size, magnitude_of(shape));
        error =
            fmin(error, shape->f.result->id ? shape->tolerance.error : 1e-6 * magnitude_of(shape));
    }
    return clamp(pow(10, ceil(-log10(error))), 1, largest_decimal_scale(2 * size));
}

/* They get one scale, and each is then held at or above the one before. */
static void place_rising(Converter *it, ScalarNode *const *results, RisingResults order)
{
    TracedShape *shapes = ARENA_ARRAY(it->arena, TracedShape, order.count);
    for (size_t i = 0; i < order.count; i++)
        shapes[i] = shape_of(it, results[order.items[i]], FOR_ARITHMETIC);
    double scale = it->job->limit ? signal_scale(it, results[*order.items], shapes)
                                  : it->job->output_scales[*order.items];
    scale = scale ? scale : decimals_for(shapes, order.count);
    shapes->root.coding.saturates |= it->job->limit > 0; /* so that a step holds it within that */
    Placed pair[2] = {0};
    for (size_t i = 0; i < order.count; i++) {
        const ScalarNode *result = results[order.items[i]];
        if (i == 0) {
            pair[0] = place_wide(it, shapes, scale);
        } else if (result != results[order.items[i - 1]]) {
            pair[1] = place_wide(it, &shapes[i], scale);
            pair[0] = add_step(it, result, INTEGER_LARGEST, NULL, pair, 2, pair[1].coding);
        }
        it->assembly->program->outputs.items[order.items[i]] = (IntegerPort){scale, pair[0].slot};
    }
}

static void place_outputs(Converter *it, const Node *node)
{
    IntegerPorts *ports = &it->assembly->program->outputs;
    for (int i = 0; i < node->extent[0]; i++)
        LIST_PUSH(it->arena, *ports, (IntegerPort){0});
    for (size_t i = 0; i < it->job->orders.count && !it->obstacle->reason; i++)
        place_rising(it, scalars_of(it->scalars, node), it->job->orders.items[i]);
    for (int i = 0; i < node->extent[0] && !it->obstacle->reason; i++)
        if (ports->items[i].scale == 0)
            place_rising(it, scalars_of(it->scalars, node), (RisingResults){&i, .count = 1});
}

/* A flag of several roots is split into the flags that it is any of. */
static void raise_where(Converter *it, ScalarNode *scalar, int flag)
{
    Affine line = scalar_stripped(scalar);
    bool is_either = scalar_is_map(scalar, OP_SELECT) && scalar->args[0] == scalar->args[1];
    if (line.base != scalar && line.gain > 0 && line.offset == 0) {
        raise_where(it, line.base, flag);
    } else if (!scalar->parent && (is_either || scalar->kind == SCALAR_LARGEST)) {
        for (int k = is_either; k < scalar->arg_count; k++)
            raise_where(it, scalar->args[k], flag);
    } else {
        TracedShape shape = shape_of(it, scalar, FOR_CHECK);
        shape_check(it->assembly, &shape, flag, label_of(it, scalar));
    }
}

IntegerProgram *integer_convert(Arena *arena, const Conversion *job, Obstacle *obstacle)
{
    const Graph *graph = job->graph;
    const Node *results = graph->outputs.items[0].node;
    Arena *scratch = arena_new(arena);
    *obstacle = (Obstacle){0};
    ScalarGraph *scalars = scalar_graph_new(scratch, graph);
    Converter it = {scratch, job, scalars, assembly_new(scratch, scalars->input_count),
                    .obstacle = obstacle};
    it.assembly->program->limit = job->limit;
    for (size_t i = 0; i < graph->outputs.count; i++)
        scalars_of(scalars, graph->outputs.items[i].node);
    if (scalars->obstacle)
        refuse(&it, scalars->obstacle, "picks among varying numbers by a varying position");
    scalars_measure(scalars, job->rows, job->row_count);

    it.homes = ARENA_ARRAY(scratch, Home, scalars->all.count);
    for (size_t i = 0; i < scalars->input_count; i++)
        place_input(&it, scalars->all.items[1 + i]);
    place_outputs(&it, results);
    for (size_t i = 1; i < graph->outputs.count && !obstacle->reason; i++)
        raise_where(&it, *scalars_of(scalars, graph->outputs.items[i].node),
                    it.assembly->program->flag_count++);

    IntegerProgram *program = obstacle->reason ? NULL : assembly_finish(it.assembly);
    const char *objection = program ? integer_objection(scratch, program) : NULL;
    if (objection)
        refuse(&it, results,
               string_format(arena, "fails the proof that nothing overflows: %s", objection));
    program = obstacle->reason ? NULL : integer_program_copy(arena, program);
    arena_free(scratch);
    return program;
}
