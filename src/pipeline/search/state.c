#include "pipeline/search/state.h"

#include "pipeline/device/footprint.h"

const SearchEffort search_efforts[] = {
    [EFFORT_QUICK] = {3, 4e5, 3e4, 5e8},
    [EFFORT_NORMAL] = {11, 2.4e6, 1e5, 2e9},
    [EFFORT_THOROUGH] = {24, 8e6, 4e5, 8e9},
};

Device room_for_students(Device device)
{
    if (device.cpu == CPU_AVR && (!device.flash || device.flash > AVR_MOST_CONSTANTS))
        device.flash = AVR_MOST_CONSTANTS;
    return device;
}

SearchState search_new(Arena *arena, const Model *teacher, const FitJob *job, Diagnostics *diags)
{
    const Settings *settings = model_settings(teacher);
    Device room = room_for_students(settings->device);
    return (SearchState){
        arena,         teacher,          job,
        room,          settings->effort, .best = {.loss = INFINITY, .device = room},
        .diags = diags};
}

bool classifies_windows(const SearchState *it)
{
    return model_settings(it->teacher)->series.window && bound_has_classes(it->teacher->bound);
}

Diagnostics *own_diagnostics(const SearchState *it)
{
    Diagnostics *own = diagnostics_new(it->diags->arena);
    own->spell = it->diags->spell;
    return own;
}

double flash_room(const SearchState *it)
{
    return it->device.flash ? (double)it->device.flash
                            : 4.0 * MOST_WIDTH * MOST_WIDTH * weight_bytes(it->teacher);
}
