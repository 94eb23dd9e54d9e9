#include "data/open.h"

#include "data/csv/feed.h"
#include "data/gather/read.h"
#include "data/gather/stream.h"

static Feed *feed_open(Arena *arena, const char *path, bool repeatable, const Schema *schema,
                       const TableOptions *options, Diagnostics *diags)
{
    Input *input = input_open(arena, path, repeatable, diags);
    return input ? csv_feed(arena, input, schema, options, diags) : NULL;
}

Table *table_read(Arena *arena, const char *path, const TableOptions *options, Diagnostics *diags)
{
    Feed *feed = feed_open(arena, path, true, NULL, options, diags);
    return feed ? feed_read(arena, feed, options, diags) : NULL;
}

Table *table_read_as(Arena *arena, const char *path, const Schema *schema,
                     const TableOptions *options, Diagnostics *diags)
{
    Feed *feed = feed_open(arena, path, true, schema, options, diags);
    return feed ? feed_read_as(arena, feed, schema, options, diags) : NULL;
}

RowSource *source_open(Arena *arena, const char *path, const Schema *schema,
                       const TableOptions *options, Diagnostics *diags)
{
    Feed *feed = feed_open(arena, path, false, schema, options, diags);
    return feed ? feed_source(arena, feed, schema, options, diags) : NULL;
}
