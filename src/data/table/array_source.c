#include "data/table/array_source.h"

#include "data/table/prose.h"
#include "runtime/counts.h"

enum { CELLS_IN_BATCH = 1 << 18, LEAST_ROWS_IN_BATCH = 256 };

Coder coder_new(Arena *arena, const Schema *schema)
{
    Coder coder = {schema, markers_new(arena, schema->options),
                   ARENA_ARRAY(arena, const Dictionary *, schema->count),
                   ARENA_ARRAY(arena, const NameIndex *, schema->count)};
    for (int i = 0; i < schema->count; i++) {
        const Levels *levels = &schema->fields[i].levels;
        if (schema->fields[i].kind != KIND_CATEGORY)
            continue;
        Dictionary *exact = dictionary_new(arena);
        for (int code = 0; code < levels->count; code++)
            dictionary_add(exact, cell_text(levels->names[code]));
        coder.exact[i] = exact;
        coder.loose[i] = levels_index(arena, levels);
    }
    return coder;
}

double coder_code(const Coder *coder, int field, const char *text)
{
    if (!text)
        return NAN;
    CellText cell = cell_text(text);
    size_t level = dictionary_find(coder->exact[field], cell);
    if (level != NOT_IN_DICTIONARY)
        return (double)level;
    Markers markers = markers_in_text(coder->markers, &coder->schema->fields[field]);
    if (marker_of_cell(&markers, cell_text_trim(cell)) != NO_MARKER)
        return NAN;
    level = is_utf8(text) ? name_index_find(coder->loose[field], text) : NAME_NOT_FOUND;
    return level == NAME_NOT_FOUND ? CODE_UNSEEN : (double)level;
}

void report_unadmitted(const Field *field, double value, size_t line, const char *file,
                       Diagnostics *diags)
{
    diag_error(diags, NO_SPAN, "`%s` is %g on line %zu of %s, which is no %s", field->name, value,
               line, file, field->kind == KIND_CATEGORY ? "position of a level" : "finite number");
}

/* Whether the array's numbers stand for the labels that spell them. */
static bool holds_labels(const ColumnArray *array, const Field *field)
{
    return array->kind == KIND_NUMBER && field->kind == KIND_CATEGORY;
}

/* Labels and free text come alike. */
static bool can_serve(const ColumnArray *array, const Field *field)
{
    return array->kind == field->kind || holds_labels(array, field) ||
           (array->texts && field->kind & (KIND_CATEGORY | KIND_PROSE));
}

const ColumnArray *arrays_matched(Arena *arena, const Schema *schema, const ColumnArray *arrays,
                                  size_t count, Diagnostics *diags)
{
    bool in_order = count == (size_t)schema->count;
    for (size_t i = 0; in_order && i < count; i++)
        in_order = arrays[i].kind == schema->fields[i].kind &&
                   strcmp(arrays[i].name, schema->fields[i].name) == 0;
    if (in_order)
        return arrays;

    const NameIndex *names = array_names(arena, arrays, count, diags);
    ColumnArray *matched = ARENA_ARRAY(arena, ColumnArray, schema->count);
    bool *taken = ARENA_ARRAY(arena, bool, count);
    for (int i = 0; names && i < schema->count; i++) {
        const Field *field = &schema->fields[i];
        size_t at = name_index_find(names, field->name);
        if (at == NAME_NOT_FOUND) {
            diag_error(diags, NO_SPAN, "%s have no column `%s`", ARRAYS_NAME, field->name);
        } else if (taken[at]) {
            diag_error(diags, NO_SPAN, "column `%s` could be either of two inputs",
                       arrays[at].name);
        } else if (!can_serve(&arrays[at], field)) {
            diag_error(diags, NO_SPAN, "column `%s` is a %s, but was a %s in training", field->name,
                       kind_name(arrays[at].kind), kind_name(field->kind));
        } else {
            taken[at] = true;
            matched[i] = arrays[at];
            continue;
        }
        return NULL;
    }
    return names ? matched : NULL;
}

typedef struct {
    const Coder *coder;
    const ColumnArray *arrays;
    size_t next_row, capacity;
    double *cells; /* column after column */
    size_t *lines;
    CellText **texts; /* for each field of free text */
} ArrayReader;

static bool read_batch(RowSource *source)
{
    ArrayReader *reader = source->context;
    source->batch.row_count = SMALLER(reader->capacity, source->expected_rows - reader->next_row);
    for (size_t row = 0; row < source->batch.row_count; row++, reader->next_row++) {
        reader->lines[row] = reader->next_row + 1;
        for (int i = 0; i < source->schema.count; i++) {
            const ColumnArray *array = &reader->arrays[i];
            size_t at = reader->next_row * array->stride;
            if (reader->texts[i]) {
                reader->texts[i][row] = cell_text(array->texts[at] ? array->texts[at] : "");
                reader->cells[i * reader->capacity + row] = text_fingerprint(reader->texts[i][row]);
                continue;
            }
            double value =
                array->texts ? coder_code(reader->coder, i, array->texts[at]) : array->numbers[at];
            const Field *field = &source->schema.fields[i];
            char label[NUMBER_ROOM + 1];
            if (holds_labels(array, field))
                value = coder_code(reader->coder, i, number_as_label(value, label));
            if (!coder_admit(reader->coder, i, &value)) {
                report_unadmitted(field, value, reader->lines[row], ARRAYS_NAME, source->diags);
                return false;
            }
            reader->cells[i * reader->capacity + row] = value;
        }
    }
    return true;
}

RowSource *source_of_arrays(Arena *arena, const Coder *coder, const ColumnArray *arrays,
                            size_t row_count, Diagnostics *diags)
{
    size_t width = (size_t)coder->schema->count;
    size_t capacity = SMALLER(LEAST_ROWS_IN_BATCH + CELLS_IN_BATCH / width, row_count);
    ArrayReader *reader = ARENA_NEW(arena, ArrayReader);
    *reader = (ArrayReader){coder,
                            arrays,
                            0,
                            capacity,
                            ARENA_ARRAY(arena, double, width *capacity),
                            ARENA_ARRAY(arena, size_t, capacity),
                            ARENA_ARRAY(arena, CellText *, width)};
    Batch batch = {ARRAYS_NAME, .columns = ARENA_ARRAY(arena, Cells, width),
                   .lines = reader->lines};
    for (size_t i = 0; i < width; i++) {
        if (coder->schema->fields[i].kind == KIND_PROSE)
            reader->texts[i] = ARENA_ARRAY(arena, CellText, capacity);
        batch.columns[i] = (Cells){reader->cells + i * capacity, .texts = reader->texts[i]};
    }

    RowSource *source = ARENA_NEW(arena, RowSource);
    *source = (RowSource){*coder->schema,   batch,          .expected_rows = row_count,
                          .arena = arena,   .diags = diags, .read = read_batch,
                          .context = reader};
    return read_batch(source) ? source : NULL;
}
