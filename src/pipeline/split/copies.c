/* Rows of a few coarse columns coincide by nature, and so will the rows to be predicted.  A repeat
 * is therefore a copy only if the table is too short for chance to have made its inputs twice, and
 * if those inputs never come with other targets. */
#include "pipeline/split/copies.h"

#include <math.h>

#include "base/keys.h"
#include "data/table/batch.h"

enum {
    SAMPLE_ROWS = 16384,
    LEAST_COPIES = 5,
    LEAST_FINE_COLUMNS = 2,
    LEAST_FINE_RANGE = 100,
    LEAST_SENTENCE_BYTES = 20,
    MOST_LABELS = 2
};
static const double most_twins_by_chance = 0.1;
static const double least_share = 0.01; /* of the rows of some class */

/* Row numbers, time stamps and the like, which are often added after the copies are made. */
static bool numbers_the_rows(Arena *parent, const Dataset *data, const Column *column)
{
    const Field *field = &column->field;
    if (field->kind != KIND_DATE && !(field->kind == KIND_NUMBER && field->whole))
        return false;
    /* Most columns repeat a value early on. */
    for (size_t count = 16;; count *= count) {
        RowSet rows = rows_part(data->rows, 0, count);
        if (count_distinct(parent, column, rows) < rows.count)
            return false;
        if (rows.count == data->rows.count)
            return true;
    }
}

static Schema telling_columns(Arena *arena, const BoundProgram *own, const Dataset *data)
{
    bool *is_input = ARENA_ARRAY(arena, bool, own->columns.count);
    lines_mark_fields(&own->program.inputs, is_input);
    lines_mark_fields(&own->for_recipe, is_input);
    LIST(Field) fields = {0};
    const Field *all = own->columns.fields;
    for (int i = 0; i < own->columns.count; i++)
        if (is_input[i] && !all[i].is_target && !name_has_word(all[i].name, "id") &&
            !numbers_the_rows(arena, data, &data->table->columns[all[i].column]))
            LIST_PUSH(arena, fields, all[i]);
    for (int i = 0; i < own->columns.count; i++)
        if (all[i].is_target)
            LIST_PUSH(arena, fields, all[i]);
    Schema schema = own->columns;
    schema.fields = fields.items;
    schema.count = (int)fields.count;
    return schema;
}

typedef struct {
    const uint64_t *hashes;  /* of the dataset's rows */
    RowSet distinct;         /* the first row of each kind */
    LIST(uint32_t) repeated; /* those of them that come again */
    uint32_t *firsts;        /* for each row of the table */
} Repeats;

static Repeats find_repeats(Arena *arena, const Dataset *data, const Schema *columns)
{
    RowSet rows = data->rows;
    Batch batch = batch_of_table(arena, data->table, columns);
    uint64_t *hashes = ARENA_ARRAY(arena, uint64_t, rows.count);
    batch_hash(&batch, rows, 0, columns->count, hashes);
    const uint32_t *places = keys_find_firsts(arena, hashes, rows.count);

    uint32_t *distinct = ARENA_ARRAY(arena, uint32_t, rows.count);
    Repeats it = {
        hashes, {distinct, 0}, .firsts = ARENA_ARRAY(arena, uint32_t, data->table->row_count)};
    bool *is_listed = ARENA_ARRAY(arena, bool, rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        uint32_t first = it.firsts[rows.items[i]] = rows.items[places[i]];
        if (places[i] == i) {
            distinct[it.distinct.count++] = first;
        } else if (!is_listed[places[i]]) {
            is_listed[places[i]] = true;
            LIST_PUSH(arena, it.repeated, first);
        }
    }
    return it;
}

/* Multiply each row's item of `twins` by the share of the sample that has its value, unless it
 * is low enough already. */
