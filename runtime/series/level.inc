#define LEVEL_MEAN 0   /* of the last season */
#define LEVEL_CHANGE 1 /* the mean distance from a value to that of a season before */
#define LEVEL_RESULTS 2

/* Where a channel is, and how much it moves.  Of a long season it reads every `stride`th step. */
static void past_level(const Past *past, int32_t season, int32_t stride, Real *results)
{
    Real sum = (Real)0;
    int32_t count = 0;
    for (int32_t lag = 0; lag < season; lag += stride) {
        const Real value = past_filled(past, lag, season);
        if (isnan(value) == 0) {
            sum += value;
            count++;
        }
    }
    results[LEVEL_MEAN] = (count > 0) ? (sum / (Real)count) : (Real)NAN;

    sum = (Real)0;
    count = 0;
    for (int32_t lag = 0; (lag + season) < past->known; lag += stride) {
        const Real change = past_at(past, lag) - past_at(past, lag + season);
        if (isnan(change) == 0) {
            sum += (change < (Real)0) ? -change : change;
            count++;
        }
    }
    results[LEVEL_CHANGE] = (count > 0) ? (sum / (Real)count) : (Real)NAN;
}
