#include "data/files/file_feed.h"

#include "data/csv/feed.h"
#include "data/parquet/feed.h"

Feed *file_feed(Arena *arena, const char *path, const FeedRequest *request, Diagnostics *diags)
{
    if (is_parquet(path))
        return parquet_feed(arena, path, request->is_whole,
                            request->options ? request->options->threads : 0, diags);
    Input *input = input_open(arena, path, request->is_whole, diags);
    return input ? csv_feed(arena, input, request->schema, request->options, diags) : NULL;
}
