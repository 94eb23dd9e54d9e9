#define LEVEL_LATEST 0
#define LEVEL_CHANGE 1
#define LEVEL_RESULTS 2

/* Sums the distances between values that are so many steps `apart`, for every `stride`th of the
 * last `length` steps, and counts them. */
static Total past_changes(const Past *past, int32_t apart, int32_t length, int32_t stride,
                          int32_t *count)
{
    Total sum = (Total)0;
    for (int32_t lag = 0; (lag < length) && ((lag + apart) < past->known); lag += stride) {
        const Real later = past_at(past, lag);
        const Real earlier = past_at(past, lag + apart);
        if (!is_gap(later) && !is_gap(earlier)) {
            const Real change = (later < earlier) ? (earlier - later) : (later - earlier);
            sum += change;
            *count += 1;
        }
    }
    return sum;
}

/* Where a channel is, and how much it moves: its latest value, and its mean change from one season
 * to the next.  A young series has few such changes, so those from step to step in its last season
 * count too. */
static void past_level(const Past *past, int32_t season, int32_t stride, Real *results)
{
    int32_t count = 0;
    Total sum = past_changes(past, season, past->known, stride, &count);
    sum += past_changes(past, 1, season, stride, &count);
    results[LEVEL_LATEST] = past_filled(past, 0, 1);
    results[LEVEL_CHANGE] = NO_VALUE;
    if (count > 0) {
        results[LEVEL_CHANGE] = (Real)(sum / (Total)count);
    }
}
