/* Code is counted in pieces, whose sizes on each processor were fitted to linked images by
 * bench/device_sizes.py. */
#include "core/integer/footprint.h"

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

typedef unsigned short CodeBytes[CPU_COUNT];

/* What each operation takes for its helpers, once, and for each step. */
static const struct {
    CodeBytes helpers, step;
} op_code[INTEGER_OP_COUNT] = {
    [INTEGER_DENSE] = {{0, 0, 0, 0}, {36, 32, 30, 50}},
    [INTEGER_TOTAL] = {{0, 0, 0, 0}, {24, 20, 24, 60}},
    [INTEGER_LARGEST] = {{0, 0, 0, 0}, {24, 20, 24, 60}},
    [INTEGER_ARGMAX] = {{0, 0, 0, 0}, {40, 40, 40, 70}},
    [INTEGER_SOFTMAX] = {{220, 200, 220, 700}, {20, 20, 20, 40}},
    [INTEGER_SCALE] = {{20, 20, 20, 100}, {40, 40, 40, 120}},
    [INTEGER_MATCH] = {{0, 0, 0, 0}, {30, 30, 30, 70}},
    [INTEGER_LOOKUP] = {{0, 0, 0, 0}, {40, 40, 40, 90}},
    [INTEGER_TABLE] = {{50, 50, 50, 160}, {40, 40, 40, 90}},
    [INTEGER_SINE] = {{50, 50, 50, 160}, {40, 40, 40, 120}},
    [INTEGER_CURVE] = {{220, 200, 220, 600}, {30, 30, 30, 70}},
    [INTEGER_WRAP] = {{280, 0, 0, 70}, {30, 30, 30, 60}},
    [INTEGER_ADD] = {{0, 0, 0, 0}, {16, 16, 16, 60}},
    [INTEGER_PRODUCT] = {{70, 60, 70, 250}, {20, 20, 20, 60}},
    [INTEGER_QUOTIENT] = {{90, 80, 90, 300}, {20, 20, 20, 60}},
    [INTEGER_SELECT] = {{0, 0, 0, 0}, {20, 20, 20, 70}},
    [INTEGER_CHECK] = {{0, 0, 0, 0}, {24, 24, 24, 60}},
};

static const CodeBytes entry_code = {60, 60, 70, 200}, port_code = {6, 6, 6, 22};
static const CodeBytes plain_kernel = {110, 90, 100, 330}, quick_kernel = {400, 220, 260, 0};
static const CodeBytes loop_code = {12, 12, 14, 24}, table_code = {14, 12, 16, 30};
static const CodeBytes guard_code = {14, 14, 14, 30}, stack_bytes = {200, 160, 160, 100};

static size_t step_code(const IntegerStep *step, const StepLayout *own, Cpu cpu)
{
    size_t bytes = op_code[step->op].step[cpu] + step->is_guarded * guard_code[cpu];
    if (integer_takes_array(step->op))
        return bytes;
    bytes += (step->operands[0].count > 1) * loop_code[cpu];
    for (int k = 0; k < MAX_INTEGER_OPERANDS; k++)
        bytes += (own->operands[k].form == COLUMN_TABLE) * table_code[cpu];
    for (int k = 0; k < ARG_COUNT; k++)
        bytes += (own->args[k].form == COLUMN_TABLE) * table_code[cpu];
    return bytes;
}

static size_t code_bytes(const IntegerLayout *layout)
{
    const IntegerProgram *program = layout->program;
    Cpu cpu = layout->cpu;
    size_t bytes =
        entry_code[cpu] + (program->inputs.count + program->outputs.count) * port_code[cpu];
    bool has_op[INTEGER_OP_COUNT] = {0}, has_kernel[2] = {0};
    for (size_t i = 0; i < program->steps.count; i++) {
        const IntegerStep *step = &program->steps.items[i];
        bytes += step_code(step, &layout->steps[i], cpu);
        has_op[step->op] = true;
        has_kernel[layout->steps[i].is_quick] |= step->op == INTEGER_DENSE;
    }
    for (int op = 0; op < INTEGER_OP_COUNT; op++)
        bytes += has_op[op] * op_code[op].helpers[cpu];
    return bytes + has_kernel[0] * plain_kernel[cpu] + has_kernel[1] * quick_kernel[cpu];
}

Footprint integer_footprint(Arena *arena, const IntegerLayout *layout)
{
    Footprint it = {0};
    for (size_t i = 0; i < layout->tables.count; i++) {
        const ConstantTable *table = layout->tables.items[i];
        bool is_layer = table->step && table->step->op == INTEGER_DENSE;
        memory_add(arena, &it.flash, is_layer ? table->step->label : "tables",
                   table->values.count * (size_t)table->size);
    }
    memory_add(arena, &it.flash, "code", code_bytes(layout));
    memory_add(arena, &it.ram, "scratch space", layout_scratch_bytes(layout));
    memory_add(arena, &it.ram, "stack", stack_bytes[layout->cpu]);
    return it;
}

IntegerLayout integer_layout_for(Arena *arena, const IntegerProgram *program, Device device)
{
    IntegerLayout quick = integer_layout(arena, program, device.cpu, false);
    Footprint footprint = integer_footprint(arena, &quick);
    return footprint_fits(&footprint, device) ? quick
                                              : integer_layout(arena, program, device.cpu, true);
}
