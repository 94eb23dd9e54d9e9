/* Each round of the feed is one batch.  Kinds and readings are given.  Only for a model of format
 * version 1 may the file have to settle its open cells, and then a round is gathered again before
 * it is handed out. */
#include "data/gather/stream.h"

#include "data/gather/match.h"
#include "data/gather/totals.h"
#include "data/gather/verdict.h"
#include "data/table/prose.h"
#include "runtime/counts.h"

enum { MOST_EXAMPLES = 3, MOST_REMEMBERED = 1 << 16, TYPICAL_CELL_BYTES = 8 };

typedef struct {
    size_t rows;
    Sighting examples[MOST_EXAMPLES];
    size_t example_count;
    bool others; /* there are more levels than examples */
} Unseen;

/* What a spelling stands for. */
typedef struct {
    int32_t code;
    int32_t marker;
} Meaning;

typedef struct {
    const Field *wanted;
    Gatherer gatherer;
    CellCounts before; /* the round in hand */

    NameIndex *levels;
    Buffer *meanings; /* of the gatherer's first `meaning_count` spellings */
    size_t meaning_count;
    Unseen unseen;

    Buffer *fingerprints; /* of free text */
} StreamColumn;

typedef struct {
    Arena *arena;
    Gathering gathering;
    StreamColumn *columns;
    size_t column_count;
    const size_t *lines; /* of the round in view */
} TableStream;

static void add_column(TableStream *stream, StreamColumn *column, size_t position,
                       const ModelOptions *options)
{
    const Field *wanted = column->wanted;
    Gatherer *gatherer = &column->gatherer;
    GatherMode mode = wanted->kind & (KIND_TEXT | KIND_PROSE) ? GATHER_TEXTS
                      : wanted->kind == KIND_CATEGORY         ? GATHER_CODES
                                                              : GATHER_VALUES;
    gatherer_init(gatherer, stream->arena, position, mode);
    gatherer_recall(gatherer, &stream->gathering, wanted, options->trained, options->stated);
    gatherer_reset(gatherer, &stream->gathering);
    gatherer->most_spellings = SIZE_MAX; /* they are forgotten between rounds */
    stream->gathering.gatherers[stream->gathering.count++] = gatherer;
    if (mode == GATHER_CODES) {
        column->levels = levels_index(stream->arena, &wanted->levels);
        column->meanings = buffer_new(stream->arena);
    }
    if (wanted->kind == KIND_PROSE)
        column->fingerprints = buffer_new(stream->arena);
}

static ColumnSite site_of(const TableStream *stream, const StreamColumn *column)
{
    const Feed *feed = stream->gathering.feed;
    return (ColumnSite){stream->arena, feed->name, feed->names[column->gatherer.column],
                        feed->files};
}

static void gather_again(const TableStream *stream, StreamColumn *column)
{
    Gatherer *gatherer = &column->gatherer;
    gatherer->tally = column->before;
    gatherer->row_count = 0;
    Gathering one = stream->gathering;
    one.gatherers = &gatherer;
    one.count = 1;
    gathering_take(&one);
}

/* For rows that were handed out under a reading that a later row has ruled out. */
static bool too_late(const ColumnSite *site, const ReadingEvidence *evidence, const char *option,
                     Diagnostics *diags)
{
    ColumnProblem *problem =
        problem_new(site, evidence->open.line,
                    "`%s` can be read in two ways, and later rows go against the "
                    "one that was taken",
                    evidence->open.text);
    problem->help = option_advice(diags, "settle it from the start with `{%s}`", option);
    return problem_report(problem, NO_SPAN, diags);
}

static bool settle_values(const TableStream *stream, StreamColumn *column, const Habits *habits,
                          Diagnostics *diags)
{
    Gatherer *gatherer = &column->gatherer;
    const CellCounts *tally = &gatherer->tally;
    ColumnSite site = site_of(stream, column);
    const ColumnProblem *problem =
        value_problem(&site, gatherer, cell_kind_of(column->wanted), habits, false);
    if (problem)
        return problem_report(problem, NO_SPAN, diags);

    gatherer->decimal = choose_decimal(gatherer, habits);
    gatherer->order = choose_order(gatherer, habits);
    if (was_misread(&column->before.decimal, gatherer->decimal))
        return too_late(&site, &tally->decimal, "decimal", diags);
    if (was_misread(&column->before.order, gatherer->order))
        return too_late(&site, &tally->order, "dates", diags);
    if (was_misread(&tally->decimal, gatherer->decimal) ||
        was_misread(&tally->order, gatherer->order)) {
        gatherer->shapes = 0;
        gather_again(stream, column);
    }
    return true;
}

