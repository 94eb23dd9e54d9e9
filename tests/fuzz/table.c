/* Any bytes as a table, perhaps followed by a NUL and `NAME=VALUE` for one setting.
 *
 * The size of the reader's blocks must change nothing, and a stream, as `predict` has, must give
 * the values that training got or else refuse.  The same bytes go through the tokeniser. */
#include "fuzz.h"

#include <math.h>

#include "data/open.h"
#include "data/table/sentinel.h"
#include "data/table/tokenizer.h"

static TableOptions take_setting(Arena *arena, Source *input, Diagnostics *diags)
{
    TableOptions options = {.threads = 1};
    const char *end = memrchr(input->text, 0, input->length);
    const char *equals = end ? strchr(end + 1, '=') : NULL;
    if (equals) {
        input->length = (size_t)(end - input->text);
        table_option_set(arena, &options, string_copy(arena, end + 1, (size_t)(equals - end - 1)),
                         equals + 1, NO_SPAN, diags);
    }
    return options;
}

static void assert_cells(const Column *column, size_t first, size_t count, Cells cells)
{
    for (size_t i = 0; i < count; i++) {
        if (column->field.kind == KIND_CATEGORY)
            assert(cells.codes[i] == column->codes[first + i]);
        else if (isnan(column->numbers[first + i]))
            assert(isnan(cells.numbers[i]));
        else
            assert(isfinite(cells.numbers[i]) && cells.numbers[i] == column->numbers[first + i]);
    }
}

static void assert_same(const Table *table, const Table *other)
{
    assert(other && other->row_count == table->row_count &&
           other->column_count == table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i], *twin = &other->columns[i];
        assert(column->field.kind == twin->field.kind && !column->problem == !twin->problem);
        if (!column->problem)
            assert_cells(column, 0, table->row_count, (Cells){twin->numbers, .codes = twin->codes});
    }
}

static void assert_stream_agrees(Arena *arena, const Table *table, const TableOptions *options,
                                 Diagnostics *diags)
{
    LIST(Field) wanted = {0};
    LIST(const Column *) columns = {0};
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        find_sentinels(table, i, NULL);
        if (!table_check_column(table, i, NO_SPAN, diags) || column->field.kind == KIND_EMPTY)
            continue;
        LIST_PUSH(arena, columns, column);
        LIST_PUSH(arena, wanted, column->field);
    }
    Schema schema = {wanted.items, (int)wanted.count,
                     .headerless_width = table->form.header ? 0 : table->column_count};
    RowSource *source =
        wanted.count ? source_open(arena, one_path(arena, table->name), &schema, options, diags)
                     : NULL;
    if (!source)
        return;
    source->strict = true;
    for (size_t row = 0; source_next(source, SIZE_MAX); row = source->count) {
        assert(source->count <= table->row_count);
        for (size_t i = 0; i < columns.count; i++)
            assert_cells(columns.items[i], row, source->rows.count, source->batch.columns[i]);
    }
    assert(source->failed || (source->count == table->row_count && source_finish(source)));
}

static void assert_bucket(void *rule, uint32_t bucket)
{
    assert(bucket < ((const NgramRule *)rule)->buckets);
}

static void assert_tokenises(Arena *arena, Source input)
{
    /* A copy has no terminator to hide a read past its end. */
    const char *text = ARENA_COPY(arena, char, input.text, input.length), *last_end = text;
    for (TextToken token = before_tokens(text, input.length); next_token(&token);
         last_end = token.end)
        assert(last_end <= token.begin && token.begin < token.end && token.end <= token.limit);
    NgramRule rule = {LONGEST_NGRAM, 1, LONGEST_NGRAM, 32, 65};
    visit_ngrams(&rule, before_tokens(text, input.length), assert_bucket, &rule);
}

static void fuzz(Arena *arena, Source input, Diagnostics *diags)
{
    assert_tokenises(arena, input);
    TableOptions options = take_setting(arena, &input, diags);
    const char *path = file_of(arena, input);
    Table *table = table_read(arena, one_path(arena, path), &options, diags);
    assert(table || diags->error_count > 0);
    if (!table)
        return;
    assert_stream_agrees(arena, table, &options, diags);
    options.block_size = 1 + input.length / 5;
    assert_same(table, table_read(arena, one_path(arena, path), &options, diags));
    table_read_as_text(table, (size_t[]){0}, 1, diags);
}
