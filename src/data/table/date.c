/* A date or a time becomes days since 1970.  The usual spellings are a list of formats, tried by
 * the matcher that serves the user's own.  `strptime` would heed the locale. */
#include "base/arena.h"
#include "data/table/time_units.h"
#include "data/table/value.h"

enum { LONGEST_DATE = 80 };

typedef struct {
    int year, month, day, day_of_year;
    int hour, minute, second, offset_minutes;
    double fraction;
    enum { CLOCK_24, CLOCK_AM, CLOCK_PM } clock;
    CellZone zone;
    bool has_date, has_time, has_offset, has_short_year;
} Moment;

static const struct {
    const char *format;
    unsigned order; /* ANY_ORDER if it leaves no doubt */
    size_t length;  /* if fixed; it keeps version numbers and the like out */
} usual_dates[] = {
    {"%Y-%m-%d", ANY_ORDER, 0},
    {"%d/%m/%Y", DAY_FIRST, 0},
    {"%m/%d/%Y", MONTH_FIRST, 0},
    {"%d.%m.%Y", DAY_FIRST, 0},
    {"%m.%d.%Y", MONTH_FIRST, 0},
    {"%d-%m-%Y", DAY_FIRST, 0},
    {"%m-%d-%Y", MONTH_FIRST, 0},
    {"%d/%m/%y", DAY_FIRST, 0},
    {"%m/%d/%y", MONTH_FIRST, 0},
    {"%y/%m/%d", YEAR_FIRST, 0},
    {"%d.%m.%y", DAY_FIRST, 8},
    {"%m.%d.%y", MONTH_FIRST, 8},
    {"%y.%m.%d", YEAR_FIRST, 8},
    {"%d-%m-%y", DAY_FIRST, 8},
    {"%m-%d-%y", MONTH_FIRST, 8},
    {"%y-%m-%d", YEAR_FIRST, 8},
    {"%Y/%m/%d", ANY_ORDER, 0},
    {"%Y.%m.%d", ANY_ORDER, 0},
    {"%Y:%m:%d", ANY_ORDER, 10},
    {"%Y%m%dT%H%M%S", ANY_ORDER, 15},
    {"%Y%m%d_%H%M%S", ANY_ORDER, 15},
    {"%Y%m%d %H:%M:%S", ANY_ORDER, 17},
    {"%Y\u5e74%m\u6708%d\u65e5", ANY_ORDER, 0},
    {"%d %b %Y", ANY_ORDER, 0},
    {"%d %b %y", ANY_ORDER, 0},
    {"%d-%b-%Y", ANY_ORDER, 0},
    {"%d-%b-%y", ANY_ORDER, 0},
    {"%d/%b/%Y", ANY_ORDER, 0},
    {"%d%b%Y", ANY_ORDER, 0},
    {"%d%b%y", ANY_ORDER, 7},
    {"%Y-%b-%d", ANY_ORDER, 0},
    {"%b %d %Y", ANY_ORDER, 0},
    {"%b-%d-%Y", ANY_ORDER, 0},
    {"%b %d %H:%M:%S %Y", ANY_ORDER, 0},
    {"%b %d %H:%M:%S %z %Y", ANY_ORDER, 0},
    {"%b %Y", ANY_ORDER, 0},
    {"%b-%Y", ANY_ORDER, 0},
    {"%Y-%m", ANY_ORDER, 7},
};

static const char *const month_names[] = {"january",   "february", "march",    "april",
                                          "may",       "june",     "july",     "august",
                                          "september", "october",  "november", "december"};
static const char *const weekday_names[] = {"monday", "tuesday",  "wednesday", "thursday",
                                            "friday", "saturday", "sunday"};

static void advance(CellText *text, size_t count)
{
    text->bytes += count;
    text->length -= count;
}

static bool take_character(CellText *text, char wanted)
{
    if (text->length == 0 || ascii_lower(*text->bytes) != ascii_lower(wanted))
        return false;
    advance(text, 1);
    return true;
}

