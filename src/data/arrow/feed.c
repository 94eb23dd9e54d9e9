#include "data/arrow/feed.h"

#include "data/arrow/take.h"
#include "data/gather/tasks.h"
#include "data/table/arrays.h"
#include "data/table/limits.h"
#include "runtime/counts.h"

enum { FEW_ROWS = 1024, MOST_ROWS = 1 << 16, CELLS_A_ROUND = 1 << 20, CELLS_TO_SHARE = 1 << 16 };

/* A round is some rows of one batch. */
typedef struct {
    Feed feed;
    BatchSupply *supply;
    ArrowType *types;
    Throttle throttle;

    bool *wanted; /* of the supply, in this pass */
    size_t wanted_count;

    const struct ArrowArray *batch;
    size_t batch_count; /* that the supply has given in this pass */
    size_t first_row;   /* of the round, in its batch */
    bool is_glance;
} ArrowFeed;

static void rewind_feed(Feed *feed)
{
    feed->row_count = feed->line_count = 0;
    feed->last = false;
}

static void begin_pass(ArrowFeed *it, const ColumnDemand *demands)
{
    it->batch = NULL;
    it->batch_count = it->first_row = it->wanted_count = 0;
    for (size_t i = 0; i < it->feed.width; i++) {
        it->wanted[i] = demands[i].wanted && !it->types[i].fault;
        it->wanted_count += it->wanted[i];
    }
}

static bool check_batch(const ArrowFeed *it, Diagnostics *diags)
{
    const struct ArrowArray *batch = it->batch;
    bool fits = (size_t)batch->n_children == it->feed.width;
    for (size_t i = 0; fits && i < it->feed.width; i++)
        fits = !it->wanted[i] || batch->children[i]->length >= batch->offset + batch->length;
    if (!fits)
        diag_error(diags, NO_SPAN, "a batch of %s lacks some of its columns or rows",
                   it->feed.name);
    else if (batch->null_count && batch->buffers[0])
        diag_error(diags, NO_SPAN, "%s has whole rows that are null; leave them out",
                   it->feed.name);
    else
        return true;
    return false;
}

static bool next_round(Feed *feed, const ColumnDemand *demands, RoundSize size, Diagnostics *diags)
{
    ArrowFeed *it = (ArrowFeed *)feed;
    if (feed->line_count == 0)
        begin_pass(it, demands);
    feed->first_line = feed->lines_before + feed->line_count + 1;
    it->first_row += feed->row_count;
    while (!it->batch || it->first_row == (size_t)it->batch->length) {
        it->first_row = feed->row_count = 0;
        if (!it->supply->batch(it->supply, it->batch_count++, it->wanted, &it->batch, diags))
            return false;
        feed->last = !it->batch;
        if (feed->last)
            return true;
        if (!it->supply->scan && !check_batch(it, diags))
            return false;
    }
    size_t left = (size_t)it->batch->length - it->first_row;
    size_t most = SMALLER(FEW_ROWS + CELLS_A_ROUND / LARGER(it->wanted_count, 1), MOST_ROWS);
    it->is_glance = size == ROUND_GLANCE;
    feed->expected_rows = LARGER(it->supply->row_count, feed->line_count + left);
    feed->row_count = SMALLER(left, it->is_glance ? FEW_ROWS : it->supply->scan ? left : most);
    feed->line_count += feed->row_count;
    feed->helpers = feed->row_count * it->wanted_count > CELLS_TO_SHARE ? feed->throttle : NULL;
    return true;
}

/* What is left to take of a column of the round. */
typedef struct {
    const ArrowType *type;
    Gatherer *gatherer;
    const Markers *markers;
    size_t line, rows;
} Taking;

static void take_rows(Taking *it, const struct ArrowArray *array, size_t first, size_t count)
{
    take_cells(&(ArrowCells){it->type, array, (size_t)array->offset + first, count}, it->line,
               it->gatherer, it->markers);
    it->gatherer->row_count += count;
    it->line += count;
    it->rows -= count;
}

