/* Sorts arrays that may be as long as a table. */
#ifndef NETC_BASE_SORT_H
#define NETC_BASE_SORT_H

#include <stddef.h>

/* As `qsort`, which would take a copy's worth of memory past the limit. */
void sort_items(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#endif
