/* A path becomes bytes, unpacked if they are gzip, and readable twice even from a pipe. */
#ifndef NETC_CSV_INPUT_H
#define NETC_CSV_INPUT_H

#include "base/diag.h"

typedef struct Input Input;

/* "-" is standard input.  If `repeatable`, what comes from a pipe is also written to a temporary
 * file with no name.  Freeing `arena` closes both. */
Input *input_open(Arena *arena, const char *path, bool repeatable, Diagnostics *diags);

/* Fill `out`; `*count` is less than `size` only at the end. */
bool input_read(Input *input, char *out, size_t size, size_t *count, Diagnostics *diags);

/* Start again, after reading to the end. */
bool input_rewind(Input *input, Diagnostics *diags);

/* The path, or "standard input". */
const char *input_name(const Input *input);

bool input_is_gzip(const Input *input);

/* How many bytes there are in all, or 0 if only reading them would tell. */
size_t input_size(const Input *input);

/* How many its file takes, packed or not; 0 for a pipe. */
size_t input_stored_size(const Input *input);

#endif
