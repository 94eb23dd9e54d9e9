/* There may be thousands of files, so each is closed once it has been read, and opened again for
 * another pass.  The first, whose names the table has, stays open, and so does a pipe. */
#include "data/files/chain.h"

#include "base/file.h"
#include "data/files/alignment.h"
#include "data/files/stored_types.h"
#include "data/parquet/feed.h"
#include "runtime/counts.h"

enum { MOST_FILES_NOTED = 3 };

typedef struct {
    ListedFile listed;
    Partitions partitions;
    Arena *arena; /* while it is open */
    Feed *feed;
    bool was_opened, was_read, is_noted;
} Link;

/* Of a column of timestamps, as the first file that has them shows it. */
typedef struct {
    const char *words, *file;
    const char *clash; /* with the file in view, or NULL */
} ColumnClock;

typedef struct {
    Feed feed;
    Arena *arena;
    FeedRequest request;
    Schema schema;
    TableOptions options;
    FileLines files;
    Link *links;
    ColumnClock *clocks;
    const char *first_text; /* the first delimited file that was reached */

    size_t at;               /* the file in view */
    const ColumnHome *homes; /* NULL until it is begun */
    ColumnDemand *demands;
    Arena *scratch; /* has those two */
    size_t rows_before, rows_so_far, bytes_before;

    Diagnostics *remarks; /* the files' warnings and notes, until they are asked for */
    size_t noted_files;
} Chain;

/* Every file of a folder may give cause for the same note, so only a few files' are kept. */
static void keep_remarks(Chain *chain, Link *link, const Diagnostics *said)
{
    for (size_t i = 0; i < said->list.count; i++) {
        const Diag *diag = said->list.items[i];
        bool is_note = diag->severity == SEVERITY_NOTE;
        chain->noted_files += is_note && !link->is_noted;
        link->is_noted |= is_note;
        if (!is_note || chain->noted_files <= MOST_FILES_NOTED)
            diag_copy(chain->remarks, diag);
    }
}

static bool check_unchanged(const ListedFile *file, Diagnostics *diags)
{
    struct stat now;
    if (stat(file->path, &now) == 0 && now.st_ino == file->status.st_ino &&
        now.st_size == file->status.st_size && now.st_mtime == file->status.st_mtime)
        return true;
    diag_error(diags, NO_SPAN, "%s changed while it was being read", file->path);
    return false;
}

/* Cells are read in one way throughout, and the separator has a say in that.  A few rows may not
 * show whether there is a header, so the first file settles it. */
static bool check_form(Chain *chain, const Feed *file, Diagnostics *diags)
{
    if (file->form.is_parquet)
        return true;
    if (!chain->first_text) {
        chain->first_text = string_duplicate(chain->arena, file->name);
        chain->feed.separator = file->separator;
        if (!chain->request.schema)
            chain->options.header = file->form.header ? HEADER_PRESENT : HEADER_ABSENT;
    }
    if (file->separator == chain->feed.separator)
        return true;
    diag_help(diag_error(diags, NO_SPAN, "%s differs from %s: it has another separator", file->name,
                         chain->first_text),
              "write the files of a table in one way, or name only those that belong together");
    return false;
}

static bool open_link(Chain *chain, Link *link, Diagnostics *diags)
{
    if (link->was_opened && !check_unchanged(&link->listed, diags))
        return false;
    link->arena = arena_new(chain->arena);
    Diagnostics said = {link->arena, .spell = diags->spell};
    link->feed = file_feed(link->arena, link->listed.path, &chain->request, &said);
    for (size_t i = 0; !link->feed && i < said.list.count; i++)
        diag_copy(diags, said.list.items[i]);
    if (!link->was_opened)
        keep_remarks(chain, link, &said);
    link->was_opened = true;
    return link->feed && check_form(chain, link->feed, diags);
}

static void leave_link(Chain *chain)
{
    Link *link = &chain->links[chain->at];
    if (!chain->homes)
        return;
    arena_free(chain->scratch);
    chain->homes = NULL;
    if (chain->at > 0 && S_ISREG(link->listed.status.st_mode)) {
        arena_free(link->arena);
        link->feed = NULL;
    } else if (link->feed->last && link->feed->format->release) {
        link->feed->format->release(link->feed);
    }
}

