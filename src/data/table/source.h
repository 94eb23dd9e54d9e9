/* A source hands out the rows of a table, a file or some arrays, a batch at a time.
 *
 *     while (source_next(source, most))
 *         ... source->rows of source->batch ...
 *     if (!source_finish(source))
 *         return false;
 */
#ifndef NETC_TABLE_SOURCE_H
#define NETC_TABLE_SOURCE_H

#include "data/table/batch.h"

typedef struct RowSource RowSource;

struct RowSource {
    /* For whoever reads it */
    Schema schema;
    Batch batch;          /* the first is there from the start, and each is valid until the next */
    RowSet rows;          /* those of the batch that are at hand */
    size_t count;         /* of the rows handed out, these included */
    size_t expected_rows; /* roughly, in all */
    bool needs_targets;   /* set this to pass over rows that have none, with a note */
    bool strict;          /* set this to make unseen levels errors */
    bool is_whole_file;   /* its one batch is, as series must be to be put in order */
    bool failed;
    Arena *arena;
    Diagnostics *diags;

    /* For its format.  Both functions may be NULL, and return false after an error. */
    bool (*read)(RowSource *source);   /* replaces the batch; with no rows at the end */
    bool (*finish)(RowSource *source); /* reports what only the whole input shows */
    void *context;
    const char **stored_formats; /* each field's type in its file, as Arrow spells it; any or all
                                    may be NULL */

    RowSet in_order; /* 0, 1, 2 and so on, for the longest batch so far */
    RowSet waiting;
    Arena *scratch; /* holds those rows; NULL until the batch is begun */
    size_t lacking;
};

/* Some rows that are in memory already. */
RowSource *source_of_batch(Arena *arena, const Batch *batch, const Schema *schema, RowSet rows,
                           Diagnostics *diags);
RowSource *source_of_table(Arena *arena, const Table *table, const Schema *schema, RowSet rows,
                           Diagnostics *diags);

/* Move on to the next rows, at most `most` of them.  False at the end, and after an error. */
bool source_next(RowSource *source, size_t most);

/* False after any error, which it is if targets were needed and no row had them. */
bool source_finish(RowSource *source);

/* Note how many rows of a file had no target.  If none was kept, it is an error. */
bool report_lacking_targets(const char *file, size_t kept, size_t lacking, Diagnostics *diags);

/* Read what is left into memory: a fair sample of `most` rows in a random order, or with SIZE_MAX
 * all of them in order.  The sample does not depend on how the rows are cut into batches. */
Batch source_sample(RowSource *source, size_t most);

/* The same in steps, for a source that another loop reads: add the rows at hand each time. */
typedef struct Sampler Sampler;
Sampler *sampler_new(const RowSource *source, size_t most);
void sampler_add(Sampler *it, const RowSource *source);
Batch sampler_rows(const Sampler *it, const RowSource *source);

#endif
