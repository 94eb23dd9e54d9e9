#include "data/arrow/type.h"

#include <stdlib.h>

#include "base/text.h"
#include "data/table/cell_text.h"

static bool find_plain(const char *format, ArrowEncoding *encoding)
{
    static const struct {
        const char *format;
        ArrowEncoding encoding;
    } plain[] = {
        {"n", {STORED_NOTHING, 0}},  {"b", {STORED_BIT, 0}},      {"c", {STORED_SIGNED, 1}},
        {"s", {STORED_SIGNED, 2}},   {"i", {STORED_SIGNED, 4}},   {"l", {STORED_SIGNED, 8}},
        {"C", {STORED_UNSIGNED, 1}}, {"S", {STORED_UNSIGNED, 2}}, {"I", {STORED_UNSIGNED, 4}},
        {"L", {STORED_UNSIGNED, 8}}, {"e", {STORED_FLOAT, 2}},    {"f", {STORED_FLOAT, 4}},
        {"g", {STORED_FLOAT, 8}},    {"u", {STORED_STRING, 4}},   {"U", {STORED_STRING, 8}},
        {"vu", {STORED_VIEW, 16}},
    };
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        if (strcmp(format, plain[i].format) == 0) {
            *encoding = plain[i].encoding;
            return true;
        }
    }
    return false;
}

/* d:PRECISION,SCALE and perhaps ,BITS */
static bool find_decimal(const char *format, ArrowType *type)
{
    enum { LARGEST_SCALE = 300 };
    char *rest = strchr(format, ',');
    if (!starts_with(format, "d:") || !rest)
        return false;
    long scale = strtol(rest + 1, &rest, 10);
    long bits = *rest == ',' ? strtol(rest + 1, &rest, 10) : 128;
    type->values = (ArrowEncoding){STORED_DECIMAL, (size_t)bits / 8};
    type->scale = (int)scale;
    return scale >= -LARGEST_SCALE && scale <= LARGEST_SCALE &&
           (bits == 32 || bits == 64 || bits == 128 || bits == 256);
}

/* t, then letters for what it counts and for its unit.  Instants go on with a colon and a zone. */
static bool find_temporal(Arena *arena, const char *format, ArrowType *type)
{
    static const char countings[] = "dstD", units[] = "Dsmun";
    static const int64_t ticks[] = {0, 1, 1000, 1000000, 1000000000};
    if (*format != 't' || strlen(format) < 3)
        return false;
    const char *counting = strchr(countings, format[1]), *unit = strchr(units, format[2]);
    if (!counting || !unit || (*unit == 'D' && *counting != 'd'))
        return false;
    type->counts = (ArrowCounting)(COUNTS_DATE + (counting - countings));
    type->ticks = ticks[unit - units];
    bool narrow = *unit == 'D' || (type->counts == COUNTS_TIME && type->ticks <= 1000);
    type->values = (ArrowEncoding){STORED_SIGNED, narrow ? 4 : 8};
    const char *zone = format[3] == ':' ? format + 4 : "";
    if (*zone && !(type->zone = zone_find(arena, zone)))
        type->fault = string_format(arena, "its time zone, `%s`, is not in this system's tzdata",
                                    sighting_of(cell_text(zone), 0).text);
    return true;
}

static const char *fault_of(Arena *arena, const char *format)
{
    static const struct {
        const char *start, *contents;
    } others[] = {
        {"+s", "structs"},     {"+m", "maps"},
        {"+u", "unions"},      {"+r", "runs of values"},
        {"+", "lists"},        {"z", "binary data"},
        {"Z", "binary data"},  {"vz", "binary data"},
        {"w:", "binary data"}, {"ti", "calendar intervals"},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (starts_with(format, others[i].start))
            return string_format(arena, "it holds %s, which netc can't read", others[i].contents);
    return string_format(arena, "it has the Arrow type `%s`, which netc can't read",
                         sighting_of(cell_text(format), 0).text);
}

ArrowType arrow_type(Arena *arena, const struct ArrowSchema *schema)
{
    ArrowType type = {0};
    const struct ArrowSchema *values = schema->dictionary ? schema->dictionary : schema;
    if (schema->dictionary && (values->dictionary || !find_plain(schema->format, &type.indices)))
        type.fault = "it holds a dictionary of a form that netc can't read";
    else if (!find_plain(values->format, &type.values) && !find_decimal(values->format, &type) &&
             !find_temporal(arena, values->format, &type))
        type.fault = fault_of(arena, values->format);
    return type;
}
