/* A brief look at the first rows suggests how to gather each column.  One pass then reads them all,
 * and any that turn out to need another way are read again.  So the look affects only the time. */
#include "data/gather/passes.h"

#include "data/gather/totals.h"
#include "runtime/counts.h"

/* Growing a column may copy it, so make room for as many rows as the file seems to have.  Room that
 * is never written costs no memory. */
static void reserve_rows(const Gathering *gathering)
{
    const Feed *feed = gathering->feed;
    for (size_t i = 0; i < gathering->count; i++) {
        Gatherer *gatherer = gathering->gatherers[i];
        size_t size = gatherer_item_size(gatherer), rows = gatherer->row_count + feed->row_count;
        if (gatherer->out->capacity < rows * size)
            buffer_reserve(gatherer->out, LARGER(rows, feed->expected_rows) * size);
    }
}

static void restart(const Gathering *gathering)
{
    gathering->feed->format->rewind(gathering->feed);
    for (size_t i = 0; i < gathering->count; i++)
        gatherer_reset(gathering->gatherers[i], gathering);
}

/* The first round is brief, to learn which shapes of number can take the short path. */
bool read_pass(const Table *table, const Gathering *gathering, Diagnostics *diags)
{
    Feed *feed = gathering->feed;
    bool first_pass = table->row_count == 0;
    size_t row_count = 0;
    restart(gathering);
    for (bool brief = true; !feed->last; brief = false) {
        if (!gathering_read(gathering, brief ? ROUND_BRIEF : ROUND_FULL, diags))
            return false;
        if (!brief || feed->first_line)
            reserve_rows(gathering);
        gathering_take(gathering);
        row_count += feed->row_count;
        if (!first_pass)
            continue;
        if ((!feed->last && !check_last_row(gathering, diags)) ||
            !check_row_count(table->name, row_count, diags))
            return false;
        LineMap *map = &((FeedOrigin *)table->origin)->lines;
        if (feed->first_line)
            line_map_add_run(map, feed->first_line, feed->row_count);
        else
            line_map_add(map, gathering_lines(gathering), feed->row_count);
    }
    if (feed->format->release)
        feed->format->release(feed);
    if (first_pass || row_count == table->row_count)
        return true;
    diag_error(diags, NO_SPAN, "%s changed while it was being read", table->name);
    return false;
}

static void switch_mode(Gatherer *gatherer, GatherMode mode)
{
    gatherer->mode = mode;
    buffer_release(gatherer->out);
}

/* A format such as %Y%m%d fits some numbers by chance.  True if it is dropped for that reason. */
static bool revise_format(Gatherer *gatherer)
{
    const CellCounts *tally = &gatherer->tally;
    CellValue value;
    if (!gatherer->date_format || tally->counts[CELL_NUMBER] == 0 ||
        !parse_number(cell_text(tally->firsts[CELL_DATE].text), 0, &value))
        return false;
    gatherer->date_format = NULL;
    return true;
}

/* A column of times holds durations if any can be no time of day. */
static bool are_durations(const size_t counts[CELL_KIND_COUNT], bool has_duration)
{
    return has_duration && main_kind(counts) == CELL_TIME && counts[CELL_TIME] > counts[CELL_WORD];
}

/* True if the column turns out to hold them. */
static bool revise_durations(Gatherer *gatherer)
{
    const CellCounts *tally = &gatherer->tally;
    bool found =
        !gatherer->date_style.durations && are_durations(tally->counts, tally->dates.duration.line);
    gatherer->date_style.durations |= found;
    return found;
}

/* Choose the readings that the tally calls for.  True if any value would change. */
static bool revise_readings(const Gathering *all, Gatherer *gatherer, const Habits *habits)
{
    const CellCounts *tally = &gatherer->tally;
    if (gatherer->recalls_decimal || gatherer->recalls_order)
        return false;
    unsigned decimal = choose_decimal(gatherer, habits), order = choose_order(gatherer, habits);
    bool changes = (decimal != gatherer->decimal && was_misread(&tally->decimal, decimal)) ||
                   (order != gatherer->order && was_misread(&tally->order, order));
    gatherer->decimal = decimal;
    gatherer->order = order;
    if (changes || gatherer->date_style.to_utc)
        return changes;

    /* Only under the right order are the years known. */
    int first_year = gatherer->date_style.first_year;
    choose_first_year(&tally->dates, all->feed->names[gatherer->column],
                      &gatherer->date_style.first_year);
    return gatherer->date_style.first_year != first_year;
}

