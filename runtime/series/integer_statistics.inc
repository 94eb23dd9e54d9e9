/* Each statistic is right but for a constant factor, which the steps that follow allow for. */
#define WINDOW_MEAN 0
#define WINDOW_MINIMUM 1
#define WINDOW_MAXIMUM 2
#define WINDOW_SD 3
#define WINDOW_SKEWNESS 4
#define WINDOW_KURTOSIS 5
#define WINDOW_SLOPE 6
#define WINDOW_CHANGE 7
#define WINDOW_CROSSINGS 8
#define WINDOW_ABOVE 9
#define WINDOW_LATEST 10
#define WINDOW_STATISTICS 11

/* x * 2^exponent, rounded down. */
static uint32_t shifted(uint32_t x, int32_t exponent)
{
    const int32_t places = (exponent < 0) ? -exponent : exponent;
    return (exponent < 0) ? (x >> (uint32_t)places) : (x << (uint32_t)places);
}

static uint32_t square_root(uint32_t x)
{
    uint32_t root = 0U;
    for (uint32_t bit = 0x8000U; bit > 0U; bit >>= 1U) {
        root += (((root + bit) * (root + bit)) <= x) ? bit : 0U;
    }
    return root;
}

/* A sum of powers over the root of the sum of squares, so many times, with 10 more bits each time.
 * The sum is no more than that of the squares, and a root that is not 0 is from 90 to 2^15. */
static int32_t standardised(uint32_t sum, uint32_t root, int32_t power)
{
    uint32_t x = 0U;
    if (root > 0U) {
        x = sum;
        for (int32_t i = 0; i < power; i++) {
            x = ((x / root) << 10U) + (((x % root) << 10U) / root);
        }
    }
    return (int32_t)x;
}

/* The standard deviation and the shape.  Each term is under 2^30, and is divided by 2^bits. */
static void window_moments(const int32_t *window, int32_t length, uint32_t bits,
                           const Stretch *stretch, int32_t *results)
{
    uint32_t squares = 0U;
    uint32_t cubes[2] = {0U, 0U}; /* below the mean, and above it */
    uint32_t fourths = 0U;
    for (int32_t t = 0; t < length; t++) {
        const int32_t deviation = window[t] - stretch->mean;
        const int32_t size = (deviation < 0) ? -deviation : deviation;
        const uint32_t square = (uint32_t)size * (uint32_t)size;
        const uint32_t coarse = square >> 15U;
        squares += square >> bits;
        cubes[(deviation < 0) ? 0 : 1] += (coarse * (uint32_t)size) >> bits;
        fourths += (coarse * coarse) >> bits;
    }
    const uint32_t root = square_root(squares);
    results[WINDOW_SD] = (int32_t)shifted(root, stretch->exponent);
    results[WINDOW_SKEWNESS] = standardised(cubes[1], root, 3) - standardised(cubes[0], root, 3);
    results[WINDOW_KURTOSIS] = standardised(fourths, root, 4);
}

/* What depends on the order of the samples.  Each of the slope's sums is under 2^29. */
static void window_course(const int32_t *window, int32_t length, int32_t bits,
                          const Stretch *stretch, int32_t *results)
{
    const int32_t excess = (bits > 7) ? ((2 * bits) - 15) : 0;
    uint32_t late = 0U;
    uint32_t early = 0U;
    int32_t change = 0;
    int32_t crossings = 0;
    int32_t highs = 0;
    int32_t before = window[0];
    for (int32_t t = 0; t < length; t++) {
        const int32_t x = window[t];
        const int32_t left = length - 1 - t;
        late += ((uint32_t)x * (uint32_t)t) >> (uint32_t)excess;
        early += ((uint32_t)x * (uint32_t)left) >> (uint32_t)excess;
        change += (x > before) ? (x - before) : (before - x);
        crossings += ((x > stretch->mean) != (before > stretch->mean)) ? 1 : 0;
        highs += (x > stretch->mean) ? 1 : 0;
        before = x;
    }
    const int32_t exponent = (stretch->exponent + excess + 1) - (2 * bits);
    results[WINDOW_SLOPE] = (int32_t)shifted(late, exponent) - (int32_t)shifted(early, exponent);
    results[WINDOW_CHANGE] = (int32_t)shifted((uint32_t)change, stretch->exponent - bits);
    results[WINDOW_CROSSINGS] = crossings;
    results[WINDOW_ABOVE] = highs;
}

/* For each statistic, each channel's.  2^bits is at least `length`, and `window` has room for so
 * many samples.  An empty window gives gaps. */
static void recall_statistics(const Ring *ring, int32_t length, int32_t bits, int32_t gain,
                              int32_t *window, int32_t *results)
{
    for (int32_t channel = 0; channel < ring->channels; channel++) {
        const Past past = ring_past(ring, channel, length);
        const Real latest = window_read(&past, length, gain, window);
        const int32_t origin = is_gap(latest) ? 0 : ((int32_t)latest * gain);
        int32_t found[WINDOW_STATISTICS];
        Stretch stretch;
        window_stretch(window, length, &stretch);
        found[WINDOW_LATEST] = origin;
        found[WINDOW_MINIMUM] = origin + stretch.least;
        found[WINDOW_MAXIMUM] = origin + stretch.most;
        found[WINDOW_MEAN] =
            found[WINDOW_MINIMUM] + (int32_t)shifted((uint32_t)stretch.mean, stretch.exponent);
        window_moments(window, length, (uint32_t)bits, &stretch, found);
        window_course(window, length, bits, &stretch, found);
        for (int32_t i = 0; i < WINDOW_STATISTICS; i++) {
            results[(i * ring->channels) + channel] = is_gap(latest) ? INT32_MIN : found[i];
        }
    }
}
