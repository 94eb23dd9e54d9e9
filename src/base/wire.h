/* Turns values into bytes and back, to pass them to another process of the same build.
 *
 * Each call writes its value or reads into it, as the wire directs.  So one function describes a
 * type for both ways. */
#ifndef NETC_BASE_WIRE_H
#define NETC_BASE_WIRE_H

#include "base/buffer.h"
#include "base/diag.h"

typedef struct {
    Arena *arena;
    Buffer *written; /* NULL while reading */
    size_t length;   /* of that */
    const char *unread;
} Wire;

Wire wire_writer(Arena *arena);

/* What it reads is made in `arena`.  Needs: bytes that the same calls wrote. */
Wire wire_reader(Arena *arena, const void *bytes);

void wire_bytes(Wire *wire, const void *bytes, size_t size);

/* It may be NULL. */
void wire_string(Wire *wire, const char *const *string);

/* `pointer` is the address of a pointer to `count` items, or to NULL, which gives false.  Reading
 * makes zeroed items, for the caller to describe next. */
bool wire_room(Wire *wire, const void *pointer, size_t count, size_t size);

/* The same, and the items' bytes. */
void wire_array(Wire *wire, const void *pointer, size_t count, size_t size);

/* Reading adds to them. */
void wire_diagnostics(Wire *wire, Diagnostics *diags);

#define WIRE_VALUE(wire, value) wire_bytes(wire, &(value), sizeof(value))
#define WIRE_ROOM(wire, items, count) wire_room(wire, &(items), (size_t)(count), sizeof *(items))
#define WIRE_ARRAY(wire, items, count) wire_array(wire, &(items), (size_t)(count), sizeof *(items))

/* A list's count, and room for its items. */
#define WIRE_LIST(wire, list) \
    (WIRE_VALUE(wire, (list).count), (void)WIRE_ROOM(wire, (list).items, (list).count))

#endif
