#include "data/gather/totals.h"

#include <math.h>

#include "data/gather/verdict.h"

bool is_total_label(CellText cell)
{
    static const char *const labels[] = {"total", "totals", "totale", "totaal",
                                         "sum",   "summe",  "suma",   "gesamt"};
    (void)(cell_text_take(&cell, "grand ") || cell_text_take(&cell, "sub"));
    cell_text_take_last(&cell, ":");
    if (cell_text_take_last(&cell, " total"))
        return true;
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        CellText rest = cell;
        if (cell_text_take(&rest, labels[i]) && (rest.length == 0 || *rest.bytes == ' '))
            return true;
    }
    return false;
}

/* Whether `value` is `sum`, of `count` rows.  A label allows for rounding; without one, small whole
 * numbers may match by chance. */
static bool sums_up(double value, double sum, size_t count, bool labelled)
{
    double error = fabs(sum - value);
    if (labelled)
        return count >= 2 && error < 1e-3 * fabs(value);
    return count >= 4 && error < 1e-9 * fabs(value) &&
           (fabs(value) >= 2 * (double)count || value != floor(value));
}

static bool refuse(FilePlace place, const char *column, Diagnostics *diags)
{
    Diag *diag = diag_error(diags, NO_SPAN,
                            "%s:%zu: this is a row of totals: its `%s` sums up the rows above",
                            place.file, place.line, column);
    diag_help(diag, "delete the line, and any others like it");
    return false;
}

bool check_last_row(const Gathering *gathering, Diagnostics *diags)
{
    const Feed *feed = gathering->feed;
    if (!feed->ends_text)
        return true;
    const Sighting *label = &feed->total_label;
    size_t filled = 0, summed = 0, example = 0;
    for (size_t i = 0; i < gathering->count; i++) {
        const Gatherer *gatherer = gathering->gatherers[i];
        const CellCounts *tally = &gatherer->tally;
        if (gatherer->mode != GATHER_VALUES || isnan(tally->last) ||
            main_kind(tally->counts) != CELL_NUMBER)
            continue;
        filled++;
        if (sums_up(tally->last, tally->sum - tally->last, tally->summed - 1, label->line) &&
            summed++ == 0)
            example = gatherer->column;
    }
    FilePlace place = place_of_line(feed->name, feed->files, feed->last_line);
    if (label->line ? summed > 0 : summed > 1 && 2 * summed > filled)
        return refuse(place, feed->names[example], diags);
    if (label->line)
        diag_warning(
            diags, NO_SPAN,
            "%s:%zu: the last row says `%s`; it is kept, since it is not the sum of the others",
            place.file, place.line, label->text);
    return true;
}

/* The first row before `limit` that `column` labels as a total, or else `limit`. */
static size_t first_labelled(Arena *arena, const Column *column, size_t limit)
{
    bool *labels = ARENA_ARRAY(arena, bool, column->field.levels.count), any = false;
    for (int level = 0; level < column->field.levels.count; level++)
        any |= labels[level] = is_total_label(cell_text(column->field.levels.names[level]));
    for (size_t row = 0; any && row < limit; row++)
        if (column->codes[row] != LEVEL_MISSING && labels[column->codes[row]])
            return row;
    return limit;
}

bool check_subtotals(const Table *table, Diagnostics *diags)
{
    const Column *begin = table->columns, *end = begin + table->column_count, *example = NULL;
    Arena *scratch = arena_new(diags->arena);
    size_t row = table->row_count, filled = 0, summed = 0;
    for (const Column *column = begin; column < end; column++)
        row = first_labelled(scratch, column, row);
    arena_free(scratch);

    for (const Column *column = begin; row < table->row_count && column < end; column++) {
        if (column->field.kind != KIND_NUMBER || isnan(column->numbers[row]))
            continue;
        double sum = 0;
        for (size_t above = 0; above < row; above++)
            sum += isnan(column->numbers[above]) ? 0 : column->numbers[above];
        filled++;
        if (sums_up(column->numbers[row], sum, row, true) && summed++ == 0)
            example = column;
    }
    return !example || 2 * summed <= filled ||
           refuse(table_place(table, row), example->field.name, diags);
}
