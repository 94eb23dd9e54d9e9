#include "pipeline/search/sizing.h"

#include <math.h>

#include "pipeline/device/budget.h"
#include "pipeline/device/conversion.h"
#include "pipeline/search/schedule.h"
#include "runtime/counts.h"

/* Of the flash, what is kept free of the estimate for an untrained model. */
static const double spare_share = 0.005;

Prototype prototype_of(const SearchState *it, const Architecture *shape, bool is_trial,
                       Diagnostics *diags)
{
    Arena *arena = arena_new(it->arena);
    Student student = student_of(arena, it->teacher, shape, student_training(it, is_trial));
    Prototype made = {arena, .origins = student.origins};
    Model *model = student.bound ? model_prepare(arena, student.bound, it->job, diags) : NULL;
    if (!model)
        return made;
    BoundProgram *limited = ARENA_COPY(arena, BoundProgram, model->bound, 1);
    limited->program.settings.device = it->device; /* the layout of its code depends on the room */
    Model *stand_in = model_clone(arena, model, limited);
    Batch batch = batch_of_table(arena, it->job->data->table, &model->columns);
    if (model_expected_footprint(arena, stand_in, &batch, it->job->train, &made.footprint, diags))
        made.model = model;
    return made;
}

size_t expected_flash(const SearchState *it, const Architecture *shape)
{
    Arena *arena = arena_new(it->arena);
    Prototype made = prototype_of(it, shape, true, diagnostics_new(arena));
    size_t flash = made.model ? made.footprint.flash.total : SIZE_MAX;
    arena_free(made.arena);
    arena_free(arena);
    return flash;
}

bool is_expected_to_fit(const SearchState *it, const Architecture *shape)
{
    Arena *arena = arena_new(it->arena);
    Prototype made = prototype_of(it, shape, true, diagnostics_new(arena));
    bool fits = made.model && footprint_fits(&made.footprint, it->device);
    arena_free(made.arena);
    arena_free(arena);
    return fits;
}

bool measure_trained(Arena *arena, const SearchState *it, Model *model, Footprint *footprint)
{
    Diagnostics *muted = diagnostics_new(arena);
    Batch batch = batch_of_table(arena, it->job->data->table, &model->columns);
    return model_convert(model, &batch, rows_joined(arena, it->job->train, it->job->validation),
                         muted) &&
           model_footprint(arena, model, footprint, muted);
}

/* The most that an estimate may be, if a model grows from `expected` to `actual` in training. */
static size_t limit_for_growth(size_t allowed, size_t expected, size_t actual)
{
    size_t growth = actual > expected ? actual - expected : 0;
    return !allowed ? 0 : allowed > growth ? allowed - growth : 1;
}

bool fits_once_trained(SearchState *it, const Footprint *expected, const Footprint *actual)
{
    Device whole = model_settings(it->teacher)->device, room = room_for_students(whole);
    it->device.flash = limit_for_growth(room.flash, expected->flash.total, actual->flash.total);
    it->device.ram = limit_for_growth(room.ram, expected->ram.total, actual->ram.total);
    return footprint_fits(actual, whole);
}

double kept_bytes(const SearchState *it, const Architecture *shape)
{
    Arena *arena = arena_new(it->arena);
    double bytes = 0;
    for (size_t i = 0; i < shape->count; i++)
        bytes += feature_bytes(arena, it->teacher, shape, &shape->features.items[i]);
    arena_free(arena);
    return bytes;
}

bool shape_prune_to(const SearchState *it, Architecture *shape, double bytes)
{
    Arena *arena = arena_new(it->arena);
    size_t before = shape->count;
    for (double left = kept_bytes(it, shape);
         left > bytes && shape->count > 1 && !shape->features.items[shape->count - 1].is_required;)
        left -= feature_bytes(arena, it->teacher, shape, &shape->features.items[--shape->count]);
    arena_free(arena);
    return shape->count < before;
}

/* The width that should just fill the device, given what this one takes; 0 if none would fit. */
static int width_for(const SearchState *it, Architecture shape, const Prototype *made)
{
    int inputs = made->model->network_input_width;
    LayerBytes now = layers_bytes(it->teacher, &shape, inputs);
    double flash =
        flash_room(it) * (1 - spare_share) - (double)made->footprint.flash.total + now.flash;
    double ram = it->device.ram
                     ? (double)it->device.ram - (double)made->footprint.ram.total + now.ram
                     : INFINITY;
    for (shape.width = MOST_WIDTH; shape.width >= LEAST_WIDTH; shape.width -= 2) {
        LayerBytes then = layers_bytes(it->teacher, &shape, inputs);
        if (then.flash <= flash && then.ram <= ram &&
            (it->device.cpu != CPU_AVR || then.largest <= AVR_LARGEST_OBJECT))
            return shape.width;
    }
    return 0;
}

bool shape_rescale(const SearchState *it, Architecture *shape, double factor)
{
    Architecture next = *shape;
    do {
        next.scale *= factor;
        if (next.scale < least_scale || next.scale > most_scale)
            return false;
    } while (kept_bytes(it, &next) == kept_bytes(it, shape));
    *shape = next;
    return true;
}

/* Give up the second layer, or else some features, or else their detail.  False if none can go. */
static bool cut_down(const SearchState *it, Architecture *shape)
{
    if (shape->depth > 1) {
        shape->depth--;
        return true;
    }
    size_t fewest = (size_t)((double)shape->count * (1 - pruned_share));
    if (!shape_prune_to(it, shape, kept_bytes(it, shape) * (1 - pruned_share)))
        return shape_rescale(it, shape, 0.5);
    shape->count = LARGER(shape->count, fewest);
    return true;
}

bool shape_narrow(const SearchState *it, Architecture *shape, const Prototype *made, int least)
{
    if (shape->depth == 0 || shape->width <= least)
        return false;
    shape->width = LARGER(SMALLER(width_for(it, *shape, made), shape->width - 2), least);
    return true;
}

bool shape_shrink(const SearchState *it, Architecture *shape, const Prototype *made)
{
    return shape_narrow(it, shape, made, NARROW_WIDTH) || cut_down(it, shape) ||
           shape_narrow(it, shape, made, LEAST_WIDTH);
}

bool shape_size_to_fit(const SearchState *it, Architecture *shape, Prototype *made,
                       Diagnostics *diags)
{
    int fitting_width = 0;
    for (bool has_overshot = false;; arena_free(made->arena)) {
        *made = prototype_of(it, shape, true, diags);
        if (!made->model)
            return false;
        if (footprint_fits(&made->footprint, it->device)) {
            fitting_width = shape->width;
            if (shape->depth > 0 && !has_overshot)
                shape->width = LARGER(width_for(it, *shape, made), fitting_width);
            if (shape->width == fitting_width)
                return true;
        } else if (fitting_width > 0) {
            has_overshot = shape_narrow(it, shape, made, fitting_width);
        } else if (!shape_shrink(it, shape, made)) {
            return false;
        }
    }
}
