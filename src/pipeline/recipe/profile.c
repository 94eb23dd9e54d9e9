#include "pipeline/recipe/profile.h"

#include "base/order.h"
#include "language/stages/monotone.h"
#include "pipeline/split/structure.h"
#include "runtime/counts.h"

enum {
    MOST_ONEHOT_LEVELS = 32,
    DAYS_IN_YEAR = 366,
    DAYS_IN_TWO_WEEKS = 14,
    LEAST_ROWS_IN_BUSY_DAY = 5,
    LEAST_CODES = 17, /* sines can tell fewer values apart */
    LEAST_ROWS_FOR_CODE = 100,
    SAMPLE_ROWS = 200000,
};

/* How many of the table's rows each profiled one stands for. */
static double row_worth(const Profile *profile)
{
    return (double)profile->table->row_count / (double)profile->rows.count;
}

static bool holds_codes(Arena *parent, const Profile *profile, const Column *column)
{
    if (profile->table->row_count < (size_t)LEAST_CODES * LEAST_ROWS_FOR_CODE)
        return false;
    Arena *arena = arena_new(parent);
    size_t count = SMALLER(profile->rows.count, SAMPLE_ROWS);
    double *values = ARENA_ARRAY(arena, double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = column->numbers[profile->rows.items[i * profile->rows.count / count]];
    count = drop_missing(values, count);
    size_t distinct = sort_distinct(values, count);
    arena_free(arena);
    return distinct >= LEAST_CODES &&
           (double)count * row_worth(profile) >= (double)distinct * LEAST_ROWS_FOR_CODE;
}

static bool has_many_levels(Arena *parent, const Profile *profile, const Column *column)
{
    Arena *arena = arena_new(parent);
    bool *seen = ARENA_ARRAY(arena, bool, column->field.levels.count);
    size_t count = 0;
    for (size_t i = 0; i < profile->rows.count && count <= MOST_ONEHOT_LEVELS; i++) {
        int32_t code = column->codes[profile->rows.items[i]];
        if (code >= 0 && !seen[code]) {
            seen[code] = true;
            count++;
        }
    }
    arena_free(arena);
    return count > MOST_ONEHOT_LEVELS;
}

static void judge_date(const Profile *profile, const Column *column, NumberFacts facts,
                       bool joins[GROUP_COUNT])
{
    double days = facts.maximum - facts.minimum;
    double rows = (double)facts.count * row_worth(profile);
    joins[GROUP_DATES] = column->field.has_date;
    joins[GROUP_TIMES] = column->field.has_time;
    joins[GROUP_YEARS] = days > DAYS_IN_YEAR;
    joins[GROUP_WEEKS] = days > DAYS_IN_TWO_WEEKS;
    joins[GROUP_BUSY_DAYS] = joins[GROUP_WEEKS] && rows >= LEAST_ROWS_IN_BUSY_DAY * days;
}

/* Note a column's missing-value codes, and return it as a table of its real values. */
static const Table *real_values(Arena *arena, const Profile *profile, size_t position)
{
    ColumnScreens *it = &profile->screens[position];
    const Table *values = table_screened(arena, profile->table, position,
                                         it->line ? line_screen(arena, it->line) : NULL);
    it->codes = find_sentinels(values, 0, &profile->rows);
    Screen others = {.low = it->codes.low, .high = it->codes.high};
    return it->codes.count ? table_screened(arena, values, 0, &others) : values;
}

/* Put a column in its groups. */
static void profile_column(Arena *arena, Profile *profile, size_t position)
{
    const Column *column = &profile->table->columns[position];
    bool joins[GROUP_COUNT] = {0};
    if (column->field.kind == KIND_CATEGORY) {
        joins[has_many_levels(arena, profile, column) ? GROUP_LARGE_CATEGORIES : GROUP_CATEGORIES] =
            true;
    } else if (column->field.kind == KIND_PROSE) {
        joins[GROUP_TEXTS] = true;
    } else if (is_checkbox(&column->field)) {
        joins[GROUP_FLAGS] = profile->screens[position].is_checkbox = true;
    } else {
        const Table *values = real_values(arena, profile, position);
        NumberFacts facts = number_facts(values, 0, &profile->rows);
        joins[GROUP_GAPPY] = facts.count < profile->rows.count;
        if (column->field.kind == KIND_DATE)
            judge_date(profile, column, facts, joins);
        else
            joins[facts.is_binary ? GROUP_FLAGS : GROUP_NUMBERS] = true;
        joins[GROUP_CODES] = joins[GROUP_NUMBERS] && facts.whole &&
                             profile->groups[GROUP_NUMBERS].count < MOST_TELLING_NUMBERS &&
                             holds_codes(arena, profile, values->columns);
    }

    for (ColumnGroup group = 0; group < GROUP_COUNT; group++)
        if (joins[group])
            LIST_PUSH(arena, profile->groups[group], position);
}

static bool changes_along_series(const Table *table, size_t position)
{
    const Column *column = &table->columns[position];
    RowSet order = table->timeline->order;
    double before = NAN;
    for (size_t i = 0; i < order.count; i++) {
        double value = column_value(column, order.items[i]);
        if (table->timeline->ticks[order.items[i]].known > 1 && islessgreater(value, before))
            return true;
        before = isnan(value) && table->timeline->ticks[order.items[i]].known > 1 ? before : value;
    }
    return false;
}

/* Takes from the wanted columns those that have lines of their own in the recipe for series: the
 * channels, and a forecast's own columns.  It drops those that only name a series' subject. */
static void take_series(Arena *arena, Profile *profile, const BoundProgram *own, bool *is_wanted,
                        bool *is_used)
{
    const Lines *outputs = &own->program.outputs;
    for (const Line *line = outputs->items; line < outputs->items + outputs->count; line++) {
        for (size_t i = 0; line->present && i < line->selectors.count; i++) {
            is_wanted[line->present[i]] = false;
            is_used[line->present[i]] = true;
        }
    }
    series_mark_fields(own->series, is_used);
    if (!own->series->horizon && !own->program.settings.series.window)
        return;
    for (size_t i = 0; i < profile->table->column_count; i++) {
        const Field *field = &profile->table->columns[i].field;
        if (!is_wanted[i])
            continue;
        if (!changes_along_series(profile->table, i)) {
            is_wanted[i] = !names_subject(field);
        } else if (field->kind == KIND_NUMBER) {
            real_values(arena, profile, i);
            LIST_PUSH(arena, profile->groups[GROUP_CHANNELS], i);
            is_wanted[i] = false;
            is_used[i] = true;
        }
    }
}

static bool names_groups(const SplitRule *rule, size_t position)
{
    return rule->groups.count == 1 && rule->groups.items[0] == position;
}

/* Whether the rows to predict will have values that training lacks, as for a recording's number or
 * a batch's label.  In time, the validation rows show that. */
static bool will_be_new(Arena *parent, const Dataset *data, const Split *split, size_t position)
{
    const double nearly_all = 0.9;
    const Column *column = &data->table->columns[position];
    if (names_groups(&data->rule, position))
        return data->rule.ignores_groups;
    if (!splits_in_time(&data->rule) || column->field.kind != KIND_CATEGORY)
        return false;
    Arena *arena = arena_new(parent);
    size_t count = rows_with_new_values(arena, column, split->train, split->validation).count;
    arena_free(arena);
    return (double)count > nearly_all * (double)split->validation.count;
}

/* They are of use only together, so the recipe must have them all, and as they are. */
static void take_clock_parts(Arena *arena, Profile *profile, bool *is_wanted, bool *is_used)
{
    const SplitRule *rule = &profile->rule;
    if (rule->kind != SPLIT_TIME || rule->groups.count == 0)
        return;
    ColumnList parts = {0};
    for (size_t i = 0; i <= rule->groups.count; i++) {
        size_t column = i == 0 ? rule->clock : rule->groups.items[i - 1];
        const Field *field = &profile->table->columns[column].field;
        bool is_constant = field->minimum == field->maximum; /* so far, as a year may be */
        if (!(is_wanted[column] || is_constant) || profile->screens[column].line ||
            find_sentinels(profile->table, column, &profile->rows).count > 0)
            return;
        LIST_PUSH(arena, parts, column);
    }
    for (size_t i = 0; i < parts.count; i++) {
        is_wanted[parts.items[i]] = false;
        is_used[parts.items[i]] = true;
    }
    profile->groups[GROUP_CLOCK_PARTS] = parts;
}

/* A gap in a monotone column becomes its median, so the network must be told of it. */
static void flag_monotone_gaps(Arena *arena, Profile *profile, const Lines *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        const Line *line = &lines->items[i];
        for (size_t k = 0; line_monotone(line) && k < line->selectors.count; k++) {
            size_t column = (size_t)line->fields[k];
            if (profile->table->columns[column].field.kind != KIND_CATEGORY &&
                number_facts(profile->table, column, &profile->rows).count < profile->rows.count)
                LIST_PUSH(arena, profile->groups[GROUP_GAPPY], column);
        }
    }
}

