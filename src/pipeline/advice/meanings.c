/* Numbers that may mean something other than an amount: a place on a circle, or a class. */
#include <math.h>
#include <string.h>

#include "base/order.h"
#include "data/table/cell_text.h"
#include "language/syntax/print.h"
#include "pipeline/advice/adviser.h"

enum { SECTORS = 6, LEAST_ROWS_UNNAMED = 100, MOST_CLASSES = 20, LEAST_ROWS_IN_CLASS = 5 };

typedef struct {
    const char *what;
    double period;
    const char *words; /* any of which in its name speaks for it */

    /* With no such name, it takes values that fill the circle to within this.  0 for never. */
    double slack;
} Cycle;

static const Cycle cycles[] = {
    {"an angle in degrees", 360,
     "angle azimuth bearing deg degree degrees dir direction heading hue phase wd winddir", 2},
    {"an angle in radians", 2 * M_PI, "angle azimuth bearing heading phase rad radians theta", 0},
    {"an hour of the day", 24, "hour hr hourofday hod", 1},
};

/* Whether no sector is nearly empty, as the top end of a count would be. */
static bool fills_circle(const Adviser *adviser, const Column *column, double period)
{
    size_t rows[SECTORS] = {0};
    for (size_t i = 0; i < adviser->sample.count; i++) {
        double value = column->numbers[adviser->sample.items[i]];
        if (!isnan(value))
            rows[(int)fmin((value - column->field.minimum) / period * SECTORS, SECTORS - 1)]++;
    }
    for (int sector = 0; sector < SECTORS; sector++)
        if (3 * rows[sector] * SECTORS < adviser->sample.count)
            return false;
    return adviser->sample.count >= LEAST_ROWS_UNNAMED;
}

/* Its ends must nearly meet: a column that covers part of the circle loses nothing as a number. */
static bool looks_like(const Adviser *adviser, const Column *column, const Cycle *cycle)
{
    const double least_share = 0.9;
    const double rounding = 1.001;
    double period = cycle->period;
    double range = column->field.maximum - column->field.minimum;
    if (range < least_share * period || range > rounding * period ||
        column->field.minimum < -rounding * period / 2 || column->field.maximum > rounding * period)
        return false;
    return name_has_word(column->field.name, cycle->words) ||
           (cycle->slack > 0 && column->field.minimum >= 0 && range >= period - cycle->slack &&
            (column->field.whole || cycle->slack > 1) && fills_circle(adviser, column, period));
}

/* Whether the line only shifts and stretches its columns, which leaves a circle's ends apart. */
static bool is_plain(const Line *line)
{
    bool plain = !line->formula;
    for (size_t i = 0; i < line->stages.count; i++)
        plain &= call_has(line->stages.items[i], TRAIT_KEEPS_ORDER);
    return plain;
}

void advise_on_cycles(const Adviser *adviser)
{
    const Program *program = adviser->program;
    const Lines *lines = &program->inputs;
    bool *settled = ARENA_ARRAY(adviser->arena, bool, adviser->model->columns.count);
    for (const Line *line = lines->items; line < lines->items + lines->count; line++)
        for (size_t i = 0, count = is_plain(line) ? 0 : line->selectors.count; i < count; i++)
            settled[line->fields[i]] = true;

    SharedWarning warnings[COUNT_OF(cycles)] = {0};
    for (const Line *line = lines->items; line < lines->items + lines->count; line++) {
        for (size_t i = 0; i < line->selectors.count; i++) {
            const Field *field = &adviser->model->columns.fields[line->fields[i]];
            const Column *column = &adviser->input.data->table->columns[field->column];
            Span place =
                written_or(program, column_place(program, line, i), network_place(program));
            for (size_t k = 0; k < COUNT_OF(cycles) && !settled[line->fields[i]]; k++) {
                if (field->kind != KIND_NUMBER || !looks_like(adviser, column, &cycles[k]) ||
                    !warning_add(&warnings[k], field->name, place))
                    continue;
                warnings[k].diag = diag_warning(
                    adviser->diags, place, "`%s` looks like %s, but here %.4g is far from %.4g",
                    field->name, cycles[k].what, column->field.maximum, column->field.minimum);
                diag_help(warnings[k].diag, "join its ends in `inputs`: `%s | cyclic(%s)`",
                          name_in_program(adviser->arena, field->name),
                          cycles[k].period == 2 * M_PI
                              ? "2 * pi"
                              : string_format(adviser->arena, "%.0f", cycles[k].period));
            }
            settled[line->fields[i]] = true;
        }
    }
    for (size_t k = 0; k < COUNT_OF(cycles); k++)
        warning_end(&warnings[k]);
}

/* Counts and ratings are as common as numbered classes, and do well as amounts.  So only a name
 * that speaks of classes makes this a warning. */
void advise_on_whole_targets(const Adviser *adviser)
{
    const Model *model = adviser->model;
    double *values = ARENA_ARRAY(adviser->arena, double, adviser->sample.count);
    static const char class_words[] = "cat category class classes cluster code digit group id "
                                      "kind label labels species state status type";
    SharedWarning warnings[2] = {0};
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++) {
        const Line *line = head->line;
        for (size_t i = 0; i < line->selectors.count && is_bare(line) && head->type == &number_head;
             i++) {
            const Field *field = &adviser->model->columns.fields[line->fields[i]];
            const Column *column = &adviser->input.data->table->columns[field->column];
            if (field->kind != KIND_NUMBER || !column->field.whole)
                continue;
            batch_read(&adviser->batch, line->fields[i], adviser->sample, values, 1);
            size_t rows = drop_missing(values, adviser->sample.count);
            size_t count = sort_distinct(values, rows);
            Span place = column_place(adviser->program, line, i);
            bool is_likely = name_has_word(field->name, class_words);
            SharedWarning *warning = &warnings[is_likely];
            if (count < 3 || count > MOST_CLASSES || rows < LEAST_ROWS_IN_CLASS * count ||
                (!is_likely && offer_for_target(adviser->arena, adviser->input.data->table,
                                                field->column, adviser->input.split.train)
                                   .line) ||
                !warning_add(warning, field->name, place))
                continue;
            const char *name = name_in_program(adviser->arena, field->name);
            warning->diag = (is_likely ? diag_warning : diag_inform)(
                adviser->diags, place,
                "`%s` is predicted by regression, but it has only a few whole values, from %.0f to "
                "%.0f, which may be classes",
                field->name, column->field.minimum, column->field.maximum);
            diag_help(warning->diag,
                      "write `%s | classes` if they are labels, or `%s | standardize` if not", name,
                      name);
        }
    }
    warning_end(&warnings[0]);
    warning_end(&warnings[1]);
}
