/* A file in, a table out.  passes.c gathers the columns; here they get their types and problems. */
#include "data/table/table.h"

#include <math.h>

#include "data/csv/passes.h"
#include "data/csv/totals.h"

static Subject subject_of(const Table *table, size_t column)
{
    TableOrigin *origin = table->origin;
    return (Subject){origin->arena, table->name, origin->all.reader->layout.names[column]};
}

static bool all_whole(const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fabs(numbers[i]) < 0x1p52 && numbers[i] != (double)(int64_t)numbers[i])
            return false;
    return true;
}

static void finish_values(const Table *table, const Gatherer *gatherer, const Habits *habits,
                          Diagnostics *diags)
{
    const Tally *tally = &gatherer->tally;
    Column *column = &table->columns[gatherer->column];
    ValueKind kind = main_kind(tally->counts);
    column->numbers = gatherer->out->bytes;
    for (size_t i = 0; i < MARKER_PLACES; i++)
        column->missing_count += tally->missing[i];
    if (tally->counts[kind] == 0) {
        column->minimum = column->maximum = NAN;
        return;
    }
    Subject subject = subject_of(table, gatherer->column);
    column->type = kind == VALUE_NUMBER ? COLUMN_NUMBER : COLUMN_DATE;
    column->problem = value_problem(&subject, tally, kind, habits, true);
    column->minimum = tally->minimum;
    column->maximum = tally->maximum;
    column->whole = all_whole(column->numbers, table->row_count);
    column->has_date = kind == VALUE_DATE;
    column->has_time = tally->has_time;
    if (kind == VALUE_NUMBER && !column->problem)
        note_percentages(&subject, tally, diags);
}

static void finish_category(const Table *table, Gatherer *gatherer, Column *column,
                            Diagnostics *diags)
{
    Subject subject = subject_of(table, gatherer->column);
    make_levels(&subject, gatherer, &table->origin->all.markers, column, diags);
}

static void finish_codes(const Table *table, Draft *draft, Diagnostics *diags)
{
    Gatherer *gatherer = &draft->gatherer;
    Column *column = &table->columns[gatherer->column];
    Subject subject = subject_of(table, gatherer->column);
    const Census *census = gatherer->overflowed ? NULL : draft->census;
    const ColumnProblem *problem =
        census ? census_problem(&subject, census, gatherer, table) : NULL;
    if (!problem) {
        finish_category(table, gatherer, column, diags);
        return;
    }
    column->type = main_kind(census->counts) == VALUE_NUMBER ? COLUMN_NUMBER : COLUMN_DATE;
    column->problem = problem;
    column->minimum = column->maximum = NAN;
    for (size_t i = 0; i < MARKER_PLACES; i++)
        column->missing_count += census->missing[i];
    dictionary_clear(gatherer->spellings);
    column->numbers = buffer_reserve(gatherer->out, table->row_count * sizeof(double));
    for (size_t row = 0; row < table->row_count; row++)
        column->numbers[row] = NAN;
}

/* Words in the first row of every column of numbers are one mistake, not one for each. */
static bool check_units_row(const Table *table, Diagnostics *diags)
{
    size_t line = table_line(table, 0), count = 0;
    const Column *example = NULL;
    for (const Column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        if (column->type != COLUMN_NUMBER)
            continue;
        if (!isnan(column->numbers[0]))
            return true;
        if (column->problem && column->problem->stranger.line == line && count++ == 0)
            example = column;
    }
    if (count < 2)
        return true;
    Diag *diag = diag_error(diags, NO_SPAN,
                            "%s:%zu: this looks like a row of units or a second header: it has "
                            "`%s` in column `%s`, which holds numbers",
                            table->name, line, example->problem->stranger.text, example->name);
    diag_help(diag, "delete the line; or, if it holds the columns' names, set `skip = %zu`",
              line - 1);
    return false;
}

static bool finish(Table *table, Diagnostics *diags)
{
    TableOrigin *origin = table->origin;
    const Layout *layout = &origin->all.reader->layout;
    Habits habits = habits_of(&origin->all);
    const size_t *twins = layout_twins(origin->arena, layout);
    size_t missing[MARKER_PLACES] = {0};
    table->form.decimal = habits.decimals == DECIMAL_COMMA ? ',' : '.';
    table->columns = ARENA_ARRAY(origin->arena, Column, layout->width);
    for (size_t i = 0; i < layout->width; i++) {
        Draft *draft = &origin->drafts[i];
        Column *column = &table->columns[i];
        *column = (Column){.name = layout->names[i], .unnamed = layout->unnamed[i]};
        bool values = draft->gatherer.mode == GATHER_VALUES;
        if (values)
            finish_values(table, &draft->gatherer, &habits, diags);
        else
            finish_codes(table, draft, diags);

        const size_t *counts = values          ? draft->gatherer.tally.missing
                               : draft->census ? draft->census->missing
                                               : NULL;
        if (i >= layout->used_width && counts && counts[EMPTY_MARKER] == table->row_count)
            continue;
        table->column_count = i + 1;
        for (size_t place = 0; counts && place < MARKER_PLACES; place++)
            missing[place] += counts[place];
        if (twins[i] != NAME_NOT_FOUND) {
            Subject subject = subject_of(table, i);
            column->problem = twin_problem(&subject, layout, i, twins[i]);
            draft->keeps_problem = true;
        }
    }
    if (!check_units_row(table, diags) || !check_last_row(&origin->all, diags) ||
        !check_subtotals(table, diags))
        return false;
    table->names = name_index_new(origin->arena, layout->names, table->column_count);
    reader_note_oddities(origin->all.reader, diags);
    note_missing(&origin->all.markers, missing, table->name, diags);
    return true;
}

