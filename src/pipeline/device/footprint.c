#include "pipeline/device/footprint.h"

#include <string.h>

void memory_add(Arena *arena, MemoryUse *use, const char *what, size_t bytes)
{
    size_t at = 0;
    if (bytes == 0)
        return;
    while (at < use->parts.count && strcmp(use->parts.items[at].what, what) != 0)
        at++;
    if (at == use->parts.count)
        LIST_PUSH(arena, use->parts, (FootprintPart){.what = what});
    FootprintPart *parts = use->parts.items, grown = {what, parts[at].bytes + bytes};
    for (; at > 0 && parts[at - 1].bytes < grown.bytes; at--)
        parts[at] = parts[at - 1];
    parts[at] = grown;
    use->total += bytes;
}

void footprint_add_code(Arena *arena, Footprint *footprint, CodeTable table, const size_t *counts,
                        Cpu cpu)
{
    for (size_t i = 0; i < table.count; i++) {
        bool is_frame = i >= table.first_frame;
        memory_add(arena, is_frame ? &footprint->ram : &footprint->flash,
                   is_frame ? "stack" : table.what, counts[i] * table.pieces[i].bytes[cpu]);
        if (counts[i] > 0)
            LIST_PUSH(arena, footprint->pieces,
                      (PieceCount){table.what, &table.pieces[i], counts[i]});
    }
}

void footprint_add_array(Arena *arena, Footprint *footprint, const char *what, size_t bytes)
{
    memory_add(arena, &footprint->flash, what, bytes);
    footprint->constant_bytes += bytes;
    if (bytes > footprint->largest_array.bytes)
        footprint->largest_array = (FootprintPart){what, bytes};
}
