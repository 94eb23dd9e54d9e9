#include "language/stages/ranking.h"

#include <math.h>
#include <stdlib.h>

#include "base/order.h"

void ranked_sort(Arena *arena, RankedRows sides[2])
{
    for (RankedRows *rows = sides; rows < sides + 2; rows++) {
        size_t count = rows->weights.count;
        const double *chances = ARENA_COPY(arena, double, rows->chances.items, count);
        const double *weights = ARENA_COPY(arena, double, rows->weights.items, count);
        sort_values(rows->chances.items, rows->chances.count);
        for (size_t i = 0; i < count; i++)
            rows->weights.items[i] = 0;
        for (size_t i = 0; i < count; i++) {
            const double *place =
                bsearch(&chances[i], rows->chances.items, count, sizeof *chances, compare_numbers);
            rows->weights.items[place - rows->chances.items] += weights[i];
        }
    }
}

static double weight_at(const RankedRows *rows, size_t position)
{
    return rows->weights.count ? rows->weights.items[position] : 1;
}

RankSweep sweep_start(const RankedRows sides[2])
{
    RankSweep sweep = {sides, INFINITY, .left = {sides[0].chances.count, sides[1].chances.count}};
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < sweep.left[side]; i++)
            sweep.total[side] += weight_at(&sides[side], i);
    return sweep;
}

static double next_chance(const RankSweep *sweep, int side)
{
    size_t left = sweep->left[side];
    return left > 0 ? sweep->sides[side].chances.items[left - 1] : -INFINITY;
}

bool sweep_next(RankSweep *sweep)
{
    double chance = fmax(next_chance(sweep, 0), next_chance(sweep, 1));
    if (!(chance > -INFINITY))
        return false;
    sweep->chance = chance;
    for (int side = 0; side < 2; side++) {
        sweep->step[side] = 0;
        while (next_chance(sweep, side) == chance)
            sweep->step[side] += weight_at(&sweep->sides[side], --sweep->left[side]);
        sweep->passed[side] += sweep->step[side];
    }
    return true;
}

double ranked_auc(const RankedRows sides[2])
{
    double pairs = 0;
    RankSweep sweep = sweep_start(sides);
    while (sweep_next(&sweep))
        pairs += sweep.step[0] * (sweep.passed[1] - sweep.step[1] / 2);
    return pairs / sweep.total[0] / sweep.total[1];
}

double ranked_average_precision(const RankedRows sides[2])
{
    double sum = 0;
    RankSweep sweep = sweep_start(sides);
    while (sweep_next(&sweep))
        sum += sweep.step[1] * sweep_precision(&sweep);
    return sum / sweep.total[1];
}
