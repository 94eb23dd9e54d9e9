#include "data/table/table.h"

#include <math.h>

#include "runtime/counts.h"

size_t table_find_column(const Table *table, const char *name)
{
    return name_index_find(table->names, name);
}

bool table_check_column(const Table *table, size_t column, Span use, Diagnostics *diags)
{
    const ColumnProblem *problem = table->columns[column].problem;
    return !problem || problem_report(problem, use, diags);
}

bool table_read_as_text(Table *table, const size_t *columns, size_t count, Diagnostics *diags)
{
    return !table->format || table->format->read_as_text(table, columns, count, diags);
}

size_t table_line(const Table *table, size_t row)
{
    return table->format ? table->format->line(table, row) : row + 1;
}

ColumnProblem *problem_new(const ColumnSite *site, size_t line, const char *format, ...)
{
    const char *what, *place = line ? string_format(site->arena, ":%zu", line) : "";
    FORMAT_ARGUMENTS(what, site->arena, format);
    ColumnProblem *problem = ARENA_NEW(site->arena, ColumnProblem);
    problem->message =
        string_format(site->arena, "%s%s: column `%s`: %s", site->file, place, site->column, what);
    return problem;
}

bool problem_report(const ColumnProblem *problem, Span use, Diagnostics *diags)
{
    Diag *diag = diag_error(diags, NO_SPAN, "%s", problem->message);
    if (use.source)
        diag_note(diag, use, "the column is used here");
    if (problem->help)
        diag_help(diag, "%s%s", problem->help,
                  problem->advice ? option_advice(diags, "%s", problem->advice) : "");
    return false;
}

NumberFacts number_facts(const Table *table, size_t column, const RowSet *rows)
{
    NumberFacts facts = {.minimum = INFINITY, .maximum = -INFINITY, .whole = true};
    int distinct = 0; /* counted up to three */
    for (size_t i = 0; i < (rows ? rows->count : table->row_count); i++) {
        double value = table->columns[column].numbers[rows ? rows->items[i] : i];
        if (isnan(value))
            continue;
        facts.count++;
        distinct += distinct < 3 && value != facts.minimum && value != facts.maximum;
        facts.minimum = SMALLER(facts.minimum, value);
        facts.maximum = LARGER(facts.maximum, value);
        facts.whole = facts.whole && value == floor(value);
    }
    facts.is_binary = distinct == 2;
    return facts;
}
