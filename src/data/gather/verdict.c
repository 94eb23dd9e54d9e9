#include "data/gather/verdict.h"

CellKind main_kind(const size_t counts[CELL_KIND_COUNT])
{
    CellKind commonest = CELL_NUMBER;
    for (CellKind kind = CELL_DATE; kind < CELL_WORD; kind++)
        commonest = counts[kind] > counts[commonest] ? kind : commonest;
    return commonest;
}

bool is_surely_typed(const size_t counts[CELL_KIND_COUNT])
{
    size_t filled = 0;
    for (CellKind kind = 0; kind < CELL_KIND_COUNT; kind++)
        filled += counts[kind];
    return 10 * counts[main_kind(counts)] >= 9 * filled;
}

/* The order that a column's own cells show, or 0. */
static unsigned own_order(const CellCounts *tally)
{
    unsigned possible = tally->order.possible;
    if (possible == (DAY_FIRST | YEAR_FIRST))
        return choose_year_end(&tally->dates);
    return sole(possible);
}

Habits habits_of(const Gathering *gathering)
{
    Habits habits = {.separator = gathering->feed->separator};
    for (size_t i = 0; i < gathering->count; i++) {
        const Gatherer *gatherer = gathering->gatherers[i];
        const CellCounts *tally = &gatherer->tally;
        if (gatherer->mode != GATHER_VALUES || !is_surely_typed(tally->counts))
            continue;
        habits.other_decimal |= gatherer->recalls_decimal && gatherer->trained.decimal &&
                                !(tally->decimal.possible & gatherer->trained.decimal);
        if (main_kind(tally->counts) == CELL_NUMBER)
            habits.decimals |= tally->decimal.contrary.line ? 0 : sole(tally->decimal.possible);
        else
            habits.orders |= tally->order.contrary.line ? 0 : own_order(tally);
    }
    return habits;
}

/* Open cells are read as in training, unless the file shows that it is written in another way.
 * Nor is a mark dropped, which multiplies by a thousand, if training had none to drop. */
static unsigned recalled_decimal(const Gatherer *gatherer, const Habits *habits)
{
    const CellCounts *tally = &gatherer->tally;
    bool in_doubt = habits->other_decimal || (tally->open_group.line && !gatherer->trained.grouped);
    return tally->decimal.open.line && in_doubt ? 0 : gatherer->trained.decimal;
}

/* Dropping a mark multiplies by a thousand, so other columns may vouch for that only where the
 * separator agrees: semicolons go with decimal commas. */
unsigned choose_decimal(const Gatherer *gatherer, const Habits *habits)
{
    const CellCounts *tally = &gatherer->tally;
    const ReadingEvidence *evidence = &tally->decimal;
    if (gatherer->recalls_decimal)
        return recalled_decimal(gatherer, habits);
    if (sole(evidence->possible) || !evidence->open.line)
        return sole(evidence->possible);
    unsigned shown = strchr(evidence->open.text, '.') ? DECIMAL_POINT : DECIMAL_COMMA;
    unsigned usual = sole(habits->decimals);
    char separator = habits->separator;
    if (shown == usual || (shown == DECIMAL_POINT && separator == ','))
        return shown;
    if (usual)
        return (usual == DECIMAL_COMMA) == (separator == ';') ? usual : 0;
    if (shown == DECIMAL_COMMA || separator == ';')
        return 0;

    /* 1.250 and 987 between tabs may have come from a German spreadsheet. */
    return separator == '\t' && tally->has_whole ? 0 : DECIMAL_POINT;
}

unsigned choose_order(const Gatherer *gatherer, const Habits *habits)
{
    if (gatherer->recalls_order)
        return gatherer->trained.order;
    unsigned own = own_order(&gatherer->tally);
    return own ? own : sole(habits->orders) & gatherer->tally.order.possible;
}

