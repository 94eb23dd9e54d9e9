/* The time and the keys of a series, as generated C takes them. */
#include "data/table/time_units.h"
#include "pipeline/device/single.h"
#include "pipeline/model/streams.h"
#include "pipeline/model/ticks.h"
#include "tools/export/export.h"

static const char *tick_suffix(Arena *arena, const Field *time, double ticks)
{
    if (time->kind == KIND_DATE)
        return ticks == MILLISECONDS_IN_DAY ? "_ms" : "_us";
    return ticks > 1 ? string_format(arena, "_x%.0f", ticks) : "";
}

bool add_series(const Model *model, const RingPlan *plan, CModule *module, Diagnostics *diags)
{
    if (!plan)
        return false;
    Arena *arena = module->graph->arena;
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
    series->is_time_read = series->time < model->inputs.count;
    if (!module->precision.single && !module->integer) {
        module->needs_double = module->needs_double ? module->needs_double : time->name;
        return true;
    }
    series->ticks = model_ticks(model);
    series->tick_suffix = tick_suffix(arena, time, series->ticks);
    if (model_ticks_fit(model))
        return true;
    refuse_single(model, &(WideColumn){time, model_time_size(model)}, diags);
    return false;
}