static void add_example(Unseen *unseen, CellText text, size_t line)
{
    Sighting example = sighting_of(text, line);
    for (size_t i = 0; i < unseen->example_count; i++)
        if (strcmp(unseen->examples[i].text, example.text) == 0)
            return;
    if (unseen->example_count < MOST_EXAMPLES)
        unseen->examples[unseen->example_count++] = example;
    else
        unseen->others = true;
}

static Meaning meaning_of(const TableStream *stream, StreamColumn *column, CellText text,
                          size_t line)
{
    Markers markers = markers_in_file(stream->gathering.markers, column->wanted);
    int marker = marker_of_spelling(&markers, text);
    if (marker != NO_MARKER)
        return (Meaning){LEVEL_MISSING, marker};
    text = cell_text_trim(text);
    Arena *scratch = arena_new(stream->arena);
    size_t level = name_index_find(column->levels, name_from_cell(scratch, text));
    arena_free(scratch);
    if (level != NAME_NOT_FOUND)
        return (Meaning){(int32_t)level, NO_MARKER};
    add_example(&column->unseen, text, line);
    return (Meaning){LEVEL_UNSEEN, NO_MARKER};
}

/* Replace the codes of spellings by those of the wanted levels. */
static void translate_codes(const TableStream *stream, StreamColumn *column)
{
    Gatherer *gatherer = &column->gatherer;
    size_t spelling_count = dictionary_count(gatherer->spellings);
    Meaning *meanings = buffer_reserve(column->meanings, spelling_count * sizeof *meanings);
    const size_t *lines = stream->lines;
    int32_t *codes = gatherer->out->bytes;
    for (size_t row = 0; row < gatherer->row_count; row++) {
        size_t spelling = (size_t)codes[row];
        if (spelling == column->meaning_count)
            meanings[column->meaning_count++] = meaning_of(
                stream, column, dictionary_text(gatherer->spellings, spelling), lines[row]);
        codes[row] = meanings[spelling].code;
        if (codes[row] == LEVEL_MISSING)
            gatherer->tally.missing[meanings[spelling].marker]++;
        column->unseen.rows += codes[row] == LEVEL_UNSEEN;
    }
    if (spelling_count > MOST_REMEMBERED) {
        dictionary_clear(gatherer->spellings);
        column->meaning_count = 0;
    }
}

static const double *take_fingerprints(const StreamColumn *column)
{
    size_t count = column->gatherer.row_count;
    const CellText *texts = column->gatherer.out->bytes;
    double *fingerprints = buffer_reserve(column->fingerprints, count * sizeof *fingerprints);
    for (size_t row = 0; row < count; row++)
        fingerprints[row] = text_fingerprint(texts[row]);
    return fingerprints;
}

static bool gather_round(TableStream *stream, Cells *cells, Diagnostics *diags)
{
    StreamColumn *begin = stream->columns, *end = begin + stream->column_count;
    for (StreamColumn *column = begin; column < end; column++) {
        column->gatherer.row_count = 0;
        column->before = column->gatherer.tally;
    }
    gathering_take(&stream->gathering);
    stream->lines = gathering_lines(&stream->gathering);
    if (!check_last_row(&stream->gathering, diags))
        return false;

    Habits habits = habits_of(&stream->gathering);
    for (StreamColumn *column = begin; column < end; column++) {
        Gatherer *gatherer = &column->gatherer;
        if (gatherer->tally.fault) {
            ColumnSite site = site_of(stream, column);
            return problem_report(fault_problem(&site, &gatherer->tally), NO_SPAN, diags);
        }
        if (gatherer->mode == GATHER_CODES)
            translate_codes(stream, column);
        else if (gatherer->mode == GATHER_VALUES && !settle_values(stream, column, &habits, diags))
            return false;
        void *out = gatherer->out->bytes;
        cells[column - begin] = (Cells){
            .numbers = gatherer->mode == GATHER_VALUES ? out : NULL,
            .codes = gatherer->mode == GATHER_CODES ? out : NULL,
            .texts = gatherer->mode == GATHER_TEXTS ? out : NULL,
        };
        if (column->fingerprints)
            cells[column - begin].numbers = take_fingerprints(column);
    }
    return true;
}