static TableOrigin *open_origin(Arena *arena, const char *path, const TableOptions *options,
                                Diagnostics *diags)
{
    Input *input = input_open(arena, path, true, diags);
    Window *window = input ? window_open(arena, input, options->encoding, NULL, diags) : NULL;
    if (!window || !layout_prepare(window, options->skip, diags))
        return NULL;
    Layout layout = layout_find(arena, window, options);
    if (!layout_report(&layout, options, input_name(input), diags))
        return NULL;

    TableOrigin *origin = ARENA_NEW(arena, TableOrigin);
    origin->arena = arena;
    origin->lines.runs = buffer_new(arena);
    origin->drafts = ARENA_ARRAY(arena, Draft, layout.width);
    origin->all = (Gathering){
        .reader = reader_new(arena, window, &layout, options),
        .markers = markers_new(arena, options),
        .stated_decimal = decimal_reading(options->decimal),
        .gatherers = ARENA_ARRAY(arena, Gatherer *, layout.width),
        .count = layout.width,
    };
    for (size_t i = 0; i < layout.width; i++) {
        Gatherer *gatherer = origin->all.gatherers[i] = &origin->drafts[i].gatherer;
        gatherer_init(gatherer, arena, i, GATHER_VALUES);
        gatherer->date_format = options->dates;
    }
    return origin;
}

Table *table_read(Arena *arena, const char *path, const TableOptions *options, Diagnostics *diags)
{
    TableOrigin *origin = open_origin(arena, path, options, diags);
    if (!origin)
        return NULL;
    const Reader *reader = origin->all.reader;
    Table *table = ARENA_NEW(arena, Table);
    *table = (Table){.name = reader->name, .form = reader->layout.form, .origin = origin};
    if (!look_at_first_rows(&origin->all, diags) || !read_pass(table, &origin->all, diags))
        return NULL;
    table->row_count = reader->progress.row_count;
    if (table->row_count == 0) {
        diag_error(diags, NO_SPAN, "%s has a header but no rows", table->name);
        return NULL;
    }
    return settle_columns(table, diags) && finish(table, diags) ? table : NULL;
}

Column *table_text_copies(const Table *table, const size_t *columns, size_t count,
                          Diagnostics *diags)
{
    TableOrigin *origin = table->origin;
    Arena *arena = origin->arena;
    Column *copies = ARENA_ARRAY(arena, Column, count);
    Gatherer **gatherers = ARENA_ARRAY(arena, Gatherer *, count);
    Gathering gathering = origin->all;
    gathering.gatherers = ARENA_ARRAY(arena, Gatherer *, count);
    gathering.count = 0;
    for (size_t i = 0; i < count; i++) {
        copies[i] = table->columns[columns[i]];
        if (copies[i].type == COLUMN_CATEGORY)
            continue;
        gatherers[i] = gathering.gatherers[gathering.count++] = ARENA_NEW(arena, Gatherer);
        gatherer_init(gatherers[i], arena, columns[i], GATHER_CODES);
    }
    if (gathering.count && !read_pass(table, &gathering, diags))
        return NULL;
    for (size_t i = 0; i < count; i++) {
        if (gatherers[i])
            finish_category(table, gatherers[i], &copies[i], diags);
        if (origin->drafts[columns[i]].keeps_problem)
            copies[i].problem = table->columns[columns[i]].problem;
    }
    return copies;
}

bool table_read_as_text(Table *table, const size_t *columns, size_t count, Diagnostics *diags)
{
    if (!table->origin)
        return true;
    for (size_t i = 0; i < count; i++)
        if (table->columns[columns[i]].type != COLUMN_CATEGORY) {
            buffer_release(table->origin->drafts[columns[i]].gatherer.out);
            table->columns[columns[i]].numbers = NULL;
        }
    const Column *copies = table_text_copies(table, columns, count, diags);
    for (size_t i = 0; copies && i < count; i++)
        table->columns[columns[i]] = copies[i];
    return copies;
}

size_t table_find_column(const Table *table, const char *name)
{
    return name_index_find(table->names, name);
}

bool table_check_column(const Table *table, size_t column, Span use, Diagnostics *diags)
{
    const ColumnProblem *problem = table->columns[column].problem;
    return !problem || problem_report(problem, use, diags);
}

size_t table_line(const Table *table, size_t row)
{
    return table->origin ? line_map_find(&table->origin->lines, row) : row + 1;
}

const char *column_type_name(ColumnType type)
{
    static const char *const names[] = {[COLUMN_EMPTY] = "empty",
                                        [COLUMN_NUMBER] = "number",
                                        [COLUMN_DATE] = "date",
                                        [COLUMN_CATEGORY] = "category"};
    return names[type];
}