/* Other columns' habits count only where they were needed. */
Reading reading_of(const Gatherer *gatherer, const Habits *habits)
{
    const CellCounts *tally = &gatherer->tally;
    DateStyle dates = gatherer->date_style;
    dates.zone = choose_zone(&tally->dates);
    unsigned decimal =
        tally->decimal.open.line ? choose_decimal(gatherer, habits) : sole(tally->decimal.possible);
    return (Reading){
        .dates = dates,
        .is_known = true,
        .decimal = decimal || !tally->has_typed_fraction ? decimal : DECIMAL_POINT,
        .grouped = tally->grouped,
        .unit = tally->unit,
        .order =
            tally->order.open.line ? choose_order(gatherer, habits) : sole(tally->order.possible),
    };
}

ColumnProblem *stranger_problem(const ColumnSite *site, CellKind kind, const Sighting *first,
                                size_t count, bool labels)
{
    static const char *const kinds[] = {"a number", "a date", "a time of day"};
    ColumnProblem *problem =
        problem_new(site, first->line, "`%s` is not %s%s", first->text, kinds[kind],
                    count > 1 ? string_format(site->arena, " (%zu such cells)", count) : "");
    problem->stranger = *first;
    Text help = {.arena = site->arena};
    if (strcmp(first->text, site->column) == 0)
        text_add(&help, "if the header is repeated here, delete the line");
    else
        text_addf(&help, "correct it, or set `missing = [\"%s\"]` if it stands for a missing value",
                  first->text);
    if (kind == CELL_DATE)
        text_add(&help, "; `dates` sets a format, such as \"%Y%m%d\"");
    else if (labels)
        text_add(&help, "; if the column holds labels, give it `onehot` or `classes`");
    problem->help = text_string(&help);
    return problem;
}

/* Where a cell is, in a message about the one on `line`. */
static const char *other_place(const ColumnSite *site, const Sighting *cell, size_t line)
{
    return place_words(site->arena, place_of_line(site->file, site->files, cell->line),
                       place_of_line(site->file, site->files, line).file);
}

static ColumnProblem *contrary_problem(const ColumnSite *site, const ReadingEvidence *evidence,
                                       const char *habit)
{
    const Sighting *contrary = &evidence->contrary, *settling = &evidence->settling;
    ColumnProblem *problem;
    if (settling->line) {
        problem =
            problem_new(site, contrary->line, "`%s` has another %s than `%s` on %s", contrary->text,
                        habit, settling->text, other_place(site, settling, contrary->line));
        problem->help = "write the whole column in one way";
    } else {
        problem = problem_new(site, contrary->line, "`%s` has another %s than `decimal` says",
                              contrary->text, habit);
        problem->help = "leave `decimal` out to have each column's own mark found";
    }
    return problem;
}

/* As within a column, an amount may go without its currency sign.  13% may stand where training had
 * 0.13, but not where it could have had 13. */
static bool has_new_unit(const Gatherer *gatherer)
{
    const CellCounts *tally = &gatherer->tally;
    unsigned unit = tally->unit, trained = gatherer->trained.unit;
    double most = gatherer->trained_maximum;
    if (!gatherer->trained.is_known || tally->counts[CELL_NUMBER] == 0 || unit == trained)
        return false;
    if (unit == UNIT_PERCENT && !trained)
        return !(most > 0 && (most <= 1 || 100 * tally->minimum > most));
    return (unit && trained) || trained == UNIT_PERCENT;
}

static ColumnProblem *new_unit_problem(const ColumnSite *site, const Gatherer *gatherer)
{
    const Sighting *first = &gatherer->tally.firsts[CELL_NUMBER];
    const char *trained = unit_symbol(gatherer->trained.unit);
    ColumnProblem *problem =
        trained ? problem_new(site, first->line, "training had `%s` in this column, unlike `%s`",
                              trained, first->text)
                : problem_new(site, first->line, "`%s` is a percentage, and training had none",
                              first->text);
    problem->help = "write the column in the unit that it had in training";
    return problem;
}

