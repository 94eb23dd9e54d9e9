/* Prints the estimate of a model for a device, and the pieces of its code, for device_sizes.py. */
#include <stdio.h>
#include <string.h>

#include "pipeline/device/budget.h"
#include "pipeline/model/model_file.h"

/* The total, and then the part of it that is counted rather than estimated. */
static void print_use(const MemoryUse *use, const char *estimated)
{
    size_t counted = use->total;
    for (size_t i = 0; i < use->parts.count; i++)
        counted -= strcmp(use->parts.items[i].what, estimated) == 0 ? use->parts.items[i].bytes : 0;
    printf("%zu %zu\n", use->total, counted);
}

int main(int count, char **words)
{
    Arena *arena = arena_new(NULL);
    Diagnostics *diags = diagnostics_new(arena);
    const Model *model = count == 2 ? model_load(arena, words[1], diags) : NULL;
    Footprint footprint;
    if (!model || !model_footprint(arena, model, &footprint, diags))
        return 1;
    print_use(&footprint.flash, "code");
    print_use(&footprint.ram, "stack");
    for (size_t i = 0; i < footprint.pieces.count; i++)
        printf("%s %zu\n", footprint.pieces.items[i].piece->name, footprint.pieces.items[i].count);
    arena_free(arena);
    return 0;
}
