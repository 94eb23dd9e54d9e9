/* Each row's line in the file, kept as runs of equal steps.  Most files need one run. */
#ifndef NETC_GATHER_LINE_MAP_H
#define NETC_GATHER_LINE_MAP_H

#include "base/buffer.h"

/* Start one with `(LineMap){.runs = buffer_new(arena)}`. */
typedef struct {
    Buffer *runs;
    size_t run_count, row_count;
} LineMap;

void line_map_add(LineMap *map, const size_t *lines, size_t count);

/* Add rows that are on one line after another. */
void line_map_add_run(LineMap *map, size_t first_line, size_t count);

size_t line_map_find(const LineMap *map, size_t row);

#endif
