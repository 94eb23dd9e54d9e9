#include "tools/export/c/steps.h"

#include <assert.h>
#include <limits.h>

#include "runtime/counts.h"
#include "tools/export/c/naming.h"

#define SERVES_STATE (UINT64_C(1) << 63)

typedef struct {
    Arena *arena;
    CCode *code;
    const CGraph *graph;
    CPlan plan;
    CProcedure procedure; /* its parameters are the ports, the state and the scratch space */
    CArray *tables;       /* for each constant buffer, with no name until it is defined */
    uint64_t *serves; /* for each kernel, a bit for each output that depends on it, and the state */
} CSteps;

static const CPort *port_at(const CSteps *steps, size_t place)
{
    size_t input_count = (size_t)steps->plan.plan->input_count;
    return place < input_count ? &steps->graph->inputs[place]
                               : &steps->graph->outputs[place - input_count];
}

/* Where an operand starts.  The parameter that this names is added to `uses`. */
static CArray array_of(CSteps *steps, const Operand *operand, uint64_t *uses)
{
    const PlanBuffer *buffer = &steps->plan.plan->buffers[operand->buffer];
    CLocation it = steps->plan.locations[operand->buffer];
    if (it.space == C_IN_PARAMETER) {
        const CPort *port = port_at(steps, it.place);
        *uses |= UINT64_C(1) << it.place;
        return (CArray){port->name, operand->offset,
                        .type = port->is_integer ? C_INT16 : c_type(buffer->tensor.type)};
    }
    if (it.space == C_IN_STATE) {
        const CState *state = &steps->graph->state;
        *uses |= UINT64_C(1) << (steps->plan.plan->input_count + steps->plan.plan->output_count);
        CArray array = c_named_array(steps->arena, buffer->tensor.name, c_type(operand->type));
        array.name = string_format(steps->arena, "%s->%s", state->name, state->members[it.place]);
        array.offset = operand->offset;
        return array;
    }
    if (it.space != C_IN_TABLE) {
        assert(!steps->graph->needs_no_scratch);
        *uses |= UINT64_C(1) << (steps->procedure.parameters.count - 1);
        return (CArray){
            string_format(steps->arena, "scratch->%s", c_scratch_arrays[it.space].member),
            it.place + operand->offset, .type = c_scratch_arrays[it.space].type};
    }
    if (!steps->tables[operand->buffer].name)
        steps->tables[operand->buffer] = c_table(&steps->code->tables, buffer);
    CArray table = steps->tables[operand->buffer];
    table.offset = operand->offset;
    return table;
}

static bool is_same_place(const CArray *a, const CArray *b)
{
    return a->offset == b->offset && strcmp(a->name, b->name) == 0;
}

/* What each operand is called within the step's function.  Operands that lie in one place share a
 * parameter; the declaration and the argument of each are added to the lists. */
static CArray *name_parameters(Arena *arena, const Kernel *kernel, const CArray *arguments,
                               Strings *declared, Strings *passed)
{
    static const char *const locals[] = {"i", "j", "k", "sum", "largest", "entry", "factor"};
    Arena *scratch = arena_new(arena);
    Dictionary *taken = dictionary_new(scratch);
    for (size_t i = 0; i < COUNT_OF(locals); i++)
        dictionary_add(taken, cell_text(locals[i]));

    CArray *parameters = ARENA_ARRAY(arena, CArray, kernel->operand_count);
    for (int k = 0; k < kernel->operand_count; k++) {
        CArray it = arguments[k];
        int same = 0;
        while (!is_same_place(&arguments[same], &it))
            same++;
        parameters[k] = parameters[same];
        if (same < k)
            continue;
        bool is_written = false;
        for (int other = k; other < kernel->operand_count; other++)
            is_written |=
                kernel->operands[other].is_written && is_same_place(&arguments[other], &it);
        parameters[k] = it;
        parameters[k].name = c_claim(arena, taken, it.role ? it.role : is_written ? "y" : "x");
        parameters[k].offset = 0;
        LIST_PUSH(arena, *declared,
                  string_format(arena, is_written ? "%s *UNSHARED %s" : "const %s *%s",
                                c_types[it.type].name, parameters[k].name));
        LIST_PUSH(arena, *passed,
                  it.offset ? string_format(arena, "&%s[%zu]", it.name, it.offset) : it.name);
    }
    arena_free(scratch);
    return parameters;
}

