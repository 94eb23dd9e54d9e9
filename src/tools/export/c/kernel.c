/* The loops are over j, i and k, for the outer, inner and depth axes.  A value gets a variable if
 * it is used twice or has grown long; the rest nest in expressions. */
#include "tools/export/c/kernel.h"

#include <assert.h>
#include <math.h>

#include "tools/export/c/expression.h"

enum { LONGEST_NESTED = 48 };

typedef struct {
    CHelpers *helpers;
    Arena *arena;
    const CPlan *plan;
    const Kernel *kernel;
    CType type;
    const KernelKind *reductions; /* by operand */
    const CArray *arrays;         /* the same */
    const CRange *ranges;         /* by instruction */
    const CExpr **values;         /* the same */
    const CExpr *reduced;         /* the result of the kernel's own reduction */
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

static void open_loop(const CBody *body, CLines *out, int indent, Axis axis)
{
    char index = "jik"[axis];
    add_line(out, indent, "for (int %c = 0; %c < %d; %c++) {", index, index,
             body->kernel->extent[axis], index);
}

/* Closes the loops that were opened from one indent down to another. */
static void close_loops(CLines *out, int innermost, int outermost)
{
    for (int indent = innermost; indent >= outermost; indent--)
        add_line(out, indent, "}");
}

/* The name of a helper for this type, which the templates list under `list`. */
static const char *helper(const CBody *body, const char *list, CType type)
{
    const char *name = string_format(body->arena, "%s_%s", list, c_types[type].name);
    size_t count = dictionary_count(body->helpers->names);
    if (dictionary_add(body->helpers->names, cell_text(name)) == count) {
        TemplateValues *item = template_add_item(body->helpers->values, list);
        template_set(item, "type", c_types[type].name);
        template_set(item, "f", type == C_FLOAT ? "f" : "");
        template_set(item, "zero", c_number(body->arena, 0, type));
    }
    return name;
}

/* An operand's element at the loops' point.  `depth` may be NULL. */
static const char *element(const CBody *body, int operand, const char *depth)
{
    const size_t *stride = body->kernel->operands[operand].stride;
    const CArray *array = &body->arrays[operand];
    const struct {
        const char *variable;
        size_t stride;
    } terms[] = {{depth, depth ? stride[AXIS_DEPTH] : 0},
                 {"j", body->kernel->extent[AXIS_OUTER] > 1 ? stride[AXIS_OUTER] : 0},
                 {"i", body->kernel->extent[AXIS_INNER] > 1 ? stride[AXIS_INNER] : 0}};
    int count = array->offset > 0;
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        count += terms[i].stride > 0;

    Text index = {.arena = body->arena};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        const char *plus = index.length ? " + " : "";
        if (terms[i].stride == 1)
            text_addf(&index, "%s%s", plus, terms[i].variable);
        else if (terms[i].stride > 1)
            text_addf(&index, count > 1 ? "%s(%s * %zu)" : "%s%s * %zu", plus, terms[i].variable,
                      terms[i].stride);
    }
    if (array->offset > 0 || index.length == 0)
        text_addf(&index, "%s%zu", index.length ? " + " : "", array->offset);
    return string_format(body->arena, "%s[%s]", array->name, text_string(&index));
}

static CRange operand_range(const CBody *body, int operand)
{
    return body->plan->ranges.of_buffer[body->kernel->operands[operand].buffer];
}

/* The same in the kernel's type. */
static const CExpr *load(const CBody *body, int operand, const char *depth)
{
    const CArray *array = &body->arrays[operand];
    const char *text = element(body, operand, depth);
    if (array->is_constant)
        text = string_format(body->arena, "ROM(%s)", text);
    const CExpr *value = c_as_number(c_variable(body->arena, array->type, text, false), body->type);
    if (array->nan_code == 0)
        return value;
    text = string_format(body->arena, "%s(%s, %s)", helper(body, "nan_if", body->type), value->text,
                         c_number(body->arena, array->nan_code, body->type));
    return c_variable(body->arena, body->type, text, false);
}

/* An index into the operand's entries.  It is clamped unless its range shows that to be needless.
 */
static const char *position(const CBody *body, int operand, const CExpr *index, CRange range)
{
    int entries = body->kernel->operands[operand].entries;
    CType type = range.is_integer ? C_INT : body->type;
    index = c_as_number(index, type);
    if (range.is_integer && range.low >= 0 && range.high < entries)
        return body->kernel->operands[operand].stride[AXIS_DEPTH] == 1 && index->precedence == C_SUM
                   ? index->text
                   : c_operand(index);
    return string_format(body->arena, "%s(%s, %d)", helper(body, "index_from", type), index->text,
                         entries);
}

