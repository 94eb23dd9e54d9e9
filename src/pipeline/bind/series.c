/* Binds the settings of series, and gives each forecast a column of its target's later values. */
#include "language/stages/series.h"
#include "data/table/ahead.h"
#include "data/table/lookalikes.h"
#include "data/table/step.h"
#include "pipeline/bind/binder.h"
#include "runtime/counts.h"

static bool any_line(const Lines *lines, bool (*holds)(const Line *line))
{
    for (size_t i = 0; i < lines->count; i++)
        if (holds(&lines->items[i]))
            return true;
    return false;
}

static bool is_forecast(const Line *line)
{
    return line_forecast(line) != NULL;
}

/* As numbers, 20240131 and 202412 would be followed by long pauses. */
static bool settle_time(Binder *binder, size_t position, Span span)
{
    Table *table = binder->table;
    const Column *column = &table->columns[position];
    if (column->field.kind != KIND_NUMBER || column->field.declared)
        return true;
    const char *format = digits_date_format(column, table->row_count);
    if (format && strcmp(format, PLAIN_DIGITS_FORMAT) == 0) {
        adopt_dates(table, position, binder->diags);
        binder->columns[position] = field_of_column(table, position);
    } else if (format) {
        diag_help(diag_error(binder->diags, span, "`%s` looks like dates, such as %.0f",
                             column->field.name, column->field.maximum),
                  "write `dates = \"%s\"` in `data` if it is, or list it under `number` there",
                  format);
        return false;
    }
    return true;
}

bool bind_series_columns(Binder *binder, BoundProgram *bound)
{
    const Program *program = binder->program;
    const SeriesSettings *settings = &program->settings.series;
    if (!settings->keys && !settings->time && !settings->window && settings->hop == 1 &&
        !any_line(&program->inputs, line_recalls) && !any_line(&program->outputs, is_forecast))
        return true;

    Series *series = ARENA_NEW(binder->arena, Series);
    bound->series = series;
    size_t count = 0, column = 0;
    const Value *keys = settings->keys ? value_items(settings->keys, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        if (!bind_labels(binder, &keys[i], &column))
            return false;
        LIST_PUSH(binder->arena, series->keys, (int)column);
    }
    bool sound = bind_setting(binder, settings->time, KIND_DATE | KIND_NUMBER,
                              "a time is a date or a number", &column);
    series->time = settings->time ? (int)column : NO_FIELD;
    return sound &&
           (!settings->time || !binder->table || settle_time(binder, column, settings->time->span));
}

static bool check_step(const Binder *binder, const BoundProgram *bound)
{
    const Settings *settings = &bound->program.settings;
    int time = bound->series->time;
    Span span = setting_value(settings, "step")->span;
    if (!(settings->series.step > 0))
        return true;
    if (time == NO_FIELD)
        diag_help(diag_error(binder->diags, span, "`step` needs a `time` to be counted in"),
                  "name one in `data`, or leave `step` out");
    else if (settings->series.step_has_unit != (binder->columns[time].kind == KIND_DATE))
        diag_help(diag_error(binder->diags, span, "this step does not suit `%s`, which is a %s",
                             binder->columns[time].name, kind_name(binder->columns[time].kind)),
                  settings->series.step_has_unit ? "give a plain number, in that column's unit"
                                                 : "give its unit, as in `hours(1)`");
    else
        return true;
    return false;
}

/* What the table shows is written into the settings, and so is saved with the model. */
static void find_unstated(const Binder *binder, BoundProgram *bound, SeriesColumns columns,
                          bool forecasts)
{
    Settings *settings = &bound->program.settings;
    bool lacks_step = columns.time && isnan(settings->series.step);
    if (!lacks_step && (!forecasts || settings->series.season))
        return;
    Spacing spacing = spacing_find(binder->arena, binder->table, columns);
    if (lacks_step) {
        *settings =
            settings_with_step(binder->arena, settings, spacing.step,
                               columns.time->field.kind == KIND_DATE, spacing.skips_weekends);
        if (spacing.is_irregular)
            diag_inform(binder->diags, NO_SPAN,
                        "the times in `%s` keep no regular step, so each row counts as one",
                        columns.time->field.name);
    }
    if (!forecasts || settings->series.season)
        return;
    double day = columns.time ? units_in_day(&columns.time->field) : 0;
    bool has_dates = day > 0;
    int season = has_dates ? season_of_dates((Spacing){settings->series.step / day,
                                                       settings->series.skips_weekends,
                                                       .span = spacing.span / day})
                           : 1;
    if (!has_dates)
        diag_help(diag_inform(binder->diags, NO_SPAN,
                              "`time` in `data` names no dates, so the forecast assumes no season"),
                  "if the series repeat, say after how many steps with `season` in `data`");
    *settings =
        settings_with(binder->arena, settings, "season", (Value){VALUE_NUMBER, .number = season});
}

