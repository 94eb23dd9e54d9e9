/* A plan's kernels in; out come a function for each, shared by those that are alike, and the calls.
 * A kernel that comes to one statement stands in the place of its call. */
#include <limits.h>

#include "runtime/counts.h"
#include "tools/export/c/kernel.h"

enum { MOST_WORDS_IN_NAME = 3 };

/* The first and the last of the input columns that a value depends on. */
typedef struct {
    int first, last;
} Columns;

static const Columns no_columns = {INT_MAX, -1};

typedef struct {
    CWriter *writer;
    const Kernel *kernel;
    int index;
    CArray *arguments;  /* for each operand */
    CArray *parameters; /* the same, as the function knows it */
    bool *is_repeat;    /* of an earlier operand, whose parameter it shares */
} Step;

static void find_arguments(Step *step)
{
    CWriter *writer = step->writer;
    for (int k = 0; k < step->kernel->operand_count; k++) {
        const Operand *operand = &step->kernel->operands[k];
        step->arguments[k] =
            k == OPERAND_VECTOR && c_kernel_wants_panels(writer->steps.plan, step->kernel)
                ? c_panels(writer, step->kernel)
                : c_array(writer, operand->buffer, operand->offset);
    }
}

static void name_parameters(Step *step)
{
    static const char *const locals[] = {"i", "j", "k", "sum", "most", "entry"};
    Arena *arena = step->writer->arena;
    Arena *scratch = arena_new(arena);
    Dictionary *taken = dictionary_new(scratch);
    for (size_t i = 0; i < COUNT_OF(locals); i++)
        dictionary_add(taken, cell_text(locals[i]));

    for (int k = 0; k < step->kernel->operand_count; k++) {
        const CArray *argument = &step->arguments[k];
        int same = 0;
        while (step->arguments[same].offset != argument->offset ||
               strcmp(step->arguments[same].name, argument->name) != 0)
            same++;
        step->is_repeat[k] = same < k;
        const char *role = argument->role                         ? argument->role
                           : step->kernel->operands[k].is_written ? "y"
                                                                  : "x";
        step->parameters[k] =
            (CArray){same < k ? step->parameters[same].name : c_claim(arena, taken, role),
                     .type = argument->type};
    }
    arena_free(scratch);
}

typedef LIST(const char *) Words;

static void add_word(Arena *arena, Words *words, const char *word)
{
    for (size_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0)
            return;
    if (words->count < MOST_WORDS_IN_NAME)
        LIST_PUSH(arena, *words, word);
}

static const char *without_number(Arena *arena, const char *word)
{
    size_t length = strlen(word);
    while (length > 1 && ascii_is_digit(word[length - 1]))
        length--;
    return string_copy(arena, word, length);
}

static const char *plain_word(const Step *step)
{
    const Kernel *kernel = step->kernel;
    if (kernel->kind != KERNEL_MAP)
        return kernel->kind == KERNEL_MAX ? "largest" : "sum";
    for (int k = 0; k < kernel->operand_count; k++)
        if (step->writer->steps.totals[step->index][k] != KERNEL_MAP)
            return step->writer->steps.totals[step->index][k] == KERNEL_MAX ? "check" : "sum";
    return kernel->instruction_count == 2 ? "copy" : "compute";
}

/* After the stages whose constants it has, and the functions that it calls. */
static const char *step_words(const Step *step)
{
    Arena *arena = step->writer->arena;
    Words words = {0};
    for (int k = 0; k < step->kernel->operand_count; k++)
        if (step->arguments[k].stage && strcmp(step->arguments[k].stage, "table") != 0)
            add_word(arena, &words, without_number(arena, step->arguments[k].stage));
    for (int i = 0; i < step->kernel->instruction_count; i++) {
        const Instruction *instruction = &step->kernel->instructions[i];
        if (instruction->kind == DO_MAP && instruction->op > OP_SELECT)
            add_word(arena, &words, op_info[instruction->op].name);
    }
    if (words.count == 0)
        add_word(arena, &words, plain_word(step));
    Text name = {.arena = arena};
    text_add(&name, "step");
    for (size_t i = 0; i < words.count; i++)
        text_addf(&name, "_%s", words.items[i]);
    return text_string(&name);
}

static const char *parameter_text(const Step *step, int k)
{
    bool is_written = step->kernel->operands[k].is_written;
    return string_format(step->writer->arena, "%s%s *%s%s", is_written ? "" : "const ",
                         step->parameters[k].type, is_written ? "restrict " : "",
                         step->parameters[k].name);
}

static const char *argument_text(const Step *step, int k)
{
    const CArray *array = &step->arguments[k];
    return array->offset
               ? string_format(step->writer->arena, "%s + %zu", array->name, array->offset)
               : array->name;
}

