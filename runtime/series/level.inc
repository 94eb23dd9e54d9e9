#define LEVEL_LATEST 0
#define LEVEL_CHANGE 1
#define LEVEL_RESULTS 2

/* Sums the distances between values that are so many steps `apart`, for every `stride`th of the
 * last `length` steps, and counts them. */
static Real past_changes(const Past *past, int32_t apart, int32_t length, int32_t stride,
                         Real *count)
{
    Real sum = (Real)0;
    for (int32_t lag = 0; (lag < length) && ((lag + apart) < past->known); lag += stride) {
        const Real change = past_at(past, lag) - past_at(past, lag + apart);
        if (isnan(change) == 0) {
            sum += (change < (Real)0) ? -change : change;
            *count += (Real)1;
        }
    }
    return sum;
}

/* Where a channel is, and how much it moves: its latest value, and its mean change from one season
 * to the next.  A young series has few such changes, so those from step to step in its last season
 * count too. */
static void past_level(const Past *past, int32_t season, int32_t stride, Real *results)
{
    Real count = (Real)0;
    Real sum = past_changes(past, season, past->known, stride, &count);
    sum += past_changes(past, 1, season, stride, &count);
    results[LEVEL_LATEST] = past_filled(past, 0, 1);
    results[LEVEL_CHANGE] = (count > (Real)0) ? (sum / count) : (Real)NAN;
}
