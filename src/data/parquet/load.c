#include "data/parquet/load.h"

#include "base/module.h"
#include "data/table/cell_text.h"

const ParquetLibrary *parquet_load(const char *path, Diagnostics *diags)
{
#ifdef HAVE_PARQUET
    char failure[PATH_MAX];
    const ParquetLibrary *library = module_load(
        (ModuleName){"netc-parquet.so", "NETC_PARQUET_MODULE", PARQUET_SYMBOL}, failure);
    if (!library)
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
    return cell_text_take_last(&(CellText){path, strlen(path)}, ".parquet");
}

const char *failure_text(Arena *arena, const ParquetFailure *failure)
{
    return string_copy(arena, failure->text, strcspn(failure->text, "\n"));
}
