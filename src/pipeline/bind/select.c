/* Finds the columns that each selector stands for. */
#include <fnmatch.h>
#include <string.h>

#include "base/order.h"
#include "base/suggest.h"
#include "data/table/lookalikes.h"
#include "language/stages/series.h"
#include "pipeline/bind/binder.h"

enum { NAMES_SHOWN = 8, LEAST_IDENTIFIER_ROWS = 20 };
#define IDENTIFIER_DISTINCT_SHARE 0.9

typedef LIST(int) Positions;

typedef enum {
    USABLE,
    UNUSABLE_EMPTY,
    UNUSABLE_CONSTANT,
    UNUSABLE_TEXT,
    UNUSABLE_ROW_NUMBERS,
    UNUSABLE_IDENTIFIER
} Usability;

typedef struct {
    Binder *binder;

    bool *claimed; /* by some line, so that `rest()` leaves it */
    Positions unusable[UNUSABLE_IDENTIFIER + 1];
} Selection;

static const char *column_names(const Binder *binder, const int *positions, size_t count)
{
    Text text = {.arena = binder->arena};
    for (size_t i = 0; i < count && i < NAMES_SHOWN; i++)
        text_addf(&text, "%s`%s`", i ? ", " : "",
                  binder->columns[positions ? (size_t)positions[i] : i].name);
    if (count > NAMES_SHOWN)
        text_addf(&text, " and %zu more", count - NAMES_SHOWN);
    return text_string(&text);
}

static const char *table_name(const Binder *binder)
{
    return binder->table ? binder->table->name : "the model";
}

int binder_find_column(const Binder *binder, const char *name, Span span)
{
    size_t position = name_index_find(binder->index, name);
    if (position != NAME_NOT_FOUND)
        return (int)position;
    Diag *diag = diag_error(binder->diags, span, "%s has no column `%s`", table_name(binder), name);
    Suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < binder->column_count; i++)
        suggest_consider(&suggestion, binder->columns[i].name);
    if (strcmp(name, "rest") == 0)
        diag_help(diag, "for all the other columns, write `rest()`");
    else if (suggestion.best)
        diag_help(diag, "did you mean `%s`?", suggestion.best);
    else
        diag_help(diag, "it has %s", column_names(binder, NULL, binder->column_count));
    /* Lines that were not split into fields are one faulty column. */
    if (binder->table && binder->column_count == 1 && binder->diags->error_count == 1)
        table_check_column(binder->table, 0, NO_SPAN, binder->diags);
    return -1;
}

bool bind_labels(Binder *binder, const Value *name, size_t *column)
{
    int found = binder_find_column(binder, name->text, name->span);
    *column = (size_t)found;
    if (found < 0 || !binder->table)
        return found >= 0;
    if (binder->table->columns[found].problem && !binder->columns[found].declared &&
        !table_read_as_text(binder->table, column, 1, binder->diags))
        return false;
    binder->columns[found] = field_of_column(binder->table, *column);
    return table_check_column(binder->table, *column, name->span, binder->diags);
}

bool bind_setting(Binder *binder, const Value *name, unsigned kinds, const char *demand,
                  size_t *column)
{
    if (!name || name->kind != VALUE_COLUMN)
        return true;
    int found = binder_find_column(binder, name->text, name->span);
    const Table *table = binder->table;
    if (found < 0 ||
        (table && !table_check_column(table, (size_t)found, name->span, binder->diags)))
        return false;
    *column = (size_t)found;
    Kind kind = table ? table->columns[found].field.kind : binder->columns[found].kind;
    if (kind & kinds)
        return true;
    Diag *diag = diag_error(binder->diags, name->span, "%s, but `%s` is %s%s", demand, name->text,
                            kind == KIND_EMPTY ? "" : "a ", kind_name(kind));
    if (kinds & KIND_DATE && kind == KIND_CATEGORY)
        diag_help(
            diag,
            "if it holds dates, give their format in `data`, as in `dates = \"%%d.%%m.%%Y\"`");
    return false;
}

static void select_run(const Selection *selection, const Selector *run, Positions *positions)
{
    int first = binder_find_column(selection->binder, run->name, run->span);
    int last = binder_find_column(selection->binder, run->last, run->span);
    if (first < 0 || last < 0)
        return;
    if (last < first)
        diag_error(selection->binder->diags, run->span, "`%s` comes after `%s` in %s", run->name,
                   run->last, table_name(selection->binder));
    for (int i = first; i <= last; i++)
        LIST_PUSH(selection->binder->arena, *positions, i);
}