static bool take_integer(CellText *text, size_t fewest, size_t most, int *value)
{
    size_t count = 0;
    for (*value = 0; count < most && count < text->length && ascii_is_digit(text->bytes[count]);)
        *value = *value * 10 + (text->bytes[count++] - '0');
    advance(text, count);
    return count >= fewest;
}

/* One of `names`, or three or more of its first letters.  Positions count from 1. */
static bool take_name(CellText *text, const char *const *names, size_t count, int *position)
{
    for (size_t i = 0; i < count && text->length && ascii_is_letter(*text->bytes); i++) {
        size_t length = 0;
        while (length < text->length && names[i][length] &&
               ascii_lower(text->bytes[length]) == names[i][length])
            length++;
        if (length >= 3) {
            advance(text, length);
            *position = (int)i + 1;
            return true;
        }
    }
    return false;
}

/* What a space in a format stands for, as in "1st Jan. 2024" and "Jan 1, 2024". */
static bool take_gap(CellText *text)
{
    if (text->length && ascii_is_letter(*text->bytes))
        (void)(cell_text_take(text, "st") || cell_text_take(text, "nd") ||
               cell_text_take(text, "rd") || cell_text_take(text, "th"));
    size_t length = text->length;
    while (take_character(text, ' ') || take_character(text, ',') || take_character(text, '.') ||
           (text->length && (*text->bytes & 0x80) &&
            (cell_text_take(text, "\u00a0") || cell_text_take(text, "\u202f"))))
        continue;
    return text->length < length;
}

static bool take_fraction(CellText *text, Moment *moment)
{
    enum { MOST_PLACES = 9 };
    size_t length = text->length;
    int digits, power = 1;
    if (!take_integer(text, 1, MOST_PLACES, &digits))
        return false;
    for (size_t places = length - text->length; places > 0; places--)
        power *= 10;
    moment->fraction = (double)digits / power;
    return true;
}

static bool take_any_fraction(CellText *text, Moment *moment)
{
    return !(take_character(text, '.') || take_character(text, ',')) || take_fraction(text, moment);
}

static bool take_clock(CellText *text, Moment *moment)
{
    if (cell_text_take(text, "am") || cell_text_take(text, "a.m."))
        moment->clock = CLOCK_AM;
    else if (cell_text_take(text, "pm") || cell_text_take(text, "p.m."))
        moment->clock = CLOCK_PM;
    return moment->clock != CLOCK_24;
}

static bool take_offset(CellText *text, Moment *moment)
{
    CellText rest = *text;
    int sign = take_character(&rest, '-') ? -1 : take_character(&rest, '+');
    int hours, minutes = 0;
    if (!sign || !take_integer(&rest, moment->has_offset ? 1 : 2, 2, &hours))
        return false;
    bool has_minutes = take_character(&rest, ':') || (rest.length && ascii_is_digit(*rest.bytes));
    if ((has_minutes && !take_integer(&rest, 2, 2, &minutes)) || hours > 14 || minutes > 59)
        return false;
    moment->offset_minutes = sign * (hours * 60 + minutes);
    *text = rest;
    return true;
}

/* CET, AEDT, MSK or Europe/Berlin.  The name is not looked up, since the wall clock is what counts.
 */
static bool take_zone_name(CellText *text)
{
    size_t length = 0, capitals = 0;
    bool has_area = false;
    for (; length < text->length; length++) {
        char c = text->bytes[length];
        if (!ascii_is_letter(c) && !(length && (c == '/' || (has_area && (c == '_' || c == '-')))))
            break;
        has_area |= c == '/';
        capitals += c >= 'A' && c <= 'Z';
    }
    if (!has_area && (capitals != length || length < 3 || length > 5))
        return false;
    advance(text, length);
    return true;
}

