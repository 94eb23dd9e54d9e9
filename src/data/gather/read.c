/* passes.c gathers the columns; here they get their kinds and problems. */
#include "data/gather/read.h"

#include "data/table/table.h"

#include <math.h>

#include "data/gather/match.h"
#include "data/gather/mixture.h"
#include "data/gather/passes.h"
#include "data/gather/totals.h"
#include "data/table/levels.h"
#include "data/table/lookalikes.h"
#include "data/table/prose.h"
#include "runtime/clones.h"
#include "runtime/counts.h"

static ColumnSite site_of(const Table *table, size_t column)
{
    FeedOrigin *origin = table->origin;
    return (ColumnSite){origin->arena, table->name, origin->all.feed->names[column], table->files};
}

/* Adding 2^52 rounds a smaller number to a whole one, in a way that vectors allow. */
FOR_EACH_PROCESSOR static bool all_whole(const double *numbers, size_t count)
{
    enum { BLOCK = 1024 };
    size_t fractions = 0;
    for (size_t done = 0; done < count && fractions == 0; done += BLOCK) {
        size_t end = SMALLER(done + BLOCK, count);
#pragma omp simd reduction(+ : fractions)
        for (size_t i = done; i < end; i++) {
            double size = fabs(numbers[i]), raised = size + 0x1p52;
            fractions += (size_t)(size < 0x1p52) & (size_t)(raised - 0x1p52 != size);
        }
    }
    return fractions == 0;
}

static bool always_rises(const double *numbers, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (!(numbers[i] > numbers[i - 1]))
            return false;
    return true;
}

static void judge_spellings(const CellCounts *tally, size_t row_count, Column *column)
{
    bool rounded = fmax(-tally->minimum, tally->maximum) >= 0x1p53;
    column->may_be_respelt = tally->has_other_than_digits || tally->has_typed_fraction ||
                             tally->longest_padded || rounded;
    column->may_merge_codes = !tally->has_other_than_digits && !tally->has_typed_fraction &&
                              (rounded || tally->longest_padded > tally->fewest_digits) &&
                              !always_rises(column->numbers, row_count);
    column->may_be_versions = tally->has_other_than_digits && could_be_versions(column, row_count);
    column->spells_dates = spells_dates(column, row_count);
}

static void finish_values(const Table *table, const Draft *draft, const Habits *habits,
                          Diagnostics *diags)
{
    const Gatherer *gatherer = &draft->gatherer;
    const CellCounts *tally = &gatherer->tally;
    Column *column = &table->columns[gatherer->column];
    CellKind kind = draft->given.kind ? cell_kind_of(&draft->given) : main_kind(tally->counts);
    column->numbers = gatherer->out->bytes;
    column->field.reading = reading_of(gatherer, habits);
    for (size_t i = 0; i < MARKER_PLACES; i++)
        column->field.missing_count += tally->missing[i];
    if (column->field.missing_count == table->row_count) {
        column->field.minimum = column->field.maximum = NAN;
        return;
    }
    ColumnSite site = site_of(table, gatherer->column);
    column->field.kind = kind == CELL_NUMBER ? KIND_NUMBER : KIND_DATE;
    column->problem = value_problem(&site, gatherer, kind, habits, !draft->given.kind);
    column->field.minimum = tally->minimum;
    column->field.maximum = tally->maximum;
    column->field.whole = all_whole(column->numbers, table->row_count);
    if (kind == CELL_NUMBER && !draft->given.kind && !gatherer->date_style.durations)
        judge_spellings(tally, table->row_count, column);
    column->field.has_date = kind == CELL_DATE;
    column->field.has_time = tally->has_time;
    if (!column->problem && !draft->given.kind)
        column->problem = century_problem(&site, tally);
    if (!column->problem)
        note_date_style(&site, &gatherer->date_style, diags);
    if (kind == CELL_NUMBER && !column->problem)
        note_percentages(&site, tally, diags);
}

static void finish_category(const Table *table, Gatherer *gatherer, Column *column,
                            Diagnostics *diags)
{
    const FeedOrigin *origin = table->origin;
    ColumnSite site = site_of(table, gatherer->column);
    column->codes = gatherer->out->bytes;
    make_levels(&site, gatherer->overflowed ? NULL : gatherer->spellings, gatherer->row_count,
                &origin->all.markers, column, diags);
    dictionary_clear(gatherer->spellings);
    if (gatherer->overflowed)
        buffer_release(gatherer->out);
}

/* A file that quotes some cells and not others, as R's do, tells the label "NA" from the gap NA.
 * One that quotes its gaps too, or every cell, does not. */
