/* What the two halves of `netc inspect` share: inspect.c has tables, and inspect_model.c models. */
#ifndef NETC_CLI_INSPECT_H
#define NETC_CLI_INSPECT_H

#include "base/json.h"
#include "cli/cli.h"

enum { LEVELS_SHOWN = 4, WIDEST_NAME = 40 };

/* Add a level's name, escaped, and cut short if it is long. */
void add_level_name(Text *out, const char *name);

/* A number or a date, in the manner of `column`. */
json_t *value_json(Arena *arena, const Column *column, double value);

/* "1 to 5", or "always 3". */
void add_range(Text *out, const Column *column);

/* The heading of a list of columns, and the start of each line.  The first returns the width that
 * the second takes. */
size_t add_columns_heading(Text *out, const Column *columns, size_t count);
void add_column_start(Text *out, const Column *column, size_t width);

/* By its name or its first bytes.  It reads nothing from a pipe. */
bool looks_like_model(const char *path);
Status inspect_model(Invocation *invocation);

#endif
