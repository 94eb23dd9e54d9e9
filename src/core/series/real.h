/* The type in which the code of runtime/series keeps values here.  On a device it may be narrower.
 */
#ifndef NETC_SERIES_REAL_H
#define NETC_SERIES_REAL_H

typedef double Real;

#endif
