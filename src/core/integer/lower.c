#include "core/integer/lower.h"

#include <math.h>

#include "core/graph/arithmetic.h"
#include "core/graph/layout.h"

typedef struct {
    Graph *graph;
    const IntegerProgram *program;
    const size_t *first_slots;
    Node *inputs;
    Node **results; /* by step */
    const IntegerStep *step;
} StepLowering;

static Node *constants(Graph *graph, const char *name, Integers values, bool as_powers)
{
    Tensor *tensor = tensor_named(graph->arena, name, TYPE_F64, (int)values.count);
    for (size_t i = 0; i < values.count; i++)
        tensor_set(tensor, i, 0,
                   as_powers ? ldexp(1, (int)values.items[i]) : (double)values.items[i]);
    return graph_tensor(graph, tensor);
}

static Node *table(const StepLowering *it, Integers values)
{
    return constants(it->graph, "integer.table", values, false);
}

static Node *arg(const StepLowering *it, IntegerArg which)
{
    return table(it, it->step->args[which]);
}

/* 2 to the power of that argument. */
static Node *power(const StepLowering *it, IntegerArg which)
{
    return constants(it->graph, "integer.power", it->step->args[which], true);
}

/* The values in those slots: a slice for each run of neighbours. */
static Node *slot_values(const StepLowering *it, Integers slots)
{
    LIST(Node *) runs = {0};
    for (size_t at = 0, count; at < slots.count; at += count) {
        size_t slot = (size_t)slots.items[at], step = 0;
        while (it->first_slots[step] <= slot)
            step++;
        count = 1;
        while (at + count < slots.count && (size_t)slots.items[at + count] == slot + count &&
               slot + count < it->first_slots[step])
            count++;
        LIST_PUSH(it->graph->arena, runs,
                  step ? node_slice(it->results[step - 1], (int)(slot - it->first_slots[step - 1]),
                                    (int)count)
                       : node_slice(it->inputs, (int)slot, (int)count));
    }
    return node_concat(runs.items, runs.count);
}

static Node *floored(Node *x, Node *divisor)
{
    return node_unary(OP_FLOOR, node_div(x, divisor));
}

static Node *shifted_down(Node *x, int bits)
{
    return node_unary(OP_FLOOR, node_times(x, ldexp(1, -bits)));
}

static Node *modulo(Node *x, Node *period)
{
    return node_sub(x, node_mul(floored(x, period), period));
}

static Node *low_bits(Node *x, int bits)
{
    return modulo(x, node_number(x, ldexp(1, bits)));
}

static Node *times_fraction(Node *x, Node *fraction)
{
    return shifted_down(node_mul(x, fraction), FRACTION_BITS);
}

/* `part / whole` in so many bits, all of which are set if that is 1 or more. */
static Node *ratio(Node *part, Node *whole, int bits)
{
    return node_select(node_less(part, whole), floored(node_times(part, ldexp(1, bits)), whole),
                       node_number(part, ldexp(1, bits) - 1));
}

static Node *absolute(Node *x)
{
    return node_unary(OP_ABS, x);
}

/* `size`, negated where `sign` is below 0. */
static Node *with_sign(Node *size, Node *sign)
{
    Node *zero = node_number(size, 0);
    return node_select(node_less(sign, zero), node_sub(zero, size), size);
}

static Node *sign_of_product(Node *a, Node *b)
{
    Node *zero = node_number(a, 0);
    return node_plus(node_equal(node_less(a, zero), node_less(b, zero)), -1);
}

/* How far `x` is into the item's range. */
static Node *into_range(const StepLowering *it, Node *x)
{
    return node_min(node_max(node_sub(x, arg(it, ARG_LOW)), node_number(x, 0)), arg(it, ARG_SPAN));
}

/* The same with no limit, going round at 2^32. */
static Node *past_low(const StepLowering *it, Node *x)
{
    return low_bits(node_sub(x, arg(it, ARG_LOW)), 32);
}

static Node *is_outside(const StepLowering *it, Node *x)
{
    return node_less(arg(it, ARG_SPAN), past_low(it, x));
}

static Node *dense(const StepLowering *it, Node *x)
{
    int units = (int)step_result_count(it->step), count = x->extent[0];
    Tensor *weights = tensor_new(it->graph->arena, TYPE_F64, units, count);
    weights->name = "integer.weights";
    for (int unit = 0; unit < units; unit++)
        for (int i = 0; i < count; i++)
            tensor_set(weights, unit, i, (double)it->step->weights.items[(size_t)unit * count + i]);
    Node *sums = node_add(node_matmul(graph_tensor(it->graph, weights), x), arg(it, ARG_BIAS));
    return node_clamp(floored(sums, power(it, ARG_SHIFT)), 0, NARROW_MAX);
}

