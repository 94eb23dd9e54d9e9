/* The most that a table may hold.  docs/limits.md states these. */
#ifndef NETC_TABLE_LIMITS_H
#define NETC_TABLE_LIMITS_H

enum {
    MAX_ROWS = 2147483647, /* of a table in memory */
    MAX_COLUMNS = 100000,
    MAX_LEVELS = 1000000, /* spellings in one column */
    MAX_FIELD_BYTES = 1 << 20,
    MAX_ROW_BYTES = 32 << 20,

    /* gzip may give this many bytes, and this many more for each that it takes. */
    GZIP_ALLOWANCE = 32 << 20,
    MAX_GZIP_GROWTH = 200,
};

#endif
