/* Seeded random numbers (SplitMix64), the same on every machine. */
#ifndef NETC_BASE_RANDOM_H
#define NETC_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

/* Each `purpose` has its own sequence, so that a draw added to one leaves the others alone. */
Random random_stream(uint64_t seed, const char *purpose);

static inline uint64_t random_bits(Random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* A hash, each bit of which depends on all of these. */
static inline uint64_t mix_bits(uint64_t bits)
{
    return random_bits(&(Random){bits});
}

uint32_t random_below(Random *random, uint32_t limit);
double random_uniform(Random *random); /* in [0, 1) */
double random_normal(Random *random);
void random_shuffle(Random *random, uint32_t *items, size_t count);

/* Reservoir sampling: every item offered so far is equally likely to be among those kept. */
typedef struct {
    size_t capacity;
    Random random;
    size_t seen;
} Reservoir;

/* The place that the next item takes, replacing any there.  From `capacity` on, it is not kept. */
static inline size_t reservoir_place(Reservoir *reservoir)
{
    size_t seen = reservoir->seen++;
    return seen < reservoir->capacity ? seen : random_bits(&reservoir->random) % (seen + 1);
}

#endif
