/* The loops are over j, i and k, for the outer, inner and depth axes.  A value gets a variable if
 * it is used twice or has grown long; the rest nest in expressions. */
#include "tools/export/c/kernel.h"

#include <assert.h>
#include <math.h>

#include "tools/export/c/expression.h"

enum { LONGEST_NESTED = 44 };

typedef struct {
    CWriter *writer;
    const Kernel *kernel;
    const KernelKind *totals;
    const CArray *arrays;
    Arithmetic arithmetic;
    const Expression *head;
    const Expression **values; /* by instruction */
    int *uses;
    int variables, total_count;

    Text before, within, after; /* the loops */
    int indent;                 /* within them */
} Body;

PRINTF_LIKE(3, 4) static void add_line(Text *out, int indent, const char *format, ...)
{
    text_addf(out, "%*s", 4 * indent, "");
    va_list arguments;
    va_start(arguments, format);
    text_addv(out, format, arguments);
    va_end(arguments);
    text_add(out, "\n");
}

static const char *loop(const Body *body, Axis axis)
{
    char index = "jik"[axis];
    return string_format(body->writer->arena, "for (int %c = 0; %c < %d; %c++)", index, index,
                         body->kernel->extent[axis], index);
}

static void add_term(Text *index, const char *variable, size_t stride)
{
    if (stride > 0)
        text_addf(index, "%s%s", index->length ? " + " : "", variable);
    if (stride > 1)
        text_addf(index, " * %zu", stride);
}

/* An operand's element at the loops' point.  `depth` may be NULL. */
static const char *element(const Body *body, int operand, const char *depth)
{
    const size_t *stride = body->kernel->operands[operand].stride;
    const CArray *array = &body->arrays[operand];
    Text index = {.arena = body->writer->arena};
    if (depth)
        add_term(&index, depth, stride[AXIS_DEPTH]);
    if (body->kernel->extent[AXIS_OUTER] > 1)
        add_term(&index, "j", stride[AXIS_OUTER]);
    if (body->kernel->extent[AXIS_INNER] > 1)
        add_term(&index, "i", stride[AXIS_INNER]);
    if (array->offset > 0 || index.length == 0)
        text_addf(&index, "%s%zu", index.length ? " + " : "", array->offset);
    return string_format(index.arena, "%s[%s]", array->name, text_string(&index));
}

/* The same in the kernel's type. */
static const Expression *load(const Body *body, int operand, const char *depth)
{
    Arena *arena = body->writer->arena;
    const char *type = c_type(body->kernel->type);
    const char *text = element(body, operand, depth);
    if (strcmp(body->arrays[operand].type, type) == 0)
        return expression_new(arena, text, BINDS_WHOLLY, false);
    return expression_new(arena, string_format(arena, "(%s)%s", type, text), BINDS_PREFIX, false);
}

static const char *position(const Body *body, int operand, const Expression *index)
{
    body->writer->needs_position[body->kernel->type] = true;
    return string_format(body->writer->arena, "position_%s(%s, %d)", c_type(body->kernel->type),
                         as_number(body->arithmetic, index)->text,
                         body->kernel->operands[operand].entries);
}

static const char *literal(const Body *body, double value)
{
    return c_number(body->writer->arena, value, body->kernel->type);
}

static void declare_total(const Body *body, Text *out, int indent, const char *name,
                          KernelKind head)
{
    add_line(out, indent, "%s %s = %s;", c_type(body->kernel->type), name,
             literal(body, head == KERNEL_MAX ? -INFINITY : 0));
}

static void add_to_total(Text *out, int indent, const char *name, KernelKind head, const char *term)
{
    if (head == KERNEL_MAX)
        add_line(out, indent, "%s = %s < %s ? %s : %s;", name, name, term, term, name);
    else
        add_line(out, indent, "%s += %s;", name, term);
}

/* What the head takes in at one depth; a gather reads at `entry` instead. */
static const char *head_term(const Body *body, const char *entry)
{
    KernelKind head = body->kernel->kind;
    assert(head == KERNEL_PRODUCT || head == KERNEL_GATHER || head == KERNEL_SUM ||
           head == KERNEL_MAX);
    const char *term = load(body, OPERAND_VECTOR, head == KERNEL_GATHER ? entry : "k")->text;
    if (head == KERNEL_SUM || head == KERNEL_MAX)
        return term;
    return string_format(body->writer->arena, "%s * %s", term,
                         load(body, OPERAND_FACTOR, "k")->text);
}

static const char *gather_entry(const Body *body)
{
    return body->kernel->kind == KERNEL_GATHER
               ? position(body, OPERAND_VECTOR, load(body, OPERAND_INDEX, "k"))
               : NULL;
}

