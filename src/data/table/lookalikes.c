#include "data/table/lookalikes.h"

#include <stdlib.h>

#include "base/keys.h"
#include "data/table/value.h"

enum { FEW_VALUES = 12, MOST_VERSIONS = 100, MINOR_LIMIT = 100 };

static bool is_named_for_versions(const Column *column)
{
    return name_has_word(column->field.name, "version ver release revision rev firmware section "
                                             "chapter clause code");
}

/* Reading a column again takes time, so most measurements are ruled out here.  Minor versions that
 * count up to 10 leave a value that ends in .1. */
bool could_be_versions(const Column *column, size_t row_count)
{
    const Field *field = &column->field;
    if (field->whole || field->minimum < 0)
        return false;
    bool is_named = is_named_for_versions(column);
    if (is_named && field->minimum < field->maximum)
        return true;
    double seen[MOST_VERSIONS];
    size_t count = 0;
    bool has_tenth = false;
    for (size_t row = 0; row < row_count; row++) {
        double value = column->numbers[row];
        size_t at = 0;
        while (at < count && seen[at] != value)
            at++;
        if (at < count || isnan(value))
            continue;
        double hundredths = (value - floor(value)) * 100, minor = round(hundredths);
        if (count == MOST_VERSIONS || fabs(hundredths - minor) > 1e-6 || (minor > 0 && minor < 10))
            return false;
        seen[count++] = value;
        has_tenth |= minor == 10;
    }
    return has_tenth && (count > 1 || is_named);
}

/* `scale` is 1 for such as 20240131, 100 if hours follow, and so on. */
static bool all_spell_dates(const Column *column, size_t row_count, double scale)
{
    for (size_t row = 0; row < row_count; row++) {
        double number = column->numbers[row];
        double date = scale < 1 ? 100 * number + 1 : scale > 1 ? floor(number / scale) : number;
        bool has_hour = scale <= 1 || fmod(floor(100 * number / scale), 100) <= 24;
        if (!isnan(number) && (!has_hour || !date_of_digits(date, &(CellValue){0})))
            return false;
    }
    return true;
}

const char *digits_date_format(const Column *column, size_t row_count)
{
    static const char *const formats[] = {"%Y%m", PLAIN_DIGITS_FORMAT, "%Y%m%d%H", "%Y%m%d%H%M",
                                          "%Y%m%d%H%M%S"};
    for (size_t i = 0; column->field.whole && i < COUNT_OF(formats); i++)
        if (all_spell_dates(column, row_count, pow(100, (double)i - 1)))
            return formats[i];
    return NULL;
}

bool spells_dates(const Column *column, size_t row_count)
{
    const char *name = column->field.name;
    return (strstr(name, "date") ||
            name_has_word(name, "date day dt dob birthday born ymd yyyymmdd time timestamp datum "
                                "fecha expiry")) &&
           all_spell_dates(column, row_count, 1);
}

double *values_of_labels(Arena *arena, const Table *table, size_t position, const Column *labels)
{
    double *values = ARENA_ARRAY(arena, double, labels->field.levels.count);
    for (size_t row = 0; row < table->row_count; row++)
        if (labels->codes[row] >= 0)
            values[labels->codes[row]] = table->columns[position].numbers[row];
    return values;
}

bool merges_labels(Arena *arena, const Table *table, size_t position, const Column *labels)
{
    Column values = {.numbers = values_of_labels(arena, table, position, labels)};
    KeyIndex seen = keys_new(arena, 0);
    size_t count = 0;
    for (uint32_t i = 0; i < (uint32_t)labels->field.levels.count; i++) {
        if (isnan(values.numbers[i]))
            continue;
        keys_add(seen, column_bits(&values, i));
        count++;
    }
    return keys_count(seen) < count;
}

/* The digits after a label's point, which are empty if it has none. */
static const char *minor_digits(const char *label)
{
    const char *point = strchr(label, '.');
    return point ? point + 1 : "";
}

/* Whether two levels differ only by a zero after other decimals, as 3.1 and 3.10 do, but not 3 and
 * 3.0.  Levels are sorted by value, so such twins are neighbours. */
