/* Notes the gaps in a table, and warns of missing-value codes, such as -999, that pass for values.
 */
#include <math.h>

#include "base/render.h"
#include "data/table/sentinel.h"
#include "pipeline/advice/adviser.h"

/* A smaller one, such as -1, is too often a true value. */
enum { LEAST_CODE = 99 };

/* A formula may test for it, and as a level it does no harm. */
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
    for (size_t i = 0; i < line->selectors.count; i++) {
        const Field *field = &search->bound->columns.fields[line->fields[i]];
        if (search->seen[line->fields[i]])
            continue;
        search->seen[line->fields[i]] = true;
        Sentinel sentinel = find_sentinel(search->table, field->column);
        Span place = column_place(&search->bound->program, line, i);
        if (fabs(sentinel.value) < LEAST_CODE || !warning_add(&search->warning, field->name, place))
            continue;
        search->warning.diag = diag_warning(
            search->diags, place,
            "`%s` is %.15g in %s, which looks like a mark for a gap, but is used as a value",
            field->name, sentinel.value, count_of(search->diags->arena, sentinel.rows, "row"));
        diag_help(
            search->warning.diag,
            "if it means missing, write `data { missing = [%.15g] }`, or pass `--missing %.15g`",
            sentinel.value, sentinel.value);
    }
}

static void note_gaps(Arena *arena, const BoundProgram *bound, const Table *table,
                      Diagnostics *diags)
{
    enum { COLUMNS_SHOWN = 6 };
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
                    text_string(&list));
}

void advise_on_table(Arena *arena, const BoundProgram *bound, const Table *table, bool is_file,
                     Diagnostics *diags)
{
    note_gaps(arena, bound, table, diags);
    CodeSearch search = {bound, table, diags,
                         .seen = ARENA_ARRAY(arena, bool, bound->columns.count)};
    const Lines *sides[] = {&bound->program.outputs, &bound->program.inputs};
    for (size_t side = 0; is_file && side < COUNT_OF(sides); side++)
        for (size_t i = 0; i < sides[side]->count; i++)
            if (takes_amounts(&sides[side]->items[i]))
                search_line(&search, &sides[side]->items[i]);
    warning_end(&search.warning);
}