bool c_kernel_wants_panels(const Plan *plan, const Kernel *kernel)
{
    if (kernel->kind != KERNEL_PRODUCT || kernel->type != TYPE_F32 ||
        kernel->extent[AXIS_OUTER] > 1)
        return false;
    const Operand *factor = &kernel->operands[OPERAND_FACTOR];
    return plan->buffers[kernel->operands[OPERAND_VECTOR].buffer].tensor.data &&
           !plan->buffers[factor->buffer].tensor.data && factor->stride[AXIS_DEPTH] == 1;
}

/* Before the loops, all the sums at once, kept where a result will replace them. */
static const char *sum_side_by_side(Body *body)
{
    const Kernel *kernel = body->kernel;
    int result = kernel->instructions[kernel->instruction_count - 1].operand;
    const char *sum = element(body, result, NULL);
    if (c_kernel_wants_panels(body->writer->steps.plan, kernel)) {
        const CArray *weights = &body->arrays[OPERAND_VECTOR];
        add_line(&body->before, 1, "multiply_%s(%s, %s, %d, %d, %s);",
                 strcmp(weights->type, "float") == 0 ? "float" : "int8", weights->name,
                 body->arrays[OPERAND_FACTOR].name, kernel->extent[AXIS_DEPTH],
                 kernel->extent[AXIS_INNER], body->arrays[result].name);
        return sum;
    }
    add_line(&body->before, 1, "%s", loop(body, AXIS_INNER));
    add_line(&body->before, 2, "%s = 0;", sum);
    add_line(&body->before, 1, "%s {", loop(body, AXIS_DEPTH));
    if (kernel->kind == KERNEL_GATHER)
        add_line(&body->before, 2, "const int entry = %s;", gather_entry(body));
    add_line(&body->before, 2, "%s", loop(body, AXIS_INNER));
    add_to_total(&body->before, 3, sum, kernel->kind, head_term(body, "entry"));
    add_line(&body->before, 1, "}");
    return sum;
}

static const char *sum_in_turn(Body *body)
{
    const char *name = body->kernel->kind == KERNEL_MAX ? "most" : "sum";
    declare_total(body, &body->within, body->indent, name, body->kernel->kind);
    add_line(&body->within, body->indent, "%s", loop(body, AXIS_DEPTH));
    add_to_total(&body->within, body->indent + 1, name, body->kernel->kind,
                 head_term(body, gather_entry(body)));
    return name;
}

static void add_head(Body *body)
{
    const Kernel *kernel = body->kernel;
    Arena *arena = body->writer->arena;
    bool is_one_line = kernel->extent[AXIS_OUTER] == 1 && kernel->extent[AXIS_INNER] > 1 &&
                       kernel->kind != KERNEL_MAX;
    bool at_once = is_one_line || c_kernel_wants_panels(body->writer->steps.plan, kernel);
    body->head = expression_new(arena, at_once ? sum_side_by_side(body) : sum_in_turn(body),
                                BINDS_WHOLLY, false);
}

static const Expression *in_variable(Body *body, const Expression *value)
{
    Arena *arena = body->writer->arena;
    if (value->opposite && !value->opposite->opposite && strlen(value->text) < LONGEST_NESTED / 3)
        return value;
    const char *name = string_format(arena, "t%d", ++body->variables);
    add_line(&body->within, body->indent, "const %s %s = %s;",
             value->is_truth ? "int" : c_type(body->kernel->type), name, value->text);
    return expression_new(arena, name, BINDS_WHOLLY, value->is_truth);
}

/* The value as a number of the type of the operand that it is stored in. */
static const char *stored(const Body *body, int operand, const Expression *value)
{
    Arena *arena = body->writer->arena;
    ElementType type = body->kernel->operands[operand].type;
    if (type == body->kernel->type || (value->is_truth && !value->equals_tested))
        return as_number((Arithmetic){arena, type}, value)->text;
    return string_format(arena, "(%s)%s", c_type(type),
                         expression_text(arena, as_number(body->arithmetic, value), BINDS_PREFIX));
}

/* A result that is the sum or the largest of a value over all the points. */
static void add_total(Body *body, int operand, const Expression *value)
{
    Arena *arena = body->writer->arena;
    KernelKind head = body->totals[operand];
    bool is_truth = head == KERNEL_MAX && could_be_truth(value);
    const char *name =
        string_format(arena, "%s%d", is_truth ? "any" : "total", ++body->total_count);
    if (is_truth) {
        add_line(&body->before, 1, "int %s = 0;", name);
        add_line(&body->within, body->indent, "%s |= %s;", name, as_truth(arena, value)->text);
    } else {
        value = as_number(body->arithmetic, value);
        if (head == KERNEL_MAX && value->binding < BINDS_WHOLLY)
            value = in_variable(body, value);
        declare_total(body, &body->before, 1, name, head);
        add_to_total(&body->within, body->indent, name, head, value->text);
    }
    add_line(&body->after, 1, "%s = %s;", element(body, operand, NULL),
             stored(body, operand, expression_new(arena, name, BINDS_WHOLLY, is_truth)));
}

