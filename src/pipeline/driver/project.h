/* A program and a table in; a design and its usable rows out. */
#ifndef NETC_DRIVER_PROJECT_H
#define NETC_DRIVER_PROJECT_H

#include "pipeline/split/split.h"

typedef struct {
    const Design *design;
    Table *table;
    Settings settings;
    RowSet rows; /* those that have their targets */
    double read_seconds;
} Project;

bool project_of_table(Arena *arena, const Program *program, Table *table, Project *project,
                      Diagnostics *diags);

/* The same for a file, which at most `threads` read. */
bool project_of_file(Arena *arena, const Program *program, const char *path, int threads,
                     Project *project, Diagnostics *diags);

/* The job of fitting to a split of the project's rows. */
FitJob project_fit_job(const Project *project, const Split *split, Engine engine);

#endif
