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
} ArrowFeed;

static void rewind_feed(Feed *feed)
{
    feed->row_count = feed->line_count = 0;
    feed->last = false;
}

/* The first batch is used again if it is still at hand, as it is after a look at the first rows. */
static void begin_pass(ArrowFeed *it, const ColumnDemand *demands)
{
    bool serves = it->batch && it->batch_count == 1;
    it->first_row = it->wanted_count = 0;
    for (size_t i = 0; i < it->feed.width; i++) {
        bool wanted = demands[i].wanted && !it->types[i].fault;
        serves &= it->wanted[i] == wanted;
        it->wanted[i] = wanted;
        it->wanted_count += wanted;
    }
    it->batch = serves ? it->batch : NULL;
    it->batch_count = serves;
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

static bool next_round(Feed *feed, const ColumnDemand *demands, bool brief, Diagnostics *diags)
{
    ArrowFeed *it = (ArrowFeed *)feed;
    if (feed->line_count == 0)
        begin_pass(it, demands);
    it->first_row += feed->row_count;
    while (!it->batch || it->first_row == (size_t)it->batch->length) {
        it->first_row = feed->row_count = 0;
        if (!it->supply->batch(it->supply, it->batch_count++, it->wanted, &it->batch, diags))
            return false;
        feed->last = !it->batch;
        if (feed->last)
            return true;
        if (!check_batch(it, diags))
            return false;
    }
    size_t most = brief ? FEW_ROWS : FEW_ROWS + CELLS_A_ROUND / LARGER(it->wanted_count, 1);
    size_t left = (size_t)it->batch->length - it->first_row;
    feed->expected_rows = LARGER(it->supply->row_count, feed->line_count + left);
    feed->row_count = SMALLER(left, SMALLER(most, MOST_ROWS));
    feed->line_count += feed->row_count;
    feed->helpers = feed->row_count * it->wanted_count > CELLS_TO_SHARE ? &it->throttle : NULL;
    return true;
}

static size_t first_line(const Feed *feed)
{
    return feed->lines_before + feed->line_count - feed->row_count + 1;
}

static void take(const Feed *feed, size_t column, Gatherer *gatherer, const Markers *markers)
{
    const ArrowFeed *it = (const ArrowFeed *)feed;
    static const struct ArrowArray unread = {0};
    const struct ArrowArray *array = it->wanted[column] ? it->batch->children[column] : &unread;
    size_t first = (size_t)(it->batch->offset + array->offset) + it->first_row;
    take_cells(&(ArrowCells){&it->types[column], array, first, feed->row_count}, first_line(feed),
               gatherer, markers);
}

static void list_lines(const Feed *feed, size_t *lines)
{
    for (size_t row = 0, first = first_line(feed), count = feed->row_count; row < count; row++)
        lines[row] = first + row;
}

/* pandas stores an index that has no name under this one. */
static bool is_row_names(const char *name)
{
    static const char start[] = "__index_level_";
    return strncmp(name, start, sizeof start - 1) == 0;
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
        name = name_tidy(arena, string_copy(arena, name, strlen(name)));
        feed->names[i] = *name ? name : string_format(arena, "c%zu", i + 1);
        feed->unnamed[i] = !*name || is_row_names(name);
        const struct ArrowSchema *column = schema->children[i];
        ArrowType *type = &it->types[i];
        *type = arrow_type(arena, column);
        type->is_label = type->values.storage == STORED_BIT ||
                         (column->dictionary && !it->supply->packs_strings);
        feed->stored_formats[i] =
            string_format(arena, "%s", (column->dictionary ? column->dictionary : column)->format);
    }
    return true;
}

Feed *arrow_feed(Arena *arena, const char *name, const struct ArrowSchema *schema,
                 BatchSupply *supply, int threads, Diagnostics *diags)
{
    static const FeedFormat format = {
        .rewind = rewind_feed, .next = next_round, .take = take, .list_lines = list_lines};
    size_t width = strcmp(schema->format, "+s") == 0 ? (size_t)schema->n_children : 0;
    if (width == 0 || width > MAX_COLUMNS) {
        diag_error(diags, NO_SPAN, "%s has %zu columns, and a table needs 1 to %d", name, width,
                   MAX_COLUMNS);
        return NULL;
    }
    ArrowFeed *it = ARENA_NEW(arena, ArrowFeed);
    *it = (ArrowFeed){
        .feed = {.format = &format,
                 .name = string_copy(arena, name, strlen(name)),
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
    return add_columns(arena, it, schema, diags) ? &it->feed : NULL;
}
