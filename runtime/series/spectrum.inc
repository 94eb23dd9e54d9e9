typedef struct {
    int32_t length; /* of a window */
    int32_t size;   /* of the transform: a power of two, no less than that */
    int32_t bands;
    const float *taper;   /* a factor for each sample */
    const float *cosines; /* of k / size of a turn, for k up to and including size / 2 */
} Spectrum;

/* A Fourier transform in place.  Its input is in bit-reversed order. */
static void fourier_transform(const Spectrum *spectrum, Sample *re, Sample *im)
{
    const int32_t size = spectrum->size;
    for (int32_t half = 1; half < size; half *= 2) {
        for (int32_t k = 0; k < half; k++) {
            const int32_t angle = k * (size / (2 * half));
            const int32_t rest = angle - (size / 4);
            const float cosine = READ_CONSTANT(spectrum->cosines[angle]);
            const float sine = READ_CONSTANT(spectrum->cosines[(rest < 0) ? -rest : rest]);
            for (int32_t i = k; i < size; i += 2 * half) {
                const Sample turned_re = (re[i + half] * cosine) + (im[i + half] * sine);
                const Sample turned_im = (im[i + half] * cosine) - (re[i + half] * sine);
                re[i + half] = re[i] - turned_re;
                im[i + half] = im[i] - turned_im;
                re[i] += turned_re;
                im[i] += turned_im;
            }
        }
    }
}

/* The mean power in bands of equal width, from just above 0 to half the rate of sampling, of a
 * window less its mean.  `work` has room for two transforms' sizes. */
static void window_spectrum(const Spectrum *spectrum, const Sample *window, Sample *work,
                            Sample *results)
{
    Sample *re = work;
    Sample *im = &work[spectrum->size];
    Sample mean = NO_SAMPLE;
    int32_t reversed = 0;
    for (int32_t t = 0; t < spectrum->length; t++) {
        mean += window[t];
    }
    mean /= (float)spectrum->length;
    for (int32_t t = 0; t < spectrum->size; t++) {
        int32_t bit = spectrum->size / 2;
        im[t] = NO_SAMPLE;
        re[reversed] = NO_SAMPLE;
        if (t < spectrum->length) {
            re[reversed] = (window[t] - mean) * READ_CONSTANT(spectrum->taper[t]);
        }
        for (; (bit > 0) && (reversed >= bit); bit /= 2) {
            reversed -= bit;
        }
        reversed += bit;
    }

    fourier_transform(spectrum, re, im);
    for (int32_t band = 0; band < spectrum->bands; band++) {
        const int32_t first = 1 + ((band * (spectrum->size / 2)) / spectrum->bands);
        const int32_t end = 1 + (((band + 1) * (spectrum->size / 2)) / spectrum->bands);
        const int32_t width = end - first;
        Sample power = NO_SAMPLE;
        for (int32_t k = first; k < end; k++) {
            power += (re[k] * re[k]) + (im[k] * im[k]);
        }
        results[band] = power / (float)width;
    }
}
