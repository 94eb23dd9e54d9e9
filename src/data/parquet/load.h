/* Loads the Parquet module when it is first needed. */
#ifndef NETC_PARQUET_LOAD_H
#define NETC_PARQUET_LOAD_H

#include "base/diag.h"
#include "data/parquet/library.h"

/* NULL after an error, which says that `path` is what needs it. */
const ParquetLibrary *parquet_load(const char *path, Diagnostics *diags);

/* Call this before `open` and `read`.  Arrow ends the process if it can't allocate the few bytes
 * that describe what it hands over, so this runs out of memory first, as an arena would. */
void parquet_require_room(void);

/* Whether a file's name ends in .parquet. */
bool is_named_parquet(const char *path);

/* The first line of what the library said.  If it ran out of memory, this does as an arena would.
 */
const char *failure_text(Arena *arena, const ParquetFailure *failure);

#endif
