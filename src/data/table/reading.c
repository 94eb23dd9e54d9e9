#include "data/table/reading.h"

#include "data/table/missing.h"

/* These give the name in a model file of each value, or NULL if it has none. */
typedef const char *Namer(unsigned value);

enum { NAMED_VALUES = 32 };

static const char *decimal_name(unsigned decimal)
{
    return decimal == DECIMAL_POINT ? "." : decimal == DECIMAL_COMMA ? "," : NULL;
}

static const char *zone_name(unsigned zone)
{
    return zone == ZONE_UTC ? "utc" : zone == ZONE_LOCAL ? "local" : NULL;
}

static const char *marker_name(unsigned place)
{
    return usual_marker(place);
}

static void put_name(json_t *json, const char *key, const char *name)
{
    if (name)
        json_put(json, key, json_string(name));
}

static void put_markers(json_t *json, const char *key, uint32_t places)
{
    if (!places)
        return;
    json_t *list = json_array();
    json_put(json, key, list);
    for (unsigned place = 0; usual_marker(place); place++)
        if (places >> place & 1)
            json_push(list, json_string(usual_marker(place)));
}

static void put_date_style(json_t *json, const DateStyle *style)
{
    put_name(json, "zone", zone_name(style->zone));
    if (style->to_utc)
        json_put(json, "to_utc", json_true());
    if (style->first_year)
        json_put(json, "first_year", json_integer(style->first_year));
    if (style->durations)
        json_put(json, "durations", json_true());
    if (style->digits)
        json_put(json, "digits", json_true());
    put_name(json, "format", style->format);
}

json_t *reading_json(const Reading *reading)
{
    json_t *json = json_object();
    put_name(json, "decimal", decimal_name(reading->decimal));
    if (reading->grouped)
        json_put(json, "grouped", json_true());
    put_name(json, "unit", unit_symbol(reading->unit));
    put_name(json, "first", order_name(reading->order));
    put_date_style(json, &reading->dates);
    put_markers(json, "quoted_labels", reading->quoted_labels);
    put_markers(json, "bare_labels", reading->bare_labels);
    return json;
}

/* True, with the value left alone, if `json` is NULL. */
static bool get_named(const json_t *json, Namer *name_of, unsigned *value)
{
    const char *name = json_string_value(json);
    for (unsigned candidate = 0; name && candidate < NAMED_VALUES; candidate++) {
        if (name_of(candidate) && strcmp(name, name_of(candidate)) == 0) {
            *value = candidate;
            return true;
        }
    }
    return !json;
}

static bool get_markers(const json_t *list, uint32_t *places)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        unsigned place = EMPTY_MARKER;
        if (!get_named(json_array_get(list, i), marker_name, &place) || place == EMPTY_MARKER)
            return false;
        *places |= UINT32_C(1) << place;
    }
    return true;
}

static bool get_date_style(const json_t *json, DateStyle *style)
{
    json_int_t year = json_integer_value(json_object_get(json, "first_year"));
    unsigned zone = ZONE_NONE, format = PARTIAL_FORMAT_COUNT;
    if ((year && (year <= 1900 || year > 2000)) ||
        !get_named(json_object_get(json, "format"), partial_format, &format) ||
        !get_named(json_object_get(json, "zone"), zone_name, &zone))
        return false;
    *style = (DateStyle){.first_year = (int)year,
                         .durations = json_is_true(json_object_get(json, "durations")),
                         .digits = json_is_true(json_object_get(json, "digits")),
                         .format = partial_format(format),
                         .zone = (CellZone)zone,
                         .to_utc = !json || json_is_true(json_object_get(json, "to_utc"))};
    return true;
}

bool reading_from_json(json_t *json, Reading *reading)
{
    *reading = (Reading){.is_known = json != NULL,
                         .grouped = json_is_true(json_object_get(json, "grouped"))};
    return get_named(json_object_get(json, "decimal"), decimal_name, &reading->decimal) &&
           get_named(json_object_get(json, "unit"), unit_symbol, &reading->unit) &&
           get_named(json_object_get(json, "first"), order_name, &reading->order) &&
           get_date_style(json, &reading->dates) &&
           get_markers(json_object_get(json, "quoted_labels"), &reading->quoted_labels) &&
           get_markers(json_object_get(json, "bare_labels"), &reading->bare_labels);
}
