#include "data/table/source.h"

RowSource *source_of_batch(Arena *arena, const Batch *batch, const Schema *schema, RowSet rows,
                           Diagnostics *diags)
{
    RowSource source = {
        *schema,        *batch,          .expected_rows = rows.count, .arena = arena,
        .diags = diags, .waiting = rows, .scratch = arena_new(arena)};
    return ARENA_COPY(arena, RowSource, &source, 1);
}

RowSource *source_of_table(Arena *arena, const Table *table, const Schema *schema, RowSet rows,
                           Diagnostics *diags)
{
    Batch batch = batch_of_table(arena, table, schema);
    return source_of_batch(arena, &batch, schema, rows, diags);
}

static bool begin_next_batch(RowSource *source)
{
    if (source->failed || !source->read || source->batch.row_count == 0)
        return false;
    if (source->scratch) {
        arena_free(source->scratch);
        source->failed = !source->read(source);
    }
    source->scratch = arena_new(source->arena);
    size_t count = source->failed ? 0 : source->batch.row_count;
    if (count > source->in_order.count)
        source->in_order = rows_in_order(source->arena, count + source->in_order.count);
    RowSet rows = rows_part(source->in_order, 0, count);
    source->waiting = source->needs_targets ? rows_with_targets(source->scratch, &source->batch,
                                                                &source->schema, rows)
                                            : rows;
    source->lacking += rows.count - source->waiting.count;
    return true;
}

bool source_next(RowSource *source, size_t most)
{
    while (source->failed || source->waiting.count == 0)
        if (!begin_next_batch(source))
            return false;
    source->rows = rows_part(source->waiting, 0, most);
    source->waiting = rows_part(source->waiting, source->rows.count, SIZE_MAX);
    source->count += source->rows.count;
    return true;
}

bool report_lacking_targets(const char *file, size_t kept, size_t lacking, Diagnostics *diags)
{
    if (kept == 0)
        diag_error(diags, NO_SPAN, "no row of %s has a value to predict", file);
    else if (lacking > 0)
        diag_inform(diags, NO_SPAN, "left out %zu row%s of %s with no value to predict", lacking,
                    plural_ending(lacking), file);
    return kept > 0;
}

bool source_finish(RowSource *source)
{
    return !source->failed &&
           (!source->needs_targets || report_lacking_targets(source->batch.name, source->count,
                                                             source->lacking, source->diags)) &&
           (!source->finish || source->finish(source));
}

Batch source_sample(RowSource *source, size_t most)
{
    Arena *arena = source->arena;
    int width = source->schema.count;
    LIST(double) *columns = arena_alloc(arena, (size_t)width, sizeof *columns);
    LIST(size_t) lines = {0};

    /* The nth row draws one of n places.  Whatever stood there moves to the end, or once there is
     * no room, is lost: a shuffle of all the rows, of which only the front is kept. */
    Reservoir reservoir = {0, .random = random_stream(0, "excerpt")};
    while (source_next(source, SIZE_MAX)) {
        for (size_t i = 0; i < source->rows.count; i++) {
            size_t place = most == SIZE_MAX ? lines.count : reservoir_place(&reservoir);
            if (lines.count < most) {
                for (int field = 0; field < width; field++)
                    LIST_PUSH(arena, columns[field], columns[field].items[place]);
                LIST_PUSH(arena, lines, lines.items[place]);
            }
            if (place >= most)
                continue;
            for (int field = 0; field < width; field++)
                columns[field].items[place] =
                    batch_value(&source->batch, field, source->rows.items[i]);
            lines.items[place] = batch_line(&source->batch, source->rows.items[i]);
        }
    }
    Batch sample = {source->batch.name, lines.count, ARENA_ARRAY(arena, Cells, width),
                    .lines = lines.items};
    for (int field = 0; field < width; field++)
        sample.columns[field].numbers = columns[field].items;
    return sample;
}
