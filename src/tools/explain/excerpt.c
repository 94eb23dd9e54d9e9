#include "tools/explain/excerpt.h"

enum { MOST_CELLS = 1 << 22, LEAST_ROWS = 200 };

Excerpt excerpt_new(Arena *arena, const FrameStream *stream, size_t capacity)
{
    size_t width = (size_t)stream->field_count;
    if (capacity > LEAST_ROWS + MOST_CELLS / width)
        capacity = LEAST_ROWS + MOST_CELLS / width;
    Excerpt excerpt = {
        .frame = {stream->frame.name, .columns = ARENA_ARRAY(arena, FrameColumn, width)},
        .capacity = capacity,
        .field_count = stream->field_count,
        .values = ARENA_ARRAY(arena, double, capacity *width),
        .lines = ARENA_ARRAY(arena, size_t, capacity),
        .random = random_stream(0, "excerpt"),
    };
    excerpt.frame.lines = excerpt.lines;
    for (size_t field = 0; field < width; field++)
        excerpt.frame.columns[field].numbers = excerpt.values + field * capacity;
    return excerpt;
}

static void put_row(Excerpt *excerpt, size_t place, const Frame *frame, uint32_t row)
{
    excerpt->lines[place] = frame_line(frame, row);
    for (int field = 0; field < excerpt->field_count; field++)
        excerpt->values[(size_t)field * excerpt->capacity + place] = frame_value(frame, field, row);
}

/* The nth row draws one of n places.  Whatever stood there moves to the end, or once there is no
 * room, is lost: a shuffle of all the rows, of which only the front is kept. */
void excerpt_add(Excerpt *excerpt, const Frame *frame, RowSet rows)
{
    for (size_t i = 0; i < rows.count; i++) {
        size_t place = random_bits(&excerpt->random) % ++excerpt->seen;
        if (excerpt->seen <= excerpt->capacity)
            put_row(excerpt, excerpt->frame.row_count++, &excerpt->frame, (uint32_t)place);
        if (place < excerpt->capacity)
            put_row(excerpt, place, frame, rows.items[i]);
    }
}

bool excerpt_read(Excerpt *excerpt, Arena *arena, const Model *model, FrameStream *stream,
                  bool with_targets, Diagnostics *diags)
{
    const Frame *frame = &stream->frame;
    size_t total = 0;
    do {
        if (!frame_stream_next(stream, diags))
            return false;
        Arena *scratch = arena_new(arena);
        RowSet rows = rows_in_order(scratch, frame->row_count);
        if (with_targets)
            rows = rows_with_targets(scratch, model->design, frame, rows);
        excerpt_add(excerpt, frame, rows);
        total += frame->row_count;
        arena_free(scratch);
    } while (frame->row_count > 0);
    return !with_targets ||
           report_lacking_targets(frame->name, excerpt->seen, total - excerpt->seen, diags);
}
