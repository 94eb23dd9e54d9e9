/* Offers `poisson`, `gamma` or `tweedie` for a skewed target, whose squared error a few rows rule.
 */
#include <math.h>

#include "base/order.h"
#include "language/syntax/print.h"
#include "pipeline/advice/adviser.h"

enum { LEAST_ROWS = 100, MOST_ROWS = 5000, MOST_USUAL_COUNT = 20, LEAST_DISTINCT = 3 };

static const double count_skewness = 1.5, amount_skewness = 2.5;

static double skewness(const double *values, size_t count)
{
    double mean = 0, squares = 0, cubes = 0;
    for (size_t i = 0; i < count; i++)
        mean += values[i] / (double)count;
    for (size_t i = 0; i < count; i++) {
        squares += pow(values[i] - mean, 2) / (double)count;
        cubes += pow(values[i] - mean, 3) / (double)count;
    }
    return cubes / pow(squares, 1.5);
}

static const char *exposure_named(Arena *arena, const Table *table, size_t target)
{
    for (size_t i = 0; i < table->column_count; i++) {
        const Field *field = &table->columns[i].field;
        if (i != target && field->kind == KIND_NUMBER && field->minimum > 0 &&
            field->missing_count == 0 && name_is_word(field->name, "expo exposure"))
            return string_format(arena, "exposure = %s", name_in_program(arena, field->name));
    }
    return NULL;
}

OutputOffer offer_for_target(Arena *arena, const Table *table, size_t column, RowSet rows)
{
    const Field *field = &table->columns[column].field;
    if (field->kind != KIND_NUMBER || field->minimum < 0)
        return (OutputOffer){0};
    rows = rows_sample(arena, rows, MOST_ROWS);
    double *values = ARENA_ARRAY(arena, double, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        values[i] = table->columns[column].numbers[rows.items[i]];
    size_t count = drop_missing(values, rows.count), zeros = 0;
    sort_values(values, count);
    while (zeros < count && values[zeros] == 0)
        zeros++;
    if (count < LEAST_ROWS || zeros == count)
        return (OutputOffer){0};
    bool is_count = field->whole && values[(zeros + count) / 2] <= MOST_USUAL_COUNT;
    if (!(skewness(values, count) > (is_count ? count_skewness : amount_skewness)) ||
        sort_distinct(values, count) < LEAST_DISTINCT)
        return (OutputOffer){0};

    const char *name = name_in_program(arena, field->name);
    const char *exposure = exposure_named(arena, table, column);
    if (is_count)
        return (OutputOffer){exposure ? string_format(arena, "%s | poisson(%s)", name, exposure)
                                      : string_format(arena, "%s | poisson", name),
                             "a count"};
    if (field->minimum > 0)
        return (OutputOffer){string_format(arena, "%s | gamma", name), "a skewed amount"};
    return (OutputOffer){string_format(arena, "%s | tweedie(1.5%s%s)", name, exposure ? ", " : "",
                                       exposure ? exposure : ""),
                         "a skewed amount that may be 0"};
}

void advise_on_skew(const Adviser *adviser)
{
    const Model *model = adviser->model;
    SharedWarning note = {0};
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++) {
        const Line *line = head->line;
        for (size_t i = 0; i < line->selectors.count && is_bare(line) && head->type == &number_head;
             i++) {
            const Field *field = &model->columns.fields[line->fields[i]];
            OutputOffer offer = offer_for_target(adviser->arena, adviser->input.data->table,
                                                 field->column, adviser->input.split.train);
            Span place = column_place(adviser->program, line, i);
            if (!offer.line || !warning_add(&note, field->name, place))
                continue;
            note.diag = diag_inform(adviser->diags, place,
                                    "`%s` looks like %s, so a few large values dominate its RMSE",
                                    field->name, offer.looks_like);
            diag_help(note.diag,
                      "`%s` fits small values better, and is scored by its deviance; `%s | "
                      "standardize` keeps the RMSE",
                      offer.line, name_in_program(adviser->arena, field->name));
        }
    }
    warning_end(&note);
}
