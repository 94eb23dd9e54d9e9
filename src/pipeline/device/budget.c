#include "pipeline/device/budget.h"

#include <math.h>

#include "base/render.h"
#include "data/table/missing.h"
#include "pipeline/device/conversion.h"
#include "pipeline/device/float_size.h"
#include "pipeline/device/series_size.h"
#include "pipeline/model/ring_plan.h"
#include "runtime/counts.h"

enum { PARTS_NAMED = 6 };

static RowReading reading_of(Arena *arena, const Model *model)
{
    Markers markers = markers_new(arena, model->inputs.options);
    RowReading reading = {0};
    for (int i = 0; i < model->inputs.count; i++) {
        Kind kind = model->inputs.fields[i].kind;
        reading.categories += kind == KIND_CATEGORY;
        for (size_t k = 0; k < markers.count && kind == KIND_NUMBER; k++)
            reading.markers += !isnan(markers.items[k].number);
    }
    return reading;
}

static IntegerLayout layout_of(Arena *arena, const Model *model, const RingPlan *plan,
                               bool favours_size)
{
    IntegerLayout layout =
        integer_layout(arena, model->integer, model_settings(model)->device.cpu, favours_size);
    if (plan)
        make_room_for_rings(plan, &layout);
    return layout;
}

static Footprint footprint_of(Arena *arena, const Model *model, const RingPlan *plan,
                              const IntegerLayout *layout)
{
    RowReading reading = reading_of(arena, model);
    reading.recalled = plan ? ring_reads_width(plan->reads) : 0;
    Footprint footprint = integer_footprint(arena, layout, reading);
    if (plan)
        add_series_footprint(arena, model, plan, &footprint);
    return footprint;
}

IntegerLayout model_integer_layout(Arena *arena, const Model *model, const RingPlan *plan)
{
    IntegerLayout quick = layout_of(arena, model, plan, false);
    Footprint footprint = footprint_of(arena, model, plan, &quick);
    return footprint_fits(&footprint, model_settings(model)->device)
               ? quick
               : layout_of(arena, model, plan, true);
}

bool model_footprint(Arena *arena, const Model *model, Footprint *footprint, Diagnostics *diags)
{
    LearnScope scope = stated_learn_scope(model);
    if (scope && !model_can_learn(model, diags))
        return false;
    if (!model->integer)
        return float_footprint(arena, model, scope, reading_of(arena, model), footprint, diags);
    const RingPlan *plan = NULL;
    if (model->bound->series && !(plan = integer_ring_plan(arena, model, diags)))
        return false;
    IntegerLayout layout = model_integer_layout(arena, model, plan);
    *footprint = footprint_of(arena, model, plan, &layout);
    return true;
}

/* Trained layers spread their inputs about twice as wide as fresh ones do. */
static void draw_weights(const Model *model)
{
    Random random = random_stream(1, "footprint");
    for (size_t at = 0; at < model->tensors.tensors.count; at++) {
        const Tensor *tensor = model->tensors.tensors.items[at];
        double sd = tensor->extent[1] > 1 ? 2 / sqrt(tensor->extent[1]) : 1;
        for (int j = 0; j < tensor->extent[1] && tensor->type == TYPE_F32; j++)
            for (int i = 0; i < tensor->extent[0]; i++)
                tensor_set(tensor, i, j, sd * random_normal(&random));
    }
}

bool model_expected_footprint(Arena *arena, const Model *model, const Batch *batch, RowSet rows,
                              Footprint *footprint, Diagnostics *diags)
{
    Model *stand_in = model_clone(arena, model, model->bound);
    draw_weights(stand_in);
    return model_convert(stand_in, batch, rows, diags) &&
           model_footprint(arena, stand_in, footprint, diags);
}

const char *memory_parts_text(Arena *arena, const MemoryUse *use)
{
    Text text = {.arena = arena};
    size_t count = SMALLER(use->parts.count, PARTS_NAMED), rest = use->total;
    for (size_t i = 0; i < count; i++) {
        FootprintPart part = use->parts.items[i];
        if (i + 1 == count && count < use->parts.count)
            part = (FootprintPart){"the rest", rest};
        text_addf(&text, "%s%s %s", i ? ", " : "", part.what, count_text(arena, part.bytes));
        rest -= part.bytes;
    }
    return text_string(&text);
}

static bool check_memory(const Model *model, const char *setting, const char *name,
                         const MemoryUse *use, Diagnostics *diags)
{
    const Settings *settings = model_settings(model);
    const Value *limit = setting_value(settings, setting);
    if (limit->kind == VALUE_NONE || (double)use->total <= limit->number)
        return true;
    Diag *diag = diag_error(diags, limit->span, "the model needs %s of %s, and may have %s",
                            count_of(diags->arena, use->total, "byte"), name,
                            count_text(diags->arena, (size_t)limit->number));
    diag_note(diag, NO_SPAN, "the room goes to: %s", memory_parts_text(diags->arena, use));
    diag_help(diag, "use fewer units or inputs%s%s",
              settings->device.arithmetic == ARITHMETIC_FLOAT32 && !stated_learn_scope(model)
                  ? ", or `arithmetic = integer`"
                  : "",
              model->bound->program.recipe
                  ? ""
                  : "; without a `network` block, netc finds one that fits");
    return false;
}

bool check_footprint(const Model *model, const Footprint *footprint, Diagnostics *diags)
{
    bool has_flash = check_memory(model, "flash", "flash", &footprint->flash, diags);
    return check_memory(model, "ram", "RAM", &footprint->ram, diags) && has_flash;
}

bool check_room_to_learn(Arena *arena, const Model *model, LearnScope scope, Diagnostics *diags)
{
    Device device = model_settings(model)->device;
    Footprint footprint;
    if (!device.flash && !device.ram)
        return true;
    if (!float_footprint(arena, model, scope, reading_of(arena, model), &footprint, diags))
        return false;
    if (footprint_fits(&footprint, device))
        return true;
    bool lacks_flash = device.flash && footprint.flash.total > device.flash;
    const MemoryUse *use = lacks_flash ? &footprint.flash : &footprint.ram;
    Diag *diag =
        diag_error(diags, NO_SPAN, "to learn, the model needs %s of %s, and may have %s",
                   count_of(diags->arena, use->total, "byte"), lacks_flash ? "flash" : "RAM",
                   count_text(diags->arena, lacks_flash ? device.flash : device.ram));
    diag_note(diag, NO_SPAN, "the room goes to: %s", memory_parts_text(diags->arena, use));
    diag_help(diag, "train it with `learn = %s` in `device`, which keeps room for that",
              scope == LEARN_ALL ? "all" : "last");
    return false;
}
