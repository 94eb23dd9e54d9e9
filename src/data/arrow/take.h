/* Hands some rows of an Arrow column to its gatherer. */
#ifndef NETC_ARROW_TAKE_H
#define NETC_ARROW_TAKE_H

#include "data/arrow/cells.h"
#include "data/gather/gatherer.h"

/* As a feed's `take`.  `line` is that of the first row.  A type with a fault must store nothing. */
void take_cells(const ArrowCells *cells, size_t line, Gatherer *gatherer, const Markers *markers);

#endif
