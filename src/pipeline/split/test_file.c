#include "pipeline/split/test_file.h"

#include <math.h>

#include "base/keys.h"
#include "data/open.h"

enum { SAMPLE_ROWS = 2000 };

static Schema schema_of(const TestFile *file, const size_t *columns, int count)
{
    Field *fields = ARENA_ARRAY(file->arena, Field, count);
    for (int i = 0; i < count; i++)
        fields[i] = file->own->columns.fields[columns[i]];
    Schema schema = file->own->columns;
    schema.fields = fields;
    schema.count = count;
    return schema;
}

/* It has no rows after a fault, which is left for scoring to report. */
static Batch sample_of(const TestFile *file, const Schema *columns)
{
    RowSource *source = file->paths ? source_open(file->arena, file->paths, columns, file->options,
                                                  diagnostics_new(file->arena))
                                    : NULL;
    Batch sample = source ? source_sample(source, SAMPLE_ROWS) : (Batch){0};
    return source && !source->failed ? sample : (Batch){0};
}

static uint64_t *hashes_of(Arena *arena, const Batch *batch, RowSet rows, int field_count)
{
    uint64_t *hashes = ARENA_ARRAY(arena, uint64_t, rows.count);
    batch_hash(batch, rows, 0, field_count, hashes);
    return hashes;
}

/* The sample's rows, numbered by the values of their first fields. */
typedef struct {
    size_t *of_sample;
    size_t *of_table; /* for each of the dataset's rows; HASH_ABSENT if the sample lacks it */
    bool *in_table;   /* for each number */
} Matches;

static Matches matches_of(const TestFile *file, const Schema *columns, const Batch *sample,
                          int field_count)
{
    Arena *arena = file->arena;
    RowSet rows = file->data->rows;
    Matches it = {ARENA_ARRAY(arena, size_t, sample->row_count),
                  ARENA_ARRAY(arena, size_t, rows.count),
                  ARENA_ARRAY(arena, bool, sample->row_count)};
    KeyIndex seen = keys_new(arena, 0);
    uint64_t *hashes =
        hashes_of(arena, sample, rows_in_order(arena, sample->row_count), field_count);
    for (size_t i = 0; i < sample->row_count; i++)
        it.of_sample[i] = keys_add(seen, hashes[i]);

    Batch table = batch_of_table(arena, file->data->table, columns);
    hashes = hashes_of(arena, &table, rows, field_count);
    for (size_t i = 0; i < rows.count; i++)
        if ((it.of_table[i] = keys_find(seen, hashes[i])) != HASH_ABSENT)
            it.in_table[it.of_table[i]] = true;
    return it;
}

double test_repeats(const TestFile *file, const Schema *columns)
{
    Batch sample = sample_of(file, columns);
    if (sample.row_count == 0)
        return NAN;
    Matches matches = matches_of(file, columns, &sample, columns->count);
    double count = 0;
    for (size_t i = 0; i < sample.row_count; i++)
        count += matches.in_table[matches.of_sample[i]];
    return count / (double)sample.row_count;
}

double test_known_keys(const TestFile *file, size_t key)
{
    Schema columns = schema_of(file, &key, 1);
    return test_repeats(file, &columns);
}

TimeShares test_times(const TestFile *file, size_t clock, ColumnList parts)
{
    ColumnList all = {0};
    LIST_PUSH(file->arena, all, clock);
    for (size_t i = 0; i < parts.count; i++)
        LIST_PUSH(file->arena, all, parts.items[i]);
    Schema columns = schema_of(file, all.items, (int)all.count);
    Batch sample = sample_of(file, &columns);
    const Dataset *data = file->data;
    const double *times = clock_times(file->arena, data->table, clock, parts);
    double first = INFINITY, last = -INFINITY;
    for (size_t i = 0; i < data->rows.count && sample.row_count > 0; i++) {
        first = fmin(first, times[data->rows.items[i]]);
        last = fmax(last, times[data->rows.items[i]]);
    }
    double later = 0, among = 0, count = 0;
    for (uint32_t row = 0; row < sample.row_count; row++) {
        double time = batch_value(&sample, 0, row);
        for (int i = 1; i < columns.count; i++)
            time = time_with_part(time, &data->table->columns[all.items[i]].field,
                                  batch_value(&sample, i, row));
        later += time > last;
        among += time >= first && time < last;
        count += !isnan(time);
    }
    return (TimeShares){later / count, among / count};
}

TimeShares test_series_times(const TestFile *file, size_t key, size_t clock)
{
    Schema columns = schema_of(file, (size_t[]){key, clock}, 2);
    Batch sample = sample_of(file, &columns);
    if (sample.row_count == 0)
        return (TimeShares){NAN, NAN};
    Matches series = matches_of(file, &columns, &sample, 1);
    Matches moments = matches_of(file, &columns, &sample, 2);

    RowSet rows = file->data->rows;
    double *ends = ARENA_ARRAY(file->arena, double, sample.row_count);
    for (size_t i = 0; i < sample.row_count; i++)
        ends[i] = NAN;
    for (size_t i = 0; i < rows.count; i++)
        if (series.of_table[i] != HASH_ABSENT)
            ends[series.of_table[i]] = fmax(
                ends[series.of_table[i]], file->data->table->columns[clock].numbers[rows.items[i]]);

    TimeShares shares = {0};
    for (uint32_t row = 0; row < sample.row_count; row++) {
        double lead = batch_value(&sample, 1, row) - ends[series.of_sample[row]];
        shares.later += (lead > 0) / (double)sample.row_count;
        shares.among +=
            (lead < 0 && !moments.in_table[moments.of_sample[row]]) / (double)sample.row_count;
    }
    return shares;
}