/* Times are read by their wall clock, so one instant would have another value in each file. */
static void compare_clocks(Chain *chain, const Feed *file)
{
    for (size_t i = 0; i < chain->feed.width; i++) {
        ColumnClock *clock = &chain->clocks[i];
        size_t at = chain->homes[i].position;
        const char *words = file->stored_formats && at != NAME_NOT_FOUND
                                ? clock_of_format(file->stored_formats[at])
                                : NULL;
        if (!clock->words)
            *clock = (ColumnClock){words, .file = chain->files.names[chain->at]};
        clock->clash = words && strcmp(words, clock->words) != 0
                           ? string_format(chain->arena, "its times %s, but those of %s %s", words,
                                           clock->file, clock->words)
                           : NULL;
    }
}

static bool begin_link(Chain *chain, const ColumnDemand *demands, Diagnostics *diags)
{
    Link *link = &chain->links[chain->at];
    if (!link->feed && !open_link(chain, link, diags))
        return false;
    link->feed->format->rewind(link->feed);
    link->feed->throttle = chain->feed.throttle;
    link->feed->lines_before = chain->files.lines_before[chain->at];
    chain->scratch = arena_new(chain->arena);
    chain->demands = ARENA_ARRAY(chain->scratch, ColumnDemand, link->feed->width);
    chain->homes = align_columns(chain->scratch, &chain->feed, link->feed, &link->partitions,
                                 demands, &chain->request, diags);
    if (chain->homes && chain->request.is_whole)
        compare_clocks(chain, link->feed);
    return chain->homes;
}

static void rewind_feed(Feed *feed)
{
    Chain *chain = (Chain *)feed;
    leave_link(chain);
    chain->at = chain->rows_before = chain->rows_so_far = chain->bytes_before = 0;
    feed->last = feed->ends_text = false;
}

static void pass_link(Chain *chain)
{
    const Link *link = &chain->links[chain->at];
    chain->files.lines_before[chain->at + 1] = link->feed->lines_before + link->feed->line_count;
    chain->bytes_before += (size_t)link->listed.status.st_size;
    chain->rows_before = chain->rows_so_far;
    leave_link(chain);
    chain->at++;
}

/* The files to come are taken to have as many rows for their size. */
static size_t guess_rows(const Chain *chain, const Link *link)
{
    size_t bytes = chain->bytes_before + (size_t)link->listed.status.st_size;
    return extrapolated_rows(chain->rows_before + link->feed->expected_rows, bytes,
                             chain->feed.byte_count);
}

static bool next_round(Feed *feed, const ColumnDemand *demands, RoundSize size, Diagnostics *diags)
{
    Chain *chain = (Chain *)feed;
    if (chain->homes && chain->links[chain->at].feed->last)
        pass_link(chain);
    if (!chain->homes && !begin_link(chain, demands, diags))
        return false;
    Link *link = &chain->links[chain->at];
    Feed *file = link->feed;
    for (size_t i = 0; i < feed->width; i++)
        if (chain->homes[i].position != NAME_NOT_FOUND)
            chain->demands[chain->homes[i].position] = demands[i];
    if (!file->format->next(file, chain->demands, size, diags))
        return false;
    chain->rows_so_far += file->row_count;
    feed->expected_rows = guess_rows(chain, link);
    feed->row_count = file->row_count;
    feed->last = file->last && chain->at + 1 == chain->files.count;
    feed->first_line = file->first_line;
    feed->ends_text = file->ends_text;
    feed->helpers = file->helpers;
    feed->last_line = file->last_line;
    feed->total_label = file->total_label;
    if (file->last && !link->was_read && file->format->note) {
        Diagnostics said = {chain->scratch, .spell = diags->spell};
        file->format->note(file, !chain->request.is_whole, &said);
        keep_remarks(chain, link, &said);
    }
    link->was_read |= file->last;
    return true;
}

static void take(const Feed *feed, size_t column, Gatherer *gatherer, const Markers *markers)
{
    const Chain *chain = (const Chain *)feed;
    const Feed *file = chain->links[chain->at].feed;
    const ColumnHome *home = &chain->homes[column];
    if (chain->clocks[column].clash && gatherer->mode == GATHER_VALUES && file->row_count)
        gather_fault(&gatherer->tally, chain->clocks[column].clash, file->first_line);
    if (home->constant)
        take_constant(home->constant, file->row_count, file->lines_before + 1 + file->header_line,
                      gatherer, markers);
    else
        file->format->take(file, home->position, gatherer, markers);
}

