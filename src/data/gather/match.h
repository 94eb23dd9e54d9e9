/* The columns that a model wants are found among a feed's. */
#ifndef NETC_GATHER_MATCH_H
#define NETC_GATHER_MATCH_H

#include "data/gather/feed.h"

/* The options of a table that is read for a model. */
typedef struct {
    const TableOptions *trained, *stated;
    TableOptions merged;
} ModelOptions;

/* `stated` is what the user says of this table, or NULL. */
ModelOptions model_options(Arena *arena, const Schema *schema, const TableOptions *stated);

/* Each field's position among the columns, or NAME_NOT_FOUND.  `absent` counts those that are
 * needed and not found. */
size_t *match_names(Arena *arena, const char *const *columns, size_t width, const Schema *schema,
                    size_t *absent);

/* The same, or NULL after an error: a column is absent, has a twin, or is declared as another kind.
 */
const size_t *match_feed(Arena *arena, const Feed *feed, const Schema *schema,
                         const TableOptions *stated, Diagnostics *diags);

/* For each column, the position of another with the same name, or NAME_NOT_FOUND. */
size_t *feed_twins(Arena *arena, const Feed *feed);

/* `a`, `b`, `c` and 4 more. */
const char *list_names(Arena *arena, const char *const *names, size_t count);

#endif
