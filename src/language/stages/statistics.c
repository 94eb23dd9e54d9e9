#include "language/stages/statistics.h"

#include <float.h>
#include <math.h>

#include "base/random.h"

/* Values this close, relative to their size, differ by rounding alone. */
#define ROUNDING_NOISE (4 * DBL_EPSILON)

size_t drop_missing(double *values, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[kept] = value;
        kept += !isnan(value);
    }
    return kept;
}

/* Merge a block into running moments (Chan, Golub and LeVeque).  `sd` holds the sum of squared
 * deviations meanwhile. */
static void add_block(Moments *moments, const double *values, size_t count)
{
    if (count == 0)
        return;
    double origin = values[0];
    double least = moments->count ? moments->minimum : origin;
    double most = moments->count ? moments->maximum : origin;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i] - origin;
        least = values[i] < least ? values[i] : least;
        most = values[i] > most ? values[i] : most;
    }
    double mean = origin + sum / (double)count;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);

    double share = (double)count / (double)(moments->count + count);
    double shift = mean - moments->mean;
    moments->sd += squares + (double)moments->count * share * shift * shift;
    moments->mean += shift * share;
    moments->count += count;
    moments->minimum = least;
    moments->maximum = most;
}

const Moments *fit_moments(Fit *fit)
{
    Moments *moments = ARENA_ARRAY(fit->arena, Moments, fit->input.width);
    for (FitBlock block = {0}; fit_next_rows(fit, &block);) {
#pragma omp parallel for num_threads(fit_threads(fit, &block))
        for (int unit = 0; unit < block.unit_count; unit++) {
            double *values = block_unit(&block, unit);
            add_block(&moments[unit], values, drop_missing(values, block.row_count));
        }
    }
    for (int unit = 0; unit < fit->input.width; unit++) {
        Moments *it = &moments[unit];
        bool constant = it->maximum - it->minimum <= ROUNDING_NOISE * fabs(it->maximum);
        double sd = sqrt(it->sd / (double)it->count);
        it->sd = constant ? 0 : sd == 0 ? DBL_MIN : sd; /* squares can underflow */
    }
    return moments;
}

const Moments *fit_store_moments(Fit *fit)
{
    const Moments *moments = fit_moments(fit);
    Tensor *means = fit_store(fit, "mean", fit->input.width, 1);
    Tensor *sds = fit_store(fit, "sd", fit->input.width, 1);
    for (int unit = 0; unit < fit->input.width; unit++) {
        tensor_set(means, unit, 0, moments[unit].mean);
        tensor_set(sds, unit, 0, moments[unit].sd);
    }
    return moments;
}

/* Move the values below `limit` to the front, with no branch to mispredict, and count them. */
static size_t partition(double *values, size_t count, double limit)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < limit;
    }
    return below;
}

/* Move the values that equal the least, `pivot`, to the front, and count them. */
static size_t partition_equal(double *values, size_t count, double pivot)
{
    return partition(values, count, nextafter(pivot, INFINITY));
}

static double pick_pivot(const double *values, size_t count, Random *random)
{
    return values[random_bits(random) % count];
}

/* Put the value of that rank in its place, with none greater before it and none less after. */
static void select_rank(double *values, size_t count, size_t rank)
{
    for (Random random = {0};;) {
        double pivot = pick_pivot(values, count, &random);
        size_t below = partition(values, count, pivot);
        if (rank < below) {
            count = below;
            continue;
        }
        size_t settled = below + partition_equal(values + below, count - below, pivot);
        if (rank < settled)
            return;
        values += settled;
        count -= settled;
        rank -= settled;
    }
}

double select_quantile(double *values, size_t count, double share)
{
    double position = share * (double)(count - 1);
    size_t rank = (size_t)position;
    select_rank(values, count, rank);
    double fraction = position - (double)rank;
    if (fraction == 0)
        return values[rank];
    double next = values[rank + 1];
    for (size_t i = rank + 2; i < count; i++)
        next = values[i] < next ? values[i] : next;
    return next == values[rank] ? next : (1 - fraction) * values[rank] + fraction * next;
}

