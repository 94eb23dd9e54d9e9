#include "base/memory.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/resources.h"
#include "base/temporary.h"
#include "runtime/counts.h"

enum {
    UNCOUNTED = 64 << 20, /* for the code, the stacks, LLVM and the gaps in the heap */
    MOST_LIMITS = 64,
    FOLDER_IS_IN_MEMORY = -1,
};

/* There are no locks, so a fork may come at any time. */
static atomic_size_t on_heap, in_files;
static atomic_size_t limits[MOST_LIMITS]; /* 0 in a free place */
static atomic_int file_error;             /* behind the last failure: an `errno`, or as above */

void *memory_limit_impose(size_t bytes)
{
    for (size_t i = 0; bytes > 0 && i < MOST_LIMITS; i++)
        if (atomic_compare_exchange_strong(&limits[i], &(size_t){0}, bytes))
            return (void *)&limits[i];
    return NULL; /* with every place taken, the others' limits hold */
}

void memory_limit_lift(void *limit)
{
    if (limit)
        *(atomic_size_t *)limit = 0;
}

/* 0 if there is none. */
static size_t imposed_limit(void)
{
    size_t least = 0;
    for (size_t i = 0; i < MOST_LIMITS; i++) {
        size_t limit = limits[i];
        least = limit > 0 && (least == 0 || limit < least) ? limit : least;
    }
    return least;
}

size_t memory_limit_parse(const char *text)
{
    static const char units[] = "KMGTkmgt";
    char *end;
    double bytes = strtod(text, &end);
    const char *unit = *end ? strchr(units, *end) : NULL;
    if (unit) {
        bytes *= (double)(UINT64_C(1024) << 10 * ((unit - units) % 4));
        end += 1 + (end[1] == 'i');
    }
    bool is_size = *end == 0 || strcasecmp(end, "B") == 0;
    return is_size && bytes >= LEAST_MEMORY_LIMIT && bytes < (double)(SIZE_MAX / 2) ? (size_t)bytes
                                                                                    : 0;
}

static size_t room_under(size_t limit)
{
    size_t taken = on_heap + SMALLER(limit / 2, UNCOUNTED);
    size_t allowed = unused_data_allowance() / 2; /* other libraries need some too */
    return limit > taken ? SMALLER(limit - taken, allowed) : 0;
}

/* A region may take a quarter of the room that is left.  So the long columns go to disk, and the
 * smaller things that come later and are used more, such as weights, still find room. */
static bool belongs_on_heap(const Region *region, size_t capacity)
{
    if (region->is_resident || capacity < LEAST_MAPPED_REGION ||
        on_heap + capacity < LEAST_MEMORY_LIMIT / 4)
        return true;
    size_t limit = imposed_limit();
    return capacity <= room_under(limit ? limit : available_memory() / 2) / 4;
}

/* Says where a region goes, and maps it if that is a file.  With no file to be had, the heap may
 * fill to the very limit, or by default the whole of the memory. */
static bool place(Region *region, size_t capacity)
{
    region->is_mapped = false;
    if (belongs_on_heap(region, capacity))
        return true;
    bool is_pointless = folder_is_in_memory(temporary_folder());
    if (!is_pointless && (region->bytes = temporary_map(capacity))) {
        region->capacity = capacity;
        region->is_mapped = true;
        in_files += capacity;
        return true;
    }
    int error = is_pointless ? FOLDER_IS_IN_MEMORY : errno;
    size_t limit = imposed_limit();
    if (capacity <= room_under(limit ? limit : available_memory()))
        return true;
    file_error = error == ENOMEM ? 0 : error;
    return false;
}

bool region_take(Region *region, size_t capacity)
{
    if (!place(region, capacity))
        return false;
    if (region->is_mapped)
        return true;
    if (!(region->bytes = calloc(1, capacity)))
        return false;
    on_heap += region->capacity = capacity;
    return true;
}

bool region_grow(Region *region, size_t capacity)
{
    Region grown = {.is_resident = region->is_resident};
    if (!place(&grown, capacity))
        return false;
    if (!grown.is_mapped) {
        if (!(grown.bytes = realloc(region->is_mapped ? NULL : region->bytes, capacity)))
            return false;
        on_heap += grown.capacity = capacity;
    }
    if (grown.is_mapped || region->is_mapped) {
        if (region->bytes)
            memcpy(grown.bytes, region->bytes, region->capacity);
        region_release(region);
    } else {
        on_heap -= region->capacity;
    }
    *region = grown;
    return true;
}

void region_release(Region *region)
{
    Region old = *region;
    *region = (Region){.is_resident = old.is_resident};
    if (old.is_mapped) {
        in_files -= old.capacity;
        munmap(old.bytes, old.capacity);
    } else {
        on_heap -= old.capacity;
        free(old.bytes);
    }
}

static void advise(const char *bytes, size_t size, int advice)
{
    size_t lead = (uintptr_t)bytes % (size_t)sysconf(_SC_PAGESIZE);
    if (in_files > 0)
        posix_madvise((char *)bytes - lead, lead + size, advice);
}

/* In pieces, since Linux cuts a request down to the disk's own read-ahead. */
void memory_prefetch(const void *bytes, size_t size)
{
    enum { PIECE = 120 << 10 };
    for (size_t done = 0; done < size; done += PIECE)
        advise((const char *)bytes + done, SMALLER(size - done, PIECE), POSIX_MADV_WILLNEED);
}

void memory_allow_read_ahead(const void *bytes, size_t size, bool allowed)
{
    advise(bytes, size, allowed ? POSIX_MADV_NORMAL : POSIX_MADV_RANDOM);
}

const char *memory_failure(char text[MEMORY_FAILURE_ROOM])
{
    int error = atomic_exchange(&file_error, 0);
    if (error == 0)
        return "error: out of memory\n";
    snprintf(text, MEMORY_FAILURE_ROOM,
             "error: out of memory, and the temporary folder %.500s cannot take the rest: %s\n"
             "help: set TMPDIR to a folder on a disk with room for ten times the table, or allow "
             "more memory\n",
             temporary_folder(),
             error == FOLDER_IS_IN_MEMORY ? "it is kept in memory too" : strerror(error));
    return text;
}
