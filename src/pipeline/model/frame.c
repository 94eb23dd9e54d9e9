#include "pipeline/model/frame.h"

#include <math.h>
#include <sys/stat.h>

#include "data/table/names.h"
#include "runtime/counts.h"

enum { TYPICAL_CELL_BYTES = 8 };

/* A model's levels are some of the table's, in the same order, unless it was fitted to another. */
static const int32_t *recoding(Arena *arena, const Column *column, const Levels *levels)
{
    int32_t *recode = ARENA_ARRAY(arena, int32_t, column->level_count);
    int32_t next = 0;
    for (size_t code = 0; code < column->level_count; code++) {
        bool kept = next < levels->count && levels->names[next] == column->levels[code];
        recode[code] = kept ? next++ : LEVEL_UNSEEN;
    }
    if (next == levels->count)
        return recode;
    const NameIndex *index = name_index_new(arena, levels->names, (size_t)levels->count);
    for (size_t code = 0; code < column->level_count; code++) {
        size_t found = name_index_find(index, column->levels[code]);
        recode[code] = found == NAME_NOT_FOUND ? LEVEL_UNSEEN : (int32_t)found;
    }
    return recode;
}

Frame frame_of_table(Arena *arena, const Design *design, const Field *fields, const Table *table)
{
    FrameColumn *columns = ARENA_ARRAY(arena, FrameColumn, design->field_count);
    for (int i = 0; i < design->field_count; i++) {
        const Column *column = &table->columns[fields[i].column];
        if (fields[i].kind == KIND_CATEGORY)
            columns[i] = (FrameColumn){.codes = column->codes,
                                       .recode = recoding(arena, column, &fields[i].levels)};
        else
            columns[i].numbers = column->numbers;
    }
    return (Frame){table->name, table->row_count, columns, .table = table};
}

void frame_read(const Frame *frame, int field, RowSet rows, double *values, size_t stride)
{
    const FrameColumn *column = &frame->columns[field];
    if (column->numbers) {
        for (size_t i = 0; i < rows.count; i++)
            values[i * stride] = column->numbers[rows.items[i]];
        return;
    }
    for (size_t i = 0; i < rows.count; i++) {
        int32_t code = column->codes[rows.items[i]];
        if (code >= 0 && column->recode)
            code = column->recode[code];
        values[i * stride] = code >= 0 ? (double)code : code == LEVEL_MISSING ? NAN : CODE_UNSEEN;
    }
}

double frame_value(const Frame *frame, int field, uint32_t row)
{
    double value;
    frame_read(frame, field, (RowSet){&row, 1}, &value, 1);
    return value;
}

size_t frame_line(const Frame *frame, size_t row)
{
    return frame->table ? table_line(frame->table, row) : frame->lines[row];
}

RowSet rows_in_order(Arena *arena, size_t count)
{
    uint32_t *items = ARENA_ARRAY(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        items[i] = (uint32_t)i;
    return (RowSet){items, count};
}

RowSet rows_part(RowSet rows, size_t first, size_t count)
{
    size_t left = rows.count - first;
    return (RowSet){rows.items + first, SMALLER(count, left)};
}

RowSet rows_joined(Arena *arena, RowSet first, RowSet second)
{
    uint32_t *items = ARENA_ARRAY(arena, uint32_t, first.count + second.count);
    for (size_t i = 0; i < first.count + second.count; i++)
        items[i] = i < first.count ? first.items[i] : second.items[i - first.count];
    return (RowSet){items, first.count + second.count};
}

RowSet rows_shuffled(Arena *arena, RowSet rows, Random *random)
{
    uint32_t *items = ARENA_COPY(arena, uint32_t, rows.items, rows.count);
    random_shuffle(random, items, rows.count);
    return (RowSet){items, rows.count};
}

RowSet rows_sample(Arena *arena, RowSet rows, size_t count)
{
    count = SMALLER(count, rows.count);
    uint32_t *items = ARENA_ARRAY(arena, uint32_t, count);
    Random random = random_stream(0, "sample");
    for (size_t i = 0; i < count; i++) {
        size_t first = i * rows.count / count;
        size_t length = (i + 1) * rows.count / count - first;
        items[i] = rows.items[first + random_below(&random, (uint32_t)length)];
    }
    random_shuffle(&random, items, count);
    return (RowSet){items, count};
}

RowSet rows_without(Arena *arena, RowSet rows, RowSet unwanted)
{
    size_t end = 0;
    for (size_t i = 0; i < unwanted.count; i++)
        end = unwanted.items[i] < end ? end : (size_t)unwanted.items[i] + 1;
    uint32_t *items = ARENA_ARRAY(arena, uint32_t, rows.count);
    Arena *scratch = arena_new(arena);
    bool *is_unwanted = ARENA_ARRAY(scratch, bool, end);
    for (size_t i = 0; i < unwanted.count; i++)
        is_unwanted[unwanted.items[i]] = true;
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++)
        if (rows.items[i] >= end || !is_unwanted[rows.items[i]])
            items[count++] = rows.items[i];
    arena_free(scratch);
    return (RowSet){items, count};
}

