/* Counts the steps from one row of a series to the next by their times. */
typedef struct {
    double step;         /* in the unit of the times; 0 if each row is one step */
    bool skips_weekends; /* Monday is one day after Friday */
    bool has_dates;      /* times are days since 1970 on a local clock, which may be put back */
    bool wraps;          /* times are fractions of a day, and start again at midnight */
} ClockRule;

/* All zeros for a series that has not begun. */
typedef struct {
    double time;     /* the latest */
    double put_back; /* when the clock last was */
    int32_t untimed; /* rows since the latest time */
    bool has_time;
} SeriesClock;

#define CLOCK_REPEATED 0
#define CLOCK_BACKWARDS (-1)
#define CLOCK_MOST_STEPS 100000000

/* Days since a Monday, not counting weekends. */
static double working_days(double time)
{
    const double weeks = floor((time + 3.0) / 7.0);
    return (5.0 * weeks) + fmin((time + 3.0) - (7.0 * weeks), 5.0);
}

/* Clocks go back an hour in the night before a Sunday, in the autumn of either hemisphere. */
static bool is_clock_change(const SeriesClock *clock, double time, double step)
{
    const double hour = 1.0 / 24.0;
    const double slack = 0.001 * hour;
    const double passed = (time + hour) - clock->time;
    const double after_saturday_23 = fmod(time + 4.0 + hour + slack, 7.0);
    const double day = fmod(time, 365.2425);
    const bool is_autumn = ((day > 40.0) && (day < 105.0)) || ((day > 255.0) && (day < 320.0));
    return is_autumn && (after_saturday_23 < (5.0 * hour)) && (passed > slack) &&
           (passed < (3.5 * step)) && (step < (hour + slack)) && ((time - clock->put_back) > 1.0);
}

/* How many steps have passed, or CLOCK_REPEATED or CLOCK_BACKWARDS, which leave the clock as it is.
 * A row with no time is the next step.  Jitter of up to 0.6 of a step skips none. */
static int32_t clock_advance(SeriesClock *clock, const ClockRule *rule, double time)
{
    double passed = rule->skips_weekends ? (working_days(time) - working_days(clock->time))
                                         : (time - clock->time);
    int32_t steps = 1;
    if (isnan(time) != 0) {
        clock->untimed += (clock->untimed < CLOCK_MOST_STEPS) ? 1 : 0;
        return steps;
    }
    if (clock->has_time && (time <= clock->time)) {
        if (rule->wraps && (passed < -0.5)) {
            passed += 1.0;
        } else if (rule->has_dates && is_clock_change(clock, time, rule->step)) {
            passed += 1.0 / 24.0;
            clock->put_back = time;
        } else {
            return (time < clock->time) ? CLOCK_BACKWARDS : CLOCK_REPEATED;
        }
    }
    if (clock->has_time && (rule->step > 0.0)) {
        const double whole = floor((passed / rule->step) + 0.4) - (double)clock->untimed;
        steps = (int32_t)fmin(fmax(whole, 1.0), (double)CLOCK_MOST_STEPS);
    }
    clock->time = time;
    clock->untimed = 0;
    clock->has_time = true;
    return steps;
}
