#include "data/arrow/zone.h"

#include <stdlib.h>
#include <time.h>

#include "base/file.h"
#include "data/table/cell_text.h"
#include "data/table/time_units.h"

enum { YEARS_A_CYCLE = 400, DAYS_A_CYCLE = 146097 };

typedef struct {
    int64_t time;
    int offset;
} Transition;

struct Zone {
    LIST(Transition) transitions; /* the first is at the start of time */
    bool cycles;                  /* the last 400 years of them repeat, as the calendar does */
};

static int take_digits(const char **at)
{
    int number = 0;
    for (int count = 0; count < 3 && ascii_is_digit(**at); count++)
        number = 10 * number + *(*at)++ - '0';
    return number;
}

static bool take(const char **at, char wanted)
{
    bool found = **at == wanted;
    *at += found;
    return found;
}

/* Seconds from a signed h, h:m or h:m:s. */
static int take_span(const char **at)
{
    int sign = take(at, '+') || !take(at, '-') ? 1 : -1,
        seconds = SECONDS_IN_HOUR * take_digits(at);
    for (int unit = 60; unit && take(at, ':'); unit /= 60)
        seconds += unit * take_digits(at);
    return sign * seconds;
}

static void skip_abbreviation(const char **at)
{
    if (take(at, '<')) {
        *at += strcspn(*at, ">");
        take(at, '>');
    }
    while (ascii_is_letter(**at))
        ++*at;
}

/* A weekday of a month, on which the clocks change each year.  Week 5 is the last. */
typedef struct {
    int month, week, weekday, seconds;
} YearlyChange;

static bool take_change(const char **at, YearlyChange *change)
{
    if (!take(at, ',') || !take(at, 'M'))
        return false;
    change->month = take_digits(at);
    change->week = take(at, '.') ? take_digits(at) : 0;
    change->weekday = take(at, '.') ? take_digits(at) : 0;
    change->seconds = take(at, '/') ? take_span(at) : 2 * SECONDS_IN_HOUR;
    return true;
}

/* Its time on the wall clock.  Years count from 1900. */
static int64_t change_time(const YearlyChange *change, int year)
{
    struct tm first = {.tm_year = year, .tm_mon = change->month - 1, .tm_mday = 1};
    int64_t start = timegm(&first);
    int64_t end = timegm(&(struct tm){.tm_year = year, .tm_mon = change->month, .tm_mday = 1});
    int64_t days = (change->weekday - first.tm_wday + 7) % 7 + 7 * (change->week - 1);
    int64_t day = start + days * SECONDS_IN_DAY;
    return (day < end ? day : day - (int64_t)7 * SECONDS_IN_DAY) + change->seconds;
}

static int64_t last_time(const Zone *zone)
{
    return zone->transitions.items[zone->transitions.count - 1].time;
}

static void add_transition(Arena *arena, Zone *zone, Transition next)
{
    if (next.time > last_time(zone))
        LIST_PUSH(arena, zone->transitions, next);
}

/* Continue the transitions by a rule such as CET-1CEST,M3.5.0,M10.5.0/3.  A zone with any other
 * sort of rule keeps its last offset. */
static void follow_rule(Arena *arena, Zone *zone, const char *at)
{
    skip_abbreviation(&at);
    int winter = -take_span(&at);
    skip_abbreviation(&at);
    int summer = *at == ',' ? winter + SECONDS_IN_HOUR : -take_span(&at);
    YearlyChange spring, autumn;
    struct tm last = {.tm_year = 70};
    if (!take_change(&at, &spring) || !take_change(&at, &autumn) ||
        (zone->transitions.count > 1 && !gmtime_r(&(time_t){last_time(zone)}, &last)))
        return;
    for (int year = last.tm_year; year <= last.tm_year + YEARS_A_CYCLE + 1; year++) {
        Transition both[] = {{change_time(&spring, year) - winter, summer},
                             {change_time(&autumn, year) - summer, winter}};
        bool southern = both[1].time < both[0].time;
        add_transition(arena, zone, both[southern]);
        add_transition(arena, zone, both[!southern]);
    }
    zone->cycles = true;
}