static bool quotes_only_text(const Gathering *all)
{
    bool bare = false;
    for (size_t i = 0; i < all->count; i++) {
        const Gatherer *gatherer = all->gatherers[i];
        if (gatherer->mode == GATHER_VALUES && gatherer->tally.has_quoted_gap)
            return false;
        bare |= gatherer->mode == GATHER_VALUES && gatherer->tally.has_bare_value;
    }
    return bare;
}

/* Whether some column that holds no codes has `NA` for its gaps. */
static bool writes_gaps_as_na(const FeedOrigin *origin)
{
    for (const Draft *draft = origin->drafts; draft < origin->drafts + origin->all.count; draft++) {
        const Census *census = draft->census;
        if (draft->gatherer.mode == GATHER_VALUES
                ? draft->gatherer.tally.missing[NA_MARKER]
                : census && !census->may_be_of_codes && census->missing[NA_MARKER])
            return true;
    }
    return false;
}

/* How the file as a whole writes its gaps. */
typedef struct {
    bool quotes_tell, uses_na;
} GapHabits;

/* The rows with a bare `NA` among bare codes.  Where labels are quoted, it is R's gap. */
static size_t rows_of_code_na(const Draft *draft)
{
    const Census *census = draft->census;
    return census->may_be_of_codes && !draft->gatherer.tally.has_quoted_label
               ? census->missing[NA_MARKER]
               : 0;
}

/* Settle which markers are labels in a category, and so are not counted as missing. */
static void choose_labels(const Draft *draft, GapHabits habits, Reading *reading)
{
    Census *census = draft->census;
    if (rows_of_code_na(draft) && census->is_of_codes && !habits.uses_na) {
        reading->quoted_labels = reading->bare_labels = UINT32_C(1) << NA_MARKER;
        census->missing[NA_MARKER] = 0;
    }
    for (int place = 0; usual_marker((size_t)place); place++) {
        size_t quoted = census->quoted[place], bare = census->missing[place] - quoted;
        bool is_code = census->is_of_codes && place == NA_MARKER;
        if (!quoted || !(habits.quotes_tell || bare || is_code))
            continue;
        reading->quoted_labels |= UINT32_C(1) << place;
        reading->bare_labels |= (uint32_t)!bare << place;
        census->missing[place] = bare;
    }
}

static void finish_prose(const Table *table, Gatherer *gatherer, Column *column)
{
    const FeedOrigin *origin = table->origin;
    make_prose(origin->arena, gatherer->spellings, gatherer->out->bytes, table->row_count, column);
    dictionary_clear(gatherer->spellings);
    buffer_release(gatherer->out);
}

/* Whether a column of several files has values in it, and is a category by nobody's choice. */
static bool may_be_mixture(const Table *table, const Draft *draft)
{
    const Census *census = draft->gatherer.overflowed ? NULL : draft->census;
    return table->files && census && census->counts[main_kind(census->counts)] > 0 &&
           !draft->given.declared && !draft->gatherer.trained.is_known;
}

static void finish_codes(const Table *table, Draft *draft, GapHabits habits, Diagnostics *diags)
{
    Gatherer *gatherer = &draft->gatherer;
    Column *column = &table->columns[gatherer->column];
    ColumnSite site = site_of(table, gatherer->column);
    const Census *census = gatherer->overflowed || draft->given.kind ? NULL : draft->census;
    const ColumnProblem *problem = census ? census_problem(&site, census, gatherer, table) : NULL;
    if (!problem && may_be_mixture(table, draft)) {
        const FeedOrigin *origin = table->origin;
        problem = mixture_problem(&site, gatherer, &origin->all.markers, table);
        census = problem ? draft->census : census;
    }
    if (draft->given.kind == KIND_PROSE ||
        (census && !problem &&
         looks_like_prose(site.arena, gatherer->spellings, gatherer->out->bytes,
                          table->row_count))) {
        draft->census = NULL; /* its `NA` is a word like any other */
        finish_prose(table, gatherer, column);
        if (column->field.missing_count == table->row_count)
            column_clear(site.arena, column, table->row_count);
        return;
    }
    if (!problem) {
        column->field.reading = draft->given.reading;
        if (census)
            choose_labels(draft, habits, &column->field.reading);
        finish_category(table, gatherer, column, diags);
        column->doubtful_gaps = census ? rows_of_code_na(draft) : 0;
        if (column->field.missing_count == table->row_count)
            column_clear(site.arena, column, table->row_count);
        return;
    }
    column->field.kind = census_kind(census);
    column->problem = problem;
    column->field.minimum = column->field.maximum = NAN;
    for (size_t i = 0; i < MARKER_PLACES; i++)
        column->field.missing_count += census->missing[i];
    dictionary_clear(gatherer->spellings);
    column->numbers = buffer_reserve(gatherer->out, table->row_count * sizeof(double));
    for (size_t row = 0; row < table->row_count; row++)
        column->numbers[row] = NAN;
}