static void select_glob(const Binder *binder, const Selector *glob, Positions *positions)
{
    size_t before = positions->count;
    for (size_t i = 0; i < binder->column_count; i++)
        if (!binder->columns[i].ahead && fnmatch(glob->name, binder->columns[i].name, 0) == 0)
            LIST_PUSH(binder->arena, *positions, (int)i);
    if (positions->count == before)
        diag_help(diag_error(binder->diags, glob->span, "no column of %s is like \"%s\"",
                             table_name(binder), glob->name),
                  "it has %s", column_names(binder, NULL, binder->column_count));
}

static bool all_distinct(Arena *parent, const Column *column, size_t rows)
{
    Arena *arena = arena_new(parent);
    double *values = ARENA_COPY(arena, double, column->numbers, rows);
    size_t count = drop_missing(values, rows);
    bool distinct = sort_distinct(values, count) == count;
    arena_free(arena);
    return distinct;
}

/* pandas and R write theirs with no name, before all other columns. */
static bool is_index(const Table *table, size_t position)
{
    for (size_t i = 0; i <= position; i++)
        if (!table->columns[i].unnamed)
            return false;
    return true;
}

static Usability usability(const Binder *binder, size_t position)
{
    const Column *column = &binder->table->columns[position];
    size_t rows = binder->table->row_count;
    size_t present = rows - column->field.missing_count;
    if (column->too_many_levels)
        return UNUSABLE_IDENTIFIER;
    if (column->problem)
        return USABLE; /* so that the problem is reported */
    if (column->field.kind == KIND_EMPTY)
        return UNUSABLE_EMPTY;
    if (column->field.kind == KIND_PROSE)
        return can_read_text(binder) ? USABLE : UNUSABLE_TEXT;
    if (column->field.kind == KIND_CATEGORY) {
        if (column->field.levels.count == 1 && present == rows)
            return UNUSABLE_CONSTANT;
        bool distinct =
            (double)column->field.levels.count > IDENTIFIER_DISTINCT_SHARE * (double)present;
        bool telling = present >= LEAST_IDENTIFIER_ROWS || column->unnamed ||
                       name_has_word(column->field.name, "id");
        return distinct && telling ? UNUSABLE_IDENTIFIER : USABLE;
    }
    if (column->field.minimum == column->field.maximum) {
        bool gaps_tell = binder->program->recipe ? present < rows : is_checkbox(&column->field);
        return gaps_tell || may_hide_labels(column) ? USABLE : UNUSABLE_CONSTANT;
    }
    if (column->field.kind != KIND_NUMBER || !column->field.whole)
        return USABLE;
    if ((column->unnamed || name_has_word(column->field.name, "id")) &&
        all_distinct(binder->arena, column, rows))
        return UNUSABLE_IDENTIFIER;
    /* Where tables were joined end to end, row numbers repeat, and may tell which one a row is of.
     */
    return binder->program->recipe && is_index(binder->table, position) ? UNUSABLE_ROW_NUMBERS
                                                                        : USABLE;
}

static void select_rest(Selection *selection, const Selector *rest, Positions *positions)
{
    const Binder *binder = selection->binder;
    for (size_t i = 0; i < binder->column_count; i++) {
        if (selection->claimed[i] || (rest->only && rest->only != binder->columns[i].kind))
            continue;
        selection->claimed[i] = true;
        Usability verdict = binder->table ? usability(binder, i) : USABLE;
        Positions *list = verdict == USABLE ? positions : &selection->unusable[verdict];
        LIST_PUSH(binder->arena, *list, (int)i);
    }
}

/* Selectors are taken in rounds, so that each leaves to `rest()` only what is truly left. */
typedef enum { ROUND_NAMED, ROUND_REST_OF_KIND, ROUND_REST } Round;

static Round round_of(const Selector *selector)
{
    if (selector->kind != SELECT_REST)
        return ROUND_NAMED;
    return selector->only ? ROUND_REST_OF_KIND : ROUND_REST;
}

static void select_one(Selection *selection, const Selector *selector, Positions *positions)
{
    switch (selector->kind) {
    case SELECT_NAME: {
        int position = binder_find_column(selection->binder, selector->name, selector->span);
        if (position >= 0)
            LIST_PUSH(selection->binder->arena, *positions, position);
        break;
    }
    case SELECT_RUN:
        select_run(selection, selector, positions);
        break;
    case SELECT_GLOB:
        select_glob(selection->binder, selector, positions);
        break;
    case SELECT_REST:
        select_rest(selection, selector, positions);
        break;
    }
}

