/* A trace has a line for each training: "STEP REPEATS TAGS".  Its sample is the rows whose hash is
 * a multiple of STEP, so any table that has those rows samples the same ones.  TAGS has four
 * hexadecimal digits of each such hash.  REPEATS is the percentage of the sample that has a twin,
 * which estimates how often a fresh row would match by nature. */
#include "pipeline/driver/rows_seen.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "data/table/batch.h"

enum { SAMPLE_ROWS = 256, MOST_FIELDS = 32, BLOCK_ROWS = 512, LEAST_MATCHES = 3 };
enum { TAG_DIGITS = 4, TAG_BITS = 4 * TAG_DIGITS, TAG_COUNT = 1 << TAG_BITS };

/* Add to `counts`, for each tag, the sampled rows that have it, up to 2.  A wide table is told well
 * enough by some of its columns, counted back from the last output. */
static void count_tags(const Batch *batch, int field_count, RowSet rows, uint64_t step,
                       uint8_t *counts)
{
    int stride = (field_count + MOST_FIELDS - 1) / MOST_FIELDS;
    for (size_t first = 0; first < rows.count; first += BLOCK_ROWS) {
        RowSet block = rows_part(rows, first, BLOCK_ROWS);
        uint64_t hashes[BLOCK_ROWS] = {0};
        for (int field = field_count - 1; field >= 0; field -= stride)
            batch_hash(batch, block, field, field + 1, hashes);
        for (size_t i = 0; i < block.count; i++) {
            uint8_t *count = &counts[hashes[i] >> (64 - TAG_BITS)];
            *count += ((uint32_t)hashes[i] >> 1) % step == 0 && *count < 2;
        }
    }
}

void rows_seen_extend(Model *model, const FitJob *job)
{
    Arena *arena = arena_new(model->arena);
    Batch batch = batch_of_table(arena, job->data->table, &model->columns);
    uint64_t step = 1 + (job->train.count + job->validation.count) / SAMPLE_ROWS;
    uint8_t *counts = ARENA_ARRAY(arena, uint8_t, TAG_COUNT);
    count_tags(&batch, model->columns.count, job->train, step, counts);
    count_tags(&batch, model->columns.count, job->validation, step, counts);

    Text tags = {.arena = arena};
    int sampled = 0;
    int twins = 0;
    for (unsigned tag = 0; tag < TAG_COUNT; tag++) {
        if (counts[tag] == 0)
            continue;
        text_addf(&tags, "%0*x", TAG_DIGITS, tag);
        sampled += counts[tag];
        twins += counts[tag] > 1 ? counts[tag] : 0;
    }
    const char *line = string_format(arena, "%" PRIu64 " %d %s\n", step,
                                     sampled ? 100 * twins / sampled : 0, text_string(&tags));
    const char *trace = model->rows_seen ? model->rows_seen : "";
    model->rows_seen = string_format(model->arena, "%s%s", trace, strstr(trace, line) ? "" : line);
    arena_free(arena);
}

static bool line_has_seen(Arena *arena, const Model *model, const char *line, const Table *table,
                          RowSet rows)
{
    char *rest;
    uint64_t step = strtoull(line, &rest, 10);
    double repeats = (double)strtol(rest, &rest, 10) / 100;
    if (step == 0 || *rest++ != ' ')
        return false;
    Batch batch = batch_of_table(arena, table, &model->columns);
    uint8_t *counts = ARENA_ARRAY(arena, uint8_t, TAG_COUNT);
    count_tags(&batch, model->columns.count, rows, step, counts);

    int sampled = 0;
    for (int tag = 0; tag < TAG_COUNT; tag++)
        sampled += counts[tag] > 0;
    int matches = 0;
    for (size_t left = strspn(rest, "0123456789abcdef"); left >= TAG_DIGITS;
         left -= TAG_DIGITS, rest += TAG_DIGITS)
        matches += counts[strtoul(string_copy(arena, rest, TAG_DIGITS), NULL, 16)] > 0;
    const double slack = 0.03; /* for tags that coincide, and twins that the sample missed */
    return matches >= LEAST_MATCHES + (2 * repeats + slack) * sampled;
}

bool rows_were_seen(const Model *model, const Table *table, RowSet rows)
{
    const char *trace = model->rows_seen;
    bool seen = false;
    for (const char *end; trace && !seen && (end = strchr(trace, '\n')); trace = end + 1) {
        Arena *arena = arena_new(model->arena);
        seen = line_has_seen(arena, model, trace, table, rows);
        arena_free(arena);
    }
    return seen;
}