/* Z, UTC, +02:00, GMT+2 or a name.  An offset may have its name after it, perhaps in brackets. */
static bool take_zone(CellText *text, Moment *moment)
{
    moment->has_offset =
        cell_text_take(text, "utc") || cell_text_take(text, "gmt") || take_character(text, 'z');
    moment->has_offset |= take_offset(text, moment);
    if (!moment->has_offset) {
        moment->zone = ZONE_LOCAL;
        return take_zone_name(text);
    }
    moment->zone = zone_of_offset(moment->offset_minutes);
    CellText name = cell_text_trim(*text);
    if ((cell_text_take(&name, "[") && cell_text_take_last(&name, "]")) ||
        (cell_text_take(&name, "(") && cell_text_take_last(&name, ")")))
        advance(text, text->length);
    else if (take_zone_name(&name))
        *text = name;
    return true;
}

/* Minutes or seconds, which may lack their zero only where a mark sets them apart. */
static bool take_sixtieths(CellText *text, const char *begin, int *value)
{
    bool run_on = text->bytes > begin && ascii_is_digit(text->bytes[-1]);
    return take_integer(text, run_on ? 2 : 1, 2, value);
}

/* `begin` is where the format's text starts. */
static bool take_conversion(CellText *text, const char *begin, char conversion, Moment *moment)
{
    int ignored;
    switch (conversion) {
    case 'Y':
        moment->has_date = true;
        return take_integer(text, 4, 4, &moment->year);
    case 'y':
        moment->has_date = moment->has_short_year = true;
        if (!take_integer(text, 2, 2, &moment->year))
            return false;
        moment->year += moment->year < USUAL_FIRST_YEAR % 100 ? 2000 : 1900;
        return true;
    case 'm':
        moment->has_date = true;
        return take_integer(text, 1, 2, &moment->month);
    case 'b':
    case 'B':
        moment->has_date = true;
        return take_name(text, month_names, COUNT_OF(month_names), &moment->month);
    case 'd':
    case 'e':
        return take_integer(text, 1, 2, &moment->day);
    case 'j':
        return take_integer(text, 1, 3, &moment->day_of_year);
    case 'a':
    case 'A':
        return take_name(text, weekday_names, COUNT_OF(weekday_names), &ignored);
    case 'H':
    case 'I':
        moment->has_time = true;
        return take_integer(text, 1, 2, &moment->hour);
    case 'M':
        return take_sixtieths(text, begin, &moment->minute);
    case 'S':
        return take_sixtieths(text, begin, &moment->second);
    case 'f':
        return take_fraction(text, moment);
    case 'p':
        return take_clock(text, moment);
    case 'z':
        return take_zone(text, moment);
    default:
        return take_character(text, conversion);
    }
}

static bool take_format(CellText *text, const char *format, Moment *moment)
{
    for (const char *begin = text->bytes; *format; format++) {
        bool taken = *format == '%'   ? take_conversion(text, begin, *++format, moment)
                     : *format == ' ' ? take_gap(text)
                                      : take_character(text, *format);
        if (!taken)
            return false;
    }
    return true;
}

/* All of `text` is what may end a time: nothing, `pm`, a zone, or both. */
static bool match_time_ending(CellText text, Moment *moment)
{
    text = cell_text_trim(text);
    take_clock(&text, moment);
    text = cell_text_trim(text);
    return text.length == 0 || (moment->has_date && take_zone(&text, moment) && text.length == 0);
}

/* All of `text` is a time of day: 13:30, 1:30:15.25 pm, 13:30:00+02:00.  After a date there is less
 * doubt, so it may also be 13.30.15, 13-30-15, 13:5 or 1 pm. */
static bool match_time(CellText text, Moment *moment)
{
    moment->has_time = true;
    if (!take_integer(&text, 1, 2, &moment->hour) || text.length == 0)
        return false;
    char mark = *text.bytes;
    if (mark != ':' && !(moment->has_date && (mark == '.' || mark == '-')))
        return moment->has_date && match_time_ending(text, moment) && moment->clock != CLOCK_24;
    advance(&text, 1);
    size_t length = text.length;
    if (!take_integer(&text, 1, 2, &moment->minute))
        return false;
    bool padded = length - text.length == 2;
    if (take_character(&text, mark)) {
        if (!take_integer(&text, 1, 2, &moment->second) || !take_any_fraction(&text, moment))
            return false;
    } else if (mark == '-' || (!padded && (mark == '.' || !moment->has_date))) {
        return false;
    }
    return text.length == 0 || match_time_ending(text, moment);
}

