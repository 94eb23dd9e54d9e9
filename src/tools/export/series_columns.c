/* The time and the keys of a series, as generated C takes them.
 *
 * Single precision would lose a time's steps, so there it is a 64-bit count of ticks. */
#include <math.h>

#include "pipeline/device/single.h"
#include "pipeline/model/ring_plan.h"
#include "pipeline/model/streams.h"
#include "tools/export/export.h"

/* A step is a whole number of ticks, with some to spare for jitter, or else so many that the
 * rounding does not add up.  The most leave room for the clock's sums. */
#define FEW_TICKS 10
#define MANY_TICKS 1e4
#define TICKS_WITHOUT_STEP 1e6
#define MOST_TICKS 4e18

static bool ticks_suit(double step, double ticks)
{
    double count = step * ticks;
    return count >= MANY_TICKS || (count >= FEW_TICKS && fabs(count - round(count)) < 1e-6 * count);
}

static void choose_ticks(Arena *arena, const Field *field, double step, CSeries *series)
{
    const double milliseconds = 86400e3;
    if (field->kind == KIND_DATE) {
        bool is_coarse = ticks_suit(step, milliseconds);
        series->ticks = is_coarse ? milliseconds : 1000 * milliseconds;
        series->tick_suffix = is_coarse ? "_ms" : "_us";
        return;
    }
    series->ticks = step > 0 ? 1 : TICKS_WITHOUT_STEP;
    while (step > 0 && series->ticks < MOST_TICKS && !ticks_suit(step, series->ticks))
        series->ticks *= 10;
    series->tick_suffix = series->ticks > 1 ? string_format(arena, "_x%.0f", series->ticks) : "";
}

bool add_series(const RowGraph *rows, CModule *module)
{
    const RingPlan *plan = ring_plan_of(rows, NULL);
    if (!plan)
        return false;
    Arena *arena = rows->lowering.graph->arena;
    const Model *model = rows->model;
    const Series *bound = model->bound->series;
    CSeries *series = ARENA_NEW(arena, CSeries);
    *series = (CSeries){plan, .time = model_time_place(model)};
    module->series = series;
    for (size_t i = 0; i < bound->keys.count; i++)
        LIST_PUSH(arena, series->keys, model->columns.fields[bound->keys.items[i]]);
    if (series->time == NO_FIELD)
        return true;

    Schema inputs = model_row_schema(arena, model);
    inputs.count = model->inputs.count + (series->time == model->inputs.count);
    module->inputs = ARENA_COPY(arena, Schema, &inputs, 1);
    const Field *time = &inputs.fields[series->time];
    if (!module->precision.single) {
        module->needs_double = module->needs_double ? module->needs_double : time->name;
        return true;
    }
    choose_ticks(arena, time, plan->rhythm.step, series);
    double size = fmax(fmax(fabs(time->minimum), fabs(time->maximum)), fmax(plan->rhythm.step, 1));
    if (size * series->ticks < MOST_TICKS)
        return true;
    refuse_single(rows->model, &(WideColumn){time, size}, rows->lowering.diags);
    return false;
}
