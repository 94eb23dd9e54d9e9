#include "data/table/format.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/numbers.h"
#include "data/table/plain_number.h"
#include "data/table/time_units.h"

/* A positive number as a whole one of so many digits, and the power of ten of the first. */
typedef struct {
    uint64_t digits;
    int exponent;
} Rounded;

static Rounded round_exactly(double size, int count)
{
    char text[NUMBER_ROOM];
    (void)snprintf(text, sizeof text, "%.*e", count - 1, size);
    Rounded rounded = {0};
    const char *at = text;
    for (; *at != 'e'; at++)
        if (ascii_is_digit(*at)) /* all else is the locale's decimal mark */
            rounded.digits = rounded.digits * 10 + (uint64_t)(*at - '0');
    rounded.exponent = (int)strtol(at + 1, NULL, 10);
    return rounded;
}

static double times_power_of_ten(double size, int exponent)
{
    if (exponent < 0)
        return size / exact_powers_of_ten[-exponent];
    if (exponent <= MOST_EXACT_POWER)
        return size * exact_powers_of_ten[exponent];
    return size * exact_powers_of_ten[MOST_EXACT_POWER] *
           exact_powers_of_ten[exponent - MOST_EXACT_POWER];
}

/* Scaling in doubles is off by two roundings at most, which matters only very near a tie. */
static Rounded round_to_digits(double size, int count)
{
    enum { MOST_QUICK_DIGITS = 14 };
    uint64_t bits = number_bits(size);
    int twos = (int)(bits >> 52) - 1023;
    int exponent =
        (twos * 78913 + (400 << 18)) / (1 << 18) - 400; /* twos * log10(2), rounded down */
    int shift = count - 1 - exponent;
    if (count > MOST_QUICK_DIGITS || shift <= -MOST_EXACT_POWER || shift > 2 * MOST_EXACT_POWER)
        return round_exactly(size, count);

    double limit = exact_powers_of_ten[count], scaled = times_power_of_ten(size, shift);
    if (scaled >= limit) {
        exponent++;
        scaled = times_power_of_ten(size, shift - 1);
    }
    int64_t whole = (int64_t)scaled;
    double excess = scaled - (double)whole - 0.5;
    if (fabs(excess) <= scaled * 0x1p-51)
        return round_exactly(size, count);
    whole += excess > 0;
    if ((double)whole >= limit)
        return (Rounded){(uint64_t)whole / 10, exponent + 1};
    return (Rounded){(uint64_t)whole, exponent};
}

/* The last `count` digits of `value`. */
static char *put_digits(char *out, uint64_t value, int count)
{
    char *at = out + count;
    for (; at - out >= 2; value /= 100) {
        unsigned pair = (unsigned)(value % 100);
        *--at = (char)('0' + pair % 10);
        *--at = (char)('0' + pair / 10);
    }
    if (at > out)
        *--at = (char)('0' + value % 10);
    return out + count;
}

/* `count` digits with a point after the first `whole`, and without the fraction's last zeros. */
static char *put_decimal(char *out, uint64_t digits, int count, int whole)
{
    char *end = put_digits(out + 1, digits, count);
    for (int i = 0; i < whole; i++)
        out[i] = out[i + 1];
    out[whole] = '.';
    while (end[-1] == '0')
        end--;
    return end - (end[-1] == '.');
}

char *format_number(char *out, double value, int digits)
{
    if (isnan(value))
        return out;
    *out = '-';
    out += signbit(value) != 0;
    if (isinf(value))
        return (char *)memcpy(out, "inf", sizeof "inf") + strlen("inf");
    if (value == 0)
        return put_digits(out, 0, 1);

    Rounded rounded = round_to_digits(fabs(value), digits);
    int exponent = rounded.exponent;
    if (exponent >= 0 && exponent < digits)
        return put_decimal(out, rounded.digits, digits, exponent + 1);
    if (exponent < 0 && exponent >= -4)
        return put_decimal(out, rounded.digits, digits - exponent, 1);
    out = put_decimal(out, rounded.digits, digits, 1);
    *out++ = 'e';
    *out++ = exponent < 0 ? '-' : '+';
    return put_digits(out, (uint64_t)abs(exponent), abs(exponent) < 100 ? 2 : 3);
}

static char *put_three(char *out, int first_width, char mark, int first, int second, int third)
{
    out = put_digits(out, (uint64_t)first, first_width);
    *out++ = mark;
    out = put_digits(out, (uint64_t)second, 2);
    *out++ = mark;
    return put_digits(out, (uint64_t)third, 2);
}

char *format_date(char *out, double days, bool with_date, bool with_time)
{
    if (!(days >= FIRST_DAY && days <= LAST_DAY + 1))
        return out;
    time_t seconds = (time_t)llround(days * SECONDS_IN_DAY);
    struct tm parts;
    if (!gmtime_r(&seconds, &parts))
        return out;
    if (with_date)
        out = put_three(out, 4, '-', parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
    if (with_date && with_time)
        *out++ = ' ';
    return with_time ? put_three(out, 2, ':', parts.tm_hour, parts.tm_min, parts.tm_sec) : out;
}