static void list_lines(const Feed *feed, size_t *lines)
{
    const Chain *chain = (const Chain *)feed;
    const Feed *file = chain->links[chain->at].feed;
    file->format->list_lines(file, lines);
}

static void release(Feed *feed)
{
    leave_link((Chain *)feed);
}

static void note(const Feed *feed, bool streamed, Diagnostics *diags)
{
    (void)streamed;
    const Chain *chain = (const Chain *)feed;
    for (size_t i = 0; i < chain->remarks->list.count; i++)
        diag_copy(diags, chain->remarks->list.items[i]);
    if (chain->noted_files > MOST_FILES_NOTED)
        diag_inform(diags, NO_SPAN, "%s: the notes on %zu more of its files are left out",
                    feed->name, chain->noted_files - MOST_FILES_NOTED);
}

/* Returns how many bytes they have. */
static size_t add_links(Chain *chain, const FileListing *listing)
{
    Arena *arena = chain->arena;
    size_t count = listing->files.count, bytes = 0;
    chain->links = ARENA_ARRAY(arena, Link, count);
    chain->files = (FileLines){count, ARENA_ARRAY(arena, const char *, count),
                               ARENA_ARRAY(arena, size_t, count)};
    for (size_t i = 0; i < count; i++) {
        const ListedFile *file = &listing->files.items[i];
        chain->links[i] =
            (Link){*file, .partitions = partitions_of(arena, file->path + listing->base_length)};
        chain->files.names[i] = table_file_name(file->path);
        chain->files.lines_before[i] = i ? SIZE_MAX : 0;
        bytes += (size_t)file->status.st_size;
    }
    return bytes;
}

/* The files are asked for their own share of a model's columns. */
static void set_request(Chain *chain, const FeedRequest *request)
{
    chain->options = request->options ? *request->options : (TableOptions){0};
    chain->request =
        (FeedRequest){request->is_whole, request->schema ? &chain->schema : NULL, &chain->options};
    if (!request->schema)
        return;
    chain->schema = *request->schema;
    size_t *width = &chain->schema.headerless_width;
    *width -= SMALLER(*width, chain->links->partitions.keys.count);
}

/* A file that fails to open here is reported when its rows are due. */
static void widen_formats(Chain *chain, const Link *link)
{
    Feed *table = &chain->feed;
    Arena *scratch = arena_new(chain->arena);
    Diagnostics *unheard = diagnostics_new(scratch);
    const char *path = link->listed.path;
    const Feed *file = is_parquet(path) ? file_feed(scratch, path, &chain->request, unheard) : NULL;
    const ColumnHome *homes = file ? align_columns(scratch, table, file, &link->partitions,
                                                   ARENA_ARRAY(scratch, ColumnDemand, table->width),
                                                   &chain->request, unheard)
                                   : NULL;
    for (size_t i = 0; i < table->width; i++) {
        size_t at = homes ? homes[i].position : NAME_NOT_FOUND;
        table->stored_formats[i] =
            common_format(chain->arena, table->stored_formats[i],
                          at == NAME_NOT_FOUND ? NULL : file->stored_formats[at]);
    }
    arena_free(scratch);
}

/* Only a column that is copied to a result needs its stored type. */
static bool copies_columns(const Schema *schema)
{
    for (int i = 0; schema && i < schema->count; i++)
        if (schema->fields[i].kind == KIND_TEXT)
            return true;
    return false;
}

Feed *chain_feed(Arena *arena, const FileListing *listing, const FeedRequest *request,
                 Diagnostics *diags)
{
    static const FeedFormat format = {rewind_feed, next_round, take, list_lines, release, note};
    Chain *chain = ARENA_NEW(arena, Chain);
    chain->arena = arena;
    chain->remarks = diagnostics_new(arena);
    size_t bytes = add_links(chain, listing);
    set_request(chain, request);
    if (!open_link(chain, chain->links, diags))
        return NULL;
    Feed *feed = &chain->feed;
    *feed = *chain->links->feed;
    feed->format = &format;
    feed->name = listing->name;
    feed->files = &chain->files;
    feed->byte_count = bytes;
    table_columns(arena, chain->links->feed, &chain->links->partitions, feed);
    chain->clocks = ARENA_ARRAY(arena, ColumnClock, feed->width);
    if (!copies_columns(request->schema))
        feed->stored_formats = NULL;
    for (size_t i = 1; feed->stored_formats && i < chain->files.count; i++)
        widen_formats(chain, &chain->links[i]);
    return feed;
}