static const CExpr *declare(const CBody *body, CLines *out, int indent, const char *qualifier,
                            const char *name, const CExpr *value)
{
    CType type = value->type < C_INT ? C_INT : value->type;
    add_line(out, indent, "%s%s %s = %s;", qualifier,
             value->is_boolean ? "bool" : c_types[type].name, name, value->text);
    return value->is_boolean ? c_variable(body->arena, body->type, name, true)
                             : c_as_number(c_variable(body->arena, type, name, false), body->type);
}

/* A variable for a sum, or for the largest of values in that range. */
static const CExpr *declare_total(const CBody *body, CLines *out, int indent, const char *name,
                                  KernelKind kind, CRange range)
{
    const CExpr *start = kind != KERNEL_MAX ? c_literal(body->arena, body->type, 0)
                         : range.is_integer ? c_literal(body->arena, C_INT, range.low)
                                            : c_literal(body->arena, body->type, -INFINITY);
    return declare(body, out, indent, "", name, start);
}

static void accumulate(CLines *out, int indent, const char *name, KernelKind kind, const char *term)
{
    if (kind == KERNEL_MAX)
        add_line(out, indent, "%s = (%s < %s) ? %s : %s;", name, name, term, term, name);
    else
        add_line(out, indent, "%s += %s;", name, term);
}

/* Starts one turn of the loop over the depth, and returns what the reduction takes in.  If the turn
 * has a loop of its own, what does not change in that is loaded first. */
static const char *reduction_term(const CBody *body, CLines *out, int indent, bool has_loop)
{
    KernelKind kind = body->kernel->kind;
    const char *depth = "k";
    if (kind == KERNEL_GATHER) {
        add_line(out, indent, "const int entry = %s;",
                 position(body, OPERAND_VECTOR, load(body, OPERAND_INDEX, "k"),
                          operand_range(body, OPERAND_INDEX)));
        depth = "entry";
    }
    const CExpr *term = load(body, OPERAND_VECTOR, depth);
    if (kind == KERNEL_MAX && operand_range(body, OPERAND_VECTOR).is_integer)
        return c_as_number(term, C_INT)->text;
    if (kind == KERNEL_SUM || kind == KERNEL_MAX)
        return term->text;
    const CExpr *factor = load(body, OPERAND_FACTOR, "k");
    if (has_loop)
        factor = declare(body, out, indent, "const ", "factor", factor);
    return string_format(body->arena, "%s * %s", term->text, factor->text);
}

/* Write the kernel's reduction, and return its result.  Sums that can be made side by side come
 * before the loops, and are kept where the last result will replace them. */
static const CExpr *add_reduction(CBody *body)
{
    const Kernel *kernel = body->kernel;
    assert(kernel->kind >= KERNEL_PRODUCT && kernel->kind <= KERNEL_GATHER);
    int result = kernel->instructions[kernel->instruction_count - 1].operand;
    const char *sum = element(body, result, NULL);
    CLines *out = &body->before;
    if (c_is_layer(body->plan, kernel)) {
        const CArray *weights = &body->arrays[OPERAND_VECTOR];
        add_line(out, 1, "multiply_%s(%s, %s, %d, %d, %s);",
                 weights->type == C_INT8 ? "int8" : "float", weights->name,
                 body->arrays[OPERAND_FACTOR].name, kernel->extent[AXIS_DEPTH],
                 kernel->extent[AXIS_INNER], body->arrays[result].name);
        return c_variable(body->arena, body->type, sum, false);
    }
    if (kernel->extent[AXIS_OUTER] == 1 && kernel->extent[AXIS_INNER] > 1 &&
        kernel->kind != KERNEL_MAX && !c_is_state(body->plan, &kernel->operands[result])) {
        open_loop(body, out, 1, AXIS_INNER);
        add_line(out, 2, "%s = %s;", sum, c_number(body->arena, 0, body->type));
        close_loops(out, 1, 1);
        open_loop(body, out, 1, AXIS_DEPTH);
        const char *term = reduction_term(body, out, 2, true);
        open_loop(body, out, 2, AXIS_INNER);
        accumulate(out, 3, sum, kernel->kind, term);
        close_loops(out, 2, 1);
        return c_variable(body->arena, body->type, sum, false);
    }
    out = &body->within;
    sum = kernel->kind == KERNEL_MAX ? "largest" : "sum";
    const CExpr *total = declare_total(body, out, body->indent, sum, kernel->kind,
                                       operand_range(body, OPERAND_VECTOR));
    open_loop(body, out, body->indent, AXIS_DEPTH);
    accumulate(out, body->indent + 1, sum, kernel->kind,
               reduction_term(body, out, body->indent + 1, false));
    close_loops(out, body->indent, body->indent);
    return total;
}

