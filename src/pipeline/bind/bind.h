/* Binds a program's selectors to a table's columns.
 *
 * Every line of a bound program names its columns, which are of one kind, and has all its stages
 * written out: no `auto`, and an `impute` or a `loss` wherever one was implied.  It is never
 * changed, so any number of fits can share it.  Each function reports every error that it finds,
 * and then returns NULL. */
#ifndef NETC_BIND_BIND_H
#define NETC_BIND_BIND_H

#include "data/table/sentinel.h"
#include "data/table/timeline.h"
#include "language/program/program.h"
#include "language/stages/head.h"

typedef LIST(size_t) ColumnList;

enum { NO_FIELD = -1 };

/* What a program that reads series needs besides its lines. */
typedef struct {
    LIST(int) keys; /* positions among its columns */
    int time;       /* the same, or NO_FIELD */
    Rhythm rhythm;
    int window;  /* the longest; 1 if there is none */
    int horizon; /* the furthest that it forecasts, or 0 */
} Series;

/* Set the marks of its keys and its time. */
static inline void series_mark_fields(const Series *series, bool *marks)
{
    for (size_t i = 0; i < series->keys.count; i++)
        marks[series->keys.items[i]] = true;
    if (series->time != NO_FIELD)
        marks[series->time] = true;
}

/* Those columns in the table that the fields are bound to. */
SeriesColumns series_columns(Arena *arena, const Series *series, const Field *fields,
                             const Table *table);

typedef struct {
    Program program;
    Schema columns; /* those that predictions need, in the table's order; then the others */
    int input_count;
    const Head *heads;    /* for each output line, not yet fitted */
    const Series *series; /* NULL if it takes each row by itself */

    /* The table's columns that `split` and `weight` name.  A saved model has none. */
    ColumnList group_columns;
    size_t clock_column, weight_column;

    Lines for_recipe; /* until `bind_finish`: input lines that leave their stages to the recipe */
} BoundProgram;

/* Whether each answer is of a window, and no forecast. */
static inline bool answers_for_windows(const BoundProgram *bound)
{
    return bound->series && bound->series->window > 1 && bound->series->horizon == 0;
}

/* Bind the lines that the program writes itself, which is enough to split the rows.  Until
 * `bind_finish`, its columns are all of the table's.  Those that it codes as categories, but that
 * the reader took for faulty numbers, are read again as text. */
const BoundProgram *bind_own_lines(Arena *arena, const Program *program, Table *table,
                                   Diagnostics *diags);

/* Keep only the columns that are used.  `with_recipe`, unless it is NULL, is the same program
 * resolved with the recipe for this table, and supplies the remaining lines, the network and the
 * settings. */
const BoundProgram *bind_finish(Arena *arena, const BoundProgram *own, const Program *with_recipe,
                                Table *table, Diagnostics *diags);

/* Both at once, for a program that has its network, and a model's columns in place of a table. */
BoundProgram *bind_to_schema(Arena *arena, const Program *program, const Schema *columns,
                             Diagnostics *diags);

/* A copy with another program, whose lines are bound to the same columns already.  It keeps only
 * the columns that those use. */
BoundProgram *bound_with_program(Arena *arena, const BoundProgram *bound, const Program *program);

/* A copy with another seed, for one fit of a study. */
BoundProgram *bound_with_seed(Arena *arena, const BoundProgram *bound, uint64_t seed);

/* A copy in which some other setting that holds a number has a new one. */
BoundProgram *bound_with_setting(Arena *arena, const BoundProgram *bound, const char *name,
                                 double number);

/* Missing-value codes as a program lists them: "-127, 9.9e37". */
const char *sentinels_text(Arena *arena, const Sentinels *codes);

/* Set the mark of each field that is some output's exposure. */
void mark_exposures(const BoundProgram *bound, bool *marks);

/* Whether a forecast is made relative to that field's own level, which is then free to move. */
bool bound_follows_level(const BoundProgram *bound, int field);

/* Whether any output has classes. */
bool bound_has_classes(const BoundProgram *bound);

/* Note how many of the rows on which an answer is due lack a target.  If all do, it is an error. */
bool report_due_rows(const BoundProgram *bound, const char *file, size_t with_target, size_t due,
                     Diagnostics *diags);

/* Whether the targets give something to learn in the `training` rows, and lose none to a misread.
 */
bool check_targets(const BoundProgram *bound, const Table *table, RowSet training,
                   Diagnostics *diags);

#endif
