#include "pipeline/advice/adviser.h"
#include "pipeline/advice/row_hash.h"

enum { MOST_SAMPLE_ROWS = 2000, LEAST_SAMPLE_ROWS = 128, SAMPLE_CELLS = 1 << 18 };

void advise_on_program(Arena *arena, const Program *program, Diagnostics *diags)
{
    Arena *scratch = arena_new(arena);
    advise_on_definitions(scratch, program, diags);
    advise_on_depth(program, diags);
    arena_free(scratch);
}

void advise_on_setup(Arena *arena, const Setup *setup, Diagnostics *diags)
{
    const Model *model = setup->model;
    Arena *scratch = arena_new(arena);
    size_t count = LEAST_SAMPLE_ROWS + SAMPLE_CELLS / (size_t)model->example_width;
    Frame frame = frame_of_table(scratch, model->design, model->fields, setup->table);
    RowSet sample = rows_sample(scratch, setup->split.train,
                                count < MOST_SAMPLE_ROWS ? count : MOST_SAMPLE_ROWS);
    Adviser adviser = {
        .arena = scratch,
        .diags = diags,
        .unheard = &(Diagnostics){.arena = scratch},
        .setup = setup,
        .model = model,
        .program = &model->design->program,
        .frame = frame,
        .sample = sample,
        .distinct = distinct_rows(scratch, &frame, sample, model->design->field_count),
    };
    advise_on_program(scratch, adviser.program, diags);
    advise_on_scales(&adviser);
    advise_on_cycles(&adviser);
    advise_on_whole_targets(&adviser);
    advise_on_size(&adviser);
    advise_on_leaks(&adviser);
    advise_on_repeats(&adviser);
    arena_free(scratch);
}
