/* Reading whole files, and writing files that appear whole or not at all.
 *
 * The path `-` is standard input or standard output. */
#ifndef NETC_BASE_FILE_H
#define NETC_BASE_FILE_H

#include <stdio.h>

#include "base/diag.h"

bool is_standard_stream(const char *path);

/* What messages call a table's file: its path, or "standard input". */
const char *table_file_name(const char *path);

/* The bytes of a file, terminated, and aligned for any type.  NULL if it cannot be read or has
 * more than `limit` of them. */
const Source *file_read(Arena *arena, const char *path, size_t limit, Diagnostics *diags);

typedef struct OutputFile OutputFile;

/* Start to write `path`, or return NULL.  Nothing changes there until `output_commit`, and freeing
 * `arena` before that leaves no trace.  A symbolic link is followed, and an existing file keeps its
 * owner, group and permissions.  Standard output, devices and pipes are written directly. */
OutputFile *output_open(Arena *arena, const char *path, Diagnostics *diags);

/* The same, unless that would replace one of `inputs`.  `option` is how the user gave the path. */
OutputFile *output_open_apart(Arena *arena, const char *path, Strings inputs, const char *option,
                              Diagnostics *diags);

/* Write to this, but don't close it.  `output_commit` reports any write that failed. */
FILE *output_stream(const OutputFile *file);

/* Whether committing it would replace a file that has something in it. */
bool output_replaces_file(const OutputFile *file);

/* Put the file on the disk and in its place.  A file that can't be replaced, or not with its owner
 * kept, is overwritten.  If that fails too, the error names the new file, which is left beside it.
 * After any earlier failure, the path is as it was. */
bool output_commit(OutputFile *file, Diagnostics *diags);

/* Open, write and commit. */
bool file_write(const char *path, const void *bytes, size_t length, Diagnostics *diags);

/* Whether writing `output` would replace the regular file `input`, under whatever names. */
bool file_would_replace(const char *output, const char *input);

/* False for a pipe or the like, which one reading uses up. */
bool file_can_be_read_twice(const char *path);

/* What follows the last slash, or the whole path if it has none. */
const char *base_name(const char *path);

/* Read up to `size` of a regular file's first bytes, and return their count.  A pipe gives none. */
size_t peek_file(const char *path, char *bytes, size_t size);

/* `extension` has no dot.  Case is ignored. */
bool has_extension(const char *path, const char *extension);

/* The path without that extension, if it has it. */
const char *without_extension(Arena *arena, const char *path, const char *extension);

#endif