static Node *argmax(Node *x)
{
    Node *places = graph_iota(x->graph, TYPE_F64, x->extent[0]);
    Node *from_end = node_sub(node_number(x, x->extent[0]), places);
    return node_sub(node_number(x, x->extent[0]),
                    node_largest(node_mul(node_equal(x, node_largest(x, 0)), from_end), 0));
}

/* Powers of 2 that are 2^20 at most.  A parabola is within 0.3% of that of a fraction. */
static Node *softmax(const StepLowering *it, Node *x)
{
    enum { ONE = 32768, SLOPE = 22003, BEND = 5619, UP = 32, LAST_HALVING = 21 };
    Node *below = node_mul(node_sub(node_largest(x, 0), x), arg(it, ARG_FACTOR));
    Node *exponent = floored(below, power(it, ARG_SHIFT));
    Node *fraction = low_bits(exponent, POWER_BITS);
    Node *slope =
        node_sub(node_number(x, SLOPE), shifted_down(node_times(fraction, BEND), POWER_BITS));
    Node *mantissa =
        node_sub(node_number(x, ONE), shifted_down(node_mul(fraction, slope), POWER_BITS));

    Integers halvings = {0};
    for (int i = 0; i <= LAST_HALVING; i++)
        LIST_PUSH(it->graph->arena, halvings, i);
    Node *whole = node_min(shifted_down(exponent, POWER_BITS), node_number(x, LAST_HALVING));
    Node *powers =
        floored(node_times(mantissa, UP),
                node_lookup(constants(it->graph, "integer.power", halvings, true), whole));
    Node *share = ratio(node_number(x, PROBABILITY_SCALE), node_sum(powers, 0), FRACTION_BITS);
    return node_max(times_fraction(powers, share), node_number(x, 1));
}

static Node *scale(const StepLowering *it, Node *x)
{
    Node *run = into_range(it, x);
    run = node_select(arg(it, ARG_FLIP), node_sub(arg(it, ARG_SPAN), run), run);
    run = floored(node_mul(run, power(it, ARG_UP)), power(it, ARG_SHIFT));
    return node_add(times_fraction(run, arg(it, ARG_FACTOR)), arg(it, ARG_BIAS));
}

static Node *entry(const StepLowering *it, Node *index)
{
    return node_lookup(table(it, it->program->entries), node_add(index, arg(it, ARG_START)));
}

static Node *interpolate(const StepLowering *it, Node *x, Node *spacing)
{
    Node *index = floored(x, spacing), *past = modulo(x, spacing);
    return floored(node_add(node_mul(entry(it, index), node_sub(spacing, past)),
                            node_mul(entry(it, node_plus(index, 1)), past)),
                   spacing);
}

static Node *sine(const StepLowering *it, Node *x)
{
    Node *turned = shifted_down(node_mul(x, arg(it, ARG_FACTOR)), 32 - NARROW_BITS);
    return interpolate(it, low_bits(node_add(turned, arg(it, ARG_BIAS)), NARROW_BITS),
                       node_number(x, 1 << SINE_SHIFT));
}

static Node *curve(const StepLowering *it, Node *x)
{
    Node *xs = table(it, it->program->knot_x), *ys = table(it, it->program->knot_y);
    Node *left = arg(it, ARG_START), *last = node_add(left, arg(it, ARG_SPAN));
    int64_t stride = 1;
    for (size_t i = 0; i < it->step->args[ARG_SPAN].count; i++)
        while (2 * stride <= it->step->args[ARG_SPAN].items[i])
            stride *= 2;
    for (; stride > 0; stride /= 2) {
        Node *next = node_min(node_plus(left, (double)stride), last);
        left = node_select(node_less(x, node_lookup(xs, next)), left, next);
    }
    Node *right = node_min(node_plus(left, 1), last);
    Node *x0 = node_lookup(xs, left), *y0 = node_lookup(ys, left);
    Node *fraction = ratio(node_max(node_sub(x, x0), node_number(x, 0)),
                           node_sub(node_lookup(xs, right), x0), FRACTION_BITS);
    Node *rise = node_sub(node_lookup(ys, right), y0);
    return node_add(y0, with_sign(times_fraction(absolute(rise), fraction), rise));
}