/* It is not taken for an empty column, which would be left out without a word. */
static void finish_unreadable(const Table *table, Draft *draft)
{
    ColumnSite site = site_of(table, draft->gatherer.column);
    Column *column = &table->columns[draft->gatherer.column];
    buffer_release(draft->gatherer.out);
    column_clear(site.arena, column, table->row_count);
    column->field.kind = KIND_NUMBER;
    column->field.missing_count = 0;
    column->problem = fault_problem(&site, &draft->gatherer.tally);
    draft->keeps_problem = true;
    draft->census = NULL;
    memset(draft->gatherer.tally.missing, 0, sizeof draft->gatherer.tally.missing);
}

/* Words in the first row of every column of numbers are one mistake, not one for each. */
static bool check_units_row(const Table *table, Diagnostics *diags)
{
    size_t line = table_line(table, 0), count = 0;
    const Column *example = NULL;
    for (const Column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        if (column->field.kind != KIND_NUMBER)
            continue;
        if (!isnan(column->numbers[0]))
            return true;
        if (column->problem && column->problem->stranger.line == line && count++ == 0)
            example = column;
    }
    if (count < 2)
        return true;
    FilePlace place = table_place(table, 0);
    Diag *diag =
        diag_error(diags, NO_SPAN,
                   "%s:%zu: this looks like a row of units or a second header: it has "
                   "`%s` in column `%s`, which holds numbers",
                   place.file, place.line, example->problem->stranger.text, example->field.name);
    diag_help(diag, "delete the line; or, if it holds the columns' names, set `skip = %zu`",
              place.line - 1);
    return false;
}

static bool finish(Table *table, Diagnostics *diags)
{
    FeedOrigin *origin = table->origin;
    const Feed *feed = origin->all.feed;
    Habits habits = habits_of(&origin->all);
    const size_t *twins = feed_twins(origin->arena, feed);
    size_t missing[MARKER_PLACES] = {0};
    GapHabits gaps = {quotes_only_text(&origin->all), writes_gaps_as_na(origin)};
    table->form.decimal = habits.decimals == DECIMAL_COMMA ? ',' : '.';
    table->columns = ARENA_ARRAY(origin->arena, Column, feed->width);
    for (size_t i = 0; i < feed->width; i++) {
        Draft *draft = &origin->drafts[i];
        Column *column = &table->columns[i];
        *column = (Column){{feed->names[i], .declared = draft->given.declared},
                           .unnamed = feed->unnamed[i]};
        bool values = draft->gatherer.mode == GATHER_VALUES;
        if (draft->gatherer.tally.fault)
            finish_unreadable(table, draft);
        else if (values)
            finish_values(table, draft, &habits, diags);
        else
            finish_codes(table, draft, gaps, diags);

        const size_t *counts = values          ? draft->gatherer.tally.missing
                               : draft->census ? draft->census->missing
                                               : NULL;
        if (i >= feed->used_width && counts && counts[EMPTY_MARKER] == table->row_count)
            continue;
        table->column_count = i + 1;
        for (size_t place = 0; counts && place < MARKER_PLACES; place++)
            missing[place] += counts[place];
        if (twins[i] != NAME_NOT_FOUND) {
            ColumnSite site = site_of(table, i);
            column->problem = twin_problem(&site, feed, i, twins[i]);
            draft->keeps_problem = true;
        }
    }
    if ((feed->is_text && !check_units_row(table, diags)) || !check_last_row(&origin->all, diags) ||
        (feed->is_text && !check_subtotals(table, diags)))
        return false;
    table->names = name_index_new(origin->arena, feed->names, table->column_count);
    if (feed->format->note)
        feed->format->note(feed, false, diags);
    note_missing(&origin->all.markers, missing, table->name, diags);
    return true;
}

static void give_field(Draft *draft, const Field *field)
{
    draft->given = *field;
    draft->gatherer.mode =
        field->kind & (KIND_CATEGORY | KIND_PROSE) ? GATHER_CODES : GATHER_VALUES;
    if (field->kind == KIND_PROSE)
        draft->gatherer.most_spellings = SIZE_MAX;
    draft->gatherer.date_format = NULL;
}