static ColumnProblem *open_number_problem(const ColumnSite *site, const Gatherer *gatherer,
                                          const Habits *habits)
{
    const CellCounts *tally = &gatherer->tally;
    bool recalled = gatherer->recalls_decimal;
    const Sighting *open =
        recalled && tally->open_group.line ? &tally->open_group : &tally->decimal.open;
    ColumnProblem *problem = problem_new(
        site, open->line, "the mark in `%s` may be a decimal mark or a thousands mark, and %s",
        open->text,
        !recalled               ? "no row settles it"
        : habits->other_decimal ? "this file has another decimal mark than training had"
                                : "training had no such cell");
    problem->help = "name the decimal mark: `decimal = \".\"` or `decimal = \",\"` in the "
                    "`data` block";
    problem->advice = ", or the option `{decimal}`";
    if (recalled) {
        problem->help = "name this file's decimal mark";
        problem->advice = " with `{decimal .}` or `{decimal ,}`";
    }
    return problem;
}

static ColumnProblem *number_problem(const ColumnSite *site, const Gatherer *gatherer,
                                     const Habits *habits)
{
    const CellCounts *tally = &gatherer->tally;
    ColumnProblem *problem = NULL;
    if (tally->infinity.line) {
        problem = problem_new(site, tally->infinity.line, "`%s` is infinite", tally->infinity.text);
        problem->help = string_format(
            site->arena, "correct it, or set `missing = [\"%s\"]` to treat it as missing",
            tally->infinity.text);
    } else if (tally->other_unit.line) {
        const Sighting *first = &tally->firsts[CELL_NUMBER];
        problem = problem_new(site, tally->other_unit.line,
                              "`%s` has another unit than the cells above it, such as `%s` on %s",
                              tally->other_unit.text, first->text,
                              other_place(site, first, tally->other_unit.line));
        problem->help = "write the whole column in one unit";
    } else if (tally->decimal.contrary.line) {
        problem = contrary_problem(site, &tally->decimal, "decimal mark");
    } else if (has_new_unit(gatherer)) {
        problem = new_unit_problem(site, gatherer);
    } else if (tally->decimal.open.line && !choose_decimal(gatherer, habits)) {
        problem = open_number_problem(site, gatherer, habits);
    }
    return problem;
}

static ColumnProblem *style_problem(const ColumnSite *site, const DateEvidence *dates)
{
    ColumnProblem *problem = NULL;
    if (dates->duration.line) {
        problem = problem_new(site, dates->duration.line, "`%s` is a duration, not a time of day",
                              dates->duration.text);
        problem->help = "correct it, or write the whole column in seconds and train on that";
    } else if (dates->other_zone.line) {
        problem = problem_new(site, dates->other_zone.line,
                              "`%s` is on another clock than the times in training, and one of the "
                              "two is UTC",
                              dates->other_zone.text);
        problem->help = "convert the times to the zone of the training file";
    }
    return problem;
}

static ColumnProblem *new_order_problem(const ColumnSite *site, const Gatherer *gatherer)
{
    const Sighting *contrary = &gatherer->tally.order.contrary;
    ColumnProblem *problem = problem_new(
        site, contrary->line, "`%s` does not have the %s first, as this column's dates must",
        contrary->text, order_name(gatherer->trained.order));
    problem->help =
        "correct it, or if the whole file has another order than training had, give its format";
    problem->advice = " with `{dates}`";
    return problem;
}

