#include "data/open.h"

#include "base/file.h"
#include "data/arrow/held.h"
#include "data/files/chain.h"
#include "data/gather/read.h"
#include "data/gather/stream.h"

static Feed *feed_open(Arena *arena, const Strings *paths, FeedRequest request, Diagnostics *diags)
{
    const TableOptions *options = request.options;
    for (size_t i = 0; options && i < options->held.count; i++)
        if (options->held.items[i]->name == paths->items[0])
            return held_feed(arena, options->held.items[i], options->threads, diags);
    FileListing listing;
    if (!list_files(arena, paths, &listing, diags))
        return NULL;
    const ListedFile *first = listing.files.items;
    return listing.files.count == 1 && first->was_named
               ? file_feed(arena, first->path, &request, diags)
               : chain_feed(arena, &listing, &request, diags);
}

Table *table_read(Arena *arena, const Strings *paths, const TableOptions *options,
                  Diagnostics *diags)
{
    Feed *feed = feed_open(arena, paths, (FeedRequest){true, NULL, options}, diags);
    return feed ? feed_read(arena, feed, options, diags) : NULL;
}

Table *table_read_as(Arena *arena, const Strings *paths, const Schema *schema,
                     const TableOptions *options, Diagnostics *diags)
{
    Feed *feed = feed_open(arena, paths, (FeedRequest){true, schema, options}, diags);
    return feed ? feed_read_as(arena, feed, schema, options, diags) : NULL;
}

RowSource *source_open(Arena *arena, const Strings *paths, const Schema *schema,
                       const TableOptions *options, Diagnostics *diags)
{
    Feed *feed = feed_open(arena, paths, (FeedRequest){false, schema, options}, diags);
    return feed ? feed_source(arena, feed, schema, options, diags) : NULL;
}

const Strings *one_path(Arena *arena, const char *path)
{
    Strings *paths = ARENA_NEW(arena, Strings);
    LIST_PUSH(arena, *paths, path);
    return paths;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return !is_standard_stream(path) && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool table_can_be_read_twice(const Strings *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        if (!is_folder(paths->items[i]) && !file_can_be_read_twice(paths->items[i]))
            return false;
    return true;
}

void add_table_files(Arena *arena, const char *path, Strings *files)
{
    FileListing listing = {0};
    if (is_folder(path))
        list_files(arena, one_path(arena, path), &listing, diagnostics_new(arena));
    else
        LIST_PUSH(arena, *files, path);
    for (size_t i = 0; i < listing.files.count; i++)
        LIST_PUSH(arena, *files, listing.files.items[i].path);
    for (size_t i = 0; i < listing.folders.count; i++)
        LIST_PUSH(arena, *files, listing.folders.items[i]);
}

bool check_outside_tables(const char *path, Strings files, Diagnostics *diags)
{
    for (size_t i = 0; i < files.count; i++) {
        if (!is_folder(files.items[i]) || !folder_would_list(diags->arena, files.items[i], path))
            continue;
        diag_help(diag_error(diags, NO_SPAN, "%s would become part of the table in the folder %s",
                             path, files.items[i]),
                  "write it outside that folder");
        return false;
    }
    return true;
}
