/* Hands one column of a round's blocks to its gatherer. */
#ifndef NETC_CSV_TAKE_H
#define NETC_CSV_TAKE_H

#include "data/csv/reader.h"
#include "data/gather/gatherer.h"

/* As a feed's `take`. */
void take_column(const Reader *reader, size_t column, Gatherer *gatherer, const Markers *markers);

#endif