/* Quicksort that sets equal values aside, so that a few distinct ones take a few passes. */
static void sort_with(double *values, size_t count, Random *random)
{
    while (count > 1) {
        double pivot = pick_pivot(values, count, random);
        size_t below = partition(values, count, pivot);
        size_t settled = below + partition_equal(values + below, count - below, pivot);
        sort_with(values, below, random);
        values += settled;
        count -= settled;
    }
}

void sort_values(double *values, size_t count)
{
    sort_with(values, count, &(Random){0});
}

size_t sort_distinct(double *values, size_t count)
{
    sort_values(values, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || values[i] != values[kept - 1])
            values[kept++] = values[i];
    return kept;
}

static void tally_sorted(Arena *arena, Tally *tally, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        tally->count += i == 0 || values[i] != values[i - 1];
    tally->values = ARENA_ARRAY(arena, double, tally->count);
    tally->rows = ARENA_ARRAY(arena, size_t, tally->count);
    for (size_t i = 0, at = 0; i < count; i++) {
        at += i > 0 && values[i] != values[i - 1];
        tally->values[at] = values[i] + 0.0; /* -0 is 0 */
        tally->rows[at]++;
    }
}

static void tally_numbers(Fit *fit, Tally *tallies)
{
    for (FitBlock group = {0}; fit_next_units(fit, &group);) {
        int end = group.first_unit + group.unit_count;
#pragma omp parallel for schedule(dynamic) num_threads(fit_threads(fit, &group))
        for (int unit = group.first_unit; unit < end; unit++) {
            size_t count = drop_missing(block_unit(&group, unit), group.row_count);
            sort_values(block_unit(&group, unit), count);
            tallies[unit].missing_rows = group.row_count - count;
        }
        for (int unit = group.first_unit; unit < end; unit++)
            tally_sorted(fit->arena, &tallies[unit], block_unit(&group, unit),
                         group.row_count - tallies[unit].missing_rows);
    }
}

static void tally_codes(Fit *fit, Tally *tallies)
{
    for (int unit = 0; unit < fit->input.width; unit++) {
        Tally *tally = &tallies[unit];
        tally->count = fit->input.levels[unit].count;
        tally->values = ARENA_ARRAY(fit->arena, double, tally->count);
        tally->rows = ARENA_ARRAY(fit->arena, size_t, tally->count);
        for (int code = 0; code < tally->count; code++)
            tally->values[code] = code;
    }
    for (FitBlock block = {0}; fit_next_rows(fit, &block);) {
        for (int unit = 0; unit < block.unit_count; unit++) {
            const double *codes = block_unit(&block, unit);
            for (size_t row = 0; row < block.row_count; row++) {
                if (codes[row] >= 0)
                    tallies[unit].rows[(int)codes[row]]++;
                else
                    tallies[unit].missing_rows++;
            }
        }
    }
}

const Tally *fit_tallies(Fit *fit)
{
    Tally *tallies = ARENA_ARRAY(fit->arena, Tally, fit->input.width);
    if (fit->input.kind == KIND_CATEGORY)
        tally_codes(fit, tallies);
    else
        tally_numbers(fit, tallies);
    return tallies;
}

void fit_summaries(Fit *fit, Summarize *summarize, const Tensor *tensors[])
{
    for (FitBlock group = {0}; fit_next_units(fit, &group);) {
        int end = group.first_unit + group.unit_count;
#pragma omp parallel for schedule(dynamic) num_threads(fit_threads(fit, &group))
        for (int unit = group.first_unit; unit < end; unit++) {
            double *values = block_unit(&group, unit);
            size_t count = drop_missing(values, group.row_count);
            if (count > 0)
                summarize(values, count, tensors, unit);
        }
    }
}
