#include "base/arena.h"

#include <setjmp.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/memory.h"
#include "runtime/counts.h"

enum { HUGE_PAGE = 2 << 20, FIRST_LIST_SIZE = 4 };

/* Small allocations share blocks, which grow with the arena so that many can go to one file.  Under
 * AddressSanitizer each is a block of its own, so that overruns are seen. */
#ifdef __SANITIZE_ADDRESS__
enum { LEAST_SHARED_SIZE = 0, MOST_SHARED_SIZE = 0 };
#else
enum { LEAST_SHARED_SIZE = 32 << 10, MOST_SHARED_SIZE = 64 << 20 };
#endif

typedef struct Cleanup {
    struct Cleanup *next;
    void (*release)(void *);
    void *resource;
    Region region; /* that it lies in */
} Cleanup;

struct Arena {
    Cleanup *cleanups;
    char *free_space;
    size_t free_size;
    size_t small_total; /* of the allocations that were too small for a file */
    bool is_resident;
    Arena *first_child, *next_sibling;
    Arena **link; /* the pointer to this arena in its parent's list */
};

static _Thread_local jmp_buf *recovery;

void arena_out_of_memory(void)
{
    if (recovery)
        longjmp(*recovery, 1);
    char room[MEMORY_FAILURE_ROOM];
    fputs(memory_failure(room), stderr);
    abort();
}

bool arena_try(void (*work)(void *), void *context)
{
    jmp_buf here;
    jmp_buf *outer = recovery;
    if (setjmp(here)) {
        recovery = outer;
        return false;
    }
    recovery = &here;
    work(context);
    recovery = outer;
    return true;
}

Arena *arena_new(Arena *parent)
{
    Arena *arena = calloc(1, sizeof *arena);
    if (!arena)
        arena_out_of_memory();
    if (parent) {
        arena->is_resident = parent->is_resident;
        arena->next_sibling = parent->first_child;
        if (arena->next_sibling)
            arena->next_sibling->link = &arena->next_sibling;
        arena->link = &parent->first_child;
        parent->first_child = arena;
    }
    return arena;
}

void arena_keep_resident(Arena *arena)
{
    arena->is_resident = true;
}

bool arena_is_resident(const Arena *arena)
{
    return arena->is_resident;
}

static void release_arena(Arena *arena)
{
    for (Arena *child = arena->first_child, *next; child; child = next) {
        next = child->next_sibling;
        release_arena(child);
    }
    for (Cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->next)
        if (cleanup->release)
            cleanup->release(cleanup->resource);
    for (Cleanup *cleanup = arena->cleanups, *next; cleanup; cleanup = next) {
        next = cleanup->next;
        Region region = cleanup->region;
        region_release(&region);
    }
    free(arena);
}

void arena_free(Arena *arena)
{
    if (!arena)
        return;
    if (arena->link) {
        *arena->link = arena->next_sibling;
        if (arena->next_sibling)
            arena->next_sibling->link = arena->link;
    }
    release_arena(arena);
}

/* With so much space after it.  NULL if there is no room. */
static Cleanup *add_cleanup(Arena *arena, size_t space)
{
    Region region = {.is_resident = arena->is_resident};
    if (!region_take(&region, sizeof(Cleanup) + space))
        return NULL;
    Cleanup *cleanup = region.bytes;
    *cleanup = (Cleanup){arena->cleanups, .region = region};
    return arena->cleanups = cleanup;
}

void arena_defer(Arena *arena, void (*release)(void *), void *resource)
{
    Cleanup *cleanup = add_cleanup(arena, 0);
    if (!cleanup) {
        release(resource);
        arena_out_of_memory();
    }
    cleanup->release = release;
    cleanup->resource = resource;
}

static size_t gap_to(const char *address, size_t alignment)
{
    return -(uintptr_t)address % alignment;
}

/* Large pages make big matrices quicker to fill and to stride through.  It is only advice. */
static void prefer_huge_pages(char *space, size_t size)
{
#ifdef MADV_HUGEPAGE
    if (size >= HUGE_PAGE)
        madvise(space, size / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
}

/* A block is a cleanup with nothing to release but itself, followed by the space. */
static char *new_block(Arena *arena, size_t size)
{
    size_t alignment = size < HUGE_PAGE ? CACHE_LINE : HUGE_PAGE;
    Cleanup *block = add_cleanup(arena, alignment + size);
    if (!block)
        arena_out_of_memory();
    char *space = (char *)(block + 1);
    space += gap_to(space, alignment);
    if (!block->region.is_mapped)
        prefer_huge_pages(space, size);
    return space;
}

void *arena_alloc(Arena *arena, uint64_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        arena_out_of_memory();
    arena->small_total += bytes < LEAST_MAPPED_REGION ? bytes : 0;
    size_t shared_size = LEAST_SHARED_SIZE + arena->small_total / 8;
    if (shared_size > MOST_SHARED_SIZE)
        shared_size = MOST_SHARED_SIZE;
    if (bytes > shared_size / 4 || bytes >= LEAST_MAPPED_REGION)
        return new_block(arena, bytes);

    size_t gap = gap_to(arena->free_space, bytes < CACHE_LINE ? alignof(max_align_t) : CACHE_LINE);
    if (gap + bytes >= arena->free_size) {
        arena->free_space = new_block(arena, shared_size);
        arena->free_size = shared_size;
        gap = 0;
    }
    char *start = arena->free_space + gap;
    arena->free_space = start + bytes;
    arena->free_size -= gap + bytes;
    return start;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_alloc(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = LARGER(2 * count, FIRST_LIST_SIZE);
    void *grown = arena_alloc(arena, *capacity, size);
    return count ? memcpy(grown, items, count * size) : grown;
}
