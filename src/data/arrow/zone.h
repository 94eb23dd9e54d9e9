/* A time zone's offsets from UTC, from the system's zone files (RFC 8536).
 *
 * The C library gives them only for the zone in `TZ`, which a library must not change. */
#ifndef NETC_ARROW_ZONE_H
#define NETC_ARROW_ZONE_H

#include <stdint.h>

#include "base/arena.h"

typedef struct Zone Zone;

/* From "UTC", an offset such as "+05:30", or a name such as "Europe/Berlin".  NULL if there is no
 * such zone. */
const Zone *zone_find(Arena *arena, const char *name);

/* The seconds that its clocks are ahead of UTC, so many seconds after 1970. */
int zone_offset(const Zone *zone, int64_t seconds);

#endif