/* `found` has an item for each selector of each line. */
static void select_round(Selection *selection, const Lines *lines, Place place, Round round,
                         Positions *found)
{
    for (size_t i = 0; i < lines->count; i++) {
        const Line *line = &lines->items[i];
        for (size_t k = 0; k < line->selectors.count; k++, found++) {
            if (round_of(&line->selectors.items[k]) != round)
                continue;
            select_one(selection, &line->selectors.items[k], found);
            bool claims = place == IN_OUTPUTS ? !line_forecast(line) : !line->formula;
            for (size_t n = 0; n < found->count && claims; n++)
                selection->claimed[found->items[n]] = true;
        }
    }
}

static Positions *positions_for(Arena *arena, const Lines *lines)
{
    size_t count = 0;
    for (size_t i = 0; i < lines->count; i++)
        count += lines->items[i].selectors.count;
    return ARENA_ARRAY(arena, Positions, count);
}

/* Nothing could be learnt from a blank column, so whatever fills it later must not count. */
static bool is_left_blank(const Binder *binder, const Line *line, Span span, int position)
{
    const Column *column = binder->table ? &binder->table->columns[position] : NULL;
    if (!column || column->problem || column->field.kind != KIND_EMPTY || line->formula)
        return false;
    /* If a stage objects to that, it stays, so that the objection is reported. */
    Diagnostics muted = {.arena = binder->arena};
    for (size_t i = 0; i < line->stages.count; i++) {
        const Call *call = line->stages.items[i];
        if (stage_of(call)->check && !stage_of(call)->check(binder->arena, call, binder->table,
                                                            &binder->columns[position], &muted))
            return false;
    }
    diag_warning(binder->diags, span, "left out `%s`, which has no values in %s",
                 column->field.name, binder->table->name);
    return true;
}

static Lines named_lines(const Binder *binder, const Lines *lines, Place place,
                         const Positions *found)
{
    Lines named = {0};
    for (size_t i = 0; i < lines->count; i++) {
        Line line = lines->items[i];
        Selectors names = {0};
        Positions fields = {0};
        bool drops = line.stages.count > 0 && call_has(line.stages.items[0], TRAIT_DROPS);
        for (size_t k = 0; k < line.selectors.count; k++, found++) {
            Span span = line.selectors.items[k].span;
            for (size_t n = 0; n < found->count && !drops; n++) {
                if (place == IN_INPUTS && is_left_blank(binder, &line, span, found->items[n]))
                    continue;
                LIST_PUSH(binder->arena, fields, found->items[n]);
                LIST_PUSH(
                    binder->arena, names,
                    (Selector){SELECT_NAME, span, .name = binder->columns[found->items[n]].name});
            }
        }
        line.selectors = names;
        line.fields = fields.items;
        if (names.count > 0)
            LIST_PUSH(binder->arena, named, line);
    }
    return named;
}

static const struct {
    const char *reason, *fix;
} unusable_kinds[] = {
    [UNUSABLE_EMPTY] = {"empty", "give it a table with values in another column"},
    [UNUSABLE_CONSTANT] = {"constant", "give it rows in which a column varies"},
    [UNUSABLE_TEXT] = {"free text, and so not for a `device`",
                       "leave out `device`, and use few `buckets` and `netc emit --float`"},
    [UNUSABLE_ROW_NUMBERS] = {"unnamed, like row numbers",
                              "to use such a column, give it a name in the header"},
    [UNUSABLE_IDENTIFIER] = {"different in nearly every row, like an identifier",
                             "to use such a column all the same, write its name"},
};

/* NULL if `rest()` has left out no column for that reason. */
static const char *left_out_text(const Selection *selection, Usability why)
{
    const Positions *left = &selection->unusable[why];
    if (left->count == 0)
        return NULL;
    return string_format(selection->binder->arena, "left out %s, which %s %s",
                         column_names(selection->binder, left->items, left->count),
                         left->count == 1 ? "is" : "are", unusable_kinds[why].reason);
}

static void report_unusable(const Selection *selection)
{
    for (Usability why = UNUSABLE_EMPTY; why <= UNUSABLE_IDENTIFIER; why++) {
        const char *text = left_out_text(selection, why);
        if (text)
            diag_inform(selection->binder->diags, NO_SPAN, "%s", text);
    }
}

