#include "pipeline/driver/project.h"

#include "base/clock.h"
#include "base/render.h"
#include "pipeline/advice/advice.h"

static void note_gaps(Arena *arena, const Project *project, Diagnostics *diags)
{
    enum { COLUMNS_SHOWN = 6 };
    Text list = {.arena = arena};
    size_t columns = 0;
    size_t cells = 0;
    for (int i = 0; i < project->design->input_field_count; i++) {
        const Column *column = &project->table->columns[project->design->fields[i].column];
        cells += column->missing_count;
        if (column->missing_count > 0 && columns++ < COLUMNS_SHOWN)
            text_addf(&list, "%s`%s` (%s)", list.length ? ", " : "", column->name,
                      count_text(arena, column->missing_count));
    }
    if (columns > COLUMNS_SHOWN)
        text_addf(&list, " and %zu more", columns - COLUMNS_SHOWN);
    if (cells > 0)
        diag_inform(diags, NO_SPAN, "filled %s, in %s", count_of(arena, cells, "missing input"),
                    text_string(&list));
}

bool project_of_table(Arena *arena, const Program *program, Table *table, Project *project,
                      Diagnostics *diags)
{
    *project = (Project){design_bind(arena, program, table, diags), .table = table};
    if (!project->design || !usable_rows(arena, project->design, table, &project->rows, diags))
        return false;
    project->settings = project->design->settings;
    note_gaps(arena, project, diags);
    return true;
}

bool project_of_file(Arena *arena, const Program *program, const char *path, int threads,
                     Project *project, Diagnostics *diags)
{
    TableOptions *options = ARENA_COPY(arena, TableOptions, &program->table_options, 1);
    options->threads = threads;
    double start = clock_seconds();
    Table *table = table_read(arena, path, options, diags);
    double seconds = clock_seconds() - start;
    bool sound = table && project_of_table(arena, program, table, project, diags);
    if (sound)
        advise_on_stand_ins(arena, project->design, table, diags);
    project->read_seconds = seconds;
    return sound;
}

FitJob project_fit_job(const Project *project, const Split *split, Engine engine)
{
    return (FitJob){project->table, split->train, split->validation, project->settings.train,
                    .engine = engine};
}
