#include "pipeline/model/ticks.h"

#include <math.h>

#include "core/integer/program.h"
#include "data/table/time_units.h"

/* A step is a whole number of ticks, with some to spare for jitter, or else so many that the
 * rounding does not add up. */
#define FEW_TICKS 10
#define MANY_TICKS 1e4
#define TICKS_WITHOUT_STEP 1e6
#define MOST_TICKS 2e18 /* as in runtime/series/clock.inc */

static bool ticks_suit(double step, double ticks)
{
    double count = step * ticks;
    return count >= MANY_TICKS || (count >= FEW_TICKS && fabs(count - round(count)) < 1e-6 * count);
}

/* Where integer code reads the time as an input too, they are no coarser than that. */
double model_ticks(const Model *model)
{
    const Series *series = model->bound->series;
    double step = series->rhythm.step;
    if (model->columns.fields[series->time].kind == KIND_DATE)
        return ticks_suit(step, MILLISECONDS_IN_DAY) ? MILLISECONDS_IN_DAY : 1e6 * SECONDS_IN_DAY;
    double ticks = step > 0 ? 1 : TICKS_WITHOUT_STEP;
    while (step > 0 && ticks < MOST_TICKS && !ticks_suit(step, ticks))
        ticks *= 10;
    bool is_read = model->integer && series->time < model->inputs.count;
    return is_read ? fmax(ticks, model->integer->inputs.items[series->time].scale) : ticks;
}

double model_time_size(const Model *model)
{
    const Series *series = model->bound->series;
    const Field *time = &model->columns.fields[series->time];
    return fmax(fmax(fabs(time->minimum), fabs(time->maximum)), fmax(series->rhythm.step, 1));
}

bool model_ticks_fit(const Model *model)
{
    return model_time_size(model) * model_ticks(model) < MOST_TICKS;
}