/* The last store may replace a sum in memory, which is why the others come before it. */
static void store(Body *body, int operand, const Expression *value)
{
    if (!could_be_truth(value) || body->totals[operand] == KERNEL_SUM)
        body->writer->holds_numbers[body->kernel->operands[operand].buffer] = true;
    const char *target = element(body, operand, NULL);
    if (body->totals[operand] != KERNEL_MAP)
        add_total(body, operand, value);
    else if (strcmp(target, value->text) != 0)
        add_line(&body->within, body->indent, "%s = %s;", target, stored(body, operand, value));
}

static const Expression *value_of(Body *body, const Instruction *instruction)
{
    const Expression *args[3];
    for (int k = 0; k < 3; k++)
        args[k] = body->values[instruction->args[k]];
    int operand = instruction->operand;
    switch (instruction->kind) {
    case DO_NUMBER:
        return expression_literal(body->arithmetic, instruction->number);
    case DO_REDUCTION:
        return body->head;
    case DO_LOAD:
        return body->writer->holds_numbers[body->kernel->operands[operand].buffer]
                   ? load(body, operand, NULL)
                   : expression_flag(body->writer->arena, load(body, operand, NULL));
    case DO_LOOKUP:
        return load(body, operand, position(body, operand, args[0]));
    case DO_MAP:
        return expression_map(body->arithmetic, instruction->op, args);
    case DO_STORE:
        store(body, operand, args[0]);
        break;
    case DO_RANDOM:
        assert(false);
    }
    return NULL;
}

/* `x == x` names `x` once, as `isnan(x)`, and so does `a ? a : b`, as `a || b`. */
static int *count_uses(Arena *arena, const Kernel *kernel)
{
    int *uses = ARENA_ARRAY(arena, int, kernel->instruction_count);
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *it = &kernel->instructions[i];
        bool merges = it->kind == DO_MAP && (it->op == OP_EQUAL || it->op == OP_SELECT) &&
                      it->args[0] == it->args[1];
        for (int k = merges; k < instruction_arity(it); k++)
            uses[it->args[k]]++;
    }
    return uses;
}

static void add_instructions(Body *body)
{
    for (int i = 0; i < body->kernel->instruction_count; i++) {
        const Instruction *instruction = &body->kernel->instructions[i];
        const Expression *value = value_of(body, instruction);
        bool is_computed = instruction->kind == DO_MAP || instruction->kind == DO_LOOKUP;
        bool is_last = i + 1 < body->kernel->instruction_count && instruction[1].kind == DO_STORE;
        if (value && is_computed &&
            (body->uses[i] > 1 || (strlen(value->text) > LONGEST_NESTED && !is_last)))
            value = in_variable(body, value);
        body->values[i] = value;
    }
}

static void add_loops(const Body *body, Text *out)
{
    const char *statements = text_string(&body->within);
    bool needs_braces = strchr(statements, '\n')[1] != 0;
    int indent = 0;
    for (Axis axis = AXIS_OUTER; axis <= AXIS_INNER; axis++) {
        if (body->kernel->extent[axis] == 1)
            continue;
        indent++;
        add_line(out, indent, "%s%s", loop(body, axis),
                 needs_braces && indent + 1 == body->indent ? " {" : "");
    }
    text_add(out, statements);
    if (needs_braces && indent > 0)
        add_line(out, indent, "}");
}

const char *c_kernel_body(CWriter *writer, int index, const CArray *arrays)
{
    Arena *arena = writer->arena;
    const Kernel *kernel = &writer->steps.plan->kernels[index];
    Body body = {writer,
                 kernel,
                 writer->steps.totals[index],
                 arrays,
                 {arena, kernel->type},
                 .values = ARENA_ARRAY(arena, const Expression *, kernel->instruction_count),
                 .uses = count_uses(arena, kernel),
                 .before = {.arena = arena},
                 .within = {.arena = arena},
                 .after = {.arena = arena},
                 .indent = 1 + (kernel->extent[AXIS_OUTER] > 1) + (kernel->extent[AXIS_INNER] > 1)};
    if (kernel->kind != KERNEL_MAP)
        add_head(&body);
    add_instructions(&body);

    if (body.within.length > 0)
        add_loops(&body, &body.before);
    text_add(&body.before, text_string(&body.after));
    return text_string(&body.before);
}
