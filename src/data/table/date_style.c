#include "data/table/date_style.h"

#include "data/table/names.h"
#include "data/table/time_units.h"
#include "runtime/counts.h"

enum { CENTURY = 100, DAYS_A_CENTURY = 36525 };

const char *partial_format(unsigned number)
{
    static const char *const formats[PARTIAL_FORMAT_COUNT] = {
        "%m/%Y", "%m-%Y", "%Y/%m", "%Y-%b", "%Y %b", "%b/%Y", "%b-%y", "%b %y",
        "%b/%y", "%y-%b", "%b-%d", "%b %d", "%b/%d", "%d-%b", "%d %b"};
    return number < PARTIAL_FORMAT_COUNT ? formats[number] : NULL;
}

/* 1/1000 is a fraction, and the 01 of `Feb 01 05:00` is no year. */
bool parse_partial_date(CellText text, const char *format, CellValue *value)
{
    enum { DAY_OF_1900 = -25567, DAY_OF_2200 = 84006 };
    CellValue date;
    if (!parse_date_as(text, format, &date) || date.number < DAY_OF_1900 ||
        date.number >= DAY_OF_2200 || (date.has_time && !strstr(format, "%d")))
        return false;
    *value = date;
    return true;
}

static void add_end(DateEnd *end, int year, int month, int day)
{
    int date = (year * 100 + month) * 100 + day;
    end->rises += end->seen && date > end->previous;
    end->falls += end->seen && date < end->previous;
    end->previous = date;
    end->seen |= UINT32_C(1) << year;
}

static int two_digits(const char *at)
{
    return (at[0] - '0') * 10 + (at[1] - '0');
}

static void apply_year(const DateStyle *style, CellText text, CellValue *value,
                       DateEvidence *evidence)
{
    evidence->years[value->short_year % CENTURY] = true;
    if (style->first_year && value->short_year >= style->first_year + CENTURY)
        value->number -= DAYS_A_CENTURY;
    else if (value->short_year < style->first_year)
        value->number += DAYS_A_CENTURY;
    if (value->allowed == ANY_ORDER && !value->used)
        return;
    if (!(value->allowed & DAY_FIRST) || !(value->allowed & YEAR_FIRST))
        return;

    /* Only three numbers such as 23/5/10 allow both, and the first and the last have two digits. */
    const char *at = text.bytes;
    while (!ascii_is_digit(*at))
        at++;
    const char *last = at + (ascii_is_digit(at[4]) ? 6 : 5);
    int parts[] = {two_digits(at), last == at + 6 ? two_digits(at + 3) : at[3] - '0',
                   two_digits(last)};
    if (style->to_utc && at[2] != '-') { /* version 1 had the year first only between dashes */
        value->allowed &= ~(unsigned)YEAR_FIRST;
        value->used = value->allowed == DAY_FIRST || parts[0] == parts[1] ? 0 : value->used;
    }
    evidence->dashed |= at[2] == '-';
    add_end(&evidence->ends[0], parts[0], parts[1], parts[2]);
    add_end(&evidence->ends[1], parts[2], parts[1], parts[0]);
}

void date_style_apply(const DateStyle *style, CellText text, size_t line, CellValue *value,
                      DateEvidence *evidence)
{
    double seconds;
    if (style->durations && value->kind != CELL_NUMBER && parse_duration(text, &seconds)) {
        *value = (CellValue){.kind = CELL_NUMBER, .number = seconds, .allowed = ANY_DECIMAL};
        return;
    }
    if (style->format && value->kind == CELL_WORD)
        parse_partial_date(text, style->format, value);
    if (value->is_duration)
        sight_first(&evidence->duration, text, line);
    if (value->short_year) {
        sight_first(&evidence->short_year, text, line);
        apply_year(style, text, value, evidence);
    }
    evidence->has_sure_time |= value->kind == CELL_TIME && !value->may_be_ratio;
    evidence->zones |= value->zone;
    if (style->to_utc ? value->zone && !value->has_offset
                      : (value->zone | style->zone) == (ZONE_UTC | ZONE_LOCAL))
        sight_first(&evidence->other_zone, text, line);
    if (style->to_utc)
        value->number -= (double)value->offset_minutes / MINUTES_IN_DAY;
}

/* Days are spread over the month, up to its end, as the years of one table seldom are. */
static bool are_days(const DateEnd *end, const DateEnd *other)
{
    enum { FEWEST_DAYS = 8, LATE_DAYS = 27, EARLY_DAYS = 8 };
    int count = __builtin_popcount(end->seen);
    return count >= FEWEST_DAYS && count > __builtin_popcount(other->seen) &&
           end->seen >> LATE_DAYS && end->seen % (1U << EARLY_DAYS);
}

unsigned choose_year_end(const DateEvidence *evidence)
{
    enum { CLEAR_RATIO = 3 };
    const DateEnd *first = &evidence->ends[0], *last = &evidence->ends[1];

    /* Rows in order of time, even in several series, lose it if their ends are swapped. */
    size_t year_first_turns = SMALLER(first->rises, first->falls);
    size_t day_first_turns = SMALLER(last->rises, last->falls);
    if (CLEAR_RATIO * year_first_turns < day_first_turns && day_first_turns > 1)
        return YEAR_FIRST;
    if (CLEAR_RATIO * day_first_turns < year_first_turns)
        return DAY_FIRST;
    if (are_days(first, last) || are_days(last, first))
        return are_days(first, last) ? DAY_FIRST : YEAR_FIRST;

    /* The usual order stands if it gives one year, unless the other gives the first of each month.
     */
    bool one_year = __builtin_popcount(last->seen) == 1 && last->seen != 1U << 1;
    return one_year && !evidence->dashed ? DAY_FIRST : 0;
}

/* The years form a run that starts after the widest gap, with 00 following 99.  The usual hundred
 * stand unless they would put some of the run after 2049, and it is no run of years to come: one
 * that starts soon, or whose name says so. */
bool choose_first_year(const DateEvidence *evidence, const char *name, int *first_year)
{
    static const char future_words[] = "expiry expire expires expiration exp maturity matures due "
                                       "until deadline renewal retirement payoff forecast";
    enum { FAR = 50, SOON = 30, USUAL = USUAL_FIRST_YEAR % CENTURY, SURE_GAP = 2 };
    *first_year = 0;
    if (!memchr(evidence->years + FAR, true, USUAL - FAR))
        return true;
    int start = 0, widest = 0;
    for (int i = 0, gap = 0; i < 2 * CENTURY; i++) {
        bool seen = evidence->years[i % CENTURY];
        if (seen && gap > widest) {
            start = i % CENTURY;
            widest = gap;
        }
        gap = seen ? 0 : gap + 1;
    }
    bool crosses = start + CENTURY - widest > USUAL;
    if (start < USUAL && start <= widest && name_has_word(name, future_words))
        *first_year = 2000;
    else if (start > 0 && start < USUAL && (crosses || start >= SOON))
        *first_year = 1900 + LARGER(start - widest / 2, 1);
    return widest >= SURE_GAP;
}

CellZone choose_zone(const DateEvidence *evidence)
{
    unsigned zones = evidence->zones;
    return zones == ZONE_UTC                             ? ZONE_UTC
           : (zones & ZONE_LOCAL) && !(zones & ZONE_UTC) ? ZONE_LOCAL
                                                         : ZONE_NONE;
}
