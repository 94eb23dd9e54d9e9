/* What a training file settled about a column's cells.  A model keeps it, so that a cell of a later
 * file means the same whatever the rows around it hold. */
#ifndef NETC_TABLE_READING_H
#define NETC_TABLE_READING_H

#include "base/json.h"
#include "data/table/date_style.h"

typedef struct {
    bool is_known; /* false in a model of format version 1, which did not keep it */

    unsigned decimal; /* DECIMAL_POINT or DECIMAL_COMMA; 0 if no cell showed which */
    bool grouped;     /* the other of those marks parted thousands */
    unsigned unit;    /* as a CellValue's */
    unsigned order;   /* DAY_FIRST, MONTH_FIRST or YEAR_FIRST; 0 if no cell needed one */
    DateStyle dates;

    /* A bit for the place of each usual missing marker that is a label in this category: within
     * quotes, and without them. */
    uint32_t quoted_labels, bare_labels;
} Reading;

/* As docs/model-format.md describes it. */
json_t *reading_json(const Reading *reading);

/* False if it is malformed.  NULL gives one that is not known. */
bool reading_from_json(json_t *json, Reading *reading);

#endif