static bool read_batch(RowSource *source)
{
    TableStream *stream = source->context;
    const Feed *feed = stream->gathering.feed;
    Batch *batch = &source->batch;
    for (batch->row_count = 0; !feed->last && batch->row_count == 0;) {
        if (!gathering_read(&stream->gathering, ROUND_FULL, source->diags) ||
            !gather_round(stream, batch->columns, source->diags))
            return false;
        batch->row_count = feed->row_count;
        batch->lines = stream->lines;
    }
    return true;
}

static void report_unseen(const TableStream *stream, const StreamColumn *column, bool strict,
                          Diagnostics *diags)
{
    const Unseen *unseen = &column->unseen;
    ColumnSite site = site_of(stream, column);
    Text examples = {.arena = stream->arena};
    for (size_t i = 0; i < unseen->example_count; i++)
        text_addf(&examples, "%s`%s`", i ? ", " : "", unseen->examples[i].text);
    FilePlace first = place_of_line(site.file, site.files, unseen->examples[0].line);
    (strict ? diag_error : diag_warning)(
        diags, NO_SPAN, "%s:%zu: column `%s`: %zu row%s with a level unseen in training: %s%s",
        first.file, first.line, site.column, unseen->rows, plural_ending(unseen->rows),
        text_string(&examples), unseen->others ? " and others" : "");
}

static bool finish(RowSource *source)
{
    const TableStream *stream = source->context;
    Diagnostics *diags = source->diags;
    const Feed *feed = stream->gathering.feed;
    size_t missing[MARKER_PLACES] = {0}, errors = diags->error_count;
    bool *counted = ARENA_ARRAY(stream->arena, bool, feed->width);
    for (size_t i = 0; i < stream->column_count; i++) {
        const StreamColumn *column = &stream->columns[i];
        const Gatherer *gatherer = &column->gatherer;
        if (column->unseen.rows)
            report_unseen(stream, column, source->strict, diags);
        if (gatherer->mode == GATHER_TEXTS || counted[gatherer->column])
            continue;
        counted[gatherer->column] = true;
        ColumnSite site = site_of(stream, column);
        note_percentages(&site, &gatherer->tally, diags);
        for (size_t place = 0; place < MARKER_PLACES; place++)
            missing[place] += gatherer->tally.missing[place];
    }
    if (feed->format->note)
        feed->format->note(feed, true, diags);
    note_missing(&stream->gathering.markers, missing, feed->name, diags);
    return diags->error_count == errors;
}

RowSource *feed_source(Arena *arena, Feed *feed, const Schema *schema, const TableOptions *options,
                       Diagnostics *diags)
{
    ModelOptions all = model_options(arena, schema, options);
    const size_t *positions = match_feed(arena, feed, schema, all.stated, diags);
    if (!positions)
        return NULL;

    size_t count = (size_t)schema->count;
    count -= count > 0 && positions[count - 1] == NAME_NOT_FOUND; /* it is optional */
    TableStream *stream = ARENA_NEW(arena, TableStream);
    *stream = (TableStream){arena, gathering_new(arena, feed, &all.merged, count),
                            ARENA_ARRAY(arena, StreamColumn, count), .column_count = count};
    stream->gathering.stated_decimal = decimal_reading(all.stated->decimal);
    size_t valued = 0;
    for (size_t i = 0; i < count; i++) {
        valued += schema->fields[i].kind != KIND_TEXT;
        stream->columns[i].wanted = &schema->fields[i];
        add_column(stream, &stream->columns[i], positions[i], &all);
    }

    RowSource *source = ARENA_NEW(arena, RowSource);
    *source =
        (RowSource){*schema,
                    {feed->name, .columns = ARENA_ARRAY(arena, Cells, count), .files = feed->files},
                    .arena = arena,
                    .diags = diags,
                    .read = read_batch,
                    .finish = finish,
                    .context = stream};
    source->schema.count = (int)count;
    source->stored_formats = ARENA_ARRAY(arena, const char *, count);
    for (size_t i = 0; feed->stored_formats && i < count; i++)
        source->stored_formats[i] = feed->stored_formats[positions[i]];
    if (!read_batch(source))
        return NULL;
    size_t guess = feed->is_text ? feed->byte_count / TYPICAL_CELL_BYTES / LARGER(valued, 1)
                                 : feed->expected_rows;
    source->expected_rows = LARGER(guess, source->batch.row_count);
    return source;
}
