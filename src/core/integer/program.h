/* A model as steps of 32-bit integer arithmetic, from its inputs to its answers.
 *
 * Every value has a slot, which is written once.  The inputs take the first slots, and the results
 * of each step follow.  Most steps are loops: item i reads its operands, and its own arguments, and
 * gives result i.  What each operation computes is defined by lower.c. */
#ifndef NETC_INTEGER_PROGRAM_H
#define NETC_INTEGER_PROGRAM_H

#include <math.h>
#include <stdint.h>

#include "base/json.h"
#include "base/text.h"

#define INTEGER_MISSING INT32_MIN

enum {
    NARROW_BITS = 15,
    NARROW_MAX = (1 << NARROW_BITS) - 1, /* so a narrow value is both an int16_t and a uint16_t */
    WEIGHT_MAX = 127,
    FRACTION_BITS = 16, /* of a factor, and of a place between two knots */
    QUOTIENT_BITS = 22, /* of a quotient, which is below 1 */
    SINE_SHIFT = 9,     /* a turn is NARROW_MAX + 1, and has an entry every 2^9 of that */
    POWER_BITS = 12,    /* of the fraction of a softmax's exponent */
    LONGEST_SHIFT = 31,
    PROBABILITY_SCALE = 1000000, /* stands for 1 */
};

/* Those up to INTEGER_SOFTMAX take all their operands at once, and each is a step by itself. */
typedef enum {
    INTEGER_DENSE,   /* weighted sums, shifted and held within the narrow range */
    INTEGER_TOTAL,   /* the sum */
    INTEGER_LARGEST, /* the maximum */
    INTEGER_ARGMAX,  /* the position of the first maximum */
    INTEGER_SOFTMAX,
    INTEGER_SCALE,  /* a straight line, flat beyond its ends */
    INTEGER_MATCH,  /* one value within a range, and another outside it */
    INTEGER_LOOKUP, /* an entry for each value */
    INTEGER_TABLE,  /* interpolates between evenly spaced entries */
    INTEGER_SINE,   /* the same for entries that go round */
    INTEGER_CURVE,  /* interpolates between knots */
    INTEGER_WRAP,   /* the place within a period, perhaps in larger units */
    INTEGER_ADD,
    INTEGER_PRODUCT,
    INTEGER_QUOTIENT,
    INTEGER_SELECT,
    INTEGER_CHECK, /* raises a flag if a value is outside a range, which may wrap round */
    INTEGER_OP_COUNT
} IntegerOp;

/* Each operation has some of these. */
typedef enum {
    ARG_LOW,  /* a range is from here, */
    ARG_SPAN, /* to so much above it */
    ARG_FLIP,
    ARG_UP,
    ARG_FACTOR,
    ARG_SHIFT,
    ARG_BIAS,
    ARG_OTHER,
    ARG_START, /* in the program's entries or knots */
    ARG_FLAG,
    ARG_FILL, /* of a guarded step: the result if an operand is missing */
    ARG_COUNT
} IntegerArg;

typedef struct {
    const char *name;
    int arity;
    unsigned args; /* a bit for each */
} IntegerOpInfo;

extern const IntegerOpInfo integer_ops[INTEGER_OP_COUNT];
extern const char *const integer_arg_names[ARG_COUNT];

typedef LIST(int64_t) Integers;

enum { MAX_INTEGER_OPERANDS = 3 };

typedef struct {
    IntegerOp op;
    const char *label; /* of the stage that it comes from */
    bool is_narrow;    /* its results are from 0 to NARROW_MAX, and are stored in 16 bits */
    bool is_guarded;   /* it is a loop whose operands may be missing */
    Integers operands[MAX_INTEGER_OPERANDS];
    Integers args[ARG_COUNT]; /* one for each item, or for each result of a dense step */
    Integers weights;         /* of a dense step, result after result */
} IntegerStep;

/* An input or an output holds its value times `scale`. */
typedef struct {
    double scale;
    int64_t slot;
} IntegerPort;

typedef LIST(IntegerPort) IntegerPorts;

typedef struct IntegerProgram {
    IntegerPorts inputs, outputs;
    int flag_count;
    LIST(IntegerStep) steps;
    Integers entries; /* narrow */
    Integers knot_x, knot_y;

    /* A model of series has a further program for each ring, which gives the signal that it
     * records.  Whatever recalls from a ring is known by a name. */
    LIST(struct IntegerProgram *) signals;
    Strings reads;   /* the recalls whose results follow the columns among its inputs */
    Strings readers; /* of a signal: the recalls from its ring */
    int64_t limit;   /* of a signal: no output is larger in size */
} IntegerProgram;

/* Whether a port of that scale has an integer for just that value. */
static inline bool integer_holds(double value, double scale)
{
    return fabs(value * scale) <= INT32_MAX && round(value * scale) / scale == value;
}

static inline bool integer_is_loop(IntegerOp op)
{
    return op > INTEGER_SOFTMAX;
}

/* Whether it needs its operands to be narrow, and in consecutive slots. */
static inline bool integer_takes_array(IntegerOp op)
{
    return op == INTEGER_DENSE || op == INTEGER_ARGMAX || op == INTEGER_SOFTMAX;
}

/* The position of the signal that a recall of that name reads, or their count if there is none. */
size_t integer_signal_of(const IntegerProgram *program, const char *reader);

bool step_has_arg(const IntegerStep *step, IntegerArg arg);
size_t step_result_count(const IntegerStep *step);

/* For each step, the slot of its first result; and then the count of all slots. */
const size_t *integer_first_slots(Arena *arena, const IntegerProgram *program);

/* The step that gives that slot, and as which of its results; NULL for an input. */
IntegerStep *integer_maker(const IntegerProgram *program, int64_t slot, size_t *result);

IntegerProgram *integer_program_copy(Arena *arena, const IntegerProgram *program);

json_t *integer_program_json(const IntegerProgram *program);

/* NULL if it is malformed.  A program is fit to use only once it is verified. */
IntegerProgram *integer_program_from_json(Arena *arena, const json_t *json);

#endif
