/* Small arithmetic on doubles. */
#ifndef NETC_BASE_NUMBERS_H
#define NETC_BASE_NUMBERS_H

#include <math.h>
#include <stdint.h>
#include <string.h>

/* NaN gives `least`. */
static inline double clamp(double value, double least, double most)
{
    return fmin(fmax(value, least), most);
}

/* As a key for a hash table: 0 and -0 differ, and a NaN equals itself. */
static inline uint64_t number_bits(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

#endif
