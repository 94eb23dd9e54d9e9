/* For device_sizes.py: prints the estimate of a model's flash and RAM, and then the count and size
 * of each piece of one part, such as "code". */
#include <stdio.h>
#include <string.h>

#include "pipeline/device/budget.h"
#include "pipeline/model/model_file.h"

int main(int count, char **words)
{
    Arena *arena = arena_new(NULL);
    Diagnostics *diags = diagnostics_new(arena);
    const Model *model = count == 3 ? model_load(arena, words[1], diags) : NULL;
    Footprint footprint;
    if (!model || !model_footprint(arena, model, &footprint, diags))
        return 1;
    printf("%zu %zu\n", footprint.flash.total, footprint.ram.total);
    Cpu cpu = model_settings(model)->device.cpu;
    for (size_t i = 0; i < footprint.pieces.count; i++) {
        PieceCount it = footprint.pieces.items[i];
        if (strcmp(it.what, words[2]) == 0)
            printf("%s %zu %d\n", it.piece->name, it.count, it.piece->bytes[cpu]);
    }
    arena_free(arena);
    return 0;
}