bool look_at_first_rows(const FeedOrigin *origin, Diagnostics *diags)
{
    const Gathering *all = &origin->all;
    restart(all);
    if (!gathering_read(all, ROUND_GLANCE, diags))
        return false;
    gathering_take(all);
    Habits habits = habits_of(all);
    for (size_t i = 0; i < all->count; i++) {
        Gatherer *gatherer = all->gatherers[i];
        revise_readings(all, gatherer, &habits);
        if (!origin->drafts[i].given.kind && !revise_format(gatherer) &&
            (gatherer->tally.has_typed_label || !is_surely_typed(gatherer->tally.counts)))
            switch_mode(gatherer, GATHER_CODES);
    }
    return true;
}

/* Whether the spellings that a column overflowed with are enough to rule out values. */
static bool overflow_is_words(const Gatherer *gatherer)
{
    size_t words = 0, count = dictionary_count(gatherer->spellings);
    for (size_t i = 0; i < count && 10 * words <= gatherer->row_count; i++) {
        CellText text = dictionary_text(gatherer->spellings, i);
        words += parse_value(text, 0, gatherer->date_format).kind == CELL_WORD;
    }
    return 10 * words > gatherer->row_count || words == count;
}

static void take_census(const FeedOrigin *origin, Draft *draft)
{
    Markers markers = markers_in_file(origin->all.markers, &draft->given);
    Census census = census_of(origin->arena, &draft->gatherer, &markers);
    draft->census = ARENA_COPY(origin->arena, Census, &census, 1);
}

/* Switch a column between values and codes if it needs the other.  True if so. */
static bool revise_mode(const FeedOrigin *origin, Draft *draft)
{
    Gatherer *gatherer = &draft->gatherer;
    if (!draft->given.kind && gatherer->tally.has_typed_label) {
        draft->given.kind = KIND_CATEGORY;
        if (gatherer->mode == GATHER_VALUES) {
            switch_mode(gatherer, GATHER_CODES);
            return true;
        }
    }
    if (draft->given.kind) {
        if (draft->given.kind == KIND_CATEGORY && !gatherer->overflowed && !draft->census)
            take_census(origin, draft);
        return draft->given.kind == KIND_NUMBER && draft->given.declared &&
               !gatherer->trained.is_known && revise_durations(gatherer);
    }
    if (gatherer->mode == GATHER_VALUES) {
        if (revise_format(gatherer) || revise_durations(gatherer))
            return true;
        const CellCounts *tally = &gatherer->tally;
        bool ratios = main_kind(tally->counts) == CELL_TIME && !tally->dates.has_sure_time;
        if ((is_surely_typed(tally->counts) && !ratios) || draft->census)
            return false;
        draft->mostly_words = true;
        switch_mode(gatherer, GATHER_CODES);
        return true;
    }
    if (gatherer->overflowed ? draft->mostly_words : draft->census != NULL)
        return false;
    if (!gatherer->overflowed) {
        take_census(origin, draft);
        const Census *census = draft->census;
        gatherer->date_style.format = census_format(census);
        if (!is_surely_typed(census->counts) && !gatherer->date_style.format &&
            !are_durations(census->counts, census->has_duration))
            return false;
    } else if (overflow_is_words(gatherer)) {
        return false;
    }
    switch_mode(gatherer, GATHER_VALUES);
    return true;
}

/* Modes are settled before readings, which depend on what all columns of values show. */
bool settle_columns(const Table *table, Diagnostics *diags)
{
    FeedOrigin *origin = table->origin;
    const Gathering *all = &origin->all;
    Gathering again = *all;
    again.gatherers = ARENA_ARRAY(origin->arena, Gatherer *, all->count);
    for (;;) {
        again.count = 0;
        for (size_t i = 0; i < all->count; i++)
            if (revise_mode(origin, &origin->drafts[i]))
                again.gatherers[again.count++] = all->gatherers[i];
        if (again.count == 0) {
            Habits habits = habits_of(all);
            for (size_t i = 0; i < all->count; i++)
                if (all->gatherers[i]->mode == GATHER_VALUES &&
                    revise_readings(all, all->gatherers[i], &habits))
                    again.gatherers[again.count++] = all->gatherers[i];
        }
        if (again.count == 0)
            return true;
        if (!read_pass(table, &again, diags))
            return false;
    }
}
