/* What an Arrow column's format string says of its values. */
#ifndef NETC_ARROW_TYPE_H
#define NETC_ARROW_TYPE_H

#include "data/arrow/abi.h"
#include "data/arrow/zone.h"

typedef enum {
    STORED_NOTHING, /* every cell is null */
    STORED_BIT,
    STORED_SIGNED,
    STORED_UNSIGNED,
    STORED_FLOAT,
    STORED_DECIMAL,
    STORED_STRING, /* between offsets */
    STORED_VIEW,   /* a short string, or the place of a long one */
} ArrowStorage;

typedef struct {
    ArrowStorage storage;
    size_t size; /* in bytes, of a value, an offset or a view */
} ArrowEncoding;

/* What a whole number counts. */
typedef enum {
    COUNTS_ITSELF,
    COUNTS_DATE,
    COUNTS_INSTANT,
    COUNTS_TIME,
    COUNTS_DURATION
} ArrowCounting;

typedef struct {
    ArrowEncoding values;
    ArrowEncoding indices; /* into a dictionary of the values; of size 0 if there is none */
    int scale;             /* of a decimal: its digits after the point */
    ArrowCounting counts;
    int64_t ticks;     /* in a second; 0 if it counts days */
    const Zone *zone;  /* of instants; NULL if they are times on a wall clock */
    bool is_label;     /* whatever its values look like; for the caller to set */
    const char *fault; /* why the column can't be read, or NULL */
} ArrowType;

ArrowType arrow_type(Arena *arena, const struct ArrowSchema *schema);

static inline bool holds_strings(const ArrowType *type)
{
    return type->values.storage == STORED_STRING || type->values.storage == STORED_VIEW;
}

/* Whether its values are dates or times of day. */
static inline bool holds_moments(const ArrowType *type)
{
    return type->counts != COUNTS_ITSELF && type->counts != COUNTS_DURATION;
}

#endif
