/* Says how a model goes through its series. */
#include <string.h>

#include "data/table/step.h"
#include "data/table/time_units.h"
#include "tools/report/sections.h"

const char *row_noun(Arena *arena, const Model *model, const char *rows)
{
    if (!answers_for_windows(model->bound))
        return rows;
    return string_format(arena, "%.*swindow", (int)(strlen(rows) - strlen("row")), rows);
}

/* As in "1 hour" or "0.02"; NULL if each row is a step. */
static const char *step_text(Arena *arena, const Model *model)
{
    const Value *step = setting_value(model_settings(model), "step");
    if (!(model->bound->series->rhythm.step > 0))
        return NULL;
    if (!step->choice)
        return string_format(arena, "%g", step->number);
    static const struct {
        const char *name;
        double days;
    } units[] = {{"month", DAYS_IN_MONTH},
                 {"day", 1},
                 {"hour", 1.0 / 24},
                 {"minute", 1.0 / MINUTES_IN_DAY},
                 {"second", 1.0 / SECONDS_IN_DAY}};
    const Rhythm *rhythm = &model->bound->series->rhythm;
    const double nearly = 0.999;
    size_t at = 0;
    while (at + 1 < COUNT_OF(units) && rhythm->step < nearly * units[at].days)
        at++;
    const char *count = string_format(arena, "%.3g", rhythm->step / units[at].days);
    bool is_daily = units[at].days == 1;
    return string_format(arena, "%s %s%s%s%s", count,
                         rhythm->skips_weekends && is_daily ? "working " : "", units[at].name,
                         strcmp(count, "1") == 0 ? "" : "s",
                         rhythm->skips_weekends && !is_daily ? " on working days" : "");
}

const char *series_sentence(Arena *arena, const Model *model)
{
    const Series *series = model->bound->series;
    const Field *fields = model->columns.fields;
    Text text = {.arena = arena};
    text_add(&text, series->keys.count > 0 ? "Series: one for each " : "Series: one");
    for (size_t i = 0; i < series->keys.count; i++)
        text_addf(&text, "%s`%s`", list_separator(i, series->keys.count),
                  fields[series->keys.items[i]].name);
    const char *step = step_text(arena, model);
    if (series->time == NO_FIELD)
        text_add(&text, ", a step to a row");
    else if (step)
        text_addf(&text, ", in steps of %s along `%s`", step, fields[series->time].name);
    else
        text_addf(&text, ", a step to a row along `%s`", fields[series->time].name);
    return text_string(&text);
}

const char *rhythm_sentence(Arena *arena, const Model *model)
{
    const Series *series = model->bound->series;
    int season = model_settings(model)->series.season, hop = series->rhythm.hop;
    Text text = {.arena = arena};
    text_add(&text, "In steps:");
    if (series->horizon > 0)
        text_addf(&text, " horizon %d,", series->horizon);
    if (series->horizon > 0)
        text_addf(&text, season > 1 ? " season %d," : " no season,", season);
    if (series->window > 1)
        text_addf(&text, " window %d,", series->window);
    text_addf(&text, " hop %d; the first prediction comes at step %d", hop, series->rhythm.warmup);
    return text_string(&text);
}

json_t *with_series(Arena *arena, json_t *result, const Model *model)
{
    const Series *series = model->bound->series;
    if (!series)
        return result;
    const Field *fields = model->columns.fields;
    json_t *keys = json_array();
    for (size_t i = 0; i < series->keys.count; i++)
        json_push(keys, json_string(fields[series->keys.items[i]].name));
    int season = model_settings(model)->series.season;
    json_put(result, "series",
             json_pack("{so ss? ss? si si si si si}", "columns", keys, "time",
                       series->time == NO_FIELD ? NULL : fields[series->time].name, "step",
                       step_text(arena, model), "window", series->window, "hop", series->rhythm.hop,
                       "season", season > 1 ? season : 1, "horizon", series->horizon, "warmup",
                       series->rhythm.warmup));
    return result;
}