static uint64_t big_endian(const char *at, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | (unsigned char)at[i];
    return value;
}

enum { HEADER_SIZE = 44, FIRST_COUNT = 20, TYPE_SIZE = 6 };
enum { UT_FLAGS, STANDARD_FLAGS, LEAP_SECONDS, TIMES, TYPES, CHARACTERS };

static size_t count_of(const char *header, size_t what)
{
    return big_endian(header + FIRST_COUNT + 4 * what, 4);
}

/* The end of the block that starts at `header`, or NULL if there is no whole one. */
static const char *block_end(const char *header, const char *end, size_t time_size)
{
    if (!header || end - header < HEADER_SIZE || memcmp(header, "TZif", 4) != 0)
        return NULL;
    size_t size = HEADER_SIZE + count_of(header, TIMES) * (time_size + 1) +
                  count_of(header, TYPES) * TYPE_SIZE + count_of(header, CHARACTERS) +
                  count_of(header, LEAP_SECONDS) * (time_size + 4) +
                  count_of(header, STANDARD_FLAGS) + count_of(header, UT_FLAGS);
    return size <= (size_t)(end - header) && count_of(header, TYPES) ? header + size : NULL;
}

/* A block with 32-bit times is followed by one with 64, and then by the rule for later years. */
static bool read_zone(Arena *arena, const Source *file, Zone *zone)
{
    const char *end = file->text + file->length, *header = block_end(file->text, end, 4);
    const char *rule = block_end(header, end, 8);
    if (!rule)
        return false;
    size_t count = count_of(header, TIMES);
    const char *times = header + HEADER_SIZE, *places = times + 8 * count, *types = places + count;
    zone->transitions.items[0].offset = (int32_t)big_endian(types, 4);
    for (size_t i = 0; i < count; i++) {
        size_t place = (unsigned char)places[i];
        if (place >= count_of(header, TYPES))
            return false;
        add_transition(arena, zone,
                       (Transition){(int64_t)big_endian(times + 8 * i, 8),
                                    (int32_t)big_endian(types + TYPE_SIZE * place, 4)});
    }
    if (take(&rule, '\n'))
        follow_rule(arena, zone, rule);
    return true;
}

const Zone *zone_find(Arena *arena, const char *name)
{
    enum { LARGEST_FILE = 1 << 20 };
    Zone *zone = ARENA_NEW(arena, Zone);
    LIST_PUSH(arena, zone->transitions, (Transition){INT64_MIN, 0});
    if (strcmp(name, "UTC") == 0 || strcmp(name, "Etc/UTC") == 0)
        return zone;
    if (*name == '+' || *name == '-') {
        zone->transitions.items[0].offset = take_span(&name);
        return *name || abs(zone->transitions.items[0].offset) > SECONDS_IN_DAY ? NULL : zone;
    }
    if (strchr(name, '.')) /* it must not lead out of the folder */
        return NULL;
    const char *folder = getenv("TZDIR");
    const char *path =
        string_format(arena, "%s/%s", folder && *folder ? folder : "/usr/share/zoneinfo", name);
    const Source *file = file_read(arena, path, LARGEST_FILE, diagnostics_new(arena));
    return file && read_zone(arena, file, zone) ? zone : NULL;
}

int zone_offset(const Zone *zone, int64_t seconds)
{
    const int64_t cycle = (int64_t)DAYS_A_CYCLE * SECONDS_IN_DAY, last = last_time(zone);
    if (zone->cycles && seconds > last)
        seconds = last - cycle + (seconds - last) % cycle;
    const Transition *at = zone->transitions.items;
    for (size_t count = zone->transitions.count; count > 1; count -= count / 2)
        at += at[count / 2].time <= seconds ? count / 2 : 0;
    return at->offset;
}
