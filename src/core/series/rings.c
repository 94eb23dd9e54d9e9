#include "core/series/rings.h"

#include "core/series/real.h"
#include "runtime/counts.h"

#include "runtime/series/ring.inc"

bool ring_lies_in_row(const RingSpec *ring)
{
    bool lies = ring->fields && !(ring->first.rate > 0);
    for (int i = 1; lies && i < ring->channels; i++)
        lies = ring->fields[i] == ring->fields[0] + i;
    return lies;
}

size_t ring_reads_width(RingReads reads)
{
    size_t width = 0;
    for (size_t i = 0; i < reads.count; i++)
        width += (size_t)recall_width(&reads.items[i].recall);
    return width;
}

size_t ring_index_size(const RingPlan *plan)
{
    for (size_t i = 0; i < plan->rings.count; i++)
        if (LARGER(plan->rings.items[i].length, plan->rings.items[i].channels) > INT16_MAX)
            return sizeof(int32_t);
    return sizeof(int16_t);
}

size_t ring_signal_count(const RingPlan *plan)
{
    size_t count = 0;
    for (size_t i = 0; i < plan->rings.count; i++)
        count = LARGER(count, (size_t)plan->rings.items[i].channels);
    return count + count % 2;
}

size_t ring_state_bytes(const RingPlan *plan, bool has_clock, size_t value_size)
{
    enum { CLOCK_BYTES = 24, CADENCE_BYTES = 8 };
    size_t bytes = CADENCE_BYTES + (has_clock ? CLOCK_BYTES : 0);
    for (size_t i = 0; i < plan->rings.count; i++) {
        const RingSpec *ring = &plan->rings.items[i];
        bytes += (size_t)ring->channels * ring->length * value_size + sizeof(int32_t);
    }
    size_t alignment = has_clock ? sizeof(int64_t) : LARGER(value_size, sizeof(int32_t));
    return DIVIDE_UP(bytes, alignment) * alignment;
}

void ring_take(const RingSpec *spec, RingState *state, const Tick *tick, double *values)
{
    Ring ring = {state->values, &state->newest, spec->channels, spec->length, tick->known};
    const double *means = state->values + (size_t)state->newest * spec->channels;
    for (int k = 0; k < spec->channels && spec->first.rate > 0 && tick->known > 1; k++)
        values[k] = recall_smoothed(&spec->first, k, means[k], values[k]);
    ring_record(&ring, tick->steps, values);
}

Trail ring_trail(const RingSpec *spec, const RingState *state, const Tick *tick)
{
    return (Trail){state->values + (size_t)state->newest * spec->channels, spec->channels,
                   tick->known, spec->length, state->newest};
}
