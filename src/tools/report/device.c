/* Reports what a model takes of its device's memory. */
#include "pipeline/device/budget.h"
#include "tools/report/sections.h"

static const char *arithmetic_name(Device device)
{
    return device.arithmetic == ARITHMETIC_INTEGER ? "integer" : "float32";
}

static void add_memory(Text *out, const char *name, const MemoryUse *use, size_t limit)
{
    Arena *arena = out->arena;
    text_addf(out, "  %-5s %s%s%s bytes: %s\n", name, count_text(arena, use->total),
              limit ? " of " : "", limit ? count_text(arena, limit) : "",
              memory_parts_text(arena, use));
}

void add_footprint(Text *out, const Model *model, const Footprint *footprint)
{
    Device device = model_settings(model)->device;
    if (footprint->flash.total == 0)
        return;
    text_addf(out, "Device: %s, in %s arithmetic\n", cpu_name(device.cpu), arithmetic_name(device));
    add_memory(out, "flash", &footprint->flash, device.flash);
    add_memory(out, "RAM", &footprint->ram, device.ram);
}

static void draw_memory(Text *page, const char *name, const MemoryUse *use, size_t limit)
{
    Arena *arena = page->arena;
    figure_open(page, FIGURE_HALF, name,
                string_format(arena, "%s%s%s bytes.", count_text(arena, use->total),
                              limit ? " of " : "", limit ? count_text(arena, limit) : ""));
    text_add(page, "<table>");
    table_row(page, "");
    table_cell(page, "bytes");
    table_cell(page, "");
    for (size_t i = 0; i < use->parts.count; i++) {
        table_row(page, use->parts.items[i].what);
        table_cell(page, count_text(arena, use->parts.items[i].bytes));
        table_bar(page, (BarScale){0, (double)(limit ? limit : use->total)},
                  (double)use->parts.items[i].bytes, 0);
    }
    table_close(page);
}

void draw_footprint(Text *page, const Model *model, const Footprint *footprint)
{
    Device device = model_settings(model)->device;
    if (footprint->flash.total == 0)
        return;
    page_section(page, string_format(page->arena, "On the %s, in %s arithmetic",
                                     cpu_name(device.cpu), arithmetic_name(device)));
    draw_memory(page, "Flash", &footprint->flash, device.flash);
    draw_memory(page, "RAM", &footprint->ram, device.ram);
}

static json_t *memory_json(const MemoryUse *use, size_t limit)
{
    json_t *parts = json_object();
    for (size_t i = 0; i < use->parts.count; i++)
        json_put(parts, use->parts.items[i].what, count_json(use->parts.items[i].bytes));
    return json_pack("{so so so}", "bytes", count_json(use->total), "limit",
                     limit ? count_json(limit) : json_null(), "parts", parts);
}

json_t *with_footprint(json_t *json, const Model *model, const Footprint *footprint)
{
    Device device = model_settings(model)->device;
    if (footprint->flash.total > 0)
        json_put(json, "device",
                 json_pack("{ss ss so so}", "cpu", cpu_name(device.cpu), "arithmetic",
                           arithmetic_name(device), "flash",
                           memory_json(&footprint->flash, device.flash), "ram",
                           memory_json(&footprint->ram, device.ram)));
    return json;
}
