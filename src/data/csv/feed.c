#include "data/csv/feed.h"

#include "data/csv/refit.h"
#include "data/csv/take.h"

typedef struct {
    Feed feed;
    Reader *reader;
    Throttle throttle;
} CsvFeed;

static Reader *reader_of(const Feed *feed)
{
    return ((const CsvFeed *)feed)->reader;
}

static void rewind_feed(Feed *feed)
{
    reader_rewind(reader_of(feed));
    feed->last = feed->ends_text = false;
}

static bool next_round(Feed *feed, const ColumnDemand *demands, RoundSize size, Diagnostics *diags)
{
    Reader *reader = reader_of(feed);
    for (size_t i = 0; i < feed->width; i++)
        reader->shapes[i] = demands[i].shapes;
    reader->throttle = feed->throttle;
    reader->lines_before = feed->lines_before;
    if (!reader_next(reader, size != ROUND_FULL, diags))
        return false;
    size_t rows = reader->progress.row_count,
           read = reader->next_offset - reader->layout.data_offset;
    feed->expected_rows =
        reader->last ? rows : extrapolated_rows(rows, read, input_size(reader->window->input));
    feed->line_count = reader->next_line - 1;
    feed->row_count = reader->row_count;
    feed->last = feed->ends_text = reader->last;
    feed->helpers = reader->helpers;
    feed->last_line = feed->lines_before + reader->progress.last_line;
    feed->total_label = reader->progress.total_label;
    return true;
}

static void take(const Feed *feed, size_t column, Gatherer *gatherer, const Markers *markers)
{
    take_column(reader_of(feed), column, gatherer, markers);
}

static void list_lines(const Feed *feed, size_t *lines)
{
    const Reader *reader = reader_of(feed);
    size_t before = feed->lines_before;
    for (size_t i = 0; i < reader->block_count; i++) {
        const TextBlock block = reader->blocks[i];
        for (size_t row = 0; row < block.row_count; row++)
            *lines++ = before + block_line(&block, row);
    }
}

static void release(Feed *feed)
{
    reader_release(reader_of(feed));
}

static void note(const Feed *feed, bool streamed, Diagnostics *diags)
{
    const Reader *reader = reader_of(feed);
    reader_note_oddities(reader, diags);
    const Oddity *blank = &reader->progress.odd[ODD_BLANK];
    if (streamed && blank->count && blank->first.line < reader->progress.last_line)
        diag_inform(diags, NO_SPAN, "%s:%zu: skipped a blank row (%zu in all)", reader->name,
                    blank->first.line, blank->count);
}

static Feed *feed_new(Arena *arena, TextWindow *window, const FileLayout *layout,
                      const TableOptions *options)
{
    static const FeedFormat format = {rewind_feed, next_round, take, list_lines, release, note};
    CsvFeed *csv = ARENA_NEW(arena, CsvFeed);
    csv->reader = reader_new(arena, window, layout, options);
    csv->throttle = tasks_throttle(options->threads);
    csv->feed = (Feed){
        .format = &format,
        .name = csv->reader->name,
        .form = layout->form,
        .separator = layout->separator,
        .is_text = true,
        .width = layout->width,
        .used_width = layout->used_width,
        .names = layout->names,
        .unnamed = layout->unnamed,
        .header_line = layout->header_line,
        .throttle = &csv->throttle,
        .byte_count = input_stored_size(window->input),
    };
    return &csv->feed;
}

Feed *csv_feed(Arena *arena, Input *input, const Schema *schema, const TableOptions *options,
               Diagnostics *diags)
{
    ModelOptions all = model_options(arena, schema ? schema : &(Schema){0}, options);
    TextWindow *window = window_open(arena, input, all.merged.encoding, diags);
    if (!window || !layout_prepare(window, all.stated, diags))
        return NULL;
    FileLayout layout = schema ? (FileLayout){0} : layout_find(arena, window, options);
    bool found = schema ? layout_refit(arena, window, schema, &all, &layout, diags)
                        : layout_report(&layout, options, input_name(input), diags);
    return found ? feed_new(arena, window, &layout, &all.merged) : NULL;
}
