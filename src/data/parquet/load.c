#include "data/parquet/load.h"

#include <stdatomic.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/module.h"
#include "base/resources.h"

void parquet_require_room(void)
{
    enum { ROOM_TO_CALL = 2 << 20 };
    if (unused_data_allowance() < ROOM_TO_CALL)
        arena_out_of_memory();
}

#ifdef HAVE_PARQUET
/* The bytes follow a copy of their Region.  Growing one spares the time to zero it. */
static void *take_memory(size_t size, size_t alignment)
{
    Region region = {0};
    if (!region_grow(&region, sizeof region + alignment + size))
        return NULL;
    char *bytes = (char *)region.bytes + sizeof region;
    bytes += -(uintptr_t)bytes % alignment;
    memcpy(bytes - sizeof region, &region, sizeof region);
    return bytes;
}

static void release_memory(void *bytes)
{
    Region region;
    memcpy(&region, (char *)bytes - sizeof region, sizeof region);
    region_release(&region);
}
#endif

const ParquetLibrary *parquet_load(const char *path, Diagnostics *diags)
{
#ifdef HAVE_PARQUET
    enum { ROOM_TO_LOAD = 24 << 20 };
    static atomic_bool was_loaded;
    if (!was_loaded && unused_data_allowance() < ROOM_TO_LOAD) {
        diag_help(diag_error(diags, NO_SPAN,
                             "out of memory: Parquet, as in %s, needs %d MB to start", path,
                             ROOM_TO_LOAD >> 20),
                  "raise `ulimit -d`, or use CSV");
        return NULL;
    }
    static const ParquetMemory memory = {take_memory, release_memory};
    char failure[PATH_MAX];
    const ParquetLibrary *library = module_load(
        (ModuleName){"netc-parquet.so", "NETC_PARQUET_MODULE", PARQUET_SYMBOL}, failure);
    was_loaded = library != NULL;
    if (library)
        library->use_memory(&memory);
    else
        diag_error(diags, NO_SPAN, "%s is Parquet, whose module did not load: %s", path, failure);
    return library;
#else
    diag_help(diag_error(diags, NO_SPAN,
                         "%s is Parquet, and netc was built without Apache Arrow's libparquet",
                         path),
              "use CSV; or build netc with `./bootstrap`, or with `--with-parquet`");
    return NULL;
#endif
}

bool is_named_parquet(const char *path)
{
    return has_extension(path, "parquet");
}

const char *failure_text(Arena *arena, const ParquetFailure *failure)
{
    if (failure->is_out_of_memory)
        arena_out_of_memory();
    return string_copy(arena, failure->text, strcspn(failure->text, "\n"));
}