static const char *const *find_twins(const Levels *levels)
{
    for (const char *const *name = levels->names; name + 1 < levels->names + levels->count;
         name++) {
        const char *minor = minor_digits(name[0]);
        size_t length = strlen(name[0]);
        if (minor[strspn(minor, "0")] && strncmp(name[0], name[1], length) == 0 &&
            strcmp(name[1] + length, "0") == 0)
            return name;
    }
    return NULL;
}

/* Minor versions count on from 9 to 10, 11 and 12, with no padding.  A measurement that is written
 * both as 1.1 and 1.10 has two decimals over its whole range. */
static bool count_like_versions(const Levels *levels)
{
    enum { WIDEST_STEP = 4 };
    bool seen[MINOR_LIMIT] = {0};
    for (int i = 0; i < levels->count; i++) {
        const char *minor = minor_digits(levels->names[i]);
        size_t length = strlen(minor);
        if (length > 2 || strspn(minor, "0123456789") < length || (length == 2 && *minor == '0'))
            return false;
        seen[strtol(minor, NULL, 10)] = true;
    }
    int last_short = 0, last_long = 10;
    for (int minor = 1; minor < MINOR_LIMIT; minor++) {
        if (!seen[minor])
            continue;
        if (minor > last_long + WIDEST_STEP)
            return false;
        *(minor < 10 ? &last_short : &last_long) = minor;
    }
    return 10 * last_short >= last_long + 10;
}

static bool holds_versions(const Table *table, const Column *labels, Diagnostics *diags)
{
    const char *const *twins = find_twins(&labels->field.levels);
    if (!twins)
        return false;
    if (is_named_for_versions(labels) || count_like_versions(&labels->field.levels))
        return true;
    if (labels->field.levels.count <= FEW_VALUES)
        diag_inform(
            diags, NO_SPAN,
            "%s: column `%s`: `%s` and `%s` are taken as one number; `category` in the `data` "
            "block keeps them apart",
            table->name, labels->field.name, twins[0], twins[1]);
    return false;
}

bool adopt_labels(Table *table, size_t position, const Column *labels, Diagnostics *diags)
{
    Column *column = &table->columns[position];
    if (labels->problem || !(column->may_merge_codes
                                 ? merges_labels(diags->arena, table, position, labels)
                                 : column->may_be_versions && holds_versions(table, labels, diags)))
        return false;
    diag_inform(diags, NO_SPAN,
                "%s: column `%s` is read as a category, since numbers would not tell its cells "
                "apart; `number` in the `data` block overrides that",
                table->name, column->field.name);
    *column = *labels;
    return true;
}

static double days_of(double digits)
{
    CellValue date = {.number = NAN};
    date_of_digits(digits, &date);
    return date.number;
}

void adopt_dates(Table *table, size_t position, Diagnostics *diags)
{
    Column *column = &table->columns[position];
    Field *field = &column->field;
    diag_inform(diags, NO_SPAN,
                "%s: column `%s` is read as dates, such as %.0f; `number` in the `data` block "
                "overrides that",
                table->name, field->name, field->maximum);
    for (size_t row = 0; row < table->row_count; row++)
        column->numbers[row] = days_of(column->numbers[row]);
    field->minimum = days_of(field->minimum);
    field->maximum = days_of(field->maximum);
    field->kind = KIND_DATE;
    field->has_date = true;
    field->reading = (Reading){true, .dates.digits = true};
    column_settle(column);
}

void column_settle(Column *column)
{
    column->may_be_respelt = column->may_merge_codes = false;
    column->may_be_versions = column->spells_dates = false;
}

bool table_adopt_lookalikes(Table *table, Diagnostics *diags)
{
    LIST(size_t) doubtful = {0};
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        if (!column->problem && column->spells_dates)
            adopt_dates(table, i, diags);
        else if (!column->problem && may_hide_labels(column))
            LIST_PUSH(diags->arena, doubtful, i);
    }
    if (doubtful.count == 0)
        return true;
    const Column *labels = table->format->as_text(table, doubtful.items, doubtful.count, diags);
    for (size_t i = 0; labels && i < doubtful.count; i++)
        adopt_labels(table, doubtful.items[i], &labels[i], diags);
    return labels;
}
