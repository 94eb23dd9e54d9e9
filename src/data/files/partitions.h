/* Folders such as year=2024, in which Spark and Hive keep a column that is the same for all of a
 * file's rows. */
#ifndef NETC_FILES_PARTITIONS_H
#define NETC_FILES_PARTITIONS_H

#include "data/gather/gatherer.h"

typedef struct {
    Strings keys, values; /* a null value is "" */
} Partitions;

/* Those of the folders in a path.  A key that comes twice has its last value. */
Partitions partitions_of(Arena *arena, const char *path);

/* As a feed's `take`, for `count` rows that all have that cell.  `line` is that of the first. */
void take_constant(const char *cell, size_t count, size_t line, Gatherer *gatherer,
                   const Markers *markers);

#endif
