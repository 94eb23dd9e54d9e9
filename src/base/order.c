#include "base/order.h"

#include <stdbool.h>

#include "base/numbers.h"
#include "base/random.h"
#include "base/sort.h"
#include "runtime/clones.h"
#include "runtime/counts.h"

int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

FOR_EACH_PROCESSOR static size_t count_missing(const double *values, size_t count)
{
    size_t missing = 0;
#pragma omp simd reduction(+ : missing)
    for (size_t i = 0; i < count; i++)
        missing += isnan(values[i]) != 0;
    return missing;
}

size_t drop_missing(double *values, size_t count)
{
    if (count_missing(values, count) == 0)
        return count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[kept] = value;
        kept += !isnan(value);
    }
    return kept;
}

/* Move the values below `limit`, and perhaps those that equal it, to the front, with no branch to
 * mispredict, and count them. */
static inline size_t partition(double *values, size_t count, double limit, bool or_equal)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += or_equal ? value <= limit : value < limit;
    }
    return below;
}

static double pick_value(const double *values, size_t count, Random *random)
{
    return values[random_below(random, (uint32_t)count)];
}

/* The median of three. */
static double pick_pivot(const double *values, size_t count, Random *random)
{
    double a = pick_value(values, count, random), b = pick_value(values, count, random);
    double c = pick_value(values, count, random), low = SMALLER(a, b), high = LARGER(a, b);
    return c < low ? low : SMALLER(c, high);
}

/* Split the values about a pivot.  Those from `*below` up to the result are in their places.  Equal
 * values cost a second pass, but only if few are below them, as at last happens to a common one. */
static size_t split_values(double *values, size_t count, Random *random, size_t *below)
{
    double pivot = pick_pivot(values, count, random);
    size_t less = *below = partition(values, count, pivot, false);
    return less > count / 8 ? less : less + partition(values + less, count - less, pivot, true);
}

/* Put the value of that rank in its place, with none greater before it and none less after. */
static void select_rank(double *values, size_t count, size_t rank)
{
    for (Random random = {0};;) {
        size_t below;
        size_t settled = split_values(values, count, &random, &below);
        if (rank < below) {
            count = below;
            continue;
        }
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

/* Insertion with no branches: the greater of each pair is carried on. */
static void sort_few(double *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        double rising = values[i];
        for (size_t k = 0; k < i; k++) {
            double other = values[k];
            values[k] = rising < other ? rising : other;
            rising = other > rising ? other : rising;
        }
        values[i] = rising;
    }
}

/* Quicksort that sets equal values aside, so that a few distinct ones take a few passes. */
static void sort_with(double *values, size_t count, Random *random)
{
    enum { FEW = 16 };
    while (count > FEW) {
        size_t below;
        size_t settled = split_values(values, count, random, &below);
        sort_with(values, below, random);
        values += settled;
        count -= settled;
    }
    sort_few(values, count);
}

void sort_values(double *values, size_t count)
{
    sort_with(values, count, &(Random){0});
}

/* Drop most of the repeats, by remembering the last value to have each of a few hashes. */
static size_t drop_repeats(double *values, size_t count)
{
    enum { HASH_BITS = 12, PLACES = 1 << HASH_BITS };
    if (count < PLACES / 8)
        return count;
    uint64_t recent[PLACES];
    memset(recent, UINT8_MAX, sizeof recent); /* a NaN */
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = number_bits(values[i]);
        size_t place = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15U >> (64 - HASH_BITS);
        values[kept] = values[i];
        kept += recent[place] != bits;
        recent[place] = bits;
    }
    return kept;
}

size_t sort_distinct(double *values, size_t count)
{
    count = drop_repeats(values, count);
    sort_values(values, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || values[i] != values[kept - 1])
            values[kept++] = values[i];
    return kept;
}

static int by_weighted_value(const void *left, const void *right)
{
    return compare_numbers(&((const WeightedValue *)left)->value,
                           &((const WeightedValue *)right)->value);
}

size_t sort_weighted(WeightedValue *items, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(items[i].value))
            items[kept++] = items[i];
    if (kept > 1)
        sort_items(items, kept, sizeof *items, by_weighted_value);
    for (size_t i = 1; i < kept; i++)
        items[i].weight += items[i - 1].weight;
    return kept;
}

double weighted_quantile(const WeightedValue *sorted, size_t count, double share)
{
    size_t at = 0;
    while (at + 1 < count && sorted[at].weight < share * sorted[count - 1].weight)
        at++;
    return count > 0 ? sorted[at].value : 0;
}