/* The names of the outputs that a kernel serves, if all of them are checks. */
static Strings checks_served(const CSteps *steps, int index)
{
    Strings names = {0};
    for (int i = 0; i < steps->plan.plan->output_count && !(steps->serves[index] & SERVES_STATE);
         i++) {
        if (!(steps->serves[index] >> i & 1))
            continue;
        if (!steps->graph->outputs[i].is_check)
            return (Strings){0};
        LIST_PUSH(steps->arena, names, steps->graph->outputs[i].name);
    }
    return names;
}

static void add_call(CSteps *steps, int index, const CArray *arguments, Text *out)
{
    Strings declared = {0}, passed = {0};
    const CArray *parameters = name_parameters(steps->arena, &steps->plan.plan->kernels[index],
                                               arguments, &declared, &passed);
    Text body = c_kernel_body(&steps->code->helpers, &steps->plan, index, parameters).text;
    const char *name =
        c_step_name(steps->arena, &steps->plan, index, arguments, checks_served(steps, index));
    Text content = {.arena = steps->arena};
    text_add(&content, name);
    c_add_list(&content, declared, 0, text_string(&body));

    bool is_new;
    CDefinitions *functions = &steps->code->steps;
    name = c_define(functions, &content, name, &is_new);
    if (is_new) {
        text_addf(&functions->text, "static void %s(", name);
        c_add_list(&functions->text, declared, 4, ")");
        text_addf(&functions->text, "\n{\n%s}\n\n", text_string(&body));
    }
    text_addf(out, "    %s(", name);
    c_add_list(out, passed, 8, ")");
    text_add(out, ";\n");
}

static bool is_scalar(const Kernel *kernel)
{
    return kernel->kind == KERNEL_MAP && kernel_points(kernel) == 1;
}

/* Returns the parameters that the step uses. */
static uint64_t add_step(CSteps *steps, int index, Text *out)
{
    const Kernel *kernel = &steps->plan.plan->kernels[index];
    CArray *arguments = ARENA_ARRAY(steps->arena, CArray, kernel->operand_count);
    uint64_t uses = 0;
    for (int k = 0; k < kernel->operand_count; k++)
        arguments[k] = k == OPERAND_VECTOR && c_is_layer(&steps->plan, kernel)
                           ? c_panels(&steps->code->tables, steps->plan.plan, kernel)
                           : array_of(steps, &kernel->operands[k], &uses);
    CLines alone = is_scalar(kernel)
                       ? c_kernel_body(&steps->code->helpers, &steps->plan, index, arguments)
                       : (CLines){0};
    if (alone.count == 1)
        text_add(out, text_string(&alone.text));
    else
        add_call(steps, index, arguments, out);
    return uses;
}

static uint64_t *trace_outputs(Arena *arena, const CPlan *adapted)
{
    const Plan *plan = adapted->plan;
    uint64_t *by_buffer = ARENA_ARRAY(arena, uint64_t, plan->buffer_count);
    uint64_t *by_kernel = ARENA_ARRAY(arena, uint64_t, plan->kernel_count);
    for (int i = 0; i < plan->output_count; i++)
        by_buffer[plan->outputs[i].buffer] = UINT64_C(1) << i;
    for (int i = plan->kernel_count; i-- > 0;) {
        const Kernel *kernel = &plan->kernels[i];
        by_kernel[i] = c_writes_state(adapted, kernel) ? SERVES_STATE : 0;
        for (int k = 0; k < kernel->operand_count; k++)
            if (kernel->operands[k].is_written)
                by_kernel[i] |= by_buffer[kernel->operands[k].buffer];
        for (int k = 0; k < kernel->operand_count; k++)
            by_buffer[kernel->operands[k].buffer] |=
                kernel->operands[k].is_written ? 0 : by_kernel[i];
    }
    return by_kernel;
}

