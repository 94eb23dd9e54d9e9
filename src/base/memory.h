/* Where arenas, buffers and hash tables get their memory: from the heap as far as the limit allows,
 * and otherwise from mapped temporary files.  No result depends on which.
 *
 * The limit is on all that netc holds in the process.  It is half of `available_memory`, unless
 * another is in force. */
#ifndef NETC_BASE_MEMORY_H
#define NETC_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

enum { LEAST_MAPPED_REGION = 64 << 10 };

/* All zeros is an empty one. */
typedef struct {
    void *bytes;
    size_t capacity;
    bool is_mapped;
    bool is_resident; /* set by its owner: it must never be mapped */
} Region;

/* Give an empty region so many zero bytes.  False if there is no room. */
bool region_take(Region *region, size_t capacity);

/* Enlarge a region and keep its contents.  If there is no room, it stays as it was. */
bool region_grow(Region *region, size_t capacity);

/* It is empty again. */
void region_release(Region *region);

/* Ask for bytes that will soon be read, in case they are on disk. */
void memory_prefetch(const void *bytes, size_t size);

/* Whether the disk may give more of these bytes than are asked for or touched, as it does at first.
 */
void memory_allow_read_ahead(const void *bytes, size_t size, bool allowed);

enum { LEAST_MEMORY_LIMIT = 16 << 20, MEMORY_FAILURE_ROOM = 1024 };

/* Put a limit in force, until the result is given to `memory_limit_lift`.  Of several at once, the
 * least holds.  A limit of 0 changes nothing. */
void *memory_limit_impose(size_t bytes);
void memory_limit_lift(void *limit);

/* The bytes in a size such as "500M" or "1.5G"; 0 if it is none, or is under the least limit.
 * Needs: the C locale. */
size_t memory_limit_parse(const char *text);

/* Why memory last ran out, as the whole lines of an error.  It allocates nothing. */
const char *memory_failure(char text[MEMORY_FAILURE_ROOM]);

#endif
