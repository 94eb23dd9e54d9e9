/* Notes the gaps in a table, and what becomes of missing-value codes, such as -999, in its inputs.
 */
#include "base/render.h"
#include "data/table/sentinel.h"
#include "language/syntax/print.h"
#include "pipeline/advice/adviser.h"

/* The binder has checked formulas, and as a level a code does no harm. */
static bool takes_amounts(const Line *line)
{
    for (size_t i = 0; i < line->stages.count; i++)
        if (stage_of(line->stages.items[i])->gives == KIND_SLOT)
            return false;
    return !line->formula;
}

typedef struct {
    const BoundProgram *bound;
    const Table *table;
    Diagnostics *diags;
    bool *seen; /* for each field */
    SharedWarning warning;
} CodeSearch;

static void search_line(CodeSearch *search, const Line *line)
{
    Arena *arena = search->diags->arena;
    for (size_t i = 0; i < line->selectors.count; i++) {
        const Field *field = &search->bound->columns.fields[line->fields[i]];
        if (search->seen[line->fields[i]])
            continue;
        search->seen[line->fields[i]] = true;
        Arena *scratch = arena_new(arena);
        Sentinels codes = find_sentinels(
            table_screened(scratch, search->table, field->column, field->screen), 0, NULL);
        arena_free(scratch);
        Span place = column_place(&search->bound->program, line, i);
        if (codes.count == 0 || !warning_add(&search->warning, field->name, place))
            continue;
        const char *values = sentinels_text(arena, &codes);
        search->warning.diag = diag_warning(
            search->diags, place,
            "`%s` is %s in %s, which looks like a missing-value code, but is used as a value",
            field->name, values, count_of(arena, sentinel_rows(&codes), "row"));
        diag_help(search->warning.diag,
                  "write `data { missing = [%s] }` if it is one, or `data { number = [%s] }` if "
                  "every value is real",
                  values, name_in_program(arena, field->name));
    }
}

/* How many of a column's numbers its screen keeps out: as codes, or else as not valid. */
static size_t count_screened(const Table *table, const Field *field, bool as_codes)
{
    Screen screen = {field->screen->low, field->screen->high, {0}};
    if (as_codes)
        screen = (Screen){-INFINITY, INFINITY, field->screen->codes};
    const double *numbers = table->columns[field->column].numbers;
    size_t count = 0;
    for (size_t row = 0; row < table->row_count; row++)
        count += !isnan(numbers[row]) && !screen_admits(&screen, numbers[row]);
    return count;
}

enum { COLUMNS_SHOWN = 6 };

static void note_screened(Arena *arena, const BoundProgram *bound, const Table *table,
                          bool as_codes, Diagnostics *diags)
{
    Text list = {.arena = arena};
    size_t columns = 0, cells = 0;
    for (int i = 0; i < bound->columns.count; i++) {
        const Field *field = &bound->columns.fields[i];
        size_t count = field->screen ? count_screened(table, field, as_codes) : 0;
        cells += count;
        if (count == 0 || columns++ >= COLUMNS_SHOWN)
            continue;
        text_addf(&list, "%s`%s` (", list.length ? ", " : "", field->name);
        for (size_t k = 0; as_codes && k < field->screen->codes.count; k++)
            text_addf(&list, "%s%.15g", k ? ", " : "", field->screen->codes.items[k]);
        text_addf(&list, "%s)", as_codes ? "" : count_text(arena, count));
    }
    if (columns > COLUMNS_SHOWN)
        text_addf(&list, " and %zu more", columns - COLUMNS_SHOWN);
    if (cells > 0)
        diag_inform(diags, NO_SPAN, "treated %s%s as missing, in %s",
                    count_of(arena, cells, as_codes ? "missing-value code" : "value"),
                    as_codes ? "" : " outside the valid range", text_string(&list));
}

static void note_gaps(Arena *arena, const BoundProgram *bound, const Table *table,
                      Diagnostics *diags)
{
    Text list = {.arena = arena};
    size_t columns = 0;
    size_t cells = 0;
    for (int i = 0; i < bound->input_count; i++) {
        const Column *column = &table->columns[bound->columns.fields[i].column];
        cells += column->field.missing_count;
        if (column->field.missing_count > 0 && columns++ < COLUMNS_SHOWN)
            text_addf(&list, "%s`%s` (%s)", list.length ? ", " : "", column->field.name,
                      count_text(arena, column->field.missing_count));
    }
    if (columns > COLUMNS_SHOWN)
        text_addf(&list, " and %zu more", columns - COLUMNS_SHOWN);
    if (cells > 0)
        diag_inform(diags, NO_SPAN, "filled %s, in %s", count_of(arena, cells, "missing input"),
                    text_string(&list))
            ->is_routine = true;
}

void advise_on_table(Arena *arena, const BoundProgram *bound, const Table *table,
                     Diagnostics *diags)
{
    note_gaps(arena, bound, table, diags);
    note_screened(arena, bound, table, false, diags);
    note_screened(arena, bound, table, true, diags);
    CodeSearch search = {bound, table, diags,
                         .seen = ARENA_ARRAY(arena, bool, bound->columns.count)};
    const Program *program = &bound->program;
    for (size_t i = 0; i < program->inputs.count; i++) {
        const Line *line = &program->inputs.items[i];
        if (takes_amounts(line) && !(program->recipe && line->span.source == program->recipe))
            search_line(&search, line);
    }
    warning_end(&search.warning);
}
