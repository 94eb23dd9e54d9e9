#include "tools/export/c/steps.h"

#include <limits.h>

#include "runtime/counts.h"
#include "tools/export/c/kernel.h"

enum { MOST_WORDS_IN_NAME = 3, MOST_STATEMENTS = 400, STATEMENTS_IN_PART = 50 };

typedef struct {
    Arena *arena;
    CPlan plan;
    CTables tables;
    CKernels kernels;
    CDefinitions functions;
    Strings statements;
} CSteps;

/* Add a word to a function's name, without a number at its end: layers share their functions. */
static void add_word(Arena *arena, Strings *words, const char *word, bool is_numbered)
{
    size_t length = strlen(word);
    while (is_numbered && length > 1 && ascii_is_digit(word[length - 1]))
        length--;
    word = string_copy(arena, word, length);
    for (size_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0)
            return;
    if (words->count < MOST_WORDS_IN_NAME)
        LIST_PUSH(arena, *words, word);
}

static const char *plain_name(const Kernel *kernel, const KernelKind *reductions)
{
    if (kernel->kind != KERNEL_MAP)
        return kernel->kind == KERNEL_MAX ? "step_largest" : "step_sum";
    for (int k = 0; k < kernel->operand_count; k++)
        if (reductions[k] != KERNEL_MAP)
            return reductions[k] == KERNEL_MAX ? "step_check" : "step_sum";
    return kernel->instruction_count == 2 ? "step_copy" : "step_compute";
}

/* After the stages whose constants it has, and the functions that it calls. */
static const char *step_name(const CSteps *steps, int index, const CArray *arguments)
{
    const Kernel *kernel = &steps->plan.plan->kernels[index];
    Strings words = {0};
    for (int k = 0; k < kernel->operand_count; k++)
        if (arguments[k].stage)
            add_word(steps->arena, &words, arguments[k].stage, true);
    for (int i = 0; i < kernel->instruction_count; i++)
        if (kernel->instructions[i].kind == DO_MAP && kernel->instructions[i].op > OP_SELECT)
            add_word(steps->arena, &words, op_info[kernel->instructions[i].op].name, false);
    const char *name = words.count ? "step" : plain_name(kernel, steps->plan.reductions[index]);
    for (size_t i = 0; i < words.count; i++)
        name = string_format(steps->arena, "%s_%s", name, words.items[i]);
    return name;
}

/* What each operand is called within the step's function.  Operands that lie in one place share a
 * parameter; the declaration and the argument of each are added to the lists. */
static CArray *name_parameters(Arena *arena, const Kernel *kernel, const CArray *arguments,
                               Strings *declared, Strings *passed)
{
    static const char *const locals[] = {"i", "j", "k", "sum", "most", "entry"};
    Arena *scratch = arena_new(arena);
    Dictionary *taken = dictionary_new(scratch);
    for (size_t i = 0; i < COUNT_OF(locals); i++)
        dictionary_add(taken, cell_text(locals[i]));

    CArray *parameters = ARENA_ARRAY(arena, CArray, kernel->operand_count);
    for (int k = 0; k < kernel->operand_count; k++) {
        CArray it = arguments[k];
        int same = 0;
        while (arguments[same].offset != it.offset || strcmp(arguments[same].name, it.name) != 0)
            same++;
        parameters[k] = parameters[same];
        if (same < k)
            continue;
        bool is_written = kernel->operands[k].is_written;
        const char *name = c_claim(arena, taken, it.role ? it.role : is_written ? "y" : "x");
        parameters[k] = (CArray){name, .type = it.type};
        LIST_PUSH(arena, *declared,
                  string_format(arena, is_written ? "%s *restrict %s" : "const %s *%s",
                                c_types[it.type].name, name));
        LIST_PUSH(arena, *passed,
                  it.offset ? string_format(arena, "%s + %zu", it.name, it.offset) : it.name);
    }
    arena_free(scratch);
    return parameters;
}

static void add_call(CSteps *steps, int index, const CArray *arguments, Text *out)
{
    Strings declared = {0}, passed = {0};
    const CArray *parameters = name_parameters(steps->arena, &steps->plan.plan->kernels[index],
                                               arguments, &declared, &passed);
    Text body = c_kernel_body(&steps->kernels, index, parameters).text;
    Text content = {.arena = steps->arena};
    c_add_list(&content, declared, 0, text_string(&body));

    bool is_new;
    const char *name =
        c_define(&steps->functions, &content, step_name(steps, index, arguments), &is_new);
    if (is_new) {
        text_addf(&steps->functions.text, "static void %s(", name);
        c_add_list(&steps->functions.text, declared, 4, ")");
        text_addf(&steps->functions.text, "\n{\n%s}\n\n", text_string(&body));
    }
    text_addf(out, "    %s(", name);
    c_add_list(out, passed, 8, ")");
    text_add(out, ";\n");
}