static void apply_shares(Arena *parent, const Column *column, RowSet sample, RowSet rows,
                         double *twins)
{
    Arena *arena = arena_new(parent);
    KeyIndex values = keys_new(arena, 0);
    /* Nobody writes the same sentence by chance. */
    for (size_t i = 0; column->texts && i < rows.count; i++)
        if (column->texts[rows.items[i]].length >= LEAST_SENTENCE_BYTES)
            twins[rows.items[i]] = 0;
    for (size_t i = 0; i < rows.count; i++)
        if (twins[rows.items[i]] > most_twins_by_chance)
            keys_add(values, column_bits(column, rows.items[i]));
    uint32_t *counts = ARENA_ARRAY(arena, uint32_t, keys_count(values));
    for (size_t i = 0; i < sample.count && keys_count(values) > 0; i++) {
        size_t found = keys_find(values, column_bits(column, sample.items[i]));
        if (found != HASH_ABSENT)
            counts[found]++;
    }
    for (size_t i = 0; i < rows.count; i++)
        if (twins[rows.items[i]] > most_twins_by_chance)
            twins[rows.items[i]] *=
                fmax(1, counts[keys_find(values, column_bits(column, rows.items[i]))]) /
                (double)sample.count;
    arena_free(arena);
}

static int count_inputs(const Schema *columns)
{
    int inputs = 0;
    while (inputs < columns->count && !columns->fields[inputs].is_target)
        inputs++;
    return inputs;
}

/* Add to each row's item of `twins` the distinct rows that have its inputs, but other targets. */
static void add_rivals(Arena *parent, const Dataset *data, const Schema *columns, RowSet distinct,
                       RowSet rows, double *twins)
{
    Arena *arena = arena_new(parent);
    int inputs = count_inputs(columns);
    Batch batch = batch_of_table(arena, data->table, columns);
    RowSet both = rows_joined(arena, rows, distinct);
    uint64_t *hashes = ARENA_ARRAY(arena, uint64_t, both.count);
    batch_hash(&batch, both, 0, inputs, hashes);
    const uint32_t *firsts = keys_find_firsts(arena, hashes, both.count);
    uint32_t *counts = ARENA_ARRAY(arena, uint32_t, rows.count);
    for (size_t i = rows.count; i < both.count; i++)
        if (firsts[i] < rows.count)
            counts[firsts[i]]++;
    for (size_t i = 0; i < rows.count; i++)
        twins[rows.items[i]] += counts[firsts[i]] - 1;
    arena_free(arena);
}

/* For each repeated row, how many others have its inputs by nature: those that would if the columns
 * were unrelated, and those that do.  Only distinct rows count, however often they are repeated. */
static const double *twins_by_chance(Arena *arena, const Dataset *data, const Schema *columns,
                                     const Repeats *repeats, RowSet repeated)
{
    RowSet distinct = repeats->distinct;
    double *twins = ARENA_ARRAY(arena, double, data->table->row_count);
    if (repeated.count == 0)
        return twins;
    RowSet sample = rows_sample(arena, distinct, SAMPLE_ROWS);
    for (size_t i = 0; i < repeated.count; i++)
        twins[repeated.items[i]] = (double)distinct.count;
    for (int i = 0; i < columns->count; i++)
        if (!columns->fields[i].is_target)
            apply_shares(arena, &data->table->columns[columns->fields[i].column], sample, repeated,
                         twins);
    add_rivals(arena, data, columns, distinct, repeated, twins);
    return twins;
}

/* Whether the repeats are enough to sway a score. */
static bool are_many(Arena *arena, const Dataset *data, const uint32_t *firsts)
{
    double *sizes = ARENA_ARRAY(arena, double, data->stratum_count);
    double *copies = ARENA_ARRAY(arena, double, data->stratum_count);
    for (size_t i = 0; i < data->rows.count; i++) {
        uint32_t row = data->rows.items[i];
        sizes[stratum_of(data, row)]++;
        copies[stratum_of(data, row)] += firsts[row] != row;
    }
    double telling = 0;
    for (int i = 0; i < data->stratum_count; i++)
        telling += copies[i] >= least_share * sizes[i] ? copies[i] : 0;
    return telling >= LEAST_COPIES;
}

const uint32_t *find_originals(Arena *arena, const Dataset *data, const Schema *columns)
{
    Arena *scratch = arena_new(arena);
    Repeats repeats = find_repeats(scratch, data, columns);
    const uint32_t *originals = NULL;
    if (are_many(scratch, data, repeats.firsts)) {
        const double *twins =
            twins_by_chance(scratch, data, columns, &repeats,
                            (RowSet){repeats.repeated.items, repeats.repeated.count});
        for (const uint32_t *row = data->rows.items; row < data->rows.items + data->rows.count;
             row++)
            if (twins[repeats.firsts[*row]] > most_twins_by_chance)
                repeats.firsts[*row] = *row;
        if (are_many(scratch, data, repeats.firsts))
            originals = ARENA_COPY(arena, uint32_t, repeats.firsts, data->table->row_count);
    }
    arena_free(scratch);
    return originals;
}