static ColumnProblem *date_problem(const ColumnSite *site, const Gatherer *gatherer,
                                   const Habits *habits)
{
    const ReadingEvidence *evidence = &gatherer->tally.order;
    bool recalled = gatherer->recalls_order;
    if (evidence->contrary.line)
        return recalled && gatherer->trained.order
                   ? new_order_problem(site, gatherer)
                   : contrary_problem(site, evidence, "order of day and month");
    if (!evidence->open.line || choose_order(gatherer, habits))
        return style_problem(site, &gatherer->tally.dates);

    Text firsts = {.arena = site->arena}, help = {.arena = site->arena};
    text_add(&help, recalled ? "give this file's format, " : "set ");
    for (unsigned order = DAY_FIRST; order <= YEAR_FIRST; order *= 2) {
        const char *format = date_format_for(cell_text(evidence->open.text), order);
        if (!format || !(recalled || evidence->possible & order))
            continue;
        text_addf(&help, recalled ? "%s`%s`" : "%s`dates = \"%s\"`", firsts.length ? " or " : "",
                  format);
        text_addf(&firsts, "%sthe %s", firsts.length ? " or " : "", order_name(order));
    }
    text_add(&help, recalled ? "" : " in the `data` block");
    ColumnProblem *problem = problem_new(
        site, evidence->open.line, "`%s` may have %s first, and %s", evidence->open.text,
        text_string(&firsts), recalled ? "training had no such date" : "no row settles it");
    problem->help = text_string(&help);
    problem->advice = recalled ? ", with `{dates}`" : ", or pass the format with `{dates}`";
    return problem;
}

ColumnProblem *value_problem(const ColumnSite *site, const Gatherer *gatherer, CellKind kind,
                             const Habits *habits, bool labels)
{
    const CellCounts *tally = &gatherer->tally;
    const Sighting *first = NULL;
    size_t count = 0;
    for (CellKind other = 0; other < CELL_KIND_COUNT; other++) {
        if (other == kind || tally->counts[other] == 0)
            continue;
        count += tally->counts[other];
        first = first && first->line < tally->firsts[other].line ? first : &tally->firsts[other];
    }
    if (first)
        return stranger_problem(site, kind, first, count, labels);
    return kind == CELL_NUMBER ? number_problem(site, gatherer, habits)
                               : date_problem(site, gatherer, habits);
}

ColumnProblem *century_problem(const ColumnSite *site, const CellCounts *tally)
{
    int first_year;
    if (choose_first_year(&tally->dates, site->column, &first_year))
        return NULL;
    const Sighting *first = &tally->dates.short_year;
    ColumnProblem *problem = problem_new(
        site, first->line,
        "the two-digit years, as in `%s`, fill a century, so no row shows where it starts",
        first->text);
    problem->help = "write the years with four digits";
    return problem;
}

void note_date_style(const ColumnSite *site, const DateStyle *style, Diagnostics *diags)
{
    if (style->durations)
        diag_inform(diags, NO_SPAN,
                    "%s: column `%s` holds durations, so 1:30 is read as 90 seconds", site->file,
                    site->column);
    if (style->first_year)
        diag_inform(diags, NO_SPAN,
                    "%s: column `%s` has two-digit years, which are read as %d to %d", site->file,
                    site->column, style->first_year, style->first_year + 99);
}

void note_percentages(const ColumnSite *site, const CellCounts *tally, Diagnostics *diags)
{
    if (tally->unit == UNIT_PERCENT)
        diag_inform(diags, NO_SPAN, "%s: column `%s` holds percentages, so 50%% is read as 0.5",
                    site->file, site->column);
}

ColumnProblem *fault_problem(const ColumnSite *site, const CellCounts *tally)
{
    if (!tally->fault)
        return NULL;
    ColumnProblem *problem = problem_new(site, tally->fault_line, "%s", tally->fault);
    problem->help = "convert the column, or leave it out with `drop`";
    return problem;
}

ColumnProblem *twin_problem(const ColumnSite *site, const Feed *feed, size_t one, size_t other)
{
    ColumnProblem *problem =
        problem_new(site, feed->header_line, "duplicate name, in fields %zu and %zu",
                    (one < other ? one : other) + 1, (one < other ? other : one) + 1);
    problem->help = "rename one of them; if the real header is further down, set `skip`";
    return problem;
}
