/* Counting and copying bytes. */
#ifndef NETC_BASE_BYTES_H
#define NETC_BASE_BYTES_H

#include <stdint.h>
#include <string.h>

/* For sizes such as rows times columns, which can overflow on a 32-bit system.  The result is then
 * SIZE_MAX, which no allocation grants. */
static inline size_t size_product(size_t a, size_t b)
{
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

/* `size * part / whole`, with a product that may not fit a 32-bit `size_t`. */
static inline size_t size_share(size_t size, size_t part, size_t whole)
{
    return (size_t)((uint64_t)size * part / whole);
}

/* Returns the end of the copy. */
static inline char *put_bytes(char *out, const char *bytes, size_t length)
{
    memcpy(out, bytes, length);
    return out + length;
}

#endif
