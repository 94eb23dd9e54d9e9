/* A filter has nine taps, a dilation apart.  Three weigh 2 and the others -1, so that a channel's
 * level does not count.  It runs over the sum of up to three channels.  It is described by: */
#define FILTER_DILATION 0
#define FILTER_HEAVY_TAPS 1 /* three positions */
#define FILTER_CHANNELS 4   /* three channels, or -1 in place of the later ones */
#define FILTER_BREADTH 7    /* each tap sums so many neighbouring steps, which quietens noise */
#define FILTER_FIELDS 8

#define FILTER_TAPS 9
#define FILTER_THRESHOLDS 4

/* Writes the filter's responses wherever all its taps lie within the window, and counts them.
 * `windows` has one channel after another.  There are no products, so that a compiler that fuses
 * them with sums cannot move a response across a threshold. */
static int32_t filter_respond(const int32_t *filter, const WindowValue *windows, int32_t length,
                              Sample *responses)
{
    const int32_t d = filter[FILTER_DILATION];
    const int32_t breadth = filter[FILTER_BREADTH];
    const int32_t end = length - ((FILTER_TAPS - 1) * d) - (breadth - 1);
    int32_t count = 0;
    const int32_t stride = (breadth + 2) / 3; /* broad taps respond alike at neighbouring steps */
    const int32_t first = filter[FILTER_HEAVY_TAPS] * d;
    const int32_t second = filter[FILTER_HEAVY_TAPS + 1] * d;
    const int32_t third = filter[FILTER_HEAVY_TAPS + 2] * d;
#ifdef WITH_INTEGERS
    const WindowValue *own = &windows[filter[FILTER_CHANNELS] * length];
    const Sample *x = responses;
    for (int32_t t = 0; t < length; t++) {
        responses[t] = own[t];
    }
#else
    const Sample *x = &windows[filter[FILTER_CHANNELS] * length];
#endif
    for (int32_t i = 1; (i < 3) && (filter[FILTER_CHANNELS + i] >= 0); i++) {
        const WindowValue *other = &windows[filter[FILTER_CHANNELS + i] * length];
        for (int32_t t = 0; t < length; t++) {
            responses[t] = x[t] + other[t];
        }
        x = responses;
    }
    if (breadth > 1) {
        Sample sum = NO_SAMPLE;
        for (int32_t t = 0; t < breadth; t++) {
            sum += x[t];
        }
        for (int32_t t = 0; t < (length - breadth); t++) {
            const Sample change = x[t + breadth] - x[t];
            responses[t] = sum;
            sum += change;
        }
        responses[length - breadth] = sum;
        x = responses;
    }
    for (int32_t t = (end - 1) % stride; t < end; t += stride) {
        const Sample heavy = x[t + first] + x[t + second] + x[t + third];
        const Sample all = (x[t] + x[t + d] + x[t + (2 * d)]) +
                           (x[t + (3 * d)] + x[t + (4 * d)] + x[t + (5 * d)]) +
                           (x[t + (6 * d)] + x[t + (7 * d)] + x[t + (8 * d)]);
        responses[count] = (heavy + heavy + heavy) - all;
        count++;
    }
    return count;
}

/* The share of the responses that are above each of a filter's thresholds; in integers, their
 * count. */
static void filter_shares(const Sample *responses, int32_t count, const FilterLimit *thresholds,
                          Sample *results)
{
    const Sample first = READ_SAMPLE(thresholds[0]);
    const Sample second = READ_SAMPLE(thresholds[1]);
    const Sample third = READ_SAMPLE(thresholds[2]);
    const Sample fourth = READ_SAMPLE(thresholds[3]);
    Counter passed[FILTER_THRESHOLDS] = {NO_COUNT, NO_COUNT, NO_COUNT, NO_COUNT};
    for (int32_t t = 0; t < count; t++) {
        passed[0] = COUNT_IF(passed[0], responses[t] > first);
        passed[1] = COUNT_IF(passed[1], responses[t] > second);
        passed[2] = COUNT_IF(passed[2], responses[t] > third);
        passed[3] = COUNT_IF(passed[3], responses[t] > fourth);
    }
    for (int32_t k = 0; k < FILTER_THRESHOLDS; k++) {
#ifdef WITH_INTEGERS
        results[k] = passed[k];
#else
        results[k] = SAMPLE_OF(passed[k]) / (float)count;
#endif
    }
}
