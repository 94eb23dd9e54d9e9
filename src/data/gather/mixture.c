#include "data/gather/mixture.h"

/* A set of sorts has a bit for each CellKind, and then this one. */
enum { SORT_TRUTH = CELL_KIND_COUNT, WORDS = 1U << CELL_WORD };

bool spells_truth_value(CellText text)
{
    return cell_text_is(text, "true") || cell_text_is(text, "false");
}

static unsigned sort_of(CellText text, const Markers *markers, const char *date_format)
{
    if (marker_of_spelling(markers, text) != NO_MARKER)
        return 0;
    return 1U << (spells_truth_value(text) ? SORT_TRUTH
                                           : (int)parse_value(text, 0, date_format).kind);
}

static const char *sort_name(unsigned sort)
{
    static const char *const names[] = {[CELL_NUMBER] = "numbers",
                                        [CELL_DATE] = "dates",
                                        [CELL_TIME] = "times of day",
                                        [SORT_TRUTH] = "`true` and `false`"};
    return names[__builtin_ctz(sort)];
}

static ColumnProblem *compare_files(const ColumnSite *site, const unsigned *sorts)
{
    const FileLines *files = site->files;
    for (size_t i = 0, first = SIZE_MAX; i < files->count; i++) {
        if (!sole(sorts[i]) || sorts[i] == WORDS)
            continue;
        first = first == SIZE_MAX ? i : first;
        if (sorts[i] == sorts[first])
            continue;
        ColumnProblem *problem =
            problem_new(site, 0, "%s has %s in it, but %s has %s", files->names[i],
                        sort_name(sorts[i]), files->names[first], sort_name(sorts[first]));
        problem->help = "write the column in one way in all the files; or, if these are all "
                        "different labels, declare it a `category`";
        return problem;
    }
    return NULL;
}

ColumnProblem *mixture_problem(const ColumnSite *site, const Gatherer *gatherer,
                               const Markers *markers, const Table *table)
{
    size_t count = dictionary_count(gatherer->spellings);
    unsigned *sorts = ARENA_ARRAY(site->arena, unsigned, count), all = 0;
    for (size_t i = 0; i < count; i++)
        all |= sorts[i] =
            sort_of(dictionary_text(gatherer->spellings, i), markers, gatherer->date_format);
    if (__builtin_popcount(all & ~(unsigned)WORDS) < 2)
        return NULL;
    unsigned *in_files = ARENA_ARRAY(site->arena, unsigned, table->files->count);
    const int32_t *codes = gatherer->out->bytes;
    for (size_t row = 0; row < table->row_count; row++)
        in_files[table_place(table, row).position] |= sorts[codes[row]];
    return compare_files(site, in_files);
}
