/* What the files that make a design share.  Here a line's `fields` count among all `columns`. */
#ifndef NETC_BIND_BINDER_H
#define NETC_BIND_BINDER_H

#include "data/table/names.h"
#include "pipeline/bind/design.h"

typedef struct {
    Arena *arena;
    Diagnostics *diags;
    const Program *program;
    Table *table; /* NULL for a saved program */
    Field *columns;
    size_t column_count;
    NameIndex *index; /* of their names */
    RowSet surveyed;  /* the rows that the default recipe goes by */
} Binder;

/* select.c: the program's lines, with each selector a name.  Those with no columns, and those that
 * only `drop`, are left out.  `rest()` passes over the design's steering columns. */
bool select_columns(Binder *binder, const Design *design, Lines *inputs, Lines *outputs);

/* A column's position, or -1 after an error. */
int binder_find_column(const Binder *binder, const char *name, Span span);

/* steering.c.  The first needs a table. */
bool bind_steering_columns(Binder *binder, Design *design);
bool check_balancing(const Design *design, Diagnostics *diags);

/* demands.c: check the table's columns for what `ordinal` and `impute` need of them. */
bool meet_demands(Binder *binder, const Lines *inputs);
bool imputes_from_values(const Call *call);

/* The same for lines that only name columns, which exist. */
Lines select_named(Binder *binder, const Lines *lines);

/* defaults.c: give the binder its program with the recipe for its table, whose lines replace those
 * of `inputs` that have no stages.  Both kinds of line are selected, and not yet completed. */
bool apply_recipe(Binder *binder, Lines *inputs, const Lines *outputs);

/* complete.c: split each line into runs of one kind, check what its stages take, and spell out
 * what is implied. */
bool complete_lines(Binder *binder, const Lines *lines, Place place, Lines *completed);

#endif
