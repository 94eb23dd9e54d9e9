/* Dates and times become numbers, and numbers that go round become points on a circle. */
#include <math.h>

#include "core/graph/arithmetic.h"
#include "language/stages/stage.h"

enum {
    DAYS_FROM_YEAR_1_TO_1970 = 719162,
    DAYS_IN_400_YEARS = 146097,
    DAYS_IN_100_YEARS = 36524,
    DAYS_IN_4_YEARS = 1461,
    DAYS_IN_YEAR = 365,
    WEEKDAY_OF_DAY_0 = 3, /* a Thursday */
    MILLISECONDS_IN_HOUR = 3600000,
};

static Node *quotient(Node *x, double divisor)
{
    return node_unary(OP_FLOOR, node_div(x, node_number(x, divisor)));
}

static Node *modulo(Node *x, double period)
{
    return node_sub(x, node_times(quotient(x, period), period));
}

/* The day within one of four periods, of which the last is a day longer. */
static Node *within_quarter(Node *day, double period)
{
    return node_sub(day, node_times(node_min(quotient(day, period), node_number(day, 3)), period));
}

static void day_of_year(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)lowering, (void)call;
    Node *day = node_plus(node_unary(OP_FLOOR, signal->node), DAYS_FROM_YEAR_1_TO_1970);
    day = within_quarter(modulo(day, DAYS_IN_400_YEARS), DAYS_IN_100_YEARS);
    day = within_quarter(modulo(day, DAYS_IN_4_YEARS), DAYS_IN_YEAR);
    signal->node = node_plus(day, 1);
}

/* The whole days and the fraction stay apart, which float32 needs. */
static void weekday(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)lowering;
    const double slack = 1e-6; /* of a day, for the rounding of dates */
    Node *day = node_unary(OP_FLOOR, signal->node);
    double later = call_number(call, "hours") / 24;
    if (later > 0)
        day =
            node_add(day, node_unary(OP_FLOOR, node_plus(modulo(signal->node, 1), later + slack)));
    signal->node = modulo(node_plus(day, WEEKDAY_OF_DAY_0), 7);
}

/* Rounded to the millisecond, so that one time is one number on every date. */
static void time_of_day(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)lowering, (void)call;
    Node *milliseconds = node_times(modulo(signal->node, 1), 24.0 * MILLISECONDS_IN_HOUR);
    Node *rounded = node_unary(OP_FLOOR, node_plus(milliseconds, 0.5));
    signal->node = node_div(rounded, node_number(rounded, MILLISECONDS_IN_HOUR));
}

static void cyclic(Lowering *lowering, const Call *call, Signal *signal)
{
    double period = call_number(call, "period");
    Node *angle = node_times(modulo(signal->node, period), 2 * M_PI / period);
    Node *cosines = node_unary(OP_COS, angle);
    Signal pair = signal_of(node_concat((Node *[]){node_unary(OP_SIN, angle), cosines}, 2));
    const char **names = ARENA_ARRAY(lowering->graph->arena, const char *, pair.width);
    for (int unit = 0; signal->names && unit < pair.width; unit++)
        names[unit] = signal->names[unit % signal->width];
    pair.names = signal->names ? names : NULL;
    *signal = pair;
}

#define FROM_DATE .takes = KIND_DATE, .gives = KIND_NUMBER, .gaps = GAPS_PASSED

static const Stage stages[] = {
    {
        {.name = "days", .doc = "Days since 1970, with the time as a fraction."},
        IN_INPUTS | IN_OUTPUTS,
        FROM_DATE,
    },
    {
        {.name = "day_of_year", .doc = "1 for the first of January, up to 366."},
        IN_INPUTS,
        FROM_DATE,
        .prepare = day_of_year,
    },
    {
        {"weekday", "0 for Monday, up to 6 for Sunday; of the time so many `hours` later.",
         .params = {{"hours", ACCEPTS_NON_NEGATIVE, .fallback = "0"}}},
        IN_INPUTS,
        FROM_DATE,
        .prepare = weekday,
    },
    {
        {.name = "time_of_day", .doc = "Hours since midnight."},
        IN_INPUTS,
        FROM_DATE,
        .prepare = time_of_day,
    },
    {
        {"cyclic",
         "For values that repeat after `period`, such as angles or hours: the sines of the line's "
         "columns, then their cosines.",
         .params = {{"period", .accepts = ACCEPTS_POSITIVE}}},
        IN_INPUTS,
        .takes = KIND_NUMBER,
        .gaps = GAPS_TOLERATED,
        .prepare = cyclic,
    },
};

const Choices calendar_stages = CHOICES(stages);
