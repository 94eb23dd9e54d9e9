#include "data/table/reading.h"

#include "data/table/missing.h"

/* These give the name in a model file of each value, or NULL if it has none. */
typedef const char *Namer(unsigned value);

enum { NAMED_VALUES = 32 };

static const char *decimal_name(unsigned decimal)
{
    return decimal == DECIMAL_POINT ? "." : decimal == DECIMAL_COMMA ? "," : NULL;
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

json_t *reading_json(const Reading *reading)
{
    json_t *json = json_object();
    put_name(json, "decimal", decimal_name(reading->decimal));
    if (reading->grouped)
        json_put(json, "grouped", json_true());
    put_name(json, "unit", unit_symbol(reading->unit));
    put_name(json, "first", order_name(reading->order));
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

bool reading_from_json(json_t *json, Reading *reading)
{
    *reading = (Reading){.is_known = json != NULL,
                         .grouped = json_is_true(json_object_get(json, "grouped"))};
    return get_named(json_object_get(json, "decimal"), decimal_name, &reading->decimal) &&
           get_named(json_object_get(json, "unit"), unit_symbol, &reading->unit) &&
           get_named(json_object_get(json, "first"), order_name, &reading->order) &&
           get_markers(json_object_get(json, "quoted_labels"), &reading->quoted_labels) &&
           get_markers(json_object_get(json, "bare_labels"), &reading->bare_labels);
}
