/* The loops are over j, i and k, for the outer, inner and depth axes.  A value gets a variable if
 * it is used twice or has grown long; the rest nest in expressions. */
#include "tools/export/c/kernel.h"

#include <assert.h>
#include <math.h>

#include "tools/export/c/expression.h"

enum { LONGEST_NESTED = 44 };

typedef struct {
    CKernels *kernels;
    Arena *arena;
    const Kernel *kernel;
    CType type;
    const KernelKind *reductions; /* by operand */
    const CArray *arrays;         /* the same */
    const CExpr *reduced;         /* the result of the kernel's own reduction */
    const CExpr **values;         /* by instruction */
    int variable_count, total_count;

    CLines before, within, after; /* the loops */
    int indent;                   /* within them */
} CBody;

PRINTF_LIKE(3, 4) static void add_line(CLines *out, int indent, const char *format, ...)
{
    const char *line;
    FORMAT_ARGUMENTS(line, out->text.arena, format);
    text_addf(&out->text, "%*s%s\n", 4 * indent, "", line);
    out->count++;
}

static void add_lines(CLines *out, const CLines *lines)
{
    text_add(&out->text, text_string(&lines->text));
    out->count += lines->count;
}

static void add_loop(const CBody *body, CLines *out, int indent, Axis axis, bool with_brace)
{
    char index = "jik"[axis];
    add_line(out, indent, "for (int %c = 0; %c < %d; %c++)%s", index, index,
             body->kernel->extent[axis], index, with_brace ? " {" : "");
}

static void add_term(Text *index, const char *variable, size_t stride)
{
    if (stride > 0)
        text_addf(index, "%s%s", index->length ? " + " : "", variable);
    if (stride > 1)
        text_addf(index, " * %zu", stride);
}

/* An operand's element at the loops' point.  `depth` may be NULL. */
static const char *element(const CBody *body, int operand, const char *depth)
{
    const size_t *stride = body->kernel->operands[operand].stride;
    const CArray *array = &body->arrays[operand];
    Text index = {.arena = body->arena};
    if (depth)
        add_term(&index, depth, stride[AXIS_DEPTH]);
    if (body->kernel->extent[AXIS_OUTER] > 1)
        add_term(&index, "j", stride[AXIS_OUTER]);
    if (body->kernel->extent[AXIS_INNER] > 1)
        add_term(&index, "i", stride[AXIS_INNER]);
    if (array->offset > 0 || index.length == 0)
        text_addf(&index, "%s%zu", index.length ? " + " : "", array->offset);
    return string_format(body->arena, "%s[%s]", array->name, text_string(&index));
}

/* The same in the kernel's type. */
static const CExpr *load(const CBody *body, int operand, const char *depth)
{
    const char *text = element(body, operand, depth);
    return c_as_number(c_variable(body->arena, body->arrays[operand].type, text, false),
                       body->type);
}

static const char *position(const CBody *body, int operand, const CExpr *index)
{
    body->kernels->needs_position[body->type] = true;
    return string_format(body->arena, "position_%s(%s, %d)", c_types[body->type].name,
                         c_as_number(index, body->type)->text,
                         body->kernel->operands[operand].entries);
}

static void declare_total(const CBody *body, CLines *out, int indent, const char *name,
                          KernelKind kind)
{
    add_line(out, indent, "%s %s = %s;", c_types[body->type].name, name,
             c_number(body->arena, kind == KERNEL_MAX ? -INFINITY : 0, body->type));
}

static void accumulate(CLines *out, int indent, const char *name, KernelKind kind, const char *term)
{
    if (kind == KERNEL_MAX)
        add_line(out, indent, "%s = %s < %s ? %s : %s;", name, name, term, term, name);
    else
        add_line(out, indent, "%s += %s;", name, term);
}

/* What the reduction takes in at one depth; a gather reads at `entry` instead. */
static const char *reduction_term(const CBody *body, const char *entry)
{
    KernelKind kind = body->kernel->kind;
    assert(kind >= KERNEL_PRODUCT && kind <= KERNEL_GATHER);
    const char *term = load(body, OPERAND_VECTOR, kind == KERNEL_GATHER ? entry : "k")->text;
    if (kind == KERNEL_SUM || kind == KERNEL_MAX)
        return term;
    return string_format(body->arena, "%s * %s", term, load(body, OPERAND_FACTOR, "k")->text);
}

static const char *gather_entry(const CBody *body)
{
    return body->kernel->kind == KERNEL_GATHER
               ? position(body, OPERAND_VECTOR, load(body, OPERAND_INDEX, "k"))
               : NULL;
}

