#include "data/table/batch.h"

#include <math.h>

#include "base/numbers.h"
#include "runtime/clones.h"

/* A model's levels are some of the table's, in the same order, unless it was fitted to another. */
static const int32_t *recoding(Arena *arena, const Levels *from, const Levels *to)
{
    if (from->names == to->names && from->count == to->count)
        return NULL;
    int32_t *recode = ARENA_ARRAY(arena, int32_t, from->count);
    int32_t next = 0;
    for (int code = 0; code < from->count; code++) {
        bool kept = next < to->count && to->names[next] == from->names[code];
        recode[code] = kept ? next++ : LEVEL_UNSEEN;
    }
    if (next == to->count)
        return recode;

    const NameIndex *index = levels_index(arena, to);
    for (int code = 0; code < from->count; code++) {
        size_t found = name_index_find(index, from->names[code]);
        recode[code] = found == NAME_NOT_FOUND ? LEVEL_UNSEEN : (int32_t)found;
    }
    return recode;
}

Batch batch_of_table(Arena *arena, const Table *table, const Schema *schema)
{
    Cells *columns = ARENA_ARRAY(arena, Cells, schema->count);
    for (int i = 0; i < schema->count; i++) {
        const Field *field = &schema->fields[i];
        const Column *column = &table->columns[field->column];
        if (field->kind == KIND_CATEGORY)
            columns[i] = (Cells){.codes = column->codes,
                                 .recode = recoding(arena, &column->field.levels, &field->levels)};
        else
            columns[i] = (Cells){column->numbers, .texts = column->texts};
    }
    return (Batch){table->name, table->row_count,      columns,
                   table,       .files = table->files, .timeline = table->timeline};
}

void batch_read(const Batch *batch, int field, RowSet rows, double *values, size_t stride)
{
    const Cells *column = &batch->columns[field];
    if (column->numbers) {
        const double *numbers = column->numbers;
#pragma GCC unroll 4
        for (size_t i = 0; i < rows.count; i++)
            values[i * stride] = numbers[rows.items[i]];
        return;
    }
    for (size_t i = 0; i < rows.count; i++) {
        int32_t code = column->codes[rows.items[i]];
        if (code >= 0 && column->recode)
            code = column->recode[code];
        values[i * stride] = code >= 0 ? (double)code : code == LEVEL_MISSING ? NAN : CODE_UNSEEN;
    }
}

double batch_value(const Batch *batch, int field, uint32_t row)
{
    double value;
    batch_read(batch, field, (RowSet){&row, 1}, &value, 1);
    return value;
}

size_t batch_line(const Batch *batch, size_t row)
{
    return batch->table ? table_line(batch->table, row) : batch->lines[row];
}

FilePlace batch_place(const Batch *batch, size_t row)
{
    return place_of_line(batch->name, batch->files, batch_line(batch, row));
}

/* All NaNs are alike, and so are both zeros. */
static inline uint64_t mix_value(uint64_t hash, double value)
{
    value += 0;
    value = isnan(value) ? INFINITY : value;
    uint64_t bits = number_bits(value);
    return mix_bits(hash ^ bits) | 1;
}

FOR_EACH_PROCESSOR static void mix_values(uint64_t *restrict hashes, const double *restrict values,
                                          size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        hashes[i] = mix_value(hashes[i], values[i]);
}

void batch_hash(const Batch *batch, RowSet rows, int first, int end, uint64_t *hashes)
{
    enum { BLOCK_ROWS = 512 };
    double values[BLOCK_ROWS];
    for (size_t done = 0; done < rows.count; done += BLOCK_ROWS) {
        RowSet block = rows_part(rows, done, BLOCK_ROWS);
        for (int field = first; field < end; field++) {
            batch_read(batch, field, block, values, 1);
            mix_values(hashes + done, values, block.count);
        }
    }
}

static bool has_target(const Batch *batch, const TargetFields *target, uint32_t row)
{
    for (size_t i = 0; i < target->count; i++)
        if (!screen_admits(target->screen, batch_value(batch, target->fields[i], row)))
            return false;
    return true;
}

RowSet rows_with_targets(Arena *arena, const Batch *batch, const Schema *schema, RowSet rows)
{
    uint32_t *items = ARENA_ARRAY(arena, uint32_t, rows.count);
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        bool has_any = false;
        for (size_t k = 0; k < schema->targets.count && !has_any; k++)
            has_any = has_target(batch, &schema->targets.items[k], rows.items[i]);
        if (has_any)
            items[count++] = rows.items[i];
    }
    return (RowSet){items, count};
}

size_t count_rows_with_target(const Batch *batch, const Schema *schema, size_t target, RowSet rows)
{
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++)
        count += has_target(batch, &schema->targets.items[target], rows.items[i]);
    return count;
}
