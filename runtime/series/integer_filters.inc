/* Brings a window to the unit that all channels share, and holds it within 16 bits. */
static void window_rescale(const int32_t *window, int32_t length, uint32_t shift, uint32_t factor,
                           int16_t *readings)
{
    for (int32_t t = 0; t < length; t++) {
        const int32_t distance = (window[t] < 0) ? -window[t] : window[t];
        const uint32_t coarse = (uint32_t)distance >> shift;
        const uint32_t size = ((((coarse < 0xFFFFU) ? coarse : 0xFFFFU) * factor) + 0x4000U) >> 15U;
        const int32_t held = (size < 0x7FFFU) ? (int32_t)size : 0x7FFF;
        readings[t] = (int16_t)((window[t] < 0) ? -held : held);
    }
}

/* For each filter, how many of its responses are above each of its thresholds.  `scales` has a
 * shift and a factor of up to 2^15 for each channel.  `work` has room for `length` samples, and
 * `readings` for so many of each channel.  A tap sums at most 2^10 steps of three channels, and a
 * response 18 taps, so that is under 2^31. */
static void recall_filters(const Ring *ring, int32_t length, int32_t count,
                           const RingIndex *filters, const int32_t *thresholds,
                           const int32_t *scales, int32_t gain, int32_t *work, int16_t *readings,
                           int32_t *results)
{
    for (int32_t channel = 0; channel < ring->channels; channel++) {
        const Past past = ring_past(ring, channel, length);
        (void)window_read(&past, length, gain, work);
        window_rescale(work, length, (uint32_t)READ_CONSTANT(scales[2 * channel]),
                       (uint32_t)READ_CONSTANT(scales[(2 * channel) + 1]),
                       &readings[channel * length]);
    }
    for (int32_t i = 0; i < count; i++) {
        int32_t filter[FILTER_FIELDS];
        for (int32_t k = 0; k < FILTER_FIELDS; k++) {
            filter[k] = READ_CONSTANT(filters[(i * FILTER_FIELDS) + k]);
        }
        const int32_t responses = filter_respond(filter, readings, length, work);
        filter_shares(work, responses, &thresholds[i * FILTER_THRESHOLDS],
                      &results[i * FILTER_THRESHOLDS]);
    }
}
