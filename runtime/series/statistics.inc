#define WINDOW_MEAN 0
#define WINDOW_MINIMUM 1
#define WINDOW_MAXIMUM 2
#define WINDOW_VARIANCE 3
#define WINDOW_THIRD_MOMENT 4
#define WINDOW_FOURTH_MOMENT 5
#define WINDOW_SLOPE 6     /* of the least-squares line, for one step */
#define WINDOW_CHANGE 7    /* the mean distance from one sample to the next */
#define WINDOW_CROSSINGS 8 /* of the mean, for one step */
#define WINDOW_ABOVE 9     /* the share of the samples that are above the mean */
#define WINDOW_STATISTICS 10

static void window_statistics(const Sample *window, int32_t length, Sample *results)
{
    const float n = (float)length;
    const float pairs = (length > 1) ? (n - 1.0f) : 1.0f;
    Sample sum = NO_SAMPLE;
    Sample least = window[0];
    Sample most = window[0];
    for (int32_t t = 0; t < length; t++) {
        sum += window[t];
        least = SMALLER_SAMPLE(least, window[t]);
        most = LARGER_SAMPLE(most, window[t]);
    }

    const Sample mean = sum / n;
    Sample squares = NO_SAMPLE;
    Sample cubes = NO_SAMPLE;
    Sample fourths = NO_SAMPLE;
    Sample trend = NO_SAMPLE;
    Sample change = NO_SAMPLE;
    Sample crossings = NO_SAMPLE;
    Sample above = NO_SAMPLE;
    Sample before = window[0];
    for (int32_t t = 0; t < length; t++) {
        const Sample deviation = window[t] - mean;
        const Sample square = deviation * deviation;
        const Sample is_above = IS_ABOVE(window[t], mean);
        const Sample crossed = is_above - IS_ABOVE(before, mean);
        squares += square;
        cubes += square * deviation;
        fourths += square * square;
        trend += deviation * ((float)t - (0.5f * (n - 1.0f)));
        change += LARGER_SAMPLE(window[t] - before, before - window[t]);
        crossings += crossed * crossed;
        above += is_above;
        before = window[t];
    }
    results[WINDOW_MEAN] = mean;
    results[WINDOW_MINIMUM] = least;
    results[WINDOW_MAXIMUM] = most;
    results[WINDOW_VARIANCE] = squares / n;
    results[WINDOW_THIRD_MOMENT] = cubes / n;
    results[WINDOW_FOURTH_MOMENT] = fourths / n;
    results[WINDOW_SLOPE] = trend / (pairs * n * (n + 1.0f) / 12.0f);
    results[WINDOW_CHANGE] = change / pairs;
    results[WINDOW_CROSSINGS] = crossings / pairs;
    results[WINDOW_ABOVE] = above / n;
}