/* Write the kernel's reduction, and return where its result is.  Sums that can be made side by side
 * come before the loops, and are kept where the last result will replace them. */
static const char *add_reduction(CBody *body)
{
    const Kernel *kernel = body->kernel;
    int result = kernel->instructions[kernel->instruction_count - 1].operand;
    const char *sum = element(body, result, NULL);
    if (c_wants_panels(body->kernels->plan->plan, kernel)) {
        const CArray *weights = &body->arrays[OPERAND_VECTOR];
        add_line(&body->before, 1, "multiply_%s(%s, %s, %d, %d, %s);",
                 weights->type == C_INT8 ? "int8" : "float", weights->name,
                 body->arrays[OPERAND_FACTOR].name, kernel->extent[AXIS_DEPTH],
                 kernel->extent[AXIS_INNER], body->arrays[result].name);
    } else if (kernel->extent[AXIS_OUTER] == 1 && kernel->extent[AXIS_INNER] > 1 &&
               kernel->kind != KERNEL_MAX) {
        add_loop(body, &body->before, 1, AXIS_INNER, false);
        add_line(&body->before, 2, "%s = 0;", sum);
        add_loop(body, &body->before, 1, AXIS_DEPTH, true);
        if (kernel->kind == KERNEL_GATHER)
            add_line(&body->before, 2, "const int entry = %s;", gather_entry(body));
        add_loop(body, &body->before, 2, AXIS_INNER, false);
        accumulate(&body->before, 3, sum, kernel->kind, reduction_term(body, "entry"));
        add_line(&body->before, 1, "}");
    } else {
        sum = kernel->kind == KERNEL_MAX ? "most" : "sum";
        declare_total(body, &body->within, body->indent, sum, kernel->kind);
        add_loop(body, &body->within, body->indent, AXIS_DEPTH, false);
        accumulate(&body->within, body->indent + 1, sum, kernel->kind,
                   reduction_term(body, gather_entry(body)));
    }
    return sum;
}

static const CExpr *in_variable(CBody *body, const CExpr *value)
{
    if (value->opposite && !value->opposite->opposite && strlen(value->text) < LONGEST_NESTED / 3)
        return value;
    const char *name = string_format(body->arena, "t%d", ++body->variable_count);
    add_line(&body->within, body->indent, "const %s %s = %s;",
             value->is_boolean ? "int" : c_types[body->type].name, name, value->text);
    return c_variable(body->arena, body->type, name, value->is_boolean);
}

/* A variable that ends as the sum or the largest of a value over all the points. */
static const CExpr *total_of(CBody *body, KernelKind kind, const CExpr *value)
{
    bool is_boolean = kind == KERNEL_MAX && c_could_be_boolean(value);
    const char *name =
        string_format(body->arena, "%s%d", is_boolean ? "any" : "total", ++body->total_count);
    if (is_boolean) {
        add_line(&body->before, 1, "int %s = 0;", name);
        add_line(&body->within, body->indent, "%s |= %s;", name, c_as_boolean(value)->text);
    } else if (kind == KERNEL_MAX && value->as_int) {
        /* Compilers will reorder a maximum of integers, and so give it vectors. */
        add_line(&body->before, 1, "int %s = -32767;", name);
        const char *term = string_format(body->arena, "t%d", ++body->variable_count);
        add_line(&body->within, body->indent, "const int %s = %s;", term, value->as_int);
        accumulate(&body->within, body->indent, name, kind, term);
        return c_as_number(c_variable(body->arena, C_INT16, name, false), body->type);
    } else {
        value = c_as_number(value, body->type);
        if (kind == KERNEL_MAX && value->precedence < C_PRIMARY)
            value = in_variable(body, value);
        declare_total(body, &body->before, 1, name, kind);
        accumulate(&body->within, body->indent, name, kind, value->text);
    }
    return c_variable(body->arena, body->type, name, is_boolean);
}

/* The last store may replace a sum in memory, which is why the others come before it. */
static void store(CBody *body, int operand, const CExpr *value)
{
    KernelKind kind = body->reductions[operand];
    if (!c_could_be_boolean(value) || kind == KERNEL_SUM)
        body->kernels->holds_numbers[body->kernel->operands[operand].buffer] = true;
    const char *target = element(body, operand, NULL);
    CType type = c_type(body->kernel->operands[operand].type);
    if (kind != KERNEL_MAP)
        add_line(&body->after, 1, "%s = %s;", target,
                 c_as_number(total_of(body, kind, value), type)->text);
    else if (strcmp(target, value->text) != 0)
        add_line(&body->within, body->indent, "%s = %s;", target, c_as_number(value, type)->text);
}

