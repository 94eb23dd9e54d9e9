/* Codes a caller's arrays and rows as the fields of a schema, as a file's cells would be. */
#ifndef NETC_TABLE_ARRAY_SOURCE_H
#define NETC_TABLE_ARRAY_SOURCE_H

#include <math.h>

#include "data/table/arrays.h"
#include "data/table/dictionary.h"
#include "data/table/missing.h"
#include "data/table/source.h"

/* It never changes, so threads may share it. */
typedef struct {
    const Schema *schema;
    Markers markers;
    const Dictionary *
        *exact; /* each category's levels: the quick way for a text spelt as in training */
    const NameIndex **loose;
} Coder;

Coder coder_new(Arena *arena, const Schema *schema);

/* A category's code for a text, which may be NULL. */
double coder_code(const Coder *coder, int field, const char *text);

/* Turn a missing-value code into NaN.  False if the field cannot have this value. */
static inline bool coder_admit(const Coder *coder, int field, double *value)
{
    const Field *it = &coder->schema->fields[field];
    if (it->kind == KIND_CATEGORY)
        return isnan(*value) ||
               (*value >= CODE_UNSEEN && *value < it->levels.count && *value == (int)*value);
    if (coder->markers.count > 0 && it->kind == KIND_NUMBER &&
        marker_of_number(&coder->markers, *value) != NO_MARKER)
        *value = NAN;
    return !isinf(*value);
}

/* Report such a value, on that line. */
void report_unadmitted(const Field *field, double value, size_t line, const char *file,
                       Diagnostics *diags);

/* For each of the schema's fields, the array of that name and kind.  NULL after an error. */
const ColumnArray *arrays_matched(Arena *arena, const Schema *schema, const ColumnArray *arrays,
                                  size_t count, Diagnostics *diags);

/* `arrays` has one for each field, and a category's may hold codes.  NULL after an error.  A
 * batch's columns lie one after another. */
RowSource *source_of_arrays(Arena *arena, const Coder *coder, const ColumnArray *arrays,
                            size_t row_count, Diagnostics *diags);

#endif
