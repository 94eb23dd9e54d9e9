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

/* Empty if the series is not there. */
static Period period_named(const json_t *periods, const char *name)
{
    Period it;
    bool is_there = json_unpack(json_object_get(periods, name), "[FF]", &it.first, &it.last) == 0;
    return is_there ? it : (Period){INFINITY, -INFINITY};
}

/* Remove the first series from rows that are in the timeline's order, and return it. */
static RowSet take_series(const Timeline *timeline, RowSet *rows)
{
    size_t count = 1;
    while (count < rows->count &&
           timeline->ticks[rows->items[count]].series == timeline->ticks[rows->items[0]].series)
        count++;
    RowSet series = rows_part(*rows, 0, count);
    *rows = rows_part(*rows, count, rows->count);
    return series;
}

void model_add_periods(Model *model, const Table *table)
{
    Arena *arena = arena_new(model->arena);
    Batch batch = batch_of_table(arena, table, &model->columns);
    if (has_dates(&batch)) {
        const Timeline *timeline = batch.timeline;
        const double *times = timeline->columns.time->numbers;
        json_t *periods = periods_of(arena, model);
        RowSet rest = rows_with_targets(arena, &batch, &model->columns, timeline->order);
        while (rest.count > 0) {
            RowSet series = take_series(timeline, &rest);
            const char *name = series_name(arena, timeline, series.items[0]);
            Period it = period_named(periods, name);
            for (size_t i = 0; i < series.count; i++)
                it = (Period){fmin(it.first, times[series.items[i]]),
                              fmax(it.last, times[series.items[i]])};
            if (it.first <= it.last)
                json_put(periods, name, json_pack("[ff]", it.first, it.last));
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
    for (RowSet rest = timeline->order; rest.count > 0;) {
        RowSet series = take_series(timeline, &rest);
        Period it = period_named(periods, series_name(arena, timeline, series.items[0]));
        for (size_t i = 0; i < series.count; i++) {
            double time = timeline->columns.time->numbers[series.items[i]];
            if (time >= it.first && time <= it.last)
                LIST_PUSH(arena, within, series.items[i]);
        }
    }
    return (RowSet){within.items, within.count};
}
