/* Binds the text of a program to the text of a table, for tests of the stages and the pipeline. */
#ifndef NETC_TESTS_MODELLING_H
#define NETC_TESTS_MODELLING_H

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "data/open.h"
#include "pipeline/driver/driver.h"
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
    const Program *program = resolve(arena, source, NULL, &diags);
    require(program, &diags);
    return program;
}

typedef struct {
    Diagnostics *diags;
    const BoundProgram *bound;
    FitJob job; /* to train on every row, with the interpreter */
    Split split;
} Fixture;

static inline Fixture fixture_of(Arena *arena, const char *program_text, const char *csv)
{
    Diagnostics *diags = ARENA_NEW(arena, Diagnostics);
    diags->arena = arena;
    const char *path = scratch_file(arena);
    require(file_write(path, csv, strlen(csv), diags), diags);
    Experiment it;
    require(experiment_open(
                arena,
                &(RunRequest){program_of(arena, program_text), .paths = one_path(arena, path)}, &it,
                diags),
            diags);
    FitJob job = {it.data, rows_in_order(arena, it.table->row_count), .engine.kind = ENGINE_INTERP};
    return (Fixture){diags, it.bound, job, it.split};
}

/* The model's answers for every row of the fixture's table. */
static inline const double *answers_of(Arena *arena, const Model *model, const Fixture *fixture,
                                       EngineKind engine)
{
    const Table *table = fixture->job.data->table;
    Predictor predictor = {arena, model, .engine.kind = engine};
    Schema columns = model->columns;
    Field *fields = ARENA_COPY(arena, Field, columns.fields, columns.count);
    for (int i = 0; i < columns.count; i++) /* a loaded model is bound to no table */
        fields[i].column = table_find_column(table, fields[i].name);
    columns.fields = fields;
    Batch batch = batch_of_table(arena, table, &columns);
    double *answers = ARENA_ARRAY(arena, double, table->row_count *(size_t)model->answers.count);
    require(predictor_run(&predictor, &batch, rows_in_order(arena, table->row_count), answers, NULL,
                          fixture->diags),
            fixture->diags);
    return answers;
}

#endif