/* The reasons are part of the error, since notes of their own are not shown beside one. */
static void report_none_left(const Selection *selection, const char *role)
{
    const Binder *binder = selection->binder;
    Diag *diag = diag_error(binder->diags, NO_SPAN, "no column of %s is left to be an %s",
                            table_name(binder), role);
    const char *fix = NULL;
    for (Usability why = UNUSABLE_EMPTY; why <= UNUSABLE_IDENTIFIER; why++) {
        const char *text = left_out_text(selection, why);
        if (text)
            diag_note(diag, NO_SPAN, "%s", text);
        if (text && (!fix || why == UNUSABLE_TEXT))
            fix = unusable_kinds[why].fix;
    }
    Positions unused = {0};
    for (size_t i = 0; i < binder->column_count; i++)
        if (!selection->claimed[i])
            LIST_PUSH(binder->arena, unused, (int)i);
    if (unused.count > 0)
        diag_help(diag, "`%ss` takes only the columns that it names: add `rest()` for %s", role,
                  column_names(binder, unused.items, unused.count));
    else
        diag_help(diag, "%s",
                  fix ? fix
                      : "every column is dropped, empty or has another use: add one to the table, "
                        "or free one");
}

static void reject_ambiguous_lets(const Selection *selection)
{
    const Binder *binder = selection->binder;
    for (size_t i = 0; i < binder->program->let_uses.count; i++) {
        const Selector *use = &binder->program->let_uses.items[i];
        size_t position = name_index_find(binder->index, use->name);
        if (position != NAME_NOT_FOUND && strcmp(binder->columns[position].name, use->name) == 0) {
            diag_help(diag_error(binder->diags, use->span, "`%s` is both a `let` and a column",
                                 use->name),
                      "rename the `let`, or put the column in backticks");
            return;
        }
    }
}

static Selection selection_new(Binder *binder)
{
    return (Selection){binder, .claimed = ARENA_ARRAY(binder->arena, bool, binder->column_count)};
}

Lines select_named(Binder *binder, const Lines *lines)
{
    Selection selection = selection_new(binder);
    Positions *found = positions_for(binder->arena, lines);
    select_round(&selection, lines, IN_INPUTS, ROUND_NAMED, found);
    return named_lines(binder, lines, IN_INPUTS, found);
}

static void claim_setting_columns(const Selection *selection, const BoundProgram *bound)
{
    for (size_t i = 0; i < bound->group_columns.count; i++)
        selection->claimed[bound->group_columns.items[i]] = true;
    if (selection->binder->table && bound->program.settings.weighting == WEIGHTING_COLUMN)
        selection->claimed[bound->weight_column] = true;
    if (bound->series)
        series_mark_fields(bound->series, selection->claimed);
    for (size_t i = 0; i < selection->binder->column_count; i++)
        selection->claimed[i] |= selection->binder->columns[i].ahead > 0;
    const Lines *outputs = &bound->program.outputs;
    for (size_t i = 0; i < outputs->count; i++) {
        Head head = head_of_line(&outputs->items[i]);
        const Value *name = head_exposure_name(&head);
        int position = name ? binder_find_column(selection->binder, name->text, name->span) : -1;
        if (position >= 0)
            selection->claimed[position] = true;
    }
}

bool select_columns(Binder *binder, const BoundProgram *bound, Lines *inputs, Lines *outputs)
{
    Arena *arena = binder->arena;
    const Program *program = binder->program;
    size_t earlier_errors = binder->diags->error_count;
    Selection selection = selection_new(binder);
    claim_setting_columns(&selection, bound);

    Positions *found_inputs = positions_for(arena, &program->inputs);
    Positions *found_outputs = positions_for(arena, &program->outputs);
    select_round(&selection, &program->inputs, IN_INPUTS, ROUND_NAMED, found_inputs);
    for (Round round = ROUND_NAMED; round <= ROUND_REST; round++)
        select_round(&selection, &program->outputs, IN_OUTPUTS, round, found_outputs);
    for (Round round = ROUND_REST_OF_KIND; round <= ROUND_REST; round++)
        select_round(&selection, &program->inputs, IN_INPUTS, round, found_inputs);
    reject_ambiguous_lets(&selection);
    if (binder->diags->error_count > earlier_errors)
        return false;

    *inputs = named_lines(binder, &program->inputs, IN_INPUTS, found_inputs);
    *outputs = named_lines(binder, &program->outputs, IN_OUTPUTS, found_outputs);
    if (inputs->count == 0 || outputs->count == 0) {
        report_none_left(&selection, inputs->count == 0 ? "input" : "output");
        return false;
    }
    report_unusable(&selection);
    return true;
}
