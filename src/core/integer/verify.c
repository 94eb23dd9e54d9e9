/* Each slot gets the range of all that it can hold, starting from inputs that may be any int32_t.
 * The ranges of a step's operands must then keep every value on its way within 32 bits. */
#include "core/integer/verify.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "runtime/counts.h"

enum { MOST_FLAGS = 15, MOST_CLASSES = 2047 };

typedef struct {
    int64_t low, high; /* apart from INTEGER_MISSING */
    bool may_be_missing;
    bool is_narrow;
} SlotRange;

typedef struct {
    Arena *arena;
    const IntegerProgram *program;
    LIST(SlotRange) slots;
    const char *objection;
} Prover;

static bool require(Prover *it, bool holds, const char *objection)
{
    if (!holds && !it->objection)
        it->objection = objection;
    return !it->objection;
}

static bool all_within(Integers values, int64_t low, int64_t high)
{
    for (size_t i = 0; i < values.count; i++)
        if (values.items[i] < low || values.items[i] > high)
            return false;
    return true;
}

static SlotRange between(int64_t a, int64_t b)
{
    return (SlotRange){SMALLER(a, b), .high = LARGER(a, b)};
}

/* A range with no value but the missing one has `low` above `high`. */
static SlotRange exactly(int64_t value)
{
    return value == INTEGER_MISSING ? (SlotRange){INT32_MAX, -INT32_MAX, .may_be_missing = true}
                                    : between(value, value);
}

static SlotRange united(SlotRange a, SlotRange b)
{
    return (SlotRange){SMALLER(a.low, b.low), LARGER(a.high, b.high),
                       .may_be_missing = a.may_be_missing || b.may_be_missing};
}

static int64_t magnitude_of(SlotRange range)
{
    return LARGER(llabs(range.low), llabs(range.high));
}

static bool has_lengths(const IntegerStep *step)
{
    size_t count = step->operands[0].count;
    size_t items = step->op == INTEGER_DENSE   ? step_result_count(step)
                   : integer_is_loop(step->op) ? count
                                               : 1;
    bool sound = count > 0 && items > 0 && (integer_is_loop(step->op) || !step->is_guarded) &&
                 step->weights.count == (step->op == INTEGER_DENSE ? items * count : 0);
    for (int k = 0; k < MAX_INTEGER_OPERANDS; k++)
        sound &= step->operands[k].count == (k < integer_ops[step->op].arity ? count : 0);
    for (IntegerArg k = 0; k < ARG_COUNT; k++)
        sound &= step->args[k].count == (step_has_arg(step, k) ? items : 0);
    return sound;
}

static bool has_form(Prover *it, const IntegerStep *step)
{
    const int64_t most_factor = step->op == INTEGER_SINE ? UINT32_MAX : UINT16_MAX;
    const int64_t limits[ARG_COUNT][2] = {
        [ARG_LOW] = {INT32_MIN, INT32_MAX},
        [ARG_SPAN] = {0, UINT32_MAX},
        [ARG_FLIP] = {0, 1},
        [ARG_UP] = {0, LONGEST_SHIFT},
        [ARG_FACTOR] = {0, most_factor},
        [ARG_SHIFT] = {0, LONGEST_SHIFT},
        [ARG_BIAS] = {INT32_MIN, INT32_MAX},
        [ARG_OTHER] = {INT32_MIN, INT32_MAX},
        [ARG_START] = {0, INT32_MAX},
        [ARG_FLAG] = {0, it->program->flag_count - 1},
        [ARG_FILL] = {INT32_MIN, INT32_MAX},
    };
    require(it, has_lengths(step), "its lists differ in length");
    require(it, all_within(step->weights, -WEIGHT_MAX, WEIGHT_MAX), "a weight is too large");
    for (int k = 0; k < ARG_COUNT; k++)
        require(it, all_within(step->args[k], limits[k][0], limits[k][1]),
                "an argument is out of range");
    for (int k = 0; k < MAX_INTEGER_OPERANDS; k++) {
        Integers slots = step->operands[k];
        require(it, all_within(slots, 0, (int64_t)it->slots.count - 1), "an operand comes later");
        for (size_t i = 0; i < slots.count && !it->objection; i++)
            require(it,
                    it->slots.items[slots.items[i]].is_narrow ==
                        (integer_takes_array(step->op) || it->slots.items[*slots.items].is_narrow),
                    "narrow and wide operands are mixed");
    }
    const int64_t *slots = step->operands[0].items;
    for (size_t i = 1; i < step->operands[0].count && integer_takes_array(step->op); i++)
        require(it, slots[i] == slots[i - 1] + 1, "its operands are not side by side");
    return !it->objection;
}

