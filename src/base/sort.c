#include "base/sort.h"

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/memory.h"

enum { BYTES_AT_ONCE = 1 << 20 };

/* `spare` has room for half of the items. */
static void merge_sort(char *items, size_t count, size_t size,
                       int (*compare)(const void *, const void *), char *spare)
{
    if (count * size <= BYTES_AT_ONCE) {
        qsort(items, count, size, compare);
        return;
    }
    size_t half = count / 2;
    char *right = items + half * size, *end = items + count * size;
    merge_sort(items, half, size, compare, spare);
    merge_sort(right, count - half, size, compare, spare);
    char *left = memcpy(spare, items, half * size);
    for (char *to = items; to < right; to += size) {
        char **from = right < end && compare(right, left) < 0 ? &right : &left;
        memcpy(to, *from, size);
        *from += size;
    }
}

void sort_items(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    Region spare = {0};
    if (count * size > BYTES_AT_ONCE && !region_take(&spare, count / 2 * size))
        arena_out_of_memory();
    merge_sort(items, count, size, compare, spare.bytes);
    region_release(&spare);
}