static Rhythm rhythm_of(const SeriesSettings *settings, int window, bool forecasts)
{
    return (Rhythm){isnan(settings->step) ? 0 : settings->step, settings->skips_weekends,
                    LARGER(window, forecasts ? settings->season : 1), settings->hop,
                    .longest_pause = window > 1 && !forecasts ? window / 2 : INT32_MAX};
}

static bool have_same_columns(SeriesColumns a, SeriesColumns b)
{
    bool same = a.keys.count == b.keys.count && !a.time == !b.time &&
                (!a.time || a.time->numbers == b.time->numbers);
    for (size_t i = 0; same && i < a.keys.count; i++)
        same = a.keys.items[i] == b.keys.items[i];
    return same;
}

/* The rows of a study are split once, so its trials must all have the same answers due. */
static bool suits_timeline(const Binder *binder, const Rhythm *wanted, SeriesColumns columns)
{
    const Timeline *timeline = binder->table->timeline;
    const Rhythm *set = &timeline->rhythm;
    const char *change =
        !have_same_columns(timeline->columns, columns) ? "`series` or `time`"
        : set->hop != wanted->hop                      ? "`hop`"
        : set->step != wanted->step || set->skips_weekends != wanted->skips_weekends ? "`step`"
                                                                                     : NULL;
    if (change)
        diag_help(diag_error(binder->diags, NO_SPAN, "a search can't change %s", change),
                  "compare separate runs instead");
    else if (set->warmup < wanted->warmup)
        diag_help(
            diag_error(binder->diags, NO_SPAN, "a search can't lengthen a window or a season"),
            "start it from the longest");
    return !change && set->warmup >= wanted->warmup;
}

/* The position of the column of values so many steps later than one.  That is added if need be,
 * unless the table `is_shared` with a program that was bound to it earlier. */
static int later_column(Binder *binder, int column, int steps, bool is_shared, Span span)
{
    const char *name = ahead_name(binder->arena, binder->columns[column].name, steps);
    for (size_t i = 0; i < binder->column_count; i++) {
        if (strcmp(binder->columns[i].name, name) != 0)
            continue;
        if (binder->table && !binder->columns[i].ahead) {
            diag_help(diag_error(binder->diags, span, "%s has a column `%s` already",
                                 binder->table->name, name),
                      "rename it, since the forecast takes that name");
            return NO_FIELD;
        }
        binder->columns[i].ahead = steps;
        return (int)i;
    }
    if (!binder->table)
        return binder_find_column(binder, name, span);
    if (is_shared) {
        diag_help(diag_error(binder->diags, span, "a search can't change what is forecast"),
                  "errors at different horizons can't be compared; list them all, as in "
                  "`ahead([1, 24])`");
        return NO_FIELD;
    }

    size_t position = table_add_ahead(binder->arena, binder->table, (size_t)column, steps, name);
    LIST(Field) fields = {binder->columns, .count = binder->column_count};
    LIST_PUSH(binder->arena, fields, field_of_column(binder->table, position));
    binder->columns = fields.items;
    return (int)binder->column_count++;
}