/* To a step with no guard, a missing value is the least number. */
static SlotRange operand_range(const Prover *it, const IntegerStep *step, int k, size_t item)
{
    SlotRange range = it->slots.items[step->operands[k].items[item]];
    if (range.may_be_missing && !step->is_guarded)
        range.low = INTEGER_MISSING;
    return range;
}

static SlotRange dense_range(Prover *it, const IntegerStep *step, size_t unit)
{
    size_t count = step->operands[0].count;
    SlotRange sum = between(step->args[ARG_BIAS].items[unit], step->args[ARG_BIAS].items[unit]);
    for (size_t i = 0; i < count; i++) {
        int64_t most = step->weights.items[unit * count + i] * operand_range(it, step, 0, i).high;
        *(most < 0 ? &sum.low : &sum.high) += most;
    }
    require(it, magnitude_of(sum) <= INT32_MAX, "a weighted sum can overflow");
    require(it,
            step->is_narrow && step->args[ARG_SHIFT].items[unit] == *step->args[ARG_SHIFT].items,
            "its results differ in form");
    return between(0, NARROW_MAX);
}

static SlotRange reduced_range(Prover *it, const IntegerStep *step)
{
    SlotRange result = operand_range(it, step, 0, 0);
    for (size_t i = 1; i < step->operands[0].count; i++) {
        SlotRange next = operand_range(it, step, 0, i);
        result = step->op == INTEGER_TOTAL ? between(result.low + next.low, result.high + next.high)
                                           : united(result, next);
        require(it, magnitude_of(result) <= INT32_MAX, "a sum can overflow");
    }
    return between(result.low, result.high);
}

/* Of `count` values in one of the program's tables. */
static SlotRange table_range(Prover *it, Integers table, int64_t start, int64_t count)
{
    SlotRange range = exactly(INTEGER_MISSING);
    range.may_be_missing = false;
    if (require(it, start + count <= (int64_t)table.count, "it reads past its table"))
        for (int64_t i = start; i < start + count; i++)
            range = united(range, exactly(table.items[i]));
    return range;
}

static SlotRange curve_range(Prover *it, int64_t start, int64_t gaps)
{
    SlotRange range = table_range(it, it->program->knot_y, start, gaps + 1);
    for (int64_t i = start; i < start + gaps && !it->objection; i++) {
        const int64_t *x = &it->program->knot_x.items[i], *y = &it->program->knot_y.items[i];
        require(it, x[0] < x[1] && x[1] - x[0] <= INT32_MAX, "its knots are out of order");
        require(it, x[1] - x[0] == 1 || (y[0] == INTEGER_MISSING) == (y[1] == INTEGER_MISSING),
                "it interpolates towards a missing value");
        require(it, x[1] - x[0] == 1 || llabs(y[1] - y[0]) <= INT32_MAX, "a slope can overflow");
    }
    require(it, gaps > 0, "it has one knot");
    return range;
}

static SlotRange scale_range(Prover *it, const int64_t *arg)
{
    int64_t widest = arg[ARG_SPAN] << arg[ARG_UP];
    if (!require(it, widest <= UINT32_MAX, "a shift can overflow"))
        return exactly(0);
    int64_t rise = (widest >> arg[ARG_SHIFT]) * arg[ARG_FACTOR] >> FRACTION_BITS;
    require(it, rise <= INT32_MAX, "a product can overflow");
    return between(arg[ARG_BIAS], arg[ARG_BIAS] + rise);
}

