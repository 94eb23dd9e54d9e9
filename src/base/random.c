#include "base/random.h"

#include <math.h>

Random random_stream(uint64_t seed, const char *purpose)
{
    Random random = {seed};
    for (const char *letter = purpose; *letter; letter++)
        random.state = random_bits(&random) + (unsigned char)*letter;
    return random;
}

/* The top 32 bits of a 96-bit product. */
uint32_t random_below(Random *random, uint32_t limit)
{
    uint64_t bits = random_bits(random);
    return (uint32_t)(((bits >> 32) * limit + ((bits & UINT32_MAX) * limit >> 32)) >> 32);
}

double random_uniform(Random *random)
{
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

double random_normal(Random *random)
{
    double radius = sqrt(-2 * log1p(-random_uniform(random)));
    return radius * cos(2 * M_PI * random_uniform(random));
}

void random_shuffle(Random *random, uint32_t *items, size_t count)
{
    for (size_t left = count; left > 1; left--) {
        uint32_t chosen = random_below(random, (uint32_t)left);
        uint32_t item = items[chosen];
        items[chosen] = items[left - 1];
        items[left - 1] = item;
    }
}
