/* Tells a unit of measurement from a name or a value, for the row that loggers put under a header.
 */
#ifndef NETC_CSV_UNITS_H
#define NETC_CSV_UNITS_H

#include "data/table/cell_text.h"

/* `kg`, `m/s^2`, `Deg C`, `%`, `yyyy-mm-dd`, or anything in brackets. */
bool is_unit(CellText cell);

#endif
