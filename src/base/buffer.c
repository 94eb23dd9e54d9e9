#include "base/buffer.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* HUGE_CAPACITY is above the size of a window, so that a small file never pays for a huge page. */
enum { LEAST_CAPACITY = 64, HUGE_CAPACITY = 5 << 20 };

static void release(void *buffer)
{
    buffer_release(buffer);
    free(buffer);
}

Buffer *buffer_new(Arena *arena)
{
    Buffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer)
        arena_out_of_memory();
    buffer->is_resident = arena_is_resident(arena);
    arena_defer(arena, release, buffer);
    return buffer;
}

/* Faulting in a long column page by page takes a third as long as parsing it.  The advice covers
 * whole pages, since a mapping that it split could no longer grow in place. */
static void ask_for_huge_pages(const Buffer *buffer)
{
#ifdef MADV_HUGEPAGE
    size_t lead = (uintptr_t)buffer->bytes % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)buffer->bytes - lead, lead + buffer->capacity + sizeof(size_t), MADV_HUGEPAGE);
#else
    (void)buffer;
#endif
}

void *buffer_reserve(Buffer *buffer, size_t size)
{
    if (buffer->bytes && size <= buffer->capacity)
        return buffer->bytes;
    /* A mapped one is copied each time, so it takes longer strides. */
    size_t capacity =
        buffer->capacity + buffer->capacity / (buffer->is_mapped ? 2 : 4) + LEAST_CAPACITY;
    if (capacity < size)
        capacity = size;
    if (!region_grow(buffer, capacity))
        arena_out_of_memory();
    if (capacity >= HUGE_CAPACITY && !buffer->is_mapped)
        ask_for_huge_pages(buffer);
    return buffer->bytes;
}

void buffer_release(Buffer *buffer)
{
    region_release(buffer);
}
