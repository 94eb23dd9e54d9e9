/* Numbers such as -999 that stand for a gap, but are about to be learnt from as values. */
#include <math.h>

#include "base/render.h"
#include "data/table/sentinel.h"
#include "pipeline/advice/adviser.h"

/* A smaller one, such as -1, is too often a true value. */
enum { LEAST_STAND_IN = 99 };

/* A formula may test for it, and as a level it does no harm. */
static bool takes_amounts(const Line *line)
{
    for (size_t i = 0; i < line->stages.count; i++) {
        const Call *call = line->stages.items[i];
        if (call_is(call, "onehot") || call_is(call, "embed") || call_is(call, "classes"))
            return false;
    }
    return !line->formula;
}

typedef struct {
    const Design *design;
    const Table *table;
    Diagnostics *diags;
    bool *seen; /* for each field */
    Finding finding;
} Search;

static void search_line(Search *search, const Line *line)
{
    for (size_t i = 0; i < line->selectors.count; i++) {
        const Field *field = &search->design->fields[line->fields[i]];
        if (search->seen[line->fields[i]])
            continue;
        search->seen[line->fields[i]] = true;
        Sentinel sentinel = find_sentinel(search->table, field->column);
        Span place = column_place(&search->design->program, line, i);
        if (fabs(sentinel.value) < LEAST_STAND_IN ||
            !finding_add(&search->finding, field->name, place))
            continue;
        search->finding.diag = diag_warning(
            search->diags, place,
            "`%s` is %.15g in %s, which looks like a mark for a gap, but is used as a value",
            field->name, sentinel.value, count_of(search->diags->arena, sentinel.rows, "row"));
        diag_help(
            search->finding.diag,
            "if it means missing, write `data { missing = [%.15g] }`, or pass `--missing %.15g`",
            sentinel.value, sentinel.value);
    }
}

void advise_on_stand_ins(Arena *arena, const Design *design, const Table *table, Diagnostics *diags)
{
    Search search = {design, table, diags, .seen = ARENA_ARRAY(arena, bool, design->field_count)};
    const Lines *sides[] = {&design->program.outputs, &design->program.inputs};
    for (size_t side = 0; side < COUNT_OF(sides); side++)
        for (size_t i = 0; i < sides[side]->count; i++)
            if (takes_amounts(&sides[side]->items[i]))
                search_line(&search, &sides[side]->items[i]);
    finding_end(&search.finding);
}
