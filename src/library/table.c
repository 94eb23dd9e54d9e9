/* Makes tables of files, of Arrow's arrays and of plain ones. */
#include "data/arrow/held.h"
#include "data/files/listing.h"
#include "data/open.h"
#include "data/table/time_units.h"
#include "library/entry.h"

static bool finish_table(ApiCall *call, const Strings *paths, const HeldTable *held)
{
    Arena *arena = call->handle_arena;
    netc_table table = {arena, paths, table_name(arena, paths), held};
    return (call->handle = ARENA_COPY(arena, netc_table, &table, 1));
}

static bool hold_table(ApiCall *call, const char *name, struct ArrowArrayStream *stream,
                       const HeldColumn *columns, size_t count)
{
    Arena *arena = call->handle_arena;
    const HeldTable *held = held_table_new(arena, name, stream, columns, count, call->diags);
    return held && finish_table(call, one_path(arena, held->name), held);
}

void netc_table_free(netc_table *table)
{
    if (table)
        arena_free(table->arena);
}

const TableOptions *options_for_tables(ApiCall *call, Engine engine, const netc_table *first,
                                       const netc_table *second)
{
    TableOptions *options = ARENA_NEW(call->arena, TableOptions);
    options->threads = engine.threads;
    if (first && first->held)
        LIST_PUSH(call->arena, options->held, first->held);
    if (second && second->held)
        LIST_PUSH(call->arena, options->held, second->held);
    return options;
}

typedef struct {
    const char *const *paths;
    size_t count;
} FilesArguments;

static bool take_files(ApiCall *call, void *arguments)
{
    const FilesArguments *it = arguments;
    Arena *arena = call->handle_arena;
    if (it->count == 0) {
        diag_error(call->diags, NO_SPAN, "the table has no files");
        return false;
    }
    Strings *paths = ARENA_NEW(arena, Strings);
    for (size_t i = 0; i < it->count; i++) {
        if (!require_argument(call, it->paths, "paths") ||
            !require_argument(call, it->paths[i], "paths[i]"))
            return false;
        LIST_PUSH(arena, *paths, string_duplicate(arena, plain_path(it->paths[i])));
    }
    return finish_table(call, paths, NULL);
}

netc_status netc_table_of_files(const char *const *paths, size_t count, netc_table **table,
                                netc_log *log)
{
    return enter_to_make("table", table, take_files, &(FilesArguments){paths, count}, log);
}

typedef struct {
    const char *name;
    struct ArrowArrayStream *stream;
    const netc_arrow_column *columns;
    size_t count;
} ArrowArguments;

static bool take_arrow(ApiCall *call, void *arguments)
{
    const ArrowArguments *it = arguments;
    Arena *arena = call->handle_arena;
    if (!require_argument(call, it->name, "name") ||
        (it->count > 0 && !require_argument(call, it->columns, "columns")))
        return false;
    HeldColumn *columns = ARENA_ARRAY(call->arena, HeldColumn, it->count);
    for (size_t i = 0; i < it->count; i++) {
        const netc_arrow_column *given = &it->columns[i];
        if (!given->name || !given->type || !given->cells) {
            diag_error(call->diags, NO_SPAN, "`columns[%zu]` lacks its name, type or cells", i);
            return false;
        }
        columns[i] = (HeldColumn){*given->type, given->cells};
        columns[i].type.name = string_duplicate(arena, given->name);
    }
    return hold_table(call, it->name, it->stream, columns, it->count);
}

netc_status netc_table_of_arrow(const char *name, struct ArrowArrayStream *stream,
                                const netc_arrow_column *columns, size_t column_count,
                                netc_table **table, netc_log *log)
{
    netc_status status = enter_to_make("table", table, take_arrow,
                                       &(ArrowArguments){name, stream, columns, column_count}, log);
    if (stream && stream->release) /* the call failed before it could take the stream */
        stream->release(stream);
    return status;
}

static struct ArrowArray *arrow_array(Arena *arena, size_t length, const void *validity,
                                      const void *values, const void *bytes)
{
    const void *buffers[] = {validity, values, bytes};
    struct ArrowArray array = {(int64_t)length, validity ? -1 : 0, .n_buffers = bytes ? 3 : 2,
                               .buffers =
                                   ARENA_COPY(arena, const void *, buffers, COUNT_OF(buffers))};
    return ARENA_COPY(arena, struct ArrowArray, &array, 1);
}