static FeedOrigin *origin_new(Arena *arena, Feed *feed, const TableOptions *options)
{
    FeedOrigin *origin = ARENA_NEW(arena, FeedOrigin);
    origin->arena = arena;
    origin->lines.runs = buffer_new(arena);
    origin->drafts = ARENA_ARRAY(arena, Draft, feed->width);
    origin->all = gathering_new(arena, feed, options, feed->width);
    origin->all.count = feed->width;
    const Kind *kinds = declared_kinds(
        arena, options, name_index_new(arena, feed->names, feed->width), feed->width);
    for (size_t i = 0; i < feed->width; i++) {
        Gatherer *gatherer = origin->all.gatherers[i] = &origin->drafts[i].gatherer;
        gatherer_init(gatherer, arena, i, GATHER_VALUES);
        gatherer->date_format = options->dates;
        if (kinds[i])
            give_field(&origin->drafts[i], &(Field){.kind = kinds[i], .declared = true});
    }
    return origin;
}

static const Column *as_text(const Table *table, const size_t *columns, size_t count,
                             Diagnostics *diags)
{
    FeedOrigin *origin = table->origin;
    Gathering again = origin->all;
    again.gatherers = ARENA_ARRAY(origin->arena, Gatherer *, count);
    again.count = count;
    for (size_t i = 0; i < count; i++) {
        again.gatherers[i] = ARENA_NEW(origin->arena, Gatherer);
        gatherer_init(again.gatherers[i], origin->arena, columns[i], GATHER_CODES);
    }
    if (!read_pass(table, &again, diags))
        return NULL;
    Column *labels = ARENA_ARRAY(origin->arena, Column, count);
    for (size_t i = 0; i < count; i++) {
        const Column *column = &table->columns[columns[i]];
        labels[i] = *column;
        finish_category(table, again.gatherers[i], &labels[i], diags);
        if (origin->drafts[columns[i]].keeps_problem)
            labels[i].problem = column->problem;
    }
    return labels;
}

static bool retyped(const Table *table, size_t position, Kind kind, Column *column,
                    Diagnostics *diags)
{
    FeedOrigin *origin = table->origin;
    Gatherer *gatherer = ARENA_NEW(origin->arena, Gatherer);
    gatherer_init(gatherer, origin->arena, position, GATHER_CODES);
    if (kind == KIND_PROSE)
        gatherer->most_spellings = SIZE_MAX;
    Gathering again = origin->all;
    again.gatherers = &gatherer;
    again.count = 1;
    if (!read_pass(table, &again, diags))
        return false;
    const ColumnProblem *problem = origin->drafts[position].keeps_problem ? column->problem : NULL;
    if (kind == KIND_PROSE)
        finish_prose(table, gatherer, column);
    else
        finish_category(table, gatherer, column, diags);
    column->problem = problem ? problem : column->problem;
    return true;
}

static size_t line_of(const Table *table, size_t row)
{
    const FeedOrigin *origin = table->origin;
    return line_map_find(&origin->lines, row);
}

static const TableFormat feed_format = {as_text, line_of, retyped};

static Table *read_table(FeedOrigin *origin, Diagnostics *diags)
{
    const Feed *feed = origin->all.feed;
    Table *table = ARENA_NEW(origin->arena, Table);
    *table = (Table){.name = feed->name,
                     .form = feed->form,
                     .format = &feed_format,
                     .origin = origin,
                     .files = feed->files};
    if (!look_at_first_rows(origin, diags) || !read_pass(table, &origin->all, diags))
        return NULL;
    table->row_count = origin->lines.row_count;
    if (table->row_count == 0) {
        diag_error(diags, NO_SPAN, "%s has %sno rows", table->name,
                   feed->is_text ? "a header but " : "");
        return NULL;
    }
    return settle_columns(table, diags) && finish(table, diags) ? table : NULL;
}

Table *feed_read(Arena *arena, Feed *feed, const TableOptions *options, Diagnostics *diags)
{
    return read_table(origin_new(arena, feed, options), diags);
}

Table *feed_read_as(Arena *arena, Feed *feed, const Schema *schema, const TableOptions *options,
                    Diagnostics *diags)
{
    ModelOptions all = model_options(arena, schema, options);
    const size_t *positions = match_feed(arena, feed, schema, all.stated, diags);
    if (!positions)
        return NULL;
    FeedOrigin *origin = origin_new(arena, feed, &all.merged);
    origin->all.stated_decimal = decimal_reading(all.stated->decimal);
    for (int i = 0; i < schema->count; i++) {
        Draft *draft = &origin->drafts[positions[i]];
        Field field = schema->fields[i];
        field.declared |= draft->given.declared;
        give_field(draft, &field);
        gatherer_recall(&draft->gatherer, &origin->all, &field, all.trained, all.stated);
    }
    return read_table(origin, diags);
}