static Schema only_fields(Arena *arena, const Schema *columns, const bool *is_kept)
{
    LIST(Field) fields = {0};
    for (int i = 0; i < columns->count; i++)
        if (is_kept[i])
            LIST_PUSH(arena, fields, columns->fields[i]);
    Schema schema = *columns;
    schema.fields = fields.items;
    schema.count = (int)fields.count;
    return schema;
}

/* The inputs that have fractions, and if those are too few, the whole ones of a wide range too. */
static Schema fine_inputs(Arena *arena, const Dataset *data, const Schema *columns)
{
    bool *has_fractions = ARENA_ARRAY(arena, bool, columns->count);
    bool *is_fine = ARENA_ARRAY(arena, bool, columns->count);
    for (int i = 0; i < columns->count; i++) {
        const Field *field = &data->table->columns[columns->fields[i].column].field;
        bool is_number = field->kind == KIND_NUMBER && !columns->fields[i].is_target;
        has_fractions[i] = is_number && !field->whole;
        is_fine[i] =
            has_fractions[i] || (is_number && field->maximum - field->minimum >= LEAST_FINE_RANGE);
    }
    Schema fine = only_fields(arena, columns, has_fractions);
    return fine.count >= LEAST_FINE_COLUMNS ? fine : only_fields(arena, columns, is_fine);
}

/* The share of the rows that differ in a column from their `partners`, which go by table row. */
static double share_differing(const Column *column, RowSet rows, const uint32_t *partners)
{
    double count = 0;
    for (const uint32_t *row = rows.items; row < rows.items + rows.count; row++)
        count += column_bits(column, *row) != column_bits(column, partners[*row]);
    return count / (double)rows.count;
}

/* Rows that agree in the fine inputs beyond chance are one measurement if their targets agree too.
 * The few columns in which they differ then only label the copies, as a file's name would.  Clear
 * the items of `is_kept` for those. */
static void drop_labels(Arena *arena, const Dataset *data, const Schema *columns, bool *is_kept)
{
    const double seldom = 0.05, of_chance = 0.25;
    Schema fine = fine_inputs(arena, data, columns);
    int inputs = count_inputs(columns);
    if (fine.count < LEAST_FINE_COLUMNS || fine.count == inputs)
        return;
    const uint32_t *firsts = find_originals(arena, data, &fine);
    if (!firsts)
        return;
    RowSet sample = rows_sample(arena, data->rows, SAMPLE_ROWS);
    uint32_t *strangers = ARENA_ARRAY(arena, uint32_t, data->table->row_count);
    LIST(uint32_t) later = {0};
    for (size_t i = 0; i < sample.count; i++) {
        strangers[sample.items[i]] = sample.items[(i + 1) % sample.count];
        if (firsts[sample.items[i]] != sample.items[i])
            LIST_PUSH(arena, later, sample.items[i]);
    }

    bool *is_label = ARENA_ARRAY(arena, bool, columns->count);
    int labels = 0;
    for (int i = 0; i < columns->count; i++) {
        const Column *column = &data->table->columns[columns->fields[i].column];
        double share = share_differing(column, (RowSet){later.items, later.count}, firsts);
        if (i < inputs)
            labels += is_label[i] = share > seldom;
        else if (share > of_chance * share_differing(column, sample, strangers))
            return;
    }
    for (int i = 0; i < inputs && labels <= MOST_LABELS && labels < fine.count; i++)
        is_kept[i] = !is_label[i];
}

Schema copied_columns(Arena *arena, const BoundProgram *own, const Dataset *data)
{
    Schema columns = telling_columns(arena, own, data);
    Arena *scratch = arena_new(arena);
    bool *is_kept = ARENA_ARRAY(scratch, bool, columns.count);
    for (int i = 0; i < columns.count; i++)
        is_kept[i] = true;
    drop_labels(scratch, data, &columns, is_kept);
    columns = only_fields(arena, &columns, is_kept);
    arena_free(scratch);
    return columns;
}