static const CExpr *in_variable(CBody *body, const CExpr *value)
{
    if (value->number ||
        (value->opposite && !value->opposite->opposite && strlen(value->text) < LONGEST_NESTED / 3))
        return value;
    return declare(body, &body->within, body->indent, "const ",
                   string_format(body->arena, "t%d", ++body->variable_count),
                   value->integer ? value->integer : value);
}

/* A variable that ends as the sum or the largest of a value over all the points.  Compilers will
 * reorder a maximum of integers, or of bits, and so give it vectors. */
static const CExpr *total_of(CBody *body, KernelKind kind, const CExpr *value, CRange range)
{
    bool is_flag = kind == KERNEL_MAX && c_could_be_boolean(value);
    const char *word = is_flag ? "any" : kind == KERNEL_MAX ? "largest" : "sum";
    const char *name = string_format(body->arena, "%s%d", word, ++body->total_count);
    if (is_flag) {
        const CExpr *flag = c_as_boolean(value);
        add_line(&body->before, 1, "unsigned int %s = 0U;", name);
        add_line(&body->within, body->indent, "%s |= %s ? 1U : 0U;", name, c_operand(flag));
        CExpr any = {body->arena, body->type, string_format(body->arena, "%s != 0U", name),
                     C_COMPARISON, .is_boolean = true};
        return ARENA_COPY(body->arena, CExpr, &any, 1);
    }
    CType type = kind == KERNEL_MAX && range.is_integer ? C_INT : body->type;
    if (kind == KERNEL_MAX && c_as_number(value, type)->precedence < C_PRIMARY)
        value = in_variable(body, value);
    accumulate(&body->within, body->indent, name, kind, c_as_number(value, type)->text);
    return declare_total(body, &body->before, 1, name, kind, range);
}

static const char *stored_text(const CBody *body, const CExpr *value, CType type)
{
    if (type != C_INT16 || !value->is_boolean || value->equals_tested)
        return c_as_number(value, type)->text;
    return string_format(body->arena, "%s(%s)", helper(body, "as", type), value->text);
}

/* The last store may replace a sum in memory, which is why the others come before it. */
static void store(CBody *body, int operand, const CExpr *value, CRange range)
{
    KernelKind kind = body->reductions[operand];
    const char *target = element(body, operand, NULL);
    CType type = body->arrays[operand].type;
    if (kind != KERNEL_MAP) {
        add_line(&body->after, 1, "%s = %s;", target,
                 stored_text(body, total_of(body, kind, value, range), type));
        return;
    }
    /* A cast of a whole formula could be taken for the type that it is computed in. */
    bool converts = type < C_FLOAT ? !range.is_integer : type > body->type;
    if (converts && !value->is_boolean && value->precedence < C_UNARY)
        value = in_variable(body, value);
    if (strcmp(target, value->text) != 0)
        add_line(&body->within, body->indent, "%s = %s;", target, stored_text(body, value, type));
}

/* The function that an operation calls, if it is no operator. */
static const char *function_for(const CBody *body, Op op)
{
    /* Loops over floats have their own forms of some, and some are not in every C library. */
    static const struct {
        Op op;
        const char *name;
        bool is_for_vectors;
    } own[] = {{OP_EXP, "exp", true},
               {OP_SIGMOID, "exp", true},
               {OP_SIN, "sin", true},
               {OP_TANH, "tanh", true},
               {OP_EXPM1, "exp_minus_one", false},
               {OP_LOG1P, "log_one_plus", false},
               {OP_ERF, "error_function", false}};
    bool is_float = body->type == C_FLOAT;
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (op == own[i].op &&
            (!own[i].is_for_vectors || (is_float && kernel_points(body->kernel) > 1)))
            return helper(body, own[i].name, body->type);
    const char *name = op == OP_ABS ? "fabs" : op == OP_SIGMOID ? "exp" : op_info[op].name;
    return string_format(body->arena, "%s%s", name, is_float ? "f" : "");
}

