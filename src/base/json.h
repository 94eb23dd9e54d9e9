/* Jansson's values and texts, owned by an arena. */
#ifndef NETC_BASE_JSON_H
#define NETC_BASE_JSON_H

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#include "base/arena.h"

static inline void json_release(void *json)
{
    json_decref(json);
}

/* `json`, now released with the arena.  NULL is taken for a lack of memory. */
static inline json_t *json_owned(Arena *arena, json_t *json)
{
    if (!json)
        arena_out_of_memory();
    arena_defer(arena, json_release, json);
    return json;
}

static inline const char *json_text(Arena *arena, const json_t *json, size_t flags)
{
    char *text = json_dumps(json, flags);
    if (!text)
        arena_out_of_memory();
    arena_defer(arena, free, text);
    return text;
}

/* null if it is not finite. */
static inline json_t *number_json(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static inline json_t *count_json(size_t count)
{
    return json_integer((json_int_t)count);
}

/* These two take over `value`. */
static inline void json_put(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) != 0)
        arena_out_of_memory();
}

static inline void json_push(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) != 0)
        arena_out_of_memory();
}

static inline json_t *strings_json(const char *const *strings, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_push(array, json_string(strings[i]));
    return array;
}

#endif
