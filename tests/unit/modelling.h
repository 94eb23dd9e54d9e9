/* From the text of a program and of a table to a design, for tests of src/stages and src/model. */
#ifndef NETC_TESTS_MODELLING_H
#define NETC_TESTS_MODELLING_H

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "pipeline/model/predictor.h"
#include "unit.h"

static inline void require(bool sound, const Diagnostics *diags)
{
    if (!sound) {
        fail_msg("%s", diags->list.items[diags->list.count - 1]->message.text);
        abort(); /* never reached, but cmocka does not declare so */
    }
}

static inline const Program *program_of(Arena *arena, const char *text)
{
    Diagnostics diags = {.arena = arena};
    const Source *source = source_new(arena, "test.net", text);
    const Program *program = program_resolve(arena, source, NULL, &diags);
    require(program, &diags);
    return program;
}

typedef struct {
    Diagnostics *diags;
    const Design *design;
    FitJob job; /* to train on every row, with the interpreter */
} Fixture;

static inline Fixture fixture_of(Arena *arena, const char *program_text, const char *csv)
{
    Diagnostics *diags = ARENA_NEW(arena, Diagnostics);
    diags->arena = arena;
    const char *path = scratch_file(arena);
    require(file_write(path, csv, strlen(csv), diags), diags);
    const Program *program = program_of(arena, program_text);
    Table *table = table_read(arena, path, &program->table_options, diags);
    require(table, diags);
    const Design *design = design_bind(arena, program, table, diags);
    require(design, diags);
    FitJob job = {table, rows_in_order(arena, table->row_count), .settings = design->settings.train,
                  .engine.kind = ENGINE_INTERP};
    return (Fixture){diags, design, job};
}

/* The model's answers for every row of the fixture's table. */
static inline const double *answers_of(Arena *arena, const Model *model, const Fixture *fixture,
                                       EngineKind engine)
{
    const Table *table = fixture->job.table;
    Predictor *predictor =
        predictor_new(arena, model, (PredictorOptions){.engine.kind = engine}, fixture->diags);
    require(predictor, fixture->diags);
    Frame frame = frame_of_table(arena, fixture->design, model->fields, table);
    const double *answers =
        predictor_run(predictor, &frame, rows_in_order(arena, table->row_count));
    require(answers, fixture->diags);
    return answers;
}

#endif
