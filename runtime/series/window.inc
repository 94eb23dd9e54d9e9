/* Copies the last `length` steps, oldest first and `pitch` apart, as their distance from the latest
 * value, times `scale`.  So single precision is enough, however far from 0 the channel lies.  A gap
 * takes the next value that there is, or else the latest.  Returns that value: NaN, with a window
 * of zeros, if there is none. */
static Real window_read(const Past *past, int32_t length, Real scale, float *window, int32_t pitch)
{
    Real latest = (Real)NAN;
    float sample = 0.0f;
    for (int32_t lag = 0; lag < length; lag++) {
        const Real value = past_at(past, lag);
        if (isnan(value) == 0) {
            latest = (isnan(latest) != 0) ? value : latest;
            const Real distance = (value - latest) * scale;
            sample = (float)distance;
        }
        window[(length - 1 - lag) * pitch] = sample;
    }
    return latest;
}
