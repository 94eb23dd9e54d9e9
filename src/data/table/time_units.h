/* The units of clocks and calendars.  A date is a number of days. */
#ifndef NETC_TABLE_TIME_UNITS_H
#define NETC_TABLE_TIME_UNITS_H

enum {
    SECONDS_IN_MINUTE = 60,
    SECONDS_IN_HOUR = 3600,
    SECONDS_IN_DAY = 86400,
    MILLISECONDS_IN_DAY = 1000 * SECONDS_IN_DAY,
    MINUTES_IN_DAY = 1440,
    HOURS_IN_DAY = 24,
    DAYS_IN_WEEK = 7
};

#endif