static bool is_leap(int year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static int days_before_month(int year, int month)
{
    static const int days[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    return days[month - 1] + (month > 2 && is_leap(year));
}

static int days_before_year(int year)
{
    int past = year - 1;
    return 365 * past + past / 4 - past / 100 + past / 400;
}

static bool is_on_calendar(const Moment *moment)
{
    int year = moment->year, month = moment->month;
    return year >= 1 && month >= 1 && month <= 12 && moment->day >= 1 &&
           moment->day <= days_before_month(year, month + 1) - days_before_month(year, month) &&
           moment->day_of_year >= 1 && moment->day_of_year <= 365 + is_leap(year);
}

static bool moment_value(const Moment *moment, CellValue *value)
{
    int hour = moment->hour;
    if (moment->clock != CLOCK_24) {
        if (hour > 12)
            return false;
        hour = hour % 12 + (moment->clock == CLOCK_PM ? 12 : 0);
    }
    int seconds = (hour * 60 + moment->minute) * 60 + moment->second;
    if (!is_on_calendar(moment) || moment->minute > 59 || moment->second > 60 ||
        seconds > SECONDS_IN_DAY)
        return false;

    int days = days_before_year(moment->year) - days_before_year(1970) +
               days_before_month(moment->year, moment->month) + moment->day - 1 +
               moment->day_of_year - 1;
    double total = (double)(moment->has_date ? days : 0) * SECONDS_IN_DAY + seconds;
    *value = (CellValue){
        .kind = moment->has_date ? CELL_DATE : CELL_TIME,
        .number = (total + moment->fraction) / SECONDS_IN_DAY,
        .allowed = ANY_ORDER,
        .has_time = moment->has_time,
        .has_offset = moment->has_offset,
        .zone = (unsigned char)moment->zone,
        .offset_minutes = (short)moment->offset_minutes,
        .short_year = (short)(moment->has_short_year ? moment->year : 0),
    };
    return true;
}

static const Moment blank = {.year = UNSTATED_YEAR, .month = 1, .day = 1, .day_of_year = 1};

/* What stands between a date and its time.  SAS and Apache write a colon, but the 07 of
 * `10 May 07:00:00` is no year. */
static bool take_time_mark(CellText *text, const char *date_format)
{
    if (take_character(text, 'T') || take_character(text, '_') ||
        (!strchr(date_format, ' ') && take_character(text, ':')))
        return true;
    if (!take_gap(text))
        return false;
    (void)(cell_text_take(text, "at ") || cell_text_take(text, "- "));
    return true;
}

static bool match_date(CellText text, const char *format, size_t length, CellValue *value)
{
    Moment moment = blank;
    CellText rest = text;
    if (!take_format(&rest, format, &moment) || (length && text.length - rest.length != length))
        return false;
    if (rest.length &&
        !(moment.has_time ? take_any_fraction(&rest, &moment) && match_time_ending(rest, &moment)
                          : take_time_mark(&rest, format) && match_time(rest, &moment)))
        return false;
    return moment_value(&moment, value);
}

static CellText without_weekday(CellText text)
{
    CellText rest = text;
    Moment ignored = blank;
    return take_format(&rest, "%a ", &ignored) ? rest : text;
}

static bool could_be_date(CellText text)
{
    int ignored;
    return text.length >= strlen("1:30") && text.length <= LONGEST_DATE &&
           (ascii_is_digit(*text.bytes) ||
            take_name(&text, month_names, COUNT_OF(month_names), &ignored));
}

/* A quick test of a usual format against text that starts with so many digits and then `mark`. */
static bool may_start(const char *format, size_t digits, char mark)
{
    bool is_marked = format[2] == '-' || format[2] == '/' || format[2] == '.';
    return format[1] == 'b'
               ? digits == 0
               : (format[1] == 'Y') == (digits > 2) && (!is_marked || format[2] == mark);
}

bool parse_date(CellText text, unsigned reading, CellValue *value)
{
    text = without_weekday(text);
    if (!could_be_date(text))
        return false;
    size_t digits = 0;
    while (digits + 1 < text.length && ascii_is_digit(text.bytes[digits]))
        digits++;
    Moment time = blank;
    if (text.bytes[digits] == ':' && match_time(text, &time)) {
        bool valid = moment_value(&time, value);
        value->may_be_ratio = text.length < strlen("1:02:03") && text.bytes[text.length - 2] == ':';
        return valid;
    }

    unsigned allowed = 0, used = 0;
    bool differ = false;
    for (size_t i = 0; i < COUNT_OF(usual_dates); i++) {
        unsigned order = usual_dates[i].order;
        if (allowed && (order == DAY_FIRST || order == ANY_ORDER))
            break; /* past the other orders of the same spelling */
        CellValue found;
        if (!may_start(usual_dates[i].format, digits, text.bytes[digits]) ||
            !match_date(text, usual_dates[i].format, usual_dates[i].length, &found))
            continue;
        differ |= allowed && found.number != value->number;
        if (!allowed || (order & reading)) {
            *value = found;
            used = order;
        }
        allowed |= order;
        if (order == ANY_ORDER)
            break;
    }
    value->allowed = allowed;
    value->used = differ ? used : 0;
    return allowed;
}

unsigned format_order(const char *format)
{
    const char *day = strstr(format, "%d"), *month = strstr(format, "%m");
    const char *year = strstr(format, "%y"), *full_year = strstr(format, "%Y");
    if (!day || !month || (full_year && full_year < day))
        return ANY_ORDER;
    if (year && year < day)
        return YEAR_FIRST;
    return day < month ? DAY_FIRST : MONTH_FIRST;
}

bool parse_date_as(CellText text, const char *format, CellValue *value)
{
    if (!match_date(text, format, 0, value))
        return false;
    value->allowed = format_order(format);
    return true;
}

bool parse_date_in_order(CellText text, unsigned order, CellValue *value)
{
    for (size_t i = 0; i < COUNT_OF(usual_dates); i++)
        if (usual_dates[i].order == order &&
            parse_date_as(without_weekday(text), usual_dates[i].format, value))
            return true;
    return false;
}

bool date_of_digits(double number, CellValue *value)
{
    if (!(number >= 19000101 && number <= 21991231) || number != (int)number)
        return false;
    int digits = (int)number;
    Moment moment = {digits / 10000, digits / 100 % 100, digits % 100, 1, .has_date = true};
    return moment_value(&moment, value);
}

const char *date_format_for(CellText text, unsigned order)
{
    CellValue ignored;
    for (size_t i = 0; i < COUNT_OF(usual_dates); i++)
        if (usual_dates[i].order == order &&
            match_date(without_weekday(text), usual_dates[i].format, usual_dates[i].length,
                       &ignored))
            return usual_dates[i].format;
    return NULL;
}

bool date_format_is_valid(const char *format)
{
    bool year = false, within_year = false, hour = false;
    for (const char *at = strchr(format, '%'); at; at = strchr(at + 2, '%')) {
        if (!at[1] || !strchr("YymbBdejaAHIMSfpz%", at[1]))
            return false;
        year |= strchr("Yy", at[1]) != NULL;
        within_year |= strchr("mbBdej", at[1]) != NULL;
        hour |= strchr("HI", at[1]) != NULL;
    }
    if (strstr(format, "%d"))
        return strstr(format, "%m") || strstr(format, "%b") || strstr(format, "%B");
    return year ? within_year : hour && !within_year;
}
