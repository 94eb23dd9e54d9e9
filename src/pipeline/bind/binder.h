/* What the files of this folder share.  Here a line's `fields` count among all `columns`. */
#ifndef NETC_BIND_BINDER_H
#define NETC_BIND_BINDER_H

#include "pipeline/bind/bind.h"

typedef struct {
    Arena *arena;
    Diagnostics *diags;
    const Program *program;
    Table *table; /* NULL for a saved program */
    Field *columns;
    size_t column_count;
    NameIndex *index; /* of their names */
} Binder;

/* select.c: the program's lines, with each selector a name.  Those with no columns, and those that
 * only `drop`, are left out.  `rest()` passes over the columns that the settings name. */
bool select_columns(Binder *binder, const BoundProgram *bound, Lines *inputs, Lines *outputs);

/* The same for lines that only name columns, which exist. */
Lines select_named(Binder *binder, const Lines *lines);

/* A column's position, or -1 after an error. */
int binder_find_column(const Binder *binder, const char *name, Span span);

/* The column that a setting names: one whose values tell groups apart, or one of those kinds. */
bool bind_labels(Binder *binder, const Value *name, size_t *column);
bool bind_setting(Binder *binder, const Value *name, unsigned kinds, const char *demand,
                  size_t *column);

/* series.c: set `bound->series` if the program has any, with its keys and its time. */
bool bind_series_columns(Binder *binder, BoundProgram *bound);

/* Complete that for the selected lines, and split each forecast into a line for each step. */
bool bind_series_lines(Binder *binder, BoundProgram *bound, const Lines *inputs, Lines *outputs);

/* labels.c: turn the columns that hold labels, though they look like numbers, into categories. */
bool reread_labels(Binder *binder, const Lines *inputs, const Lines *outputs);

/* texts.c: make free text of the columns that lines take as such, and categories of those that the
 * reader took for it but lines do not. */
bool settle_texts(Binder *binder, const Lines *inputs, const Lines *outputs);

/* A device's sizes and arithmetic know nothing of the tokeniser. */
static inline bool can_read_text(const Binder *binder)
{
    return binder->program->settings.device.arithmetic == ARITHMETIC_HOST;
}

/* check.c: whether the table's columns suit the stages that read them. */
bool check_table(Binder *binder, const Lines *inputs, const Lines *outputs);

/* Whether formulas compare categories with their levels, and do nothing else with them. */
bool check_formulas(Binder *binder, const Lines *lines);
bool check_output_names(const Binder *binder, const Lines *outputs);
bool check_sizes(const Lines *lines, Diagnostics *diags);

/* constraints.c: whether nothing in the program could break the guarantee of a `monotone`. */
bool check_monotone(const Binder *binder, const BoundProgram *bound);

/* sentinels.c: whether targets and formulas are free of missing-value codes. */
bool check_sentinels(const Binder *binder, const Lines *inputs, const Lines *outputs);

/* complete.c: split each line into runs of one kind, check what its stages take, and write out what
 * is implied. */
bool complete_lines(Binder *binder, const Lines *lines, Place place, Lines *completed);

/* A table's column as a program sees it: one with no values passes for a number. */
static inline Field field_of_column(const Table *table, size_t position)
{
    Field field = table->columns[position].field;
    field.kind = field.kind == KIND_EMPTY ? KIND_NUMBER : field.kind;
    field.column = position;
    return field;
}

#endif
