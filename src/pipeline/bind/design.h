/* A program bound to a table's columns.  Every line now names its columns, which are of one kind,
 * and spells out its stages: no `auto`, and an `impute` or a `loss` wherever one was implied.
 * A design is never changed, so any number of fits can share it. */
#ifndef NETC_BIND_DESIGN_H
#define NETC_BIND_DESIGN_H

#include "data/table/table.h"
#include "language/program/program.h"
#include "language/stages/settings.h"

/* A column that a model reads. */
typedef struct {
    const char *name;
    Kind kind;
    Levels levels;
    bool has_date, has_time;

    /* Known only when it comes from a table */
    size_t column;
    bool *quoted_levels; /* for each level, whether a formula names it; NULL if none does */
} Field;

typedef struct {
    Program program;
    const Field *fields; /* those that inputs read, in the table's order; then the outputs' own */
    int field_count, input_field_count;
    size_t headerless_width; /* the table's column count if it had no header, else 0 */
    Settings settings;       /* the program's */

    /* The table's columns that those name.  Known only when it was bound to a table. */
    LIST(size_t) group_columns;
    size_t weight_column;
} Design;

/* Reports every error that it finds, and then returns NULL.  Columns of the table that the program
 * codes as categories, but that the reader took for faulty numbers, are read again as text. */
const Design *design_bind(Arena *arena, const Program *program, Table *table, Diagnostics *diags);

/* The same for a saved program and its fields. */
const Design *design_restore(Arena *arena, const Program *program, const Field *fields,
                             size_t field_count, size_t headerless_width, Diagnostics *diags);

/* What a line's first stage is handed, without its node. */
Signal line_shape(Arena *arena, const Line *line, const Field *fields);

/* The `loss` of an output line, and whether the line has `classes`. */
const Call *line_loss(const Line *line);
bool line_has_classes(const Line *line);

/* An output line's `interval`, or NULL. */
const Call *line_interval(const Line *line);

#endif