Profile profile_rows(Arena *arena, const BoundProgram *own, const Dataset *data, const Split *split)
{
    const Table *table = data->table;
    bool *is_wanted = ARENA_ARRAY(arena, bool, table->column_count);
    bool *is_used = ARENA_ARRAY(arena, bool, table->column_count);
    lines_mark_fields(&own->for_recipe, is_wanted);
    lines_mark_fields(&own->program.inputs, is_used);
    lines_mark_fields(&own->program.outputs, is_used);
    mark_exposures(own, is_used);

    /* One input must stay, however little it can tell. */
    size_t left = own->program.inputs.count;
    for (size_t i = 0; i < table->column_count; i++)
        left += is_wanted[i];

    Profile profile = {table, rows_without(arena, data->rows, split->test), .rule = data->rule};
    if (own->series)
        profile.rows = rows_joined(arena, split->train, split->validation);
    profile.example_count = own->series ? data->rows.count : table->row_count;
    profile.screens = ARENA_ARRAY(arena, ColumnScreens, table->column_count);
    for (size_t i = 0; i < own->for_recipe.count; i++) {
        const Line *line = &own->for_recipe.items[i];
        for (size_t k = 0; k < line->selectors.count && line->stages.count > 0; k++)
            profile.screens[line->fields[k]].line = line;
    }
    take_clock_parts(arena, &profile, is_wanted, is_used);
    if (own->series)
        take_series(arena, &profile, own, is_wanted, is_used);
    flag_monotone_gaps(arena, &profile, &own->program.inputs);
    unsigned kinds = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        if (is_wanted[i] && left > 1 && will_be_new(arena, data, split, i)) {
            is_wanted[i] = false;
            left--;
        }
        if (is_wanted[i] && data->rule.kind == SPLIT_KEY && names_groups(&data->rule, i) &&
            table->columns[i].field.kind != KIND_PROSE)
            LIST_PUSH(arena, profile.groups[GROUP_KEYS], i);
        else if (is_wanted[i])
            profile_column(arena, &profile, i);
        else if (!is_used[i])
            LIST_PUSH(arena, profile.groups[GROUP_UNUSED], i);
        if ((is_wanted[i] || is_used[i]) && !own->columns.fields[i].is_target)
            kinds |= table->columns[i].field.kind;
    }
    profile.has_only_text = kinds == KIND_PROSE && !own->series;
    return profile;
}
