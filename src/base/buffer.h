/* Memory that grows in place.  An arena's lists leave each outgrown copy behind, which a column of
 * ten million rows can't afford. */
#ifndef NETC_BASE_BUFFER_H
#define NETC_BASE_BUFFER_H

#include "base/arena.h"
#include "base/memory.h"

typedef Region Buffer;

/* An empty buffer that is released with `arena`.  It can grow in any thread. */
Buffer *buffer_new(Arena *arena);

/* Make room for `size` bytes, keeping the contents, and return where they now are. */
void *buffer_reserve(Buffer *buffer, size_t size);

/* Give the memory back.  The buffer is empty again. */
void buffer_release(Buffer *buffer);

#endif
