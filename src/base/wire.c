#include "base/wire.h"

#include <string.h>

Wire wire_writer(Arena *arena)
{
    return (Wire){arena, .written = buffer_new(arena)};
}

Wire wire_reader(Arena *arena, const void *bytes)
{
    return (Wire){arena, .unread = bytes};
}

void wire_bytes(Wire *wire, const void *bytes, size_t size)
{
    if (size == 0)
        return;
    if (wire->written) {
        char *all = buffer_reserve(wire->written, wire->length + size);
        memcpy(all + wire->length, bytes, size);
        wire->length += size;
    } else {
        memcpy((void *)bytes, wire->unread, size);
        wire->unread += size;
    }
}

static void *target_of(const void *pointer)
{
    void *items;
    memcpy(&items, pointer, sizeof items);
    return items;
}

bool wire_room(Wire *wire, const void *pointer, size_t count, size_t size)
{
    bool is_there = target_of(pointer);
    WIRE_VALUE(wire, is_there);
    if (!wire->written) {
        void *items = is_there ? arena_alloc(wire->arena, count, size) : NULL;
        memcpy((void *)pointer, &items, sizeof items);
    }
    return is_there;
}

void wire_array(Wire *wire, const void *pointer, size_t count, size_t size)
{
    if (wire_room(wire, pointer, count, size))
        wire_bytes(wire, target_of(pointer), count * size);
}

void wire_string(Wire *wire, const char *const *string)
{
    size_t size = wire->written && *string ? strlen(*string) + 1 : 0;
    WIRE_VALUE(wire, size);
    wire_array(wire, string, size, 1);
}

static void wire_remark(Wire *wire, const Remark *remark)
{
    wire_string(wire, &remark->text);
    WIRE_VALUE(wire, remark->span.begin);
    WIRE_VALUE(wire, remark->span.end);
    if (!WIRE_ROOM(wire, remark->span.source, 1))
        return;
    const Source *source = remark->span.source;
    wire_string(wire, &source->name);
    WIRE_VALUE(wire, source->length);
    WIRE_ARRAY(wire, source->text, source->length + 1);
}

void wire_diagnostics(Wire *wire, Diagnostics *diags)
{
    size_t count = diags->list.count;
    WIRE_VALUE(wire, count);
    for (size_t i = 0; i < count; i++) {
        Diag *diag = wire->written ? diags->list.items[i] : diag_inform(diags, NO_SPAN, "%s", "");
        WIRE_VALUE(wire, diag->severity);
        diags->error_count += !wire->written && diag->severity == SEVERITY_ERROR;
        wire_remark(wire, &diag->message);
        WIRE_LIST(wire, diag->notes);
        for (size_t k = 0; k < diag->notes.count; k++)
            wire_remark(wire, &diag->notes.items[k]);
        wire_string(wire, &diag->help);
    }
}
