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

struct Sampler {
    size_t most;
    LIST(double) * columns;
    LIST(CellText) * texts; /* for each field of free text */
    LIST(size_t) lines;
    LIST(uint32_t) origins;
    Reservoir reservoir;
};

Sampler *sampler_new(const RowSource *source, size_t most)
{
    Sampler sampler = {most, .reservoir.random = random_stream(0, "excerpt")};
    sampler.columns =
        arena_alloc(source->arena, (size_t)source->schema.count, sizeof *sampler.columns);
    sampler.texts = arena_alloc(source->arena, (size_t)source->schema.count, sizeof *sampler.texts);
    return ARENA_COPY(source->arena, Sampler, &sampler, 1);
}

/* A batch's texts go with it, so they are copied. */
static void keep_texts(Sampler *it, const RowSource *source, uint32_t row, size_t place)
{
    for (int field = 0; field < source->schema.count; field++) {
        if (source->schema.fields[field].kind != KIND_PROSE)
            continue;
        if (it->texts[field].count < it->lines.count)
            LIST_PUSH(source->arena, it->texts[field], it->texts[field].items[place]);
        CellText text = batch_text(&source->batch, field, row);
        it->texts[field].items[place] =
            (CellText){string_copy(source->arena, text.bytes, text.length), text.length};
    }
}

/* The nth row draws one of n places.  Whatever stood there moves to the end, or once there is no
 * room, is lost: a shuffle of all the rows, of which only the front is kept. */
void sampler_add(Sampler *it, const RowSource *source)
{
    int width = source->schema.count;
    for (size_t i = 0; i < source->rows.count; i++) {
        size_t place = it->most == SIZE_MAX ? it->lines.count : reservoir_place(&it->reservoir);
        if (it->lines.count < it->most) {
            for (int field = 0; field < width; field++)
                LIST_PUSH(source->arena, it->columns[field], it->columns[field].items[place]);
            LIST_PUSH(source->arena, it->lines, it->lines.items[place]);
            LIST_PUSH(source->arena, it->origins, it->origins.items[place]);
        }
        if (place >= it->most)
            continue;
        for (int field = 0; field < width; field++)
            if (source->schema.fields[field].kind != KIND_TEXT)
                it->columns[field].items[place] =
                    batch_value(&source->batch, field, source->rows.items[i]);
        it->lines.items[place] = batch_line(&source->batch, source->rows.items[i]);
        keep_texts(it, source, source->rows.items[i], place);
        it->origins.items[place] = source->rows.items[i];
    }
}

Batch sampler_rows(const Sampler *it, const RowSource *source)
{
    Batch sample = {source->batch.name,
                    it->lines.count,
                    ARENA_ARRAY(source->arena, Cells, source->schema.count),
                    .lines = it->lines.items,
                    .files = source->batch.files,
                    .whole = source->batch.timeline ? &source->batch : NULL,
                    it->origins.items};
    for (int field = 0; field < source->schema.count; field++)
        sample.columns[field] = (Cells){it->columns[field].items, .texts = it->texts[field].items};
    return sample;
}

Batch source_sample(RowSource *source, size_t most)
{
    Sampler *sampler = sampler_new(source, most);
    while (source_next(source, SIZE_MAX))
        sampler_add(sampler, source);
    return sampler_rows(sampler, source);
}
