/* A filter has nine taps, a dilation apart.  Three weigh 2 and the others -1, so that a channel's
 * level does not count.  It runs over the sum of up to three channels.  It is described by: */
#define FILTER_DILATION 0
#define FILTER_HEAVY_TAPS 1 /* three positions */
#define FILTER_CHANNELS 4   /* three channels, or -1 in place of the later ones */
#define FILTER_BREADTH 7    /* each tap sums so many neighbouring steps, which quietens noise */
#define FILTER_FIELDS 8

#define FILTER_TAPS 9
#define FILTER_THRESHOLDS 8

/* Writes the filter's responses wherever all its taps lie within the window, and counts them.
 * `windows` has one channel after another.  There are no products, so that a compiler that fuses
 * them with sums cannot move a response across a threshold. */
static int32_t filter_respond(const int32_t *filter, const Sample *windows, int32_t length,
                              Sample *responses)
{
    const int32_t d = filter[FILTER_DILATION];
    const int32_t breadth = filter[FILTER_BREADTH];
    const int32_t count = length - ((FILTER_TAPS - 1) * d) - (breadth - 1);
    const int32_t first = filter[FILTER_HEAVY_TAPS] * d;
    const int32_t second = filter[FILTER_HEAVY_TAPS + 1] * d;
    const int32_t third = filter[FILTER_HEAVY_TAPS + 2] * d;
    const Sample *x = &windows[filter[FILTER_CHANNELS] * length];
    for (int32_t i = 1; (i < 3) && (filter[FILTER_CHANNELS + i] >= 0); i++) {
        const Sample *other = &windows[filter[FILTER_CHANNELS + i] * length];
        for (int32_t t = 0; t < length; t++) {
            responses[t] = x[t] + other[t];
        }
        x = responses;
    }
    if (breadth > 1) {
        Sample sum = NO_SAMPLE;
        for (int32_t t = 0; t < (breadth - 1); t++) {
            sum += x[t];
        }
        for (int32_t t = 0; (t + breadth) <= length; t++) {
            const Sample whole = sum + x[t + (breadth - 1)];
            sum = whole - x[t];
            responses[t] = whole;
        }
        x = responses;
    }
    for (int32_t t = 0; t < count; t++) {
        const Sample heavy = x[t + first] + x[t + second] + x[t + third];
        const Sample all = (x[t] + x[t + d] + x[t + (2 * d)]) +
                           (x[t + (3 * d)] + x[t + (4 * d)] + x[t + (5 * d)]) +
                           (x[t + (6 * d)] + x[t + (7 * d)] + x[t + (8 * d)]);
        responses[t] = (heavy + heavy + heavy) - all;
    }
    return count;
}

/* The share of the responses that are above each of a filter's thresholds. */
static void filter_shares(const Sample *responses, int32_t count, const float *thresholds,
                          Sample *results)
{
    for (int32_t k = 0; k < FILTER_THRESHOLDS; k += 2) {
        const Sample lower = NO_SAMPLE + READ_FLOAT(thresholds[k]);
        const Sample upper = NO_SAMPLE + READ_FLOAT(thresholds[k + 1]);
        Counter above_lower = NO_COUNT;
        Counter above_upper = NO_COUNT;
        for (int32_t t = 0; t < count; t++) {
            above_lower = COUNT_IF(above_lower, responses[t] > lower);
            above_upper = COUNT_IF(above_upper, responses[t] > upper);
        }
        results[k] = SAMPLE_OF(above_lower) / (float)count;
        results[k + 1] = SAMPLE_OF(above_upper) / (float)count;
    }
}