/* The last operand is a result, so it repeats no other. */
static void add_list(const Step *step, Text *out, const char *(*item)(const Step *, int),
                     int indent)
{
    for (int k = 0; k < step->kernel->operand_count; k++)
        if (!step->is_repeat[k])
            c_add_wrapped(out,
                          string_format(out->arena, "%s%s", item(step, k),
                                        k + 1 < step->kernel->operand_count ? "," : ")"),
                          indent);
}

static void add_call(Step *step)
{
    CWriter *writer = step->writer;
    name_parameters(step);
    const char *body = c_kernel_body(writer, step->index, step->parameters);
    Text definition = {.arena = writer->arena};
    add_list(step, &definition, parameter_text, 0);
    text_add(&definition, body);

    bool is_new;
    const char *name = c_define(writer, text_string(&definition), step_words(step), &is_new);
    if (is_new) {
        text_addf(&writer->functions, "static void %s(", name);
        add_list(step, &writer->functions, parameter_text, 4);
        text_addf(&writer->functions, "\n{\n%s}\n\n", body);
    }
    text_addf(&writer->calls, "    %s(", name);
    add_list(step, &writer->calls, argument_text, 8);
    text_add(&writer->calls, ";\n");
}

static void add_step(CWriter *writer, int index)
{
    const Kernel *kernel = &writer->steps.plan->kernels[index];
    Step step = {writer,
                 kernel,
                 index,
                 ARENA_ARRAY(writer->arena, CArray, kernel->operand_count),
                 ARENA_ARRAY(writer->arena, CArray, kernel->operand_count),
                 ARENA_ARRAY(writer->arena, bool, kernel->operand_count)};
    find_arguments(&step);
    if (kernel->kind == KERNEL_MAP && kernel_points(kernel) == 1) {
        const char *body = c_kernel_body(writer, index, step.arguments);
        if (strchr(body, '\n')[1] == 0) {
            text_add(&writer->calls, body);
            return;
        }
    }
    add_call(&step);
}

static Columns columns_joined(Columns a, Columns b)
{
    return (Columns){SMALLER(a.first, b.first), LARGER(a.last, b.last)};
}

/* The columns behind a kernel's values.  They are noted in `behind`, for the buffers it writes. */
static Columns trace_columns(const Plan *plan, const Kernel *kernel, Columns *behind)
{
    Columns read = no_columns;
    for (int k = 0; k < kernel->operand_count; k++) {
        const Operand *operand = &kernel->operands[k];
        size_t last = operand->offset + (size_t)(operand->entries ? operand->entries - 1 : 0) *
                                            operand->stride[AXIS_DEPTH];
        for (Axis axis = AXIS_OUTER; axis <= AXIS_INNER; axis++)
            last += (size_t)(kernel->extent[axis] - 1) * operand->stride[axis];
        if (operand->buffer == plan->inputs->buffer)
            read = columns_joined(read, (Columns){(int)operand->offset, (int)last});
        else if (!operand->is_written)
            read = columns_joined(read, behind[operand->buffer]);
    }
    for (int k = 0; k < kernel->operand_count; k++)
        if (kernel->operands[k].is_written)
            behind[kernel->operands[k].buffer] =
                columns_joined(behind[kernel->operands[k].buffer], read);
    return read;
}

static void add_heading(CWriter *writer, Columns columns)
{
    const char *first = writer->inputs[columns.first].member;
    if (columns.first == columns.last)
        text_addf(&writer->calls, "\n    /* From %s */\n", first);
    else
        text_addf(&writer->calls, "\n    /* From %s ... %s */\n", first,
                  writer->inputs[columns.last].member);
}

void c_print_steps(CWriter *writer)
{
    const Plan *plan = writer->steps.plan;
    writer->constants = ARENA_ARRAY(writer->arena, CArray, plan->buffer_count);
    writer->holds_numbers = ARENA_ARRAY(writer->arena, bool, plan->buffer_count);
    Columns *behind = ARENA_ARRAY(writer->arena, Columns, plan->buffer_count);
    for (int i = 0; i < plan->buffer_count; i++) {
        writer->holds_numbers[i] = plan->buffers[i].tensor.data || i == plan->inputs->buffer;
        behind[i] = no_columns;
    }

    Columns heading = no_columns;
    for (int i = 0; i < plan->kernel_count; i++) {
        if (plan->kernels[i].operand_count == 0)
            continue;
        Columns read = trace_columns(plan, &plan->kernels[i], behind);
        bool is_minor = kernel_points(&plan->kernels[i]) == 1 && read.first != read.last &&
                        plan->kernels[i].kind == KERNEL_MAP;
        if (read.last >= 0 && !is_minor &&
            (read.first != heading.first || read.last != heading.last)) {
            heading = read;
            add_heading(writer, heading);
        }
        add_step(writer, i);
    }
}