/* A position that comes straight from a table of sound ones needs no check. */
static const char *lookup_position(const CBody *body, const Instruction *lookup)
{
    const Instruction *source = &body->kernel->instructions[lookup->args[0]];
    const CExpr *index = body->values[lookup->args[0]];
    const Operand *operands = body->kernel->operands;
    bool is_sound =
        source->kind == DO_LOAD && index->as_int &&
        c_holds_positions(&body->kernels->plan->plan->buffers[operands[source->operand].buffer],
                          operands[lookup->operand].entries);
    return is_sound ? index->as_int : position(body, lookup->operand, index);
}

/* The function that an operation calls, if it is no operator. */
static const char *function_for(const CBody *body, Op op)
{
    op = op == OP_SIGMOID ? OP_EXP : op;
    bool is_float = body->type == C_FLOAT;
    for (size_t i = 0; i < COUNT_OF(c_written_out); i++) {
        if (op == c_written_out[i] && is_float && kernel_points(body->kernel) > 1) {
            body->kernels->needs_function[i] = true;
            return string_format(body->arena, "%s_float", op_info[op].name);
        }
    }
    return string_format(body->arena, "%s%s", op == OP_ABS ? "fabs" : op_info[op].name,
                         is_float ? "f" : "");
}

static const CExpr *value_of(CBody *body, const Instruction *instruction)
{
    const CExpr *args[3];
    for (int k = 0; k < 3; k++)
        args[k] = body->values[instruction->args[k]];
    int operand = instruction->operand;
    switch (instruction->kind) {
    case DO_NUMBER:
        return c_literal(body->arena, body->type, instruction->number);
    case DO_REDUCTION:
        return body->reduced;
    case DO_LOAD:
        return body->kernels->holds_numbers[body->kernel->operands[operand].buffer]
                   ? load(body, operand, NULL)
                   : c_flag(load(body, operand, NULL));
    case DO_LOOKUP:
        return load(body, operand, lookup_position(body, instruction));
    case DO_MAP:
        return c_operation(instruction->op, args, function_for(body, instruction->op));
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

static void add_instructions(CBody *body)
{
    const int *uses = count_uses(body->arena, body->kernel);
    for (int i = 0; i < body->kernel->instruction_count; i++) {
        const Instruction *instruction = &body->kernel->instructions[i];
        const CExpr *value = value_of(body, instruction);
        bool is_computed = instruction->kind == DO_MAP || instruction->kind == DO_LOOKUP;
        bool is_last = i + 1 < body->kernel->instruction_count && instruction[1].kind == DO_STORE;
        if (value && is_computed &&
            (uses[i] > 1 || (strlen(value->text) > LONGEST_NESTED && !is_last)))
            value = in_variable(body, value);
        body->values[i] = value;
    }
}

static void add_loops(const CBody *body, CLines *out)
{
    bool needs_braces = body->within.count > 1;
    int indent = 0;
    for (Axis axis = AXIS_OUTER; axis <= AXIS_INNER; axis++) {
        if (body->kernel->extent[axis] == 1)
            continue;
        indent++;
        add_loop(body, out, indent, axis, needs_braces && indent + 1 == body->indent);
    }
    add_lines(out, &body->within);
    if (needs_braces && indent > 0)
        add_line(out, indent, "}");
}

CLines c_kernel_body(CKernels *kernels, int index, const CArray *arrays)
{
    Arena *arena = kernels->arena;
    const Kernel *kernel = &kernels->plan->plan->kernels[index];
    CBody body = {
        kernels,         arena, kernel, c_type(kernel->type), kernels->plan->reductions[index],
        .arrays = arrays};
    body.values = ARENA_ARRAY(arena, const CExpr *, kernel->instruction_count);
    body.before = body.within = body.after = (CLines){.text.arena = arena};
    body.indent = 1 + (kernel->extent[AXIS_OUTER] > 1) + (kernel->extent[AXIS_INNER] > 1);
    if (kernel->kind != KERNEL_MAP)
        body.reduced = c_variable(arena, body.type, add_reduction(&body), false);
    add_instructions(&body);

    if (body.within.count > 0)
        add_loops(&body, &body.before);
    add_lines(&body.before, &body.after);
    return body.before;
}
