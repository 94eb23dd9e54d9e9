#include "core/plan/listing.h"

#include "base/text.h"

static const char axis_letters[] = "ijk";

static const char *buffer_name(Arena *arena, const Plan *plan, int index)
{
    const char *name = plan->buffers[index].tensor.name;
    return name ? name : string_format(arena, "b%d", index);
}

/* As `name[4 + 16i + j]`.  `index`, if there is one, stands in for the depth. */
static const char *operand_text(Arena *arena, const Plan *plan, const Operand *operand,
                                const char *index)
{
    Text sum = {.arena = arena};
    if (operand->offset)
        text_addf(&sum, "%zu", operand->offset);
    for (Axis axis = AXIS_OUTER; axis <= AXIS_DEPTH; axis++) {
        if (!operand->stride[axis])
            continue;
        text_add(&sum, sum.length ? " + " : "");
        if (operand->stride[axis] > 1)
            text_addf(&sum, "%zu", operand->stride[axis]);
        if (axis == AXIS_DEPTH && index)
            text_addf(&sum, "(%s)", index);
        else
            text_addf(&sum, "%c", axis_letters[axis]);
    }
    return string_format(arena, "%s[%s]", buffer_name(arena, plan, operand->buffer),
                         sum.length ? text_string(&sum) : "0");
}

static void add_reduction(Text *text, const Plan *plan, const Kernel *kernel)
{
#define OPERAND(number, index) operand_text(text->arena, plan, &kernel->operands[number], index)
    const char *vector = OPERAND(OPERAND_VECTOR, NULL);
    switch (kernel->kind) {
    case KERNEL_PRODUCT:
    case KERNEL_PAIRED_PRODUCT:
        text_addf(text, "sum %s * %s", OPERAND(OPERAND_FACTOR, NULL), vector);
        break;
    case KERNEL_SUM:
    case KERNEL_MAX:
        text_addf(text, "%s %s", kernel->kind == KERNEL_SUM ? "sum" : "max", vector);
        break;
    case KERNEL_GATHER:
        text_addf(text, "sum %s * %s", OPERAND(OPERAND_FACTOR, NULL),
                  OPERAND(OPERAND_VECTOR, OPERAND(OPERAND_INDEX, NULL)));
        break;
    case KERNEL_SCATTER:
        text_addf(text, "    %s += %s * %s\n",
                  OPERAND(OPERAND_TARGET, OPERAND(OPERAND_INDEX, NULL)),
                  OPERAND(OPERAND_FACTOR, NULL), vector);
        break;
    case KERNEL_TRANSPOSE:
    case KERNEL_PAIR_LINES:
    case KERNEL_PAIR_LANES:
        text_addf(text, "    %s = %s%s\n", OPERAND(OPERAND_COPY, NULL),
                  kernel->kind == KERNEL_TRANSPOSE ? "" : "bfloat16 pairs of ",
                  OPERAND(OPERAND_SOURCE, NULL));
        break;
    case KERNEL_MAP:
        break;
    }
#undef OPERAND
}

/* Numbers are written where they are used. */
static const char *argument_text(Arena *arena, const Kernel *kernel, int value)
{
    const Instruction *maker = &kernel->instructions[value];
    return maker->kind == DO_NUMBER ? string_format(arena, "%.7g", maker->number)
                                    : string_format(arena, "v%d", value);
}

static void add_instruction(Text *text, const Plan *plan, const Kernel *kernel, int index)
{
    const Instruction *instruction = &kernel->instructions[index];
    const Operand *operand = &kernel->operands[instruction->operand];
    const char *first = argument_text(text->arena, kernel, instruction->args[0]);
    if (instruction->kind == DO_NUMBER)
        return;
    text_add(text, "    ");
    if (instruction->kind != DO_STORE)
        text_addf(text, "v%d = ", index);

    if (instruction->kind == DO_REDUCTION) {
        add_reduction(text, plan, kernel);
    } else if (instruction->kind == DO_RANDOM) {
        text_add(text, "random");
    } else if (instruction->kind == DO_MAP) {
        text_addf(text, "%s %s", op_info[instruction->op].name, first);
        for (int k = 1; k < instruction_arity(instruction); k++)
            text_addf(text, ", %s", argument_text(text->arena, kernel, instruction->args[k]));
    } else {
        text_add(text, operand_text(text->arena, plan, operand,
                                    instruction->kind == DO_LOOKUP ? first : NULL));
        if (instruction->kind == DO_STORE)
            text_addf(text, " = %s", first);
    }
    text_add(text, "\n");
}

static void add_kernel(Text *text, const Plan *plan, const Kernel *kernel)
{
    text_addf(text, "  %s for", element_name(kernel->type));
    bool has_depth = kernel->extent[AXIS_DEPTH] > 1;
    for (Axis axis = AXIS_OUTER; axis <= (has_depth ? AXIS_DEPTH : AXIS_INNER); axis++) {
        text_addf(text, "%s %c < ", axis == AXIS_OUTER ? "" : ",", axis_letters[axis]);
        if (axis == kernel->rows_axis)
            text_add(text, "rows");
        else
            text_addf(text, "%d", kernel->extent[axis]);
    }
    text_add(text, "\n");
    if (kernel->instruction_count == 0)
        add_reduction(text, plan, kernel);
    for (int i = 0; i < kernel->instruction_count; i++)
        add_instruction(text, plan, kernel, i);
}

static void add_ports(Text *text, const Plan *plan, const char *role, const PlanPort *ports,
                      int count)
{
    for (int i = 0; i < count; i++)
        text_addf(text, "%s %d %s in %s\n", role, ports[i].view.extent[0],
                  element_name(ports[i].view.type),
                  buffer_name(text->arena, plan, ports[i].buffer));
}

const char *plan_listing(Arena *arena, const Plan *plan)
{
    Text text = {.arena = arena};
    text_addf(&text, "up to %d rows, %zu bytes of scratch\n", plan->capacity, plan->scratch_size);
    add_ports(&text, plan, "input", plan->inputs, plan->input_count);
    add_ports(&text, plan, "output", plan->outputs, plan->output_count);
    for (const Phase *phase = plan->phases; phase < plan->phases + plan->phase_count; phase++) {
        if (phase->first < phase->end)
            text_add(&text, phase->by_rows ? "\nby rows\n" : "\nby weights\n");
        for (int i = phase->first; i < phase->end; i++)
            add_kernel(&text, plan, &plan->kernels[i]);
    }
    return text_string(&text);
}
