#include "data/arrow/held.h"

#include "base/render.h"

/* All that a stream has given. */
typedef struct {
    struct ArrowArrayStream stream;
    struct ArrowSchema schema;
    LIST(struct ArrowArray) batches;
} DrainedStream;

static void release_all(void *resource)
{
    DrainedStream *it = resource;
    for (size_t i = 0; i < it->batches.count; i++)
        if (it->batches.items[i].release)
            it->batches.items[i].release(&it->batches.items[i]);
    if (it->schema.release)
        it->schema.release(&it->schema);
    if (it->stream.release)
        it->stream.release(&it->stream);
}

static const DrainedStream *drain(Arena *arena, const char *name, struct ArrowArrayStream *stream,
                                  Diagnostics *diags)
{
    DrainedStream *it = ARENA_NEW(arena, DrainedStream);
    arena_defer(arena, release_all, it);
    it->stream = *stream;
    stream->release = NULL;
    if (!it->stream.release) {
        diag_error(diags, NO_SPAN, "cannot read %s: its stream was used up or released", name);
        return NULL;
    }
    int status = it->stream.get_schema(&it->stream, &it->schema);
    while (status == 0) {
        /* The place comes first, so that no batch is lost if memory runs out. */
        LIST_PUSH(arena, it->batches, (struct ArrowArray){0});
        struct ArrowArray *batch = &it->batches.items[it->batches.count - 1];
        status = it->stream.get_next(&it->stream, batch);
        if (status == 0 && !batch->release) {
            it->batches.count--;
            return it;
        }
    }
    const char *cause = it->stream.get_last_error(&it->stream);
    diag_error(diags, NO_SPAN, "cannot read %s: %s", name, cause ? cause : strerror(status));
    return NULL;
}

/* A view of an array from that row on. */
static struct ArrowArray *rest_of(Arena *arena, const struct ArrowArray *array, int64_t row)
{
    struct ArrowArray *rest = ARENA_COPY(arena, struct ArrowArray, array, 1);
    rest->offset += row;
    rest->length -= row;
    return rest;
}

/* A view of a batch that starts at that row of the table, with those rows of the columns too. */
static struct ArrowArray widened(Arena *arena, struct ArrowArray batch, size_t row,
                                 const HeldColumn *columns, size_t count)
{
    size_t own = (size_t)batch.n_children;
    struct ArrowArray **children = ARENA_ARRAY(arena, struct ArrowArray *, own + count);
    for (size_t i = 0; i < own + count; i++)
        children[i] = i < own ? rest_of(arena, batch.children[i], batch.offset)
                              : rest_of(arena, columns[i - own].cells, (int64_t)row);
    batch.offset = 0;
    batch.children = children;
    batch.n_children += (int64_t)count;
    return batch;
}

const HeldTable *held_table_new(Arena *arena, const char *name, struct ArrowArrayStream *stream,
                                const HeldColumn *columns, size_t column_count, Diagnostics *diags)
{
    struct ArrowArray bare = {.length = column_count ? columns->cells->length : 0};
    const DrainedStream *drained =
        stream ? drain(arena, name, stream, diags)
               : &(DrainedStream){.schema.format = "+s", .batches = {&bare, .count = 1}};
    if (!drained)
        return NULL;
    HeldTable table = {string_duplicate(arena, name), drained->schema,
                       .batch_count = drained->batches.count};
    struct ArrowArray *batches = ARENA_ARRAY(arena, struct ArrowArray, table.batch_count);
    table.batches = batches;
    for (size_t i = 0; i < table.batch_count; i++) {
        batches[i] =
            widened(arena, drained->batches.items[i], table.row_count, columns, column_count);
        table.row_count += (size_t)batches[i].length;
    }

    size_t own = (size_t)table.schema.n_children;
    table.schema.n_children += (int64_t)column_count;
    table.schema.children = ARENA_ARRAY(arena, struct ArrowSchema *, own + column_count);
    for (size_t i = 0; i < own; i++)
        table.schema.children[i] = drained->schema.children[i];
    for (size_t i = 0; i < column_count; i++) {
        const HeldColumn *column = &columns[i];
        table.schema.children[own + i] = ARENA_COPY(arena, struct ArrowSchema, &column->type, 1);
        if ((size_t)column->cells->length == table.row_count)
            continue;
        diag_error(diags, NO_SPAN, "%s has %s, and `%s` has %s", name,
                   count_of(arena, table.row_count, "row"), column->type.name,
                   count_text(arena, (size_t)column->cells->length));
        return NULL;
    }
    return ARENA_COPY(arena, HeldTable, &table, 1);
}

typedef struct {
    BatchSupply supply;
    const HeldTable *table;
} HeldSupply;

static bool held_batch(BatchSupply *supply, size_t index, const bool *wanted,
                       const struct ArrowArray **batch, Diagnostics *diags)
{
    (void)wanted, (void)diags;
    const HeldTable *table = ((HeldSupply *)supply)->table;
    *batch = index < table->batch_count ? &table->batches[index] : NULL;
    return true;
}

Feed *held_feed(Arena *arena, const HeldTable *table, int threads, Diagnostics *diags)
{
    HeldSupply *it = ARENA_NEW(arena, HeldSupply);
    *it = (HeldSupply){{held_batch, .row_count = table->row_count}, table};
    return arrow_feed(arena, table->name, &table->schema, &it->supply, threads, diags);
}
