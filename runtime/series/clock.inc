/* Counts the steps from one row of a series to the next by their times. */
typedef struct {
    Time step; /* 0 if each row is one step */
#ifdef WITH_WORKING_DAYS
    bool skips_weekends; /* Monday is one day after Friday */
#endif
#ifdef WITH_CLOCK_CHANGES
    bool has_dates; /* times count from 1970 on a local clock, which may be put back */
#endif
#ifdef WITH_MIDNIGHTS
    bool wraps; /* times start again at midnight */
#endif
} ClockRule;

#define CLOCK_REPEATED 0
#define CLOCK_BACKWARDS (-1)
#define CLOCK_MOST_STEPS 100000000

#ifdef WITH_TICKS
/* Times are held within this, so that no sum of them overflows. */
static Time within_reach(Time time)
{
    const Time most = 2000000000000000000LL;
    const Time held = (time < most) ? time : most;
    return (held > -most) ? held : -most;
}

#endif
/* How many whole periods have passed since time 0. */
static Time periods_in(Time time, Time period)
{
#ifdef WITH_TICKS
    return (time / period) - (((time % period) < 0) ? 1 : 0);
#else
    return floor(time / period);
#endif
}

#ifdef WITH_WORKING_DAYS
/* The time since a Monday, not counting weekends. */
static Time working_days(Time time)
{
    const Time week = (Time)7 * ONE_DAY;
    const Time worked = (Time)5 * ONE_DAY;
    const Time since = time + ((Time)3 * ONE_DAY);
    const Time weeks = periods_in(since, week);
    const Time rest = since - (weeks * week);
    return (weeks * worked) + ((rest < worked) ? rest : worked);
}

#endif
#ifdef WITH_CLOCK_CHANGES
/* Clocks go back an hour in the night before a Friday, a Saturday or a Sunday, in the autumn of either
 * hemisphere.  Without a step, the rows on either side must be under half an hour apart. */
static bool is_clock_change(const SeriesClock *clock, Time time, Time step)
{
    const Time hour = ONE_DAY / (Time)24;
    const Time week = (Time)7 * ONE_DAY;
    const Time year = (Time)146097 * (ONE_DAY / (Time)400);
    const Time slack = hour / (Time)1000;
    const Time passed = (time + hour) - clock->time;
    const Time limit = (step > (Time)0) ? ((Time)7 * step) : hour;
    const Time moved = time + ((Time)6 * ONE_DAY) + hour + slack;
    const Time after_thursday_23 = moved - (periods_in(moved, week) * week);
    const Time after_23 = moved - (periods_in(moved, ONE_DAY) * ONE_DAY);
    const int32_t day = (int32_t)periods_in(time - (periods_in(time, year) * year), ONE_DAY);
    const bool is_autumn = ((day >= 40) && (day < 105)) || ((day >= 255) && (day < 320));
    return is_autumn && (after_thursday_23 < ((Time)3 * ONE_DAY)) &&
           (after_23 < ((Time)5 * hour)) && (passed > slack) && (((Time)2 * passed) < limit) &&
           (step < (hour + slack)) && ((time - clock->put_back) > ONE_DAY);
}

#endif
/* Jitter of under 0.6 of a step skips none.  The limit is no round share of it, so that rounding
 * does not decide on which side a time falls. */
static int32_t steps_in(Time passed, Time step, int32_t untimed)
{
    const Time early = (((Time)2 * step) / (Time)5) + (step / (Time)10000);
    const Time whole = periods_in(passed + early, step) - (Time)untimed;
    int32_t steps = 1;
    if (whole > (Time)1) {
        steps = (whole < (Time)CLOCK_MOST_STEPS) ? (int32_t)whole : CLOCK_MOST_STEPS;
    }
    return steps;
}

/* How many steps have passed, or CLOCK_REPEATED or CLOCK_BACKWARDS, which leave the clock as it is.
 * A row with no time is the next step. */
static int32_t clock_advance(SeriesClock *clock, const ClockRule *rule, Time given)
{
#ifdef WITH_TICKS
    const bool is_timed = given != NO_TIME;
    const Time time = within_reach(given);
#else
    const bool is_timed = isnan(given) == 0;
    const Time time = given;
#endif
    int32_t steps = 1;
    if (is_timed && clock->has_time) {
        Time passed = time - clock->time;
        bool is_later = time > clock->time;
#ifdef WITH_WORKING_DAYS
        if (rule->skips_weekends) {
            passed = working_days(time) - working_days(clock->time);
        }
#endif
#ifdef WITH_MIDNIGHTS
        if (rule->wraps && (((Time)2 * passed) < -ONE_DAY)) {
            passed += ONE_DAY;
            is_later = true;
        }
#endif
#ifdef WITH_CLOCK_CHANGES
        if (!is_later && rule->has_dates && is_clock_change(clock, time, rule->step)) {
            passed += ONE_DAY / (Time)24;
            clock->put_back = time;
            is_later = true;
        }
#endif
        if (is_later) {
            if (rule->step > (Time)0) {
                steps = steps_in(passed, rule->step, clock->untimed);
            }
        } else if (time < clock->time) {
            steps = CLOCK_BACKWARDS;
        } else {
            steps = CLOCK_REPEATED;
        }
    }
    if (!is_timed) {
        clock->untimed += (clock->untimed < CLOCK_MOST_STEPS) ? 1 : 0;
    }
    if (is_timed && (steps > 0)) {
        clock->time = time;
        clock->untimed = 0;
        clock->has_time = true;
    }
    return steps;
}
