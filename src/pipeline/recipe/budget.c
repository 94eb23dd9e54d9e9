/* Small tables gain most from more epochs and members, and pay least for them.  Both are limits:
 * training stops once it gains no more, and members that would add too little are left out. */
#include "pipeline/recipe/budget.h"

#include <math.h>

#include "base/numbers.h"

enum { USUAL_ROWS = 10000, ROWS_FOR_WIDER = 500000, LEAST_PATIENCE = 3, LEAST_BATCHES = 16 };

/* For a table of the usual size, and the bounds for others. */
typedef struct {
    double usual, least, most;
} Allowance;

static const struct {
    int width, sines;
    Allowance epochs, members;
    double min_gain;
} efforts[] = {
    [EFFORT_QUICK] = {64, 4, {14, 2, 50}, {2, 1, 5}, 0.015},
    [EFFORT_NORMAL] = {64, 8, {25, 3, 70}, {8, 4, 12}, 0.002},
    [EFFORT_THOROUGH] = {128, 12, {50, 6, 128}, {20, 8, 26}, 0.0002},
};

static int allowed(Allowance allowance, double factor)
{
    return (int)clamp(round(allowance.usual * factor), allowance.least, allowance.most);
}

Budget budget_for(Effort effort, size_t row_count, bool is_rich)
{
    double size = (double)row_count / USUAL_ROWS;
    int epochs = allowed(efforts[effort].epochs, pow(size, is_rich ? -0.25 : -0.75));
    /* Smaller batches cost time, and gain a little on small tables. */
    Allowance batch = {1, 32, effort == EFFORT_QUICK || row_count >= USUAL_ROWS ? 128 : 64};
    return (Budget){
        .width = efforts[effort].width * (is_rich || row_count > ROWS_FOR_WIDER ? 2 : 1),
        .sines = efforts[effort].sines,
        .epochs = epochs,
        .patience = (int)fmax(LEAST_PATIENCE, round(epochs / 4.0)),
        .batch = allowed(batch, exp2(floor(log2((double)row_count / LEAST_BATCHES)))),
        .members = allowed(efforts[effort].members, 1 / sqrt(size)),
        .min_gain = efforts[effort].min_gain,
    };
}

Budget budget_for_text(Effort effort, size_t row_count)
{
    const double share = 0.25;
    Budget budget = budget_for(effort, row_count, false);
    budget.epochs = (int)fmax(LEAST_PATIENCE, ceil(share * budget.epochs));
    budget.members = (int)ceil(share * budget.members);
    return budget;
}

/* Most of such a loss is beyond any model, so a small share of it is worth another member. */
Budget budget_for_noise(Budget budget)
{
    budget.members += budget.members / 2;
    budget.min_gain /= 40;
    return budget;
}
