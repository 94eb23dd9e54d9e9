/* Temporary files.  They have no name, so nothing is left of them however the process ends. */
#ifndef NETC_BASE_TEMPORARY_H
#define NETC_BASE_TEMPORARY_H

#include <stdbool.h>
#include <stddef.h>

/* TMPDIR; or else /tmp, unless that is kept in memory and /var/tmp is not. */
const char *temporary_folder(void);

/* As a tmpfs is. */
bool folder_is_in_memory(const char *folder);

/* A new file there, to read and write; or -1, with `errno`. */
int temporary_open(void);

/* So many zero bytes in such a file, for `munmap` to release; or NULL, with `errno`.  The disk
 * space is taken at once, so that no later write can find the disk full. */
void *temporary_map(size_t size);

#endif