static bool is_scalar(const Kernel *kernel)
{
    return kernel->kind == KERNEL_MAP && kernel_points(kernel) == 1;
}

static void add_step(CSteps *steps, int index, Text *out)
{
    const Kernel *kernel = &steps->plan.plan->kernels[index];
    CArray *arguments = ARENA_ARRAY(steps->arena, CArray, kernel->operand_count);
    for (int k = 0; k < kernel->operand_count; k++)
        arguments[k] =
            k == OPERAND_VECTOR && c_wants_panels(steps->plan.plan, kernel)
                ? c_panels(&steps->tables, kernel)
                : c_array(&steps->tables, kernel->operands[k].buffer, kernel->operands[k].offset);
    CLines alone =
        is_scalar(kernel) ? c_kernel_body(&steps->kernels, index, arguments) : (CLines){0};
    if (alone.count == 1)
        text_add(out, text_string(&alone.text));
    else
        add_call(steps, index, arguments, out);
}

/* The first and the last of the inputs that a value depends on. */
typedef struct {
    int first, last;
} CInputRange;

static const CInputRange no_inputs = {INT_MAX, -1};

static void widen(CInputRange *range, CInputRange other)
{
    *range = (CInputRange){SMALLER(range->first, other.first), LARGER(range->last, other.last)};
}

/* The inputs behind a kernel's values.  They are noted in `behind`, for the buffers it writes. */
static CInputRange trace_inputs(const Plan *plan, const Kernel *kernel, CInputRange *behind)
{
    CInputRange read = no_inputs;
    for (int k = 0; k < kernel->operand_count; k++) {
        const Operand *operand = &kernel->operands[k];
        size_t last = operand->offset + (size_t)(operand->entries ? operand->entries - 1 : 0) *
                                            operand->stride[AXIS_DEPTH];
        for (Axis axis = AXIS_OUTER; axis <= AXIS_INNER; axis++)
            last += (size_t)(kernel->extent[axis] - 1) * operand->stride[axis];
        if (operand->buffer == plan->inputs->buffer)
            widen(&read, (CInputRange){(int)operand->offset, (int)last});
        else if (!operand->is_written)
            widen(&read, behind[operand->buffer]);
    }
    for (int k = 0; k < kernel->operand_count; k++)
        if (kernel->operands[k].is_written)
            widen(&behind[kernel->operands[k].buffer], read);
    return read;
}

/* A statement for each kernel, under comments that say which inputs they work on. */
static void add_steps(CSteps *steps, const CInput *inputs)
{
    const Plan *plan = steps->plan.plan;
    CInputRange *behind = ARENA_ARRAY(steps->arena, CInputRange, plan->buffer_count);
    for (int i = 0; i < plan->buffer_count; i++) {
        steps->kernels.holds_numbers[i] = plan->buffers[i].tensor.data || i == plan->inputs->buffer;
        behind[i] = no_inputs;
    }
    CInputRange heading = no_inputs;
    for (int i = 0; i < plan->kernel_count; i++) {
        if (plan->kernels[i].operand_count == 0)
            continue;
        Text statement = {.arena = steps->arena};
        CInputRange read = trace_inputs(plan, &plan->kernels[i], behind);
        bool is_one = read.first == read.last;
        if (read.last >= 0 && (is_one || !is_scalar(&plan->kernels[i])) &&
            (read.first != heading.first || read.last != heading.last)) {
            heading = read;
            text_addf(&statement, "\n    /* From %s%s%s */\n", inputs[read.first].name,
                      is_one ? "" : " ... ", is_one ? "" : inputs[read.last].name);
        }
        add_step(steps, i, &statement);
        LIST_PUSH(steps->arena, steps->statements, text_string(&statement));
    }
}

static const char *port_unit(CSteps *steps, const PlanPort *port, size_t unit)
{
    CArray array = c_array(&steps->tables, port->buffer, port->offset + unit);
    return string_format(steps->arena, "%s[%zu]", array.name, array.offset);
}

