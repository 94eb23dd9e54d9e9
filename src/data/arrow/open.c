#include "data/arrow/open.h"

#include "data/arrow/feed.h"
#include "data/gather/read.h"
#include "data/gather/stream.h"

typedef struct {
    BatchSupply supply;
    const char *name;
    struct ArrowArrayStream stream;
    struct ArrowSchema schema;
    struct ArrowArray latest;
    Buffer *kept; /* the batches, if they are to be read again */
    size_t kept_count;
} StreamSupply;

static void release_array(struct ArrowArray *array)
{
    if (array->release)
        array->release(array);
}

static void release_all(void *resource)
{
    StreamSupply *it = resource;
    release_array(&it->latest);
    for (size_t i = 0; i < it->kept_count; i++)
        release_array((struct ArrowArray *)it->kept->bytes + i);
    if (it->schema.release)
        it->schema.release(&it->schema);
    if (it->stream.release)
        it->stream.release(&it->stream);
}

static bool succeeded(StreamSupply *it, int status, Diagnostics *diags)
{
    if (status == 0)
        return true;
    const char *cause = it->stream.get_last_error(&it->stream);
    diag_error(diags, NO_SPAN, "cannot read %s: %s", it->name, cause ? cause : strerror(status));
    return false;
}

static bool fetch(StreamSupply *it, Diagnostics *diags)
{
    release_array(&it->latest);
    return succeeded(it, it->stream.get_next(&it->stream, &it->latest), diags);
}

static bool fresh_batch(BatchSupply *supply, size_t index, const bool *wanted,
                        const struct ArrowArray **batch, Diagnostics *diags)
{
    (void)index, (void)wanted;
    StreamSupply *it = (StreamSupply *)supply;
    bool fetched = fetch(it, diags);
    *batch = it->latest.release ? &it->latest : NULL;
    return fetched;
}

static bool kept_batch(BatchSupply *supply, size_t index, const bool *wanted,
                       const struct ArrowArray **batch, Diagnostics *diags)
{
    (void)wanted, (void)diags;
    const StreamSupply *it = (StreamSupply *)supply;
    *batch = index < it->kept_count ? (const struct ArrowArray *)it->kept->bytes + index : NULL;
    return true;
}

static bool keep_batches(StreamSupply *it, Diagnostics *diags)
{
    it->supply.batch = kept_batch;
    while (fetch(it, diags)) {
        if (!it->latest.release)
            return true;
        struct ArrowArray *kept = buffer_reserve(it->kept, (it->kept_count + 1) * sizeof *kept);
        kept[it->kept_count++] = it->latest;
        it->latest.release = NULL;
        it->supply.row_count += (size_t)it->latest.length;
    }
    return false;
}

static Feed *feed_of_stream(Arena *arena, struct ArrowArrayStream *stream, const char *name,
                            bool repeatable, const TableOptions *options, Diagnostics *diags)
{
    StreamSupply *it = ARENA_NEW(arena, StreamSupply);
    *it = (StreamSupply){
        {.batch = fresh_batch}, string_copy(arena, name, strlen(name)), .kept = buffer_new(arena)};
    arena_defer(arena, release_all, it);
    it->stream = *stream;
    stream->release = NULL;
    if (!it->stream.release) {
        diag_error(diags, NO_SPAN, "cannot read %s: its stream was used up or released", name);
        return NULL;
    }
    if (!succeeded(it, it->stream.get_schema(&it->stream, &it->schema), diags))
        return NULL;
    Feed *feed =
        arrow_feed(arena, name, &it->schema, &it->supply, options ? options->threads : 0, diags);
    return feed && (!repeatable || keep_batches(it, diags)) ? feed : NULL;
}

Table *arrow_read(Arena *arena, struct ArrowArrayStream *stream, const char *name,
                  const TableOptions *options, Diagnostics *diags)
{
    Feed *feed = feed_of_stream(arena, stream, name, true, options, diags);
    return feed ? feed_read(arena, feed, options, diags) : NULL;
}

Table *arrow_read_as(Arena *arena, struct ArrowArrayStream *stream, const char *name,
                     const Schema *schema, const TableOptions *options, Diagnostics *diags)
{
    Feed *feed = feed_of_stream(arena, stream, name, true, options, diags);
    return feed ? feed_read_as(arena, feed, schema, options, diags) : NULL;
}

RowSource *arrow_open(Arena *arena, struct ArrowArrayStream *stream, const char *name,
                      const Schema *schema, const TableOptions *options, Diagnostics *diags)
{
    Feed *feed = feed_of_stream(arena, stream, name, false, options, diags);
    return feed ? feed_source(arena, feed, schema, options, diags) : NULL;
}
