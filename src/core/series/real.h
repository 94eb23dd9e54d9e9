/* The type in which the code of runtime/series keeps values here.  On a device it may be narrower.
 */
#ifndef NETC_SERIES_REAL_H
#define NETC_SERIES_REAL_H

#include <math.h>

typedef double Real;
typedef double Total; /* of many values */

#define NO_VALUE NAN
#define is_gap(value) (isnan(value) != 0)

#endif
