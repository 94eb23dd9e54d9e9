/* What the library's files share. */
#ifndef NETC_LIBRARY_HANDLES_H
#define NETC_LIBRARY_HANDLES_H

#include "data/table/arrays.h"
#include "data/table/dictionary.h"
#include "data/table/missing.h"
#include "library/entry.h"
#include "pipeline/score/metrics.h"

/* A category's levels, for finding a text among them. */
typedef struct {
    const Dictionary *exact; /* the quick way, for a text that is spelt as in training */
    const NameIndex *loose;
} LevelFinder;

struct netc_model {
    Arena *arena;
    const Source *file;
    const Model *model;
    netc_field *inputs, *outputs;
    size_t input_count;
    LevelFinder *finders; /* for each input */
    Markers markers;
    Metrics *scores; /* for each output; NULL if there are none */
};

/* model.c */

/* The model in `file`, whose bytes belong to `arena`, as the handle will. */
netc_model *model_handle_new(Arena *arena, const Source *file, Diagnostics *diags);

/* A category's text as a Signal codes it.  `text` may be NULL. */
double code_of_text(const netc_model *model, size_t input, const char *text);

/* columns.c */

/* The caller's columns, checked for all but their cells.  NULL after an error. */
const ColumnArray *columns_taken(Entry *entry, const netc_column *columns, size_t count);

/* For each of the model's inputs, the column of that name.  NULL after an error. */
const ColumnArray *columns_matched(Entry *entry, const netc_model *model,
                                   const ColumnArray *columns, size_t count);

#endif