static Node *compute(const StepLowering *it, Node *a, Node *b, Node *c)
{
    switch (it->step->op) {
    case INTEGER_DENSE:
        return dense(it, a);
    case INTEGER_TOTAL:
        return node_sum(a, 0);
    case INTEGER_LARGEST:
        return node_largest(a, 0);
    case INTEGER_ARGMAX:
        return argmax(a);
    case INTEGER_SOFTMAX:
        return softmax(it, a);
    case INTEGER_SCALE:
        return scale(it, a);
    case INTEGER_MATCH:
        return node_select(is_outside(it, a), arg(it, ARG_OTHER), arg(it, ARG_BIAS));
    case INTEGER_LOOKUP:
        return entry(it, into_range(it, a));
    case INTEGER_TABLE:
        return interpolate(it, into_range(it, a), power(it, ARG_SHIFT));
    case INTEGER_SINE:
        return sine(it, a);
    case INTEGER_CURVE:
        return curve(it, a);
    case INTEGER_WRAP:
        return floored(modulo(past_low(it, a), arg(it, ARG_SPAN)), arg(it, ARG_FACTOR));
    case INTEGER_ADD:
        return node_add(a, b);
    case INTEGER_PRODUCT:
        return with_sign(times_fraction(absolute(a), absolute(b)), sign_of_product(a, b));
    case INTEGER_QUOTIENT:
        return with_sign(ratio(absolute(a), absolute(b), QUOTIENT_BITS), sign_of_product(a, b));
    case INTEGER_SELECT:
        return node_select(a, b, c);
    case INTEGER_CHECK:
    case INTEGER_OP_COUNT:
        break;
    }
    return is_outside(it, a);
}

static Node *lower_step(const StepLowering *it)
{
    const IntegerStep *step = it->step;
    Node *operands[MAX_INTEGER_OPERANDS], *gaps = NULL;
    for (int k = 0; k < MAX_INTEGER_OPERANDS; k++) {
        operands[k] = slot_values(it, step->operands[k < integer_ops[step->op].arity ? k : 0]);
        if (k < integer_ops[step->op].arity)
            gaps = node_either(gaps,
                               node_equal(operands[k], graph_number(it->graph, INTEGER_MISSING)));
    }
    Node *result = compute(it, operands[0], operands[1], operands[2]);
    Node *fill = step_has_arg(step, ARG_FILL) ? arg(it, ARG_FILL) : graph_number(it->graph, 0);
    return step->is_guarded ? node_select(gaps, fill, result) : result;
}

IntegerResults integer_lower(const IntegerProgram *program, Node *inputs)
{
    Arena *arena = inputs->graph->arena;
    StepLowering it = {inputs->graph, program, integer_first_slots(arena, program), inputs,
                       .results = ARENA_ARRAY(arena, Node *, program->steps.count)};
    Node **flags = ARENA_ARRAY(arena, Node *, program->flag_count);
    for (size_t i = 0; i < program->steps.count; i++) {
        it.step = &program->steps.items[i];
        it.results[i] = lower_step(&it);
        if (it.step->op != INTEGER_CHECK)
            continue;
        Node **flag = &flags[*it.step->args[ARG_FLAG].items];
        *flag = node_either(*flag, node_largest(it.results[i], 0));
    }
    Integers slots = {0};
    for (size_t i = 0; i < program->outputs.count; i++)
        LIST_PUSH(arena, slots, program->outputs.items[i].slot);
    return (IntegerResults){slot_values(&it, slots), flags};
}

static Node *scales_of(Graph *graph, IntegerPorts ports)
{
    Tensor *scales = tensor_named(graph->arena, "integer.scale", TYPE_F64, (int)ports.count);
    for (size_t i = 0; i < ports.count; i++)
        tensor_set(scales, i, 0, ports.items[i].scale);
    return graph_tensor(graph, scales);
}

Node *integer_encode(IntegerPorts ports, Node *values)
{
    Node *size = absolute(node_mul(values, scales_of(values->graph, ports)));
    size = node_min(node_unary(OP_FLOOR, node_plus(size, 0.5)), node_number(size, INT32_MAX));
    return node_select(node_equal(values, values), with_sign(size, values),
                       node_number(size, INTEGER_MISSING));
}

Node *integer_decode(IntegerPorts ports, Node *wholes)
{
    return node_select(node_equal(wholes, node_number(wholes, INTEGER_MISSING)),
                       node_number(wholes, NAN), node_div(wholes, scales_of(wholes->graph, ports)));
}
