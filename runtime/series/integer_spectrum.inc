/* A butterfly makes a number at most 1 + sqrt(2) times as large, so from this size it fits 16 bits.
 */
#define FOURIER_LIMIT 13500
#define OCTAVE 256 /* in a logarithm */

typedef struct {
    int32_t size; /* of the transform: a power of two, no less than the window */
    const int16_t *taper;   /* a factor for each sample, with 2^14 for 1 */
    const int16_t *cosines; /* of k / size of a turn, for k up to and including size / 2, likewise */
} Spectrum;

/* x / 2^14, to the nearest, for an x under 2^30 in size. */
static int32_t less_fraction(int32_t x)
{
    const uint32_t raised = ((uint32_t)x + 0x40002000U) >> 14U;
    return (int32_t)raised - 0x10000;
}

/* Halves all the numbers until they are within the limit, and returns how often that was. */
static int32_t fourier_shrink(int16_t *numbers, int32_t count)
{
    int32_t peak = 0;
    int32_t halvings = 0;
    int32_t factor = 0x4000;
    for (int32_t i = 0; i < count; i++) {
        const int32_t size = (numbers[i] < 0) ? -(int32_t)numbers[i] : (int32_t)numbers[i];
        peak = (size > peak) ? size : peak;
    }
    while (less_fraction(peak * factor) > FOURIER_LIMIT) {
        factor /= 2;
        halvings++;
    }
    for (int32_t i = 0; (i < count) && (halvings > 0); i++) {
        numbers[i] = (int16_t)less_fraction((int32_t)numbers[i] * factor);
    }
    return halvings;
}

/* A Fourier transform in place, of real and imaginary parts in turn, whose input is in bit-reversed
 * order.  Returns how often it has halved them. */
static int32_t fourier_transform(const Spectrum *spectrum, int16_t *numbers)
{
    const int32_t size = spectrum->size;
    int32_t halvings = fourier_shrink(numbers, 2 * size);
    int32_t turn = size;
    for (int32_t half = 2; half <= size; half *= 2) {
        turn /= 2;
        for (int32_t k = 0; (2 * k) < half; k++) {
            const int32_t rest = (k * turn) - (size / 4);
            const int32_t cosine = READ_CONSTANT(spectrum->cosines[k * turn]);
            const int32_t sine = READ_CONSTANT(spectrum->cosines[(rest < 0) ? -rest : rest]);
            for (int32_t i = 2 * k; i < (2 * size); i += 2 * half) {
                int16_t *const a = &numbers[i];
                int16_t *const b = &numbers[i + half];
                const int32_t re = less_fraction((b[0] * cosine) + (b[1] * sine));
                const int32_t im = less_fraction((b[1] * cosine) - (b[0] * sine));
                b[0] = (int16_t)(a[0] - re);
                b[1] = (int16_t)(a[1] - im);
                a[0] = (int16_t)(a[0] + re);
                a[1] = (int16_t)(a[1] + im);
            }
        }
        halvings += fourier_shrink(numbers, 2 * size);
    }
    return halvings;
}

/* To base 2, in parts of an OCTAVE.  That of 0 is 0. */
static int32_t logarithm(uint32_t x)
{
    uint32_t mantissa = (x > 0U) ? x : 1U;
    int32_t result = 31;
    while (mantissa < 0x80000000U) {
        mantissa <<= 1U;
        result--;
    }
    for (int32_t part = 1; part < OCTAVE; part *= 2) {
        mantissa = (mantissa >> 16U) * (mantissa >> 16U);
        result *= 2;
        if (mantissa >= 0x80000000U) {
            result++;
        } else {
            mantissa <<= 1U;
        }
    }
    return result;
}

/* The logarithm of the mean power from one frequency up to another.  Each term is under 2^29. */
static int32_t band_power(const int16_t *numbers, int32_t first, int32_t end)
{
    const int32_t width = end - first;
    uint32_t sum = 0U;
    uint32_t halvings = 0U;
    for (int32_t k = first; k < end; k++) {
        const int32_t re = numbers[2 * k];
        const int32_t im = numbers[(2 * k) + 1];
        const int32_t power = (re * re) + (im * im);
        sum += (uint32_t)power >> halvings;
        if (sum >= 0x80000000U) {
            sum >>= 1U;
            halvings++;
        }
    }
    return (logarithm(sum) - logarithm((uint32_t)width)) + ((int32_t)halvings * OCTAVE);
}

/* Centres, tapers and pads a stretched window, in bit-reversed order. */
static void fourier_load(const Spectrum *spectrum, const int32_t *window, int32_t length,
                         int32_t mean, int16_t *numbers)
{
    int32_t reversed = 0;
    for (int32_t t = 0; t < spectrum->size; t++) {
        int32_t bit = spectrum->size;
        const int32_t x =
            (t < length) ? ((window[t] - mean) * READ_CONSTANT(spectrum->taper[t])) : 0;
        numbers[reversed] = (int16_t)less_fraction(x);
        numbers[reversed + 1] = 0;
        for (; (bit > 1) && (reversed >= bit); bit /= 2) {
            reversed -= bit;
        }
        reversed += bit;
    }
}

/* For each band, the logarithm of each channel's power, plus that channel's offset.  `window` has
 * room for `length` samples, and `numbers` for twice the transform's size.  An empty window gives
 * gaps. */
static void recall_spectrum(const Ring *ring, int32_t length, int32_t size, int32_t bands,
                            const int16_t *taper, const int16_t *cosines, const int32_t *offsets,
                            int32_t gain, int32_t *window, int16_t *numbers, int32_t *results)
{
    const Spectrum spectrum = {size, taper, cosines};
    for (int32_t channel = 0; channel < ring->channels; channel++) {
        const Past past = ring_past(ring, channel, length);
        const Real latest = window_read(&past, length, gain, window);
        Stretch stretch;
        window_stretch(window, length, &stretch);
        fourier_load(&spectrum, window, length, stretch.mean, numbers);
        const int32_t exponent = stretch.exponent + fourier_transform(&spectrum, numbers);
        const int32_t offset = READ_CONSTANT(offsets[channel]) + (exponent * 2 * OCTAVE);
        int32_t first = 1;
        for (int32_t band = 0; band < bands; band++) {
            const int32_t end = 1 + (((band + 1) * (size / 2)) / bands);
            results[(band * ring->channels) + channel] =
                is_gap(latest) ? INT32_MIN : (band_power(numbers, first, end) + offset);
            first = end;
        }
    }
}