static HeldColumn numbers_as_arrow(Arena *arena, const ColumnArray *array, size_t rows)
{
    double *numbers = ARENA_ARRAY(arena, double, rows);
    for (size_t row = 0; row < rows; row++)
        numbers[row] = array->numbers[row * array->stride];
    return (HeldColumn){{.format = "g"}, arrow_array(arena, rows, NULL, numbers, NULL)};
}

/* Days past the limit stay past the years that are read, and so are reported. */
static HeldColumn dates_as_arrow(Arena *arena, const ColumnArray *array, size_t rows)
{
    const double microseconds_a_day = 1e6 * SECONDS_IN_DAY, most_days = 1e8;
    int64_t *instants = ARENA_ARRAY(arena, int64_t, rows);
    uint8_t *validity = ARENA_ARRAY(arena, uint8_t, rows / 8 + 1);
    for (size_t row = 0; row < rows; row++) {
        double days = array->numbers[row * array->stride];
        validity[row / 8] |= !isnan(days) << row % 8;
        instants[row] = llround(fmax(fmin(days, most_days), -most_days) * microseconds_a_day);
    }
    return (HeldColumn){{.format = "tsu:"}, arrow_array(arena, rows, validity, instants, NULL)};
}

/* Only a dictionary tells the reader that strings such as "7" are labels. */
static HeldColumn texts_as_arrow(Arena *arena, const ColumnArray *array, size_t rows)
{
    static struct ArrowSchema strings = {.format = "U"};
    bool is_category = array->kind == KIND_CATEGORY;
    Dictionary *seen = dictionary_new(arena);
    Text bytes = {.arena = arena};
    LIST(int64_t) offsets = {0};
    LIST_PUSH(arena, offsets, 0);
    int64_t *codes = ARENA_ARRAY(arena, int64_t, is_category ? rows : 0);
    for (size_t row = 0; row < rows; row++) {
        const char *text = array->texts[row * array->stride];
        CellText cell = cell_text(text ? text : "");
        if (is_category &&
            (size_t)(codes[row] = (int64_t)dictionary_add(seen, cell)) + 1 < offsets.count)
            continue;
        text_add_bytes(&bytes, cell.bytes, cell.length);
        LIST_PUSH(arena, offsets, (int64_t)bytes.length);
    }
    dictionary_clear(seen);
    struct ArrowArray *values =
        arrow_array(arena, offsets.count - 1, NULL, offsets.items, text_string(&bytes));
    if (!is_category)
        return (HeldColumn){strings, values};
    struct ArrowArray *indices = arrow_array(arena, rows, NULL, codes, NULL);
    indices->dictionary = values;
    return (HeldColumn){{"l", .dictionary = &strings}, indices};
}

typedef struct {
    const char *name;
    const netc_column *columns;
    size_t column_count, row_count;
} ColumnsArguments;

static bool take_columns(ApiCall *call, void *arguments)
{
    const ColumnsArguments *it = arguments;
    Arena *arena = call->handle_arena;
    const ColumnArray *arrays = columns_taken(call, it->columns, it->column_count);
    if (!arrays || !require_argument(call, it->name, "name"))
        return false;
    HeldColumn *columns = ARENA_ARRAY(call->arena, HeldColumn, it->column_count);
    for (size_t i = 0; i < it->column_count; i++) {
        const ColumnArray *array = &arrays[i];
        columns[i] = (array->texts               ? texts_as_arrow
                      : array->kind == KIND_DATE ? dates_as_arrow
                                                 : numbers_as_arrow)(arena, array, it->row_count);
        columns[i].type.name = string_duplicate(arena, array->name);
    }
    return hold_table(call, it->name, NULL, columns, it->column_count);
}

netc_status netc_table_of_columns(const char *name, const netc_column *columns, size_t column_count,
                                  size_t row_count, netc_table **table, netc_log *log)
{
    return enter_to_make("table", table, take_columns,
                         &(ColumnsArguments){name, columns, column_count, row_count}, log);
}
