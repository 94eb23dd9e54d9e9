/* Each row's line in the file, kept as runs of equal steps.  Most files need one run. */
#ifndef NETC_CSV_LINE_MAP_H
#define NETC_CSV_LINE_MAP_H

#include "data/csv/block.h"

/* Start one with `(LineMap){.runs = buffer_new(arena)}`. */
typedef struct {
    Buffer *runs;
    size_t run_count, row_count;
} LineMap;

void line_map_add(LineMap *map, const TextBlock *block);
size_t line_map_find(const LineMap *map, size_t row);

#endif