static SlotRange result_range(Prover *it, const IntegerStep *step, size_t item)
{
    int64_t arg[ARG_COUNT] = {0};
    for (int k = 0; k < ARG_COUNT; k++)
        if (step->args[k].count > 0)
            arg[k] = step->args[k].items[integer_is_loop(step->op) ? item : 0];
    int arity = integer_ops[step->op].arity;
    SlotRange a = operand_range(it, step, 0, integer_is_loop(step->op) ? item : 0);
    SlotRange b = arity > 1 ? operand_range(it, step, 1, item) : a;
    Integers entries = it->program->entries;

    switch (step->op) {
    case INTEGER_DENSE:
        return dense_range(it, step, item);
    case INTEGER_TOTAL:
    case INTEGER_LARGEST:
        return reduced_range(it, step);
    case INTEGER_ARGMAX:
        return between(0, (int64_t)step->operands[0].count - 1);
    case INTEGER_SOFTMAX:
        require(it, step->operands[0].count <= MOST_CLASSES, "the sum of powers can overflow");
        return between(1, PROBABILITY_SCALE);
    case INTEGER_SCALE:
        return scale_range(it, arg);
    case INTEGER_MATCH:
        return united(exactly(arg[ARG_BIAS]), exactly(arg[ARG_OTHER]));
    case INTEGER_LOOKUP:
        return table_range(it, entries, arg[ARG_START], arg[ARG_SPAN] + 1);
    case INTEGER_TABLE:
        require(it, arg[ARG_SHIFT] <= NARROW_BITS, "an interpolation can overflow");
        return table_range(it, entries, arg[ARG_START], (arg[ARG_SPAN] >> arg[ARG_SHIFT]) + 2);
    case INTEGER_SINE:
        require(it, a.low >= 0 && a.high <= UINT16_MAX && arg[ARG_BIAS] >= 0,
                "an angle is out of range");
        return table_range(it, entries, arg[ARG_START], (NARROW_MAX >> SINE_SHIFT) + 2);
    case INTEGER_CURVE:
        return curve_range(it, arg[ARG_START], arg[ARG_SPAN]);
    case INTEGER_WRAP:
        require(it, arg[ARG_SPAN] > 0 && arg[ARG_FACTOR] > 0, "it divides by 0");
        return between(0, (arg[ARG_SPAN] - 1) / LARGER(arg[ARG_FACTOR], 1));
    case INTEGER_ADD:
        return between(a.low + b.low, a.high + b.high);
    case INTEGER_PRODUCT:
        require(it, magnitude_of(b) <= UINT16_MAX, "a product can overflow");
        return between(-magnitude_of(a), magnitude_of(a));
    case INTEGER_QUOTIENT:
        require(it, magnitude_of(b) <= INT32_MAX / 2, "a division can overflow");
        return between(-(1 << QUOTIENT_BITS), 1 << QUOTIENT_BITS);
    case INTEGER_SELECT:
        return united(it->slots.items[step->operands[1].items[item]],
                      it->slots.items[step->operands[2].items[item]]);
    case INTEGER_CHECK:
    case INTEGER_OP_COUNT:
        break;
    }
    return a;
}

static void prove_step(Prover *it, const IntegerStep *step)
{
    if (!has_form(it, step))
        return;
    for (size_t item = 0; item < step_result_count(step) && !it->objection; item++) {
        SlotRange range = result_range(it, step, item);
        if (step->is_guarded)
            range = united(range, exactly(step->args[ARG_FILL].items[item]));
        require(it, magnitude_of(range) <= INT32_MAX, "a result can overflow");
        range.is_narrow = step->is_narrow;
        require(it,
                !range.is_narrow ||
                    (range.low >= 0 && range.high <= NARROW_MAX && !range.may_be_missing),
                "a result is too wide for its slot");
        LIST_PUSH(it->arena, it->slots, range);
    }
}

static bool has_scale(IntegerPort port)
{
    return port.scale > 0 && isfinite(port.scale);
}

const char *integer_objection(Arena *arena, const IntegerProgram *program)
{
    Prover it = {arena, .program = program};
    require(&it,
            program->inputs.count > 0 && program->flag_count >= 0 &&
                program->flag_count <= MOST_FLAGS && all_within(program->entries, 0, NARROW_MAX) &&
                program->knot_x.count == program->knot_y.count &&
                all_within(program->knot_x, INT32_MIN, INT32_MAX) &&
                all_within(program->knot_y, INT32_MIN, INT32_MAX),
            "its tables are malformed");
    for (size_t i = 0; i < program->inputs.count; i++) {
        require(&it, has_scale(program->inputs.items[i]), "an input has no scale");
        LIST_PUSH(arena, it.slots, (SlotRange){-INT32_MAX, INT32_MAX, .may_be_missing = true});
    }
    for (size_t i = 0; i < program->steps.count && !it.objection; i++) {
        prove_step(&it, &program->steps.items[i]);
        if (it.objection)
            return string_format(arena, "in step %zu, %s, %s", i + 1,
                                 integer_ops[program->steps.items[i].op].name, it.objection);
    }
    for (size_t i = 0; i < program->outputs.count; i++) {
        IntegerPort port = program->outputs.items[i];
        require(&it, has_scale(port) && port.slot >= 0 && port.slot < (int64_t)it.slots.count,
                "an output has no scale or no slot");
        if (program->limit && !it.objection)
            require(&it, magnitude_of(it.slots.items[port.slot]) <= program->limit,
                    "a signal is too large for its ring");
    }
    for (size_t i = 0; i < program->signals.count && !it.objection; i++) {
        const IntegerProgram *signal = program->signals.items[i];
        require(&it,
                signal->limit > 0 && signal->limit == program->signals.items[0]->limit &&
                    signal->flag_count == 1 && signal->signals.count == 0,
                "a signal is malformed");
        it.objection = it.objection ? it.objection : integer_objection(arena, signal);
    }
    return it.objection;
}