/* One line for each of a forecast's steps, whose fields are the later columns. */
static bool add_forecasts(Binder *binder, const Line *line, bool is_shared, Series *series,
                          Lines *lines)
{
    Arena *arena = binder->arena;
    const Call *ahead = line_forecast(line);
    size_t count;
    const Value *steps = value_items(&ahead->arguments[0], &count);
    for (size_t i = 0; i < count; i++) {
        Line one = *line;
        int *fields = ARENA_ARRAY(arena, int, line->selectors.count);
        for (size_t k = 0; k < line->selectors.count; k++)
            if ((fields[k] = later_column(binder, line->fields[k], (int)steps[i].number, is_shared,
                                          ahead->span)) == NO_FIELD)
                return false;
        one.fields = fields;
        one.present = line->fields;

        Value *argument = ARENA_COPY(arena, Value, ahead->arguments, 1);
        if (argument->kind == VALUE_LIST) {
            argument->list.items += i;
            argument->list.count = 1;
        }
        Call call = {ahead->signature, ahead->span, argument};
        one.stages = (Pipeline){0};
        for (size_t k = 0; k < line->stages.count; k++)
            LIST_PUSH(arena, one.stages,
                      line->stages.items[k] == ahead ? ARENA_COPY(arena, Call, &call, 1)
                                                     : line->stages.items[k]);
        LIST_PUSH(arena, *lines, one);
        series->horizon = LARGER(series->horizon, (int)steps[i].number);
    }
    return true;
}

/* In use, a target's past is known only to a forecast.  Anything else is there to supply it. */
static bool check_pasts(const Binder *binder, const Lines *inputs, const Lines *outputs)
{
    bool *is_target = ARENA_ARRAY(binder->arena, bool, binder->column_count);
    lines_mark_fields(outputs, is_target);
    for (size_t i = 0; i < inputs->count; i++) {
        const Line *line = &inputs->items[i];
        for (size_t k = 0; k < line->selectors.count && line_recalls(line); k++) {
            if (!is_target[line->fields[k]])
                continue;
            diag_help(diag_error(binder->diags, line->selectors.items[k].span,
                                 "`%s` is to be predicted, and only a forecast may read its past",
                                 line->selectors.items[k].name),
                      "to predict its next value from its past, put `ahead(1)` in `outputs`");
            return false;
        }
    }
    return true;
}

bool bind_series_lines(Binder *binder, BoundProgram *bound, const Lines *inputs, Lines *outputs)
{
    Series *series = (Series *)bound->series;
    const SeriesSettings *settings = &bound->program.settings.series;
    bool forecasts = any_line(outputs, is_forecast);
    if (!check_step(binder, bound))
        return false;
    SeriesColumns columns = {0};
    if (binder->table) {
        columns = series_columns(binder->arena, series, binder->columns, binder->table);
        find_unstated(binder, bound, columns, forecasts);
    }
    series->window = LARGER(settings->window, 1);
    for (size_t i = 0; i < inputs->count; i++)
        series->window = LARGER(series->window, line_warmup(&inputs->items[i]));
    series->rhythm = rhythm_of(settings, series->window, forecasts);
    Table *table = binder->table;
    bool is_shared = table && table->timeline;
    if (table && !is_shared)
        table->timeline =
            timeline_of_table(binder->arena, table, columns, series->rhythm, binder->diags);
    if (table && (!table->timeline || !suits_timeline(binder, &series->rhythm, columns)))
        return false;

    Lines lines = {0};
    for (size_t i = 0; i < outputs->count; i++) {
        if (!is_forecast(&outputs->items[i]))
            LIST_PUSH(binder->arena, lines, outputs->items[i]);
        else if (!add_forecasts(binder, &outputs->items[i], is_shared, series, &lines))
            return false;
    }
    *outputs = lines;
    bound->columns.fields = binder->columns;
    bound->columns.count = (int)binder->column_count;
    return check_pasts(binder, inputs, outputs);
}

SeriesColumns series_columns(Arena *arena, const Series *series, const Field *fields,
                             const Table *table)
{
    SeriesColumns columns = {0};
    for (size_t i = 0; i < series->keys.count; i++)
        LIST_PUSH(arena, columns.keys, fields[series->keys.items[i]].column);
    if (series->time != NO_FIELD)
        columns.time = &table->columns[fields[series->time].column];
    return columns;
}

bool bound_follows_level(const BoundProgram *bound, int field)
{
    const Lines *lines = &bound->program.outputs;
    for (const Line *line = lines->items; line < lines->items + lines->count; line++)
        for (size_t i = 0; line->present && i < line->selectors.count; i++)
            if (line->present[i] == field && line_recalls(line))
                return true;
    return false;
}