static void describe_outputs(CSteps *steps, TemplateValues *values)
{
    const PlanPort *ports = steps->plan.plan->outputs;
    CArray answers =
        c_array(&steps->tables, ports[C_PORT_ANSWERS].buffer, ports[C_PORT_ANSWERS].offset);
    template_set(values, "answers", answers.name);
    template_setf(values, "first_answer", "%zu", answers.offset);
    template_set(values, "invalid", port_unit(steps, &ports[C_PORT_INVALID], 0));
    template_set(values, "imputed", port_unit(steps, &ports[C_PORT_IMPUTED], 0));
    template_set(values, "out_of_range", port_unit(steps, &ports[C_PORT_OUT_OF_RANGE], 0));
    CArray place = c_array(&steps->tables, ports[C_PORT_OUT_OF_RANGE].buffer,
                           ports[C_PORT_OUT_OF_RANGE].offset);
    template_setf(values, "range_place", "%s[%zu]", place.type == C_DOUBLE ? "doubles" : "floats",
                  place.offset);
    template_set(values, "unseen_level", port_unit(steps, &ports[C_PORT_UNSEEN_LEVEL], 0));
}

/* The statements stand together, or in parts if there are many. */
static void describe_statements(const CSteps *steps, TemplateValues *values)
{
    size_t count = steps->statements.count;
    size_t length = count > MOST_STATEMENTS ? STATEMENTS_IN_PART : count;
    for (size_t first = 0; first < count; first += length) {
        Text text = {.arena = steps->arena};
        for (size_t i = first; i < SMALLER(first + length, count); i++)
            text_add(&text, steps->statements.items[i]);
        TemplateValues *part = length < count ? template_add_item(values, "parts") : values;
        template_set(part, "part", c_claim(steps->arena, steps->functions.identifiers, "steps"));
        template_set(part, "statements", text_string(&text));
    }
}

/* The forms of the fixed helpers that the steps call. */
static void describe_helpers(const CSteps *steps, TemplateValues *values)
{
    for (CType type = C_FLOAT; type <= C_DOUBLE; type++)
        if (steps->kernels.needs_position[type])
            template_set(template_add_item(values, "positions"), "type", c_types[type].name);
    for (size_t i = 0; i < COUNT_OF(c_written_out); i++) {
        if (!steps->kernels.needs_function[i])
            continue;
        template_set(values, "needs_functions", "");
        template_set(values,
                     string_format(steps->arena, "needs_%s", op_info[c_written_out[i]].name), "");
    }
    for (int type = C_FLOAT; type >= C_INT8; type--) {
        if (!steps->tables.has_panels[type])
            continue;
        TemplateValues *product = template_add_item(values, "products");
        template_set(product, "type", c_types[type].name);
        template_set(product, "kind", type == C_INT8 ? "int8" : "float");
        template_set(product, "storage", type == C_INT8 ? "static" : "PRODUCT");
        template_set(product, "vectors", type == C_FLOAT ? "" : NULL);
    }
}

static size_t describe_scratch(const size_t counts[2], TemplateValues *values)
{
    bool has_doubles = counts[TYPE_F64] > 0;
    template_setf(values, "floats", "%zu", counts[TYPE_F32]);
    if (has_doubles)
        template_setf(values, "doubles", "%zu", counts[TYPE_F64]);
    template_set(values, "scratch_parameters", has_doubles ? "double *d, float *f" : "float *f");
    template_set(values, "scratch_arguments", has_doubles ? "d, f" : "f");
    return counts[TYPE_F64] * sizeof(double) + counts[TYPE_F32] * sizeof(float);
}

CFootprint c_describe_steps(const CModule *module, const CInput *inputs, Dictionary *identifiers,
                            TemplateValues *values)
{
    Arena *arena = values->arena;
    CSteps steps = {arena,
                    .plan = c_plan(specialize_for_one_row(module->graph, module->precision))};
    const Plan *plan = steps.plan.plan;
    steps.functions =
        (CDefinitions){{.arena = arena}, identifiers, .contents = dictionary_new(arena)};
    steps.tables = c_tables(arena, plan, identifiers);
    steps.kernels = (CKernels){arena, &steps.plan,
                               .holds_numbers = ARENA_ARRAY(arena, bool, plan->buffer_count)};
    for (int i = 0; i < module->inputs->count; i++)
        LIST_PUSH(arena, steps.statements,
                  string_format(arena, "    %s = %s;\n", port_unit(&steps, plan->inputs, (size_t)i),
                                inputs[i].expression));
    add_steps(&steps, inputs);

    describe_outputs(&steps, values);
    describe_statements(&steps, values);
    describe_helpers(&steps, values);
    template_set(values, "tables", text_string(&steps.tables.definitions.text));
    template_set(values, "functions", text_string(&steps.functions.text));
    return (CFootprint){steps.tables.bytes, describe_scratch(steps.plan.scratch_count, values)};
}