/* The first and the last unit of the first input that a value depends on. */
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
static void add_steps(CSteps *steps)
{
    const Plan *plan = steps->plan.plan;
    const char *const *names = plan->input_count ? steps->graph->inputs->unit_names : NULL;
    CInputRange *behind = ARENA_ARRAY(steps->arena, CInputRange, plan->buffer_count);
    for (int i = 0; i < plan->buffer_count; i++)
        behind[i] = no_inputs;
    CInputRange heading = no_inputs;
    for (int i = 0; i < plan->kernel_count; i++) {
        if (plan->kernels[i].operand_count == 0)
            continue;
        Text statement = {.arena = steps->arena};
        CInputRange read = names ? trace_inputs(plan, &plan->kernels[i], behind) : no_inputs;
        bool is_one = read.first == read.last;
        if (names && read.last >= 0 && (is_one || !is_scalar(&plan->kernels[i])) &&
            (read.first != heading.first || read.last != heading.last)) {
            heading = read;
            text_addf(&statement, "\n    /* From %s%s%s */\n", names[read.first],
                      is_one ? "" : " ... ", is_one ? "" : names[read.last]);
        }
        uint64_t uses = add_step(steps, i, &statement);
        LIST_PUSH(steps->arena, steps->procedure.statements,
                  (CStatement){text_string(&statement), uses});
    }
}

static void add_port_parameters(CSteps *steps, const PlanPort *placed, const CPort *ports,
                                int count, const char *qualifier)
{
    for (int i = 0; i < count; i++) {
        CType type = ports[i].is_integer ? C_INT16 : c_type(placed[i].view.type);
        LIST_PUSH(steps->arena, steps->procedure.parameters,
                  (CParameter){string_format(steps->arena, "%s%s *", qualifier, c_types[type].name),
                               ports[i].name});
    }
}

const char *c_add_graph(CCode *code, const CGraph *graph)
{
    Arena *arena = code->arena;
    bool *is_integer = ARENA_ARRAY(arena, bool, graph->graph->outputs.count);
    for (size_t i = 0; i < graph->graph->outputs.count; i++)
        is_integer[i] = graph->outputs[i].is_integer;
    CSteps steps = {arena, code, graph, c_plan(graph->graph, is_integer, graph->state.tensors),
                    .procedure = {graph->name, .purpose = graph->purpose}};
    const Plan *plan = steps.plan.plan;
    steps.tables = ARENA_ARRAY(arena, CArray, plan->buffer_count);
    assert(plan->input_count + plan->output_count < 62);
    steps.serves = trace_outputs(arena, &steps.plan);

    add_port_parameters(&steps, plan->inputs, graph->inputs, plan->input_count, "const ");
    add_port_parameters(&steps, plan->outputs, graph->outputs, plan->output_count, "");
    if (graph->state.type)
        LIST_PUSH(arena, steps.procedure.parameters,
                  (CParameter){string_format(arena, "%s%s *",
                                             graph->graph->assignments.count ? "" : "const ",
                                             graph->state.type),
                               graph->state.name});
    if (!graph->needs_no_scratch)
        LIST_PUSH(arena, steps.procedure.parameters,
                  (CParameter){string_format(arena, "%s_scratch *", code->prefix), "scratch"});
    add_steps(&steps);
    for (int space = 0; space < C_SCRATCH_SPACES; space++)
        code->scratch_count[space] =
            LARGER(code->scratch_count[space], steps.plan.scratch_count[space]);
    return c_add_procedure(code, &steps.procedure);
}