RowSet rows_with_targets(Arena *arena, const Design *design, const Frame *frame, RowSet rows)
{
    uint32_t *items = ARENA_COPY(arena, uint32_t, rows.items, rows.count);
    size_t count = rows.count;
    for (size_t i = 0; i < design->program.outputs.count; i++) {
        const Line *line = &design->program.outputs.items[i];
        for (size_t k = 0; k < line->selectors.count; k++) {
            size_t kept = 0;
            for (size_t n = 0; n < count; n++)
                if (!isnan(frame_value(frame, line->fields[k], items[n])))
                    items[kept++] = items[n];
            count = kept;
        }
    }
    return (RowSet){items, count};
}

bool report_lacking_targets(const char *file, size_t kept, size_t lacking, Diagnostics *diags)
{
    if (kept == 0)
        diag_error(diags, NO_SPAN, "no row of %s has a value for every output", file);
    else if (lacking > 0)
        diag_inform(diags, NO_SPAN, "left out %zu row%s of %s with no value to predict", lacking,
                    plural_ending(lacking), file);
    return kept > 0;
}

ColumnType field_column_type(const Field *field)
{
    return field->kind == KIND_CATEGORY ? COLUMN_CATEGORY
           : field->kind == KIND_DATE   ? COLUMN_DATE
                                        : COLUMN_NUMBER;
}

static WantedColumn wanted_field(const Field *field)
{
    return (WantedColumn){field->name, field_column_type(field), field->levels.names,
                          .level_count = (size_t)field->levels.count};
}

FrameStream *frame_stream_open(Arena *arena, const Design *design, const Field *fields,
                               const FrameRequest *request, Diagnostics *diags)
{
    int field_count = request->with_targets ? design->field_count : design->input_field_count;
    size_t count = (size_t)field_count + request->extra_count;
    WantedColumn *wanted = ARENA_ARRAY(arena, WantedColumn, count);
    for (int i = 0; i < field_count; i++)
        wanted[i] = wanted_field(&fields[i]);
    for (size_t i = 0; i < request->extra_count; i++)
        wanted[field_count + i] = (WantedColumn){request->extras[i], .verbatim = true};

    StreamRequest *details = ARENA_NEW(arena, StreamRequest);
    *details = (StreamRequest){wanted, count, request->options, &design->program.table_options,
                               design->headerless_width};
    TableStream *table = table_stream_open(arena, request->path, details, diags);
    if (!table)
        return NULL;
    FrameStream *stream = ARENA_NEW(arena, FrameStream);
    Frame frame = {table_stream_name(table),
                   .columns = ARENA_ARRAY(arena, FrameColumn, field_count)};
    *stream = (FrameStream){table, frame, .field_count = field_count};
    struct stat status;
    if (stat(request->path, &status) == 0)
        stream->file_size = (size_t)status.st_size;
    return stream;
}

bool frame_stream_next(FrameStream *stream, Diagnostics *diags)
{
    TableChunk chunk;
    if (!table_stream_next(stream->stream, &chunk, diags))
        return false;
    stream->frame.row_count = chunk.row_count;
    if (chunk.row_count == 0)
        return true;
    stream->frame.lines = chunk.lines;
    stream->extras = chunk.columns + stream->field_count;
    for (int i = 0; i < stream->field_count; i++)
        stream->frame.columns[i] =
            (FrameColumn){chunk.columns[i].numbers, .codes = chunk.columns[i].codes};
    return true;
}

bool frame_stream_collect(Arena *arena, FrameStream *stream, Frame *whole, Diagnostics *diags)
{
    const Frame *chunk = &stream->frame;
    LIST(double) *columns = arena_alloc(arena, (size_t)stream->field_count, sizeof *columns);
    LIST(size_t) lines = {0};
    do {
        if (!frame_stream_next(stream, diags))
            return false;
        for (int field = 0; field < stream->field_count; field++)
            for (uint32_t row = 0; row < chunk->row_count; row++)
                LIST_PUSH(arena, columns[field], frame_value(chunk, field, row));
        for (size_t row = 0; row < chunk->row_count; row++)
            LIST_PUSH(arena, lines, chunk->lines[row]);
    } while (chunk->row_count > 0);

    *whole = (Frame){chunk->name, lines.count, ARENA_ARRAY(arena, FrameColumn, stream->field_count),
                     .lines = lines.items};
    for (int field = 0; field < stream->field_count; field++)
        whole->columns[field].numbers = columns[field].items;
    return table_stream_finish(stream->stream, false, diags);
}

size_t frame_stream_guess_rows(const FrameStream *stream)
{
    size_t by_size = stream->file_size / TYPICAL_CELL_BYTES / (size_t)stream->field_count;
    return LARGER(by_size, stream->frame.row_count);
}