static const CExpr *value_of(CBody *body, int index)
{
    const Instruction *instruction = &body->kernel->instructions[index];
    const CExpr *args[3];
    for (int k = 0; k < 3; k++)
        args[k] = body->values[instruction->args[k]];
    int operand = instruction->operand;
    CRange range = body->ranges[index];
    switch (instruction->kind) {
    case DO_NUMBER:
        return c_literal(body->arena, body->type, instruction->number);
    case DO_REDUCTION:
        return body->reduced;
    case DO_LOAD:
        return c_range_is_flag(range) ? c_flag(load(body, operand, NULL))
                                      : load(body, operand, NULL);
    case DO_LOOKUP:
        return load(body, operand,
                    position(body, operand, args[0], body->ranges[instruction->args[0]]));
    case DO_MAP:
        return c_operation(instruction->op, args, function_for(body, instruction->op),
                           range.is_integer);
    case DO_STORE:
        store(body, operand, args[0], range);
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

/* Each new value of the state is worked out before any old one is replaced. */
static void hold_new_state(CBody *body, int first_store)
{
    const Kernel *kernel = body->kernel;
    if (!c_writes_state(body->plan, kernel) || first_store + 1 == kernel->instruction_count)
        return;
    for (int i = first_store; i < kernel->instruction_count; i++) {
        const CExpr **value = &body->values[kernel->instructions[i].args[0]];
        if (strpbrk((*value)->text, "[ "))
            *value = in_variable(body, *value);
    }
}

static void add_instructions(CBody *body)
{
    const int *uses = count_uses(body->arena, body->kernel);
    for (int i = 0; i < body->kernel->instruction_count; i++) {
        const Instruction *instruction = &body->kernel->instructions[i];
        if (instruction->kind == DO_STORE && instruction[-1].kind != DO_STORE)
            hold_new_state(body, i);
        const CExpr *value = value_of(body, i);
        bool is_computed = instruction->kind == DO_MAP || instruction->kind == DO_LOOKUP;
        bool is_last = i + 1 < body->kernel->instruction_count && instruction[1].kind == DO_STORE;
        if (value && is_computed &&
            (uses[i] > 1 || (strlen(value->text) > LONGEST_NESTED && !is_last)))
            value = in_variable(body, value);
        body->values[i] = value;
    }
}

static void add_scatter(CBody *body)
{
    const Kernel *kernel = body->kernel;
    CLines *out = &body->before;
    assert(kernel->extent[AXIS_DEPTH] == 1);
    const PlanBuffer *target = &body->plan->plan->buffers[kernel->operands[OPERAND_TARGET].buffer];
    add_line(out, 1, "for (int i = 0; i < %zu; i++) {", buffer_elements(target));
    add_line(out, 2, "%s[i] = %s;", body->arrays[OPERAND_TARGET].name,
             c_number(body->arena, 0, body->type));
    close_loops(out, 1, 1);
    const char *entry = position(body, OPERAND_TARGET, load(body, OPERAND_INDEX, NULL),
                                 operand_range(body, OPERAND_INDEX));
    add_line(&body->within, body->indent, "%s += %s * %s;", element(body, OPERAND_TARGET, entry),
             load(body, OPERAND_VECTOR, NULL)->text, load(body, OPERAND_FACTOR, NULL)->text);
}

static void add_loops(const CBody *body, CLines *out)
{
    int indent = 0;
    for (Axis axis = AXIS_OUTER; axis <= AXIS_INNER; axis++)
        if (body->kernel->extent[axis] > 1)
            open_loop(body, out, ++indent, axis);
    add_lines(out, &body->within);
    close_loops(out, indent, 1);
}

CLines c_kernel_body(CHelpers *helpers, const CPlan *plan, int index, const CArray *arrays)
{
    Arena *arena = helpers->values->arena;
    const Kernel *kernel = &plan->plan->kernels[index];
    CBody body = {helpers,
                  arena,
                  plan,
                  kernel,
                  c_type(kernel->type),
                  plan->reductions[index],
                  arrays,
                  plan->ranges.of_instruction[index],
                  .values = ARENA_ARRAY(arena, const CExpr *, kernel->instruction_count)};
    body.before = body.within = body.after = (CLines){.text.arena = arena};
    body.indent = 1 + (kernel->extent[AXIS_OUTER] > 1) + (kernel->extent[AXIS_INNER] > 1);
    if (kernel->kind == KERNEL_SCATTER)
        add_scatter(&body);
    else if (kernel->kind != KERNEL_MAP)
        body.reduced = add_reduction(&body);
    add_instructions(&body);

    if (body.within.count > 0)
        add_loops(&body, &body.before);
    add_lines(&body.before, &body.after);
    return body.before;
}
