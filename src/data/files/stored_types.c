#include "data/files/stored_types.h"

#include <string.h>

#include "base/text.h"

/* A timestamp is `ts`, a letter for its unit, a colon and any zone. */
enum { UNIT_AT = 2, ZONE_AT = 4 };

static bool is_timestamp(const char *format)
{
    return strncmp(format, "ts", UNIT_AT) == 0 && strlen(format) >= ZONE_AT;
}

static bool are_both_among(const char *letters, const char *one, const char *other)
{
    return strchr(letters, *one) && strchr(letters, *other);
}

/* An instant is the same in any zone, but a time with no zone is no instant. */
static const char *common_timestamp(Arena *arena, const char *one, const char *other)
{
    static const char units[] = "smun";
    if (!one[ZONE_AT] != !other[ZONE_AT])
        return NULL;
    bool is_finer = strchr(units, other[UNIT_AT]) > strchr(units, one[UNIT_AT]);
    return is_finer ? string_format(arena, "ts%c:%s", other[UNIT_AT], one + ZONE_AT) : one;
}

const char *common_format(Arena *arena, const char *one, const char *other)
{
    if (!one || !other)
        return NULL;
    if (strcmp(one, other) == 0 || *other == 'n')
        return one;
    if (*one == 'n')
        return string_duplicate(arena, other);
    if (is_timestamp(one) && is_timestamp(other))
        return common_timestamp(arena, one, other);
    if (are_both_among("cCsSiIl", one, other))
        return "l";
    if (are_both_among("CSIL", one, other))
        return "L";
    if (are_both_among("csilL", one, other))
        return NULL;
    return are_both_among("cCsSiIlLefg", one, other) ? "g" : NULL;
}

const char *clock_of_format(const char *format)
{
    static const char *const universal[] = {"UTC", "Etc/UTC", "GMT", "Etc/GMT", "+00:00"};
    if (!is_timestamp(format))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(universal); i++)
        if (strcmp(format + ZONE_AT, universal[i]) == 0)
            return "are in UTC";
    return format[ZONE_AT] ? "are in a local zone" : "have no zone";
}
