#include "pipeline/model/periods.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

#include "base/json.h"
#include "data/table/names.h"
#include "data/table/timeline.h"

typedef struct {
    double first, last;
} Period;

static bool has_dates(const Batch *batch)
{
    return batch->timeline && series_have_dates(batch->timeline->columns);
}

static json_t *periods_of(Arena *arena, const Model *model)
{
    json_t *stored = model->periods ? json_loads(model->periods, 0, NULL) : NULL;
    return json_owned(arena, stored ? stored : json_object());
}

/* A checksum, so that the file spells out no key that is not among the model's inputs. */
static const char *series_name(Arena *arena, const Timeline *timeline, uint32_t row)
{
    const char *key = name_key(arena, timeline_label(arena, timeline, row));
    return string_format(arena, "%08lx", crc32_z(0, (const Bytef *)key, strlen(key)));
}

/* `own` is a series' list of periods, or NULL. */
static bool is_covered(const json_t *own, Period span)
{
    for (size_t i = 0; i < json_array_size(own); i++) {
        const json_t *period = json_array_get(own, i);
        if (json_number_value(json_array_get(period, 0)) <= span.first &&
            span.last <= json_number_value(json_array_get(period, 1)))
            return true;
    }
    return false;
}

static void add_period(json_t *periods, const char *name, Period period)
{
    if (!json_is_array(json_object_get(periods, name)))
        json_put(periods, name, json_array());
    json_t *own = json_object_get(periods, name);
    if (!is_covered(own, period))
        json_push(own, json_pack("[ff]", period.first, period.last));
}

void model_add_periods(Model *model, const Table *table)
{
    Arena *arena = arena_new(model->arena);
    Batch batch = batch_of_table(arena, table, &model->columns);
    if (has_dates(&batch)) {
        const Timeline *timeline = batch.timeline;
        const double *times = timeline->columns.time->numbers;
        json_t *periods = periods_of(arena, model);
        RowSet rows = rows_with_targets(arena, &batch, &model->columns, timeline->order);
        RowSets all = timeline_by_series(arena, timeline, rows);
        for (size_t k = 0; k < all.count; k++) {
            RowSet series = all.items[k];
            Period it = {INFINITY, -INFINITY};
            for (size_t i = 0; i < series.count; i++)
                it = (Period){fmin(it.first, times[series.items[i]]),
                              fmax(it.last, times[series.items[i]])};
            if (it.first <= it.last)
                add_period(periods, series_name(arena, timeline, series.items[0]), it);
        }
        model->periods = json_text(model->arena, periods, JSON_COMPACT | JSON_SORT_KEYS);
    }
    arena_free(arena);
}

RowSet rows_in_training_periods(Arena *arena, const Model *model, const Batch *batch)
{
    if (!has_dates(batch))
        return (RowSet){0};
    const Timeline *timeline = batch->timeline;
    const json_t *periods = periods_of(arena, model);
    LIST(uint32_t) within = {0};
    RowSets all = timeline_by_series(arena, timeline, timeline->order);
    for (size_t k = 0; k < all.count; k++) {
        RowSet series = all.items[k];
        const json_t *own = json_object_get(periods, series_name(arena, timeline, series.items[0]));
        for (size_t i = 0; i < series.count; i++) {
            double time = timeline->columns.time->numbers[series.items[i]];
            if (is_covered(own, (Period){time, time}))
                LIST_PUSH(arena, within, series.items[i]);
        }
    }
    return (RowSet){within.items, within.count};
}
