/* A window has at most 2^13 steps, and a ring's values times its `gain` are below 2^29 in size.
 * The bounds in the comments from here on follow from those two. */

/* Copies the last `length` steps, oldest first, as their distance from the latest value, times
 * `gain`: under 2^30.  A gap takes the next value that there is, or else the latest.  Returns that
 * value: a gap, with a window of zeros, if there is none. */
static Real window_read(const Past *past, int32_t length, int32_t gain, int32_t *window)
{
    const int32_t stride = past->stride;
    const int32_t unknown = length - past->known;
    int32_t at = past->newest * stride;
    int32_t sample = 0;
    Real latest = NO_VALUE;
    /* avr-gcc 5 can misjudge the reach of the branch in a loop that counts down to -1. */
    for (int32_t t = length; t > 0; t--) {
        if ((t > unknown) && !is_gap(past->values[at])) {
            latest = is_gap(latest) ? past->values[at] : latest;
            sample = ((int32_t)past->values[at] - (int32_t)latest) * gain;
        }
        window[t - 1] = sample;
        at = ((at > 0) ? at : (past->size * stride)) - stride;
    }
    return latest;
}
