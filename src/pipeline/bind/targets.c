/* Refuses targets whose gaps may be answers, and programs that have nothing to learn. */
#include "base/render.h"
#include "data/table/source.h"
#include "language/syntax/print.h"
#include "pipeline/bind/bind.h"

static bool check_ticks(const Table *table, const Field *field, Span span, Diagnostics *diags)
{
    bool is_label = field->kind == KIND_CATEGORY;
    if (is_label ? field->levels.count != 1 || field->missing_count == 0 : !is_checkbox(field))
        return true;
    diag_help(diag_error(diags, span,
                         "`%s` has only `%s` and missing values in %s, and a missing target is not "
                         "learnt from, so it is constant",
                         field->name,
                         field_value_text(diags->arena, field, is_label ? 0 : field->minimum, 7),
                         table->name),
              "if an empty cell is a box that was not ticked, write %s in %s",
              is_label ? "`no`" : "0", count_of(diags->arena, field->missing_count, "such cell"));
    return false;
}

static bool check_doubtful_gaps(const Table *table, const Column *column, Span span,
                                Diagnostics *diags)
{
    enum { ONE_ROW_IN = 20 };
    if (ONE_ROW_IN * column->doubtful_gaps < table->row_count)
        return true;
    diag_help(
        diag_error(diags, span,
                   "`%s` is `NA` in %s of %s, which may be a missing value or a class like `%s`",
                   column->field.name, count_of(diags->arena, column->doubtful_gaps, "row"),
                   table->name, column->field.levels.names[0]),
        "write `data { category = [%s] }` if it is a class, or `data { missing = [\"NA\"] }` "
        "if it is missing",
        name_in_program(diags->arena, column->field.name));
    return false;
}

/* That a forecast's last rows have no target is no news. */
bool report_due_rows(const BoundProgram *bound, const char *file, size_t with_target, size_t due,
                     Diagnostics *diags)
{
    const Series *series = bound->series;
    if (!series || !series->horizon)
        return report_lacking_targets(file, with_target, due - with_target, diags);
    if (with_target == 0)
        diag_help(diag_error(diags, NO_SPAN, "no series in %s is long enough to forecast", file),
                  "one needs %s of history, and a value %s later",
                  count_of(diags->arena, (size_t)series->rhythm.warmup, "step"),
                  count_of(diags->arena, (size_t)series->horizon, "step"));
    return with_target > 0;
}

/* Classes are counted when they are fitted. */
static bool is_constant(const Table *table, size_t column, const Head *head, RowSet rows)
{
    if (head->type->has_labels || table->columns[column].field.kind == KIND_CATEGORY)
        return false;
    NumberFacts facts = number_facts(table, column, &rows);
    return facts.minimum == facts.maximum;
}

/* One constant among several targets does no harm, as the corner pixel of an image does none. */
bool check_targets(const BoundProgram *bound, const Table *table, RowSet training,
                   Diagnostics *diags)
{
    for (int i = 0; i < bound->columns.count; i++) {
        const Field *field = &bound->columns.fields[i];
        if (field->is_target && table->columns[field->column].field.kind == KIND_EMPTY)
            return true; /* the graver fault, which the fit reports */
    }
    const Lines *lines = &bound->program.outputs;
    bool sound = true, all_constant = true;
    for (size_t i = 0; i < lines->count; i++) {
        const Line *line = &lines->items[i];
        for (size_t k = 0; k < line->selectors.count; k++) {
            size_t position = bound->columns.fields[line->fields[k]].column;
            const Column *column = &table->columns[position];
            Span span = line->selectors.items[k].span;
            sound &= check_doubtful_gaps(table, column, span, diags) &&
                     (line->formula || check_ticks(table, &column->field, span, diags));
            all_constant = all_constant && is_constant(table, position, &bound->heads[i], training);
        }
    }
    if (!sound || !all_constant)
        return sound;
    const Field *first =
        &table->columns[bound->columns.fields[lines->items->fields[0]].column].field;
    diag_help(diag_error(diags, lines->items->span,
                         "`%s` is constant in the training rows, so there is nothing to learn",
                         first->name),
              first->minimum == first->maximum
                  ? "check that it is the right column, and add rows in which it differs"
                  : "it differs only in rows that are held out; choose another `split`, or a "
                    "smaller share for `test`");
    return false;
}
