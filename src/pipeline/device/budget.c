#include "pipeline/device/budget.h"

#include <math.h>

#include "base/render.h"
#include "data/table/missing.h"
#include "pipeline/device/conversion.h"
#include "pipeline/device/float_size.h"
#include "pipeline/device/integer_size.h"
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
    if (!model->is_resumed)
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

static bool has_adaptive_interval(const Model *model)
{
    for (size_t i = 0; i < model->bound->program.outputs.count; i++)
        if (model->heads[i].first_width > 0)
            return true;
    return false;
}

/* A search has already given up all the units and inputs that it can. */
static void suggest_savings(Diag *diag, const Model *model, const Diagnostics *diags)
{
    const Program *program = &model->bound->program;
    bool is_searched = program->recipe && !program->states_network;
    Text help = {.arena = diags->arena};
    text_add(&help, is_searched ? "allow it more room" : "use fewer units or inputs");
    if (has_adaptive_interval(model))
        text_add(&help, ", or leave out `interval` or give it `units = 0`");
    if (model_settings(model)->device.arithmetic == ARITHMETIC_FLOAT32 &&
        !stated_learn_scope(model))
        text_add(&help, ", or set `arithmetic = integer`");
    if (!program->recipe)
        text_add(&help, "; without a `network` block, netc finds one that fits");
    else if (is_searched && model->is_resumed)
        text_add(&help, option_advice(diags, "; without `{from}`, netc finds one that fits"));
    diag_help(diag, "%s", text_string(&help));
}

/* The error for a footprint that is not addressable. */
static Diag *refuse_for_avr(const Model *model, const char *subject, const Footprint *footprint,
                            Diagnostics *diags)
{
    Arena *arena = diags->arena;
    Span span = setting_value(model_settings(model), "cpu")->span;
    FootprintPart array = footprint->largest_array;
    const char *largest = count_text(arena, AVR_LARGEST_OBJECT);
    if (array.bytes > AVR_LARGEST_OBJECT)
        return diag_error(diags, span,
                          "%s needs an array of %s bytes for %s, and an AVR allows %s in one",
                          subject, count_text(arena, array.bytes), array.what, largest);
    bool lacks_ram = footprint->ram.total > AVR_LARGEST_OBJECT;
    Diag *diag =
        diag_error(diags, span, "%s needs %s bytes of %s, and on an AVR may have %s", subject,
                   count_text(arena, lacks_ram ? footprint->ram.total : footprint->constant_bytes),
                   lacks_ram ? "RAM" : "constants",
                   lacks_ram ? largest : count_text(arena, AVR_MOST_CONSTANTS));
    diag_note(diag, NO_SPAN, "the room goes to: %s",
              memory_parts_text(arena, lacks_ram ? &footprint->ram : &footprint->flash));
    return diag;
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
    suggest_savings(diag, model, diags);
    return false;
}

bool check_footprint(const Model *model, const Footprint *footprint, Diagnostics *diags)
{
    bool has_flash = check_memory(model, "flash", "flash", &footprint->flash, diags);
    if (!check_memory(model, "ram", "RAM", &footprint->ram, diags) || !has_flash)
        return false;
    if (footprint_is_addressable(footprint, model_settings(model)->device.cpu))
        return true;
    suggest_savings(refuse_for_avr(model, "the model", footprint, diags), model, diags);
    return false;
}

static Diag *refuse_learning(const Footprint *footprint, Device device, Diagnostics *diags)
{
    bool lacks_flash = device.flash && footprint->flash.total > device.flash;
    const MemoryUse *use = lacks_flash ? &footprint->flash : &footprint->ram;
    Diag *diag =
        diag_error(diags, NO_SPAN, "to learn, the model needs %s of %s, and may have %s",
                   count_of(diags->arena, use->total, "byte"), lacks_flash ? "flash" : "RAM",
                   count_text(diags->arena, lacks_flash ? device.flash : device.ram));
    diag_note(diag, NO_SPAN, "the room goes to: %s", memory_parts_text(diags->arena, use));
    return diag;
}

bool check_room_to_learn(Arena *arena, const Model *model, LearnScope scope, Diagnostics *diags)
{
    Device device = model_settings(model)->device;
    Footprint footprint;
    if (!device_has_limits(device))
        return true;
    if (!float_footprint(arena, model, scope, reading_of(arena, model), &footprint, diags))
        return false;
    if (footprint_fits(&footprint, device))
        return true;
    Diag *diag = footprint_is_in_budget(&footprint, device)
                     ? refuse_for_avr(model, "to learn, the model", &footprint, diags)
                     : refuse_learning(&footprint, device, diags);
    diag_help(diag, "train it with `learn = %s` in `device`, which keeps room for that",
              scope == LEARN_ALL ? "all" : "last");
    return false;
}
