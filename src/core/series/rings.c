#include "core/series/rings.h"

#include <math.h>

#include "core/series/real.h"

#define WITH_SMOOTHING

#include "runtime/series/smooth.inc"

#include "runtime/series/ring.inc"

void ring_take(const RingSpec *spec, RingState *state, const Tick *tick, double *values)
{
    Ring ring = {state->values, &state->newest, spec->channels, spec->length, tick->known};
    if (spec->rate > 0)
        ring_smooth(&ring, spec->rate, values);
    ring_record(&ring, tick->steps, values);
}

Trail ring_trail(const RingSpec *spec, const RingState *state, const Tick *tick)
{
    return (Trail){state->values + (size_t)state->newest * spec->channels, spec->channels,
                   tick->known, spec->length, state->newest};
}
