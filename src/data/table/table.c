#include "data/table/table.h"

#include <math.h>
#include <string.h>

#include "base/keys.h"
#include "base/numbers.h"
#include "base/suggest.h"
#include "data/table/limits.h"
#include "runtime/counts.h"

uint64_t column_bits(const Column *column, uint32_t row)
{
    if (column->field.kind == KIND_CATEGORY)
        return (uint64_t)column->codes[row];
    double value = isnan(column->numbers[row]) ? NAN : column->numbers[row] + 0.0;
    return number_bits(value);
}

size_t table_find_column(const Table *table, const char *name)
{
    return name_index_find(table->names, name);
}

static void report_undeclarable(const Table *table, const Declaration *it, Diagnostics *diags)
{
    Diag *diag = diag_error(diags, it->span, "%s has no column `%s` to declare a %s", table->name,
                            it->column, kind_name(declared_kind(it)));
    Suggestion suggestion = {.wanted = it->column};
    for (size_t i = 0; i < table->column_count; i++)
        suggest_consider(&suggestion, table->columns[i].field.name);
    if (suggestion.best)
        diag_help(diag, "did you mean `%s`?", suggestion.best);
}

bool table_check_declarations(const Table *table, const TableOptions *options, Diagnostics *diags)
{
    if (options->declared.count == 0)
        return true;
    size_t errors = diags->error_count;
    const Kind *kinds = declared_kinds(diags->arena, options, table->names, table->column_count);
    for (size_t i = 0; i < options->declared.count; i++) {
        const Declaration *it = &options->declared.items[i];
        size_t column = table_find_column(table, it->column);
        if (column == NAME_NOT_FOUND)
            report_undeclarable(table, it, diags);
        else if (declared_kind(it) != kinds[column])
            diag_error(diags, it->span, "`%s` is declared both a %s and a %s", it->column,
                       kind_name(declared_kind(it)), kind_name(kinds[column]));
    }
    return diags->error_count == errors;
}

bool check_row_count(const char *name, size_t count, Diagnostics *diags)
{
    if (count > MAX_ROWS)
        diag_error(diags, NO_SPAN, "%s has more than %d rows, the limit", name, MAX_ROWS);
    return count <= MAX_ROWS;
}

bool table_check_column(const Table *table, size_t column, Span use, Diagnostics *diags)
{
    const ColumnProblem *problem = table->columns[column].problem;
    return !problem || problem_report(problem, use, diags);
}

bool table_read_as_text(Table *table, const size_t *columns, size_t count, Diagnostics *diags)
{
    LIST(size_t) others = {0};
    for (size_t i = 0; table_can_respell(table) && i < count; i++)
        if (table->columns[columns[i]].field.kind != KIND_CATEGORY)
            LIST_PUSH(diags->arena, others, columns[i]);
    if (others.count == 0)
        return true;
    const Column *labels = table->format->as_text(table, others.items, others.count, diags);
    for (size_t i = 0; labels && i < others.count; i++)
        table->columns[others.items[i]] = labels[i];
    return labels;
}

bool table_attach(Table *table, Field *field, Diagnostics *diags)
{
    field->column = table_find_column(table, field->name);
    if (field->column == NAME_NOT_FOUND) {
        diag_error(diags, NO_SPAN, "%s has no column `%s`, which the saved model reads",
                   table->name, field->name);
        return false;
    }
    const Field *read = &table->columns[field->column].field;
    if (!field->reading.is_known)
        field->reading = read->reading;
    field->declared |= field->kind == KIND_NUMBER && read->declared;
    return (field->kind != KIND_CATEGORY || table_read_as_text(table, &field->column, 1, diags)) &&
           table_check_column(table, field->column, NO_SPAN, diags);
}

void column_clear(Arena *arena, Column *column, size_t row_count)
{
    *column = (Column){{column->field.name, .minimum = NAN, .maximum = NAN,
                        .missing_count = row_count, .declared = column->field.declared},
                       column->unnamed,
                       .numbers = ARENA_ARRAY(arena, double, row_count)};
    for (size_t row = 0; row < row_count; row++)
        column->numbers[row] = NAN;
}

size_t table_line(const Table *table, size_t row)
{
    return table->format && table->format->line ? table->format->line(table, row) : row + 1;
}

FilePlace table_place(const Table *table, size_t row)
{
    return place_of_line(table->name, table->files, table_line(table, row));
}

ColumnProblem *problem_new(const ColumnSite *site, size_t line, const char *format, ...)
{
    FilePlace at = place_of_line(site->file, site->files, line);
    const char *what, *place = line ? string_format(site->arena, ":%zu", at.line) : "";
    FORMAT_ARGUMENTS(what, site->arena, format);
    ColumnProblem *problem = ARENA_NEW(site->arena, ColumnProblem);
    problem->message =
        string_format(site->arena, "%s%s: column `%s`: %s", at.file, place, site->column, what);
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
        facts.whole = facts.whole && (fabs(value) >= 0x1p52 || value == (double)(int64_t)value);
    }
    facts.is_binary = distinct == 2;
    return facts;
}

const Table *table_screened(Arena *arena, const Table *table, size_t column, const Screen *screen)
{
    Column *copy = ARENA_COPY(arena, Column, &table->columns[column], 1);
    if (screen) {
        copy->numbers = ARENA_COPY(arena, double, copy->numbers, table->row_count);
        for (size_t row = 0; row < table->row_count; row++)
            if (!screen_admits(screen, copy->numbers[row]))
                copy->numbers[row] = NAN;
    }
    Table one = {table->name, .row_count = table->row_count, .column_count = 1, .columns = copy};
    return ARENA_COPY(arena, Table, &one, 1);
}

uint64_t columns_hash(const Table *table, const size_t *columns, size_t count, uint32_t row)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = mix_bits(hash) ^ column_bits(&table->columns[columns[i]], row);
    return hash;
}

static size_t count_many_distinct(Arena *arena, const Column *column, RowSet rows)
{
    uint64_t *keys = ARENA_ARRAY(arena, uint64_t, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        keys[i] = column_bits(column, rows.items[i]);
    const uint32_t *firsts = keys_find_firsts(arena, keys, rows.count);
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++)
        count += firsts[i] == i;
    return count;
}

size_t count_distinct(Arena *parent, const Column *column, RowSet rows)
{
    Arena *arena = arena_new(parent);
    KeyIndex seen = keys_new(arena, 0);
    for (size_t i = 0; i < rows.count && keys_count(seen) <= KEYS_AT_ONCE; i++)
        keys_add(seen, column_bits(column, rows.items[i]));
    size_t count = keys_count(seen) <= KEYS_AT_ONCE ? keys_count(seen)
                                                    : count_many_distinct(arena, column, rows);
    arena_free(arena);
    return count;
}