static void take_piece(void *context, const struct ArrowArray *piece)
{
    Taking *it = context;
    take_rows(it, piece, 0, SMALLER(it->rows, (size_t)piece->length));
}

static void take(const Feed *feed, size_t column, Gatherer *gatherer, const Markers *markers)
{
    const ArrowFeed *it = (const ArrowFeed *)feed;
    const ArrowType *type = &it->types[column];
    Taking taking = {type, gatherer, markers, feed->first_line, feed->row_count};
    if (it->is_glance && !holds_strings(type) && !type->is_label)
        return; /* its type has shown all that a glance would */
    if (it->wanted[column] && it->supply->scan)
        it->supply->scan(it->supply, column, taking.rows, take_piece, &taking);
    else if (it->wanted[column])
        take_rows(&taking, it->batch->children[column], (size_t)it->batch->offset + it->first_row,
                  taking.rows);
    taking.type = &(ArrowType){.fault = type->fault};
    if (taking.rows > 0)
        take_rows(&taking, &(struct ArrowArray){0}, 0, taking.rows);
}

/* pandas stores an index that has no name under this one. */
static bool is_row_names(const char *name)
{
    return starts_with(name, "__index_level_");
}

static bool add_columns(Arena *arena, ArrowFeed *it, const struct ArrowSchema *schema,
                        Diagnostics *diags)
{
    Feed *feed = &it->feed;
    for (size_t i = 0; i < feed->width; i++) {
        const char *name = schema->children[i]->name ? schema->children[i]->name : "";
        if (!is_utf8(name)) {
            diag_error(diags, NO_SPAN, "%s: the name of column %zu is not UTF-8", feed->name,
                       i + 1);
            return false;
        }
        name = name_tidy(arena, string_duplicate(arena, name));
        feed->names[i] = *name ? name : string_format(arena, "c%zu", i + 1);
        feed->unnamed[i] = !*name || is_row_names(name);
        const struct ArrowSchema *column = schema->children[i];
        ArrowType *type = &it->types[i];
        *type = arrow_type(arena, column);
        type->is_label = type->values.storage == STORED_BIT ||
                         (column->dictionary && !it->supply->packs_strings);
        feed->stored_formats[i] =
            string_duplicate(arena, (column->dictionary ? column->dictionary : column)->format);
    }
    return true;
}

Feed *arrow_feed(Arena *arena, const char *name, const struct ArrowSchema *schema,
                 BatchSupply *supply, int threads, Diagnostics *diags)
{
    static const FeedFormat format = {.rewind = rewind_feed, .next = next_round, .take = take};
    size_t width = strcmp(schema->format, "+s") == 0 ? (size_t)schema->n_children : 0;
    if (width == 0 || width > MAX_COLUMNS) {
        diag_error(diags, NO_SPAN, "%s has %zu columns, and a table needs 1 to %d", name, width,
                   MAX_COLUMNS);
        return NULL;
    }
    ArrowFeed *it = ARENA_NEW(arena, ArrowFeed);
    *it = (ArrowFeed){
        .feed = {.format = &format,
                 .name = string_duplicate(arena, name),
                 .form.header = true,
                 .separator = ',',
                 .width = width,
                 .used_width = width,
                 .names = ARENA_ARRAY(arena, const char *, width),
                 .unnamed = ARENA_ARRAY(arena, bool, width),
                 .stored_formats = ARENA_ARRAY(arena, const char *, width)},
        .supply = supply,
        .types = ARENA_ARRAY(arena, ArrowType, width),
        .throttle = tasks_throttle(threads),
        .wanted = ARENA_ARRAY(arena, bool, width),
    };
    it->feed.throttle = &it->throttle;
    return add_columns(arena, it, schema, diags) ? &it->feed : NULL;
}
