#include "base/keys.h"
#include "pipeline/advice/adviser.h"
#include "runtime/counts.h"

enum { MOST_SAMPLE_ROWS = 2000, LEAST_SAMPLE_ROWS = 128, SAMPLE_CELLS = 1 << 18 };

void advise_on_program(Arena *arena, const Program *program, Diagnostics *diags)
{
    Arena *scratch = arena_new(arena);
    advise_on_definitions(scratch, program, diags);
    advise_on_effort(program, diags);
    advise_on_depth(program, diags);
    arena_free(scratch);
}

/* The first of each set of rows that agree in all their fields. */
static RowSet distinct_rows(Arena *arena, const Batch *batch, RowSet rows, int field_count)
{
    uint64_t *hashes = ARENA_ARRAY(arena, uint64_t, rows.count);
    batch_hash(batch, rows, 0, field_count, hashes);
    KeyIndex seen = keys_new(arena, 0);
    LIST(uint32_t) firsts = {0};
    for (size_t i = 0; i < rows.count; i++)
        if (keys_add(seen, hashes[i]) == firsts.count)
            LIST_PUSH(arena, firsts, rows.items[i]);
    return (RowSet){firsts.items, firsts.count};
}

void advise_before_training(Arena *arena, AdviceInput input, Diagnostics *diags)
{
    const Model *model = input.model;
    Arena *scratch = arena_new(arena);
    size_t count = LEAST_SAMPLE_ROWS + SAMPLE_CELLS / (size_t)model->example_width;
    Batch batch = batch_of_table(scratch, input.data->table, &model->columns);
    RowSet sample = rows_sample(scratch, input.split.train, SMALLER(count, MOST_SAMPLE_ROWS));
    Adviser adviser = {
        .arena = scratch,
        .diags = diags,
        .muted = &(Diagnostics){.arena = scratch},
        .input = input,
        .model = model,
        .program = &model->bound->program,
        .batch = batch,
        .sample = sample,
        .distinct = distinct_rows(scratch, &batch, sample, model->columns.count),
    };
    advise_on_program(scratch, adviser.program, diags);
    advise_on_scales(&adviser);
    advise_on_cycles(&adviser);
    advise_on_whole_targets(&adviser);
    advise_on_skew(&adviser);
    if (!input.is_resumed)
        advise_on_size(&adviser);
    advise_on_leaks(&adviser);
    advise_on_repeats(&adviser);
    arena_free(scratch);
}
