/* Reads columns again as text where a program takes their cells for labels.
 *
 * 1, 2 and 3+ are faulty as numbers, but sound as labels.  007 and 7 are one number, but two
 * labels. Otherwise numbers serve as their own levels, and the column stays one of numbers.
 * Numbers such as 20240131 become dates here too, unless the program has another use for them. */
#include <math.h>

#include "data/table/arrays.h"
#include "data/table/lookalikes.h"
#include "pipeline/bind/binder.h"

/* How the lines use a column; a bit for each way. */
enum {
    AS_LABELS = 1,  /* a stage takes it as a category, perhaps once its gaps are filled */
    AS_LEVELS = 2,  /* the first stage does so */
    AS_IT_IS = 4,   /* no stage says what it is */
    AS_NUMBERS = 8, /* anything else */
    AS_TARGET = 16,
    AS_DATES = 32, /* the first stage takes nothing else */
};

static unsigned use_of(const Line *line)
{
    for (size_t i = 0; !line->formula && i < line->stages.count; i++) {
        const Call *call = line->stages.items[i];
        if (call_has(call, TRAIT_IMPUTES))
            continue;
        if (call_has(call, TRAIT_LOSS))
            return AS_IT_IS;
        if (stage_of(call)->takes == KIND_DATE)
            return i == 0 ? AS_DATES : AS_NUMBERS;
        if (!(stage_of(call)->takes & KIND_CATEGORY))
            return AS_NUMBERS;
        return AS_LABELS | (i > 0 ? AS_IT_IS : stage_of(call)->gives == KIND_SLOT ? AS_LEVELS : 0);
    }
    return line->formula || line->stages.count ? AS_NUMBERS : AS_IT_IS;
}

static void add_uses(const Lines *lines, unsigned role, unsigned *uses)
{
    for (const Line *line = lines->items; line != lines->items + lines->count; line++)
        for (size_t k = 0; k < line->selectors.count; k++)
            uses[line->fields[k]] |= use_of(line) | role;
}

static void add_keys(const Table *table, const Value *names, unsigned *uses)
{
    size_t count = 0;
    const Value *keys = names ? value_items(names, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        uses[table_find_column(table, keys[i].text)] |= AS_LEVELS;
}

static bool predicts_labels(const Table *table, size_t position, unsigned use)
{
    return use & AS_TARGET && (use & AS_LEVELS || number_facts(table, position, NULL).is_binary);
}

/* Months such as 01/2019 are labels to a program that codes them so, and never takes their days. */
static bool labels_months(const Column *column, unsigned use)
{
    return column->field.kind == KIND_DATE && column->field.reading.dates.format &&
           use & AS_LABELS && use & (AS_LEVELS | AS_IT_IS) && !(use & (AS_DATES | AS_NUMBERS));
}

static bool is_worth_reading(const Table *table, size_t position, unsigned use)
{
    const Column *column = &table->columns[position];
    if (column->field.declared || column->field.kind & (KIND_CATEGORY | KIND_PROSE))
        return false;
    if (column->problem)
        return use & AS_LABELS;
    if (labels_months(column, use))
        return true;
    if (use & AS_NUMBERS || !(use & (AS_LEVELS | AS_IT_IS)))
        return false;
    return may_hide_labels(column) ||
           (column->may_be_respelt && (use & AS_LEVELS || predicts_labels(table, position, use)));
}

/* Whether the column's numbers lose something that `labels`, its cells as text, have. */
static bool loses_spellings(Arena *arena, const Table *table, size_t position, const Column *labels,
                            unsigned use)
{
    const Column *column = &table->columns[position];
    const Levels *levels = &labels->field.levels;
    if (merges_labels(arena, table, position, labels))
        return use & AS_LEVELS;
    const double *values = values_of_labels(arena, table, position, labels);
    bool respelt = false;
    for (int i = 0; i < levels->count; i++) {
        const char *label = number_as_label(values[i], (char[NUMBER_ROOM + 1]){0});
        respelt |= !label || strcmp(label, levels->names[i]) != 0;
    }
    bool rounded = fmax(-column->field.minimum, column->field.maximum) >= 0x1p53;
    return respelt && (predicts_labels(table, position, use) || (rounded && use & AS_LEVELS));
}

static bool wants_dates(const Table *table, size_t position, unsigned use)
{
    const Column *column = &table->columns[position];
    return column->spells_dates && !column->problem && use & (AS_IT_IS | AS_DATES) &&
           !(use & (AS_NUMBERS | AS_LABELS | AS_LEVELS)) && !predicts_labels(table, position, use);
}

bool reread_labels(Binder *binder, const Lines *inputs, const Lines *outputs)
{
    Table *table = binder->table;
    unsigned *uses = ARENA_ARRAY(binder->arena, unsigned, binder->column_count);
    add_uses(inputs, 0, uses);
    add_uses(outputs, AS_TARGET, uses);
    add_keys(table, binder->program->settings.groups, uses);
    add_keys(table, binder->program->settings.series.keys, uses);
    if (binder->program->settings.weighting == WEIGHTING_COLUMN)
        uses[table_find_column(table, setting_value(&binder->program->settings, "weight")->text)] |=
            AS_NUMBERS;

    LIST(size_t) doubtful = {0};
    for (size_t i = 0; i < binder->column_count; i++) {
        if (wants_dates(table, i, uses[i])) {
            adopt_dates(table, i, binder->diags);
            binder->columns[i] = field_of_column(table, i);
        } else if (is_worth_reading(table, i, uses[i])) {
            LIST_PUSH(binder->arena, doubtful, i);
        }
    }
    if (doubtful.count == 0 || !table_can_respell(table))
        return true;
    const Column *labels =
        table->format->as_text(table, doubtful.items, doubtful.count, binder->diags);
    for (size_t i = 0; labels && i < doubtful.count; i++) {
        size_t position = doubtful.items[i];
        Column *column = &table->columns[position];
        bool adopted = !column->problem && uses[position] & AS_IT_IS &&
                       adopt_labels(table, position, &labels[i], binder->diags);
        if (!adopted && (column->problem || labels_months(column, uses[position]) ||
                         (!labels[i].problem && loses_spellings(binder->arena, table, position,
                                                                &labels[i], uses[position]))))
            *column = labels[i];
        column_settle(column);
        binder->columns[position] = field_of_column(table, position);
    }
    return labels;
}
