/* A window that is stretched over 15 bits, so that a quiet one is as precise as a loud one. */
typedef struct {
    int32_t least;    /* what 0 stands for */
    int32_t most;
    int32_t exponent; /* one count stands for 2 to this power */
    int32_t mean;     /* in counts, rounded down */
} Stretch;

/* Afterwards the samples are from 0 to under 2^15.  Unless all are 0, some are 2^14 or more. */
static void window_stretch(int32_t *window, int32_t length, Stretch *stretch)
{
    int32_t least = 0;
    int32_t most = 0;
    int32_t exponent = -14;
    uint32_t sum = 0U;
    for (int32_t t = 0; t < length; t++) {
        least = (window[t] < least) ? window[t] : least;
        most = (window[t] > most) ? window[t] : most;
    }
    for (uint32_t rest = (uint32_t)most - (uint32_t)least; rest > 1U; rest >>= 1U) {
        exponent++;
    }
    const int32_t down = (exponent > 0) ? exponent : 0;
    const int32_t up = down - exponent;
    for (int32_t t = 0; t < length; t++) {
        const uint32_t x = (((uint32_t)window[t] - (uint32_t)least) >> (uint32_t)down) << (uint32_t)up;
        window[t] = (int32_t)x;
        sum += x;
    }
    stretch->least = least;
    stretch->most = most;
    stretch->exponent = exponent;
    stretch->mean = (int32_t)sum / length;
}