/* How many of the hashes are those of some learnt row. */
static size_t count_matches(Arena *arena, const Dataset *data, const Schema *columns, RowSet learnt,
                            const uint64_t *hashes, size_t count)
{
    KeyIndex wanted = keys_new(arena, 4 * count); /* so that most searches end at once */
    size_t *sizes = ARENA_ARRAY(arena, size_t, count);
    for (size_t i = 0; i < count; i++)
        sizes[keys_add(wanted, hashes[i])]++;
    Batch batch = batch_of_table(arena, data->table, columns);
    uint64_t *known = ARENA_ARRAY(arena, uint64_t, learnt.count);
    batch_hash(&batch, learnt, 0, columns->count, known);
    size_t matches = 0;
    for (size_t i = 0; i < learnt.count; i++) {
        size_t found = keys_find(wanted, known[i]);
        if (found != HASH_ABSENT) {
            matches += sizes[found];
            sizes[found] = 0;
        }
    }
    return matches;
}

/* For each of a few hashes, the first row of the table that has it, or HASH_ABSENT. */
static size_t *first_rows_with(Arena *arena, const Dataset *data, const Repeats *repeats,
                               const uint64_t *hashes, size_t count)
{
    KeyIndex wanted = keys_new(arena, 4 * count);
    size_t *by_number = ARENA_ARRAY(arena, size_t, count);
    for (size_t i = 0; i < count; i++)
        by_number[keys_add(wanted, hashes[i])] = HASH_ABSENT;
    for (size_t i = 0; i < data->rows.count; i++) {
        size_t number = keys_find(wanted, repeats->hashes[i]);
        if (number != HASH_ABSENT)
            by_number[number] = repeats->firsts[data->rows.items[i]];
    }
    size_t *rows = ARENA_ARRAY(arena, size_t, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = by_number[keys_find(wanted, hashes[i])];
    return rows;
}

Overlap find_overlap(Arena *parent, const Dataset *data, const Schema *columns, RowSet learnt,
                     const Batch *batch, RowSet rows, double share)
{
    Arena *arena = arena_new(parent);
    double least = fmax(LEAST_COPIES, share * (double)rows.count);
    uint64_t *hashes = ARENA_ARRAY(arena, uint64_t, rows.count);
    batch_hash(batch, rows, 0, columns->count, hashes);
    if ((double)count_matches(arena, data, columns, learnt, hashes, rows.count) < least) {
        arena_free(arena);
        return (Overlap){0};
    }

    Repeats repeats = find_repeats(arena, data, columns);
    const size_t *kinds = first_rows_with(arena, data, &repeats, hashes, rows.count);
    bool *is_wanted = ARENA_ARRAY(arena, bool, data->table->row_count);
    for (size_t i = 0; i < rows.count; i++)
        if (kinds[i] != HASH_ABSENT)
            is_wanted[kinds[i]] = true;

    /* One learnt row of each wanted kind, under the first row of that kind. */
    LIST(uint32_t) matches = {0};
    const uint32_t **match_of = ARENA_ARRAY(arena, const uint32_t *, data->table->row_count);
    for (const uint32_t *row = learnt.items; row < learnt.items + learnt.count; row++) {
        uint32_t first = repeats.firsts[*row];
        if (is_wanted[first] && !match_of[first]) {
            match_of[first] = row;
            LIST_PUSH(arena, matches, *row);
        }
    }

    const double *twins =
        twins_by_chance(arena, data, columns, &repeats, (RowSet){matches.items, matches.count});
    Overlap it = {.copy = UINT32_MAX};
    for (size_t i = 0; i < rows.count; i++) {
        const uint32_t *match = kinds[i] == HASH_ABSENT ? NULL : match_of[kinds[i]];
        if (!match || twins[*match] > most_twins_by_chance)
            continue;
        if (rows.items[i] < it.copy)
            it = (Overlap){it.count, rows.items[i], *match};
        it.count++;
    }
    arena_free(arena);
    return (double)it.count >= least ? it : (Overlap){0};
}
