#include "tools/export/c/integer.h"

#include <inttypes.h>
#include <string.h>

#include "core/integer/layout.h"

static const char *const flag_names[] = {"invalid", "imputed", "out_of_range", "unseen_level"};

/* Each is the comment of a step, after what it is for. */
static const char *const op_phrases[INTEGER_OP_COUNT] = {
    [INTEGER_DENSE] = "weighted sums",
    [INTEGER_TOTAL] = "a sum",
    [INTEGER_LARGEST] = "a maximum",
    [INTEGER_ARGMAX] = "the position of the largest",
    [INTEGER_SOFTMAX] = "probabilities",
    [INTEGER_SCALE] = "a straight line, flat beyond its ends",
    [INTEGER_MATCH] = "one value within a range, and another outside it",
    [INTEGER_LOOKUP] = "an entry of a table",
    [INTEGER_TABLE] = "a function, interpolated from a table",
    [INTEGER_SINE] = "a sine, with 32768 to a turn",
    [INTEGER_CURVE] = "a function, interpolated between knots",
    [INTEGER_WRAP] = "the place within a period",
    [INTEGER_ADD] = "a sum",
    [INTEGER_PRODUCT] = "a product",
    [INTEGER_QUOTIENT] = "a quotient",
    [INTEGER_SELECT] = "a choice",
    [INTEGER_CHECK] = "whether any value raises the status",
};

typedef struct {
    Arena *arena;
    const IntegerLayout *layout;
    const char *prefix, *missing; /* the macro for a gap */
    Dictionary *identifiers;
    TemplateValues *values;
    const char *entries; /* the name of that table */
    Text tables;
    size_t table_bytes;

    /* The part at hand */
    const char **table_names;
    const char **step_names;

    /* The step at hand */
    const IntegerStep *step;
    const StepLayout *own;
    Text body;
    int indent;
} StepWriter;

static void need(const StepWriter *it, const char *helper)
{
    template_set(it->values, string_format(it->arena, "needs_%s", helper), "");
}

static void add_line(StepWriter *it, const char *format, ...) PRINTF_LIKE(2, 3);

/* Braces at its ends set the indent. */
static void add_line(StepWriter *it, const char *format, ...)
{
    const char *line;
    FORMAT_ARGUMENTS(line, it->arena, format);
    it->indent -= *line == '}' ? 4 : 0;
    text_addf(&it->body, "%*s%s\n", it->indent, "", line);
    it->indent += line[strlen(line) - 1] == '{' ? 4 : 0;
}

static const char *literal(const StepWriter *it, int64_t value, bool is_signed)
{
    return value == INTEGER_MISSING
               ? it->missing
               : string_format(it->arena, "%" PRId64 "%s", value, is_signed ? "" : "U");
}

static const char *table_name(const StepWriter *it, const ConstantTable *table)
{
    size_t at = 0;
    while (it->layout->tables.items[at] != table)
        at++;
    return it->table_names[at];
}

static bool is_a_loop(const StepWriter *it)
{
    return it->step->operands[0].count > 1;
}

/* The item's value in that column, as `type`: "int32_t", "uint32_t" or "size_t". */
static const char *value_of(const StepWriter *it, const LoopColumn *column, const char *type)
{
    if (column->form == COLUMN_TABLE)
        return string_format(it->arena, "(%s)ROM(%s[i])", type, table_name(it, column->table));
    const char *first = literal(it, column->first, *type == 'i');
    return column->form == COLUMN_CONSTANT ? first
           : column->first                 ? string_format(it->arena, "%s + i", first)
                                           : "i";
}

static const char *arg_type(const IntegerStep *step, IntegerArg which)
{
    if (which == ARG_START || (which == ARG_SPAN && step->op == INTEGER_CURVE))
        return "size_t";
    bool is_signed =
        which == ARG_LOW || (which == ARG_BIAS && step->op == INTEGER_SCALE && !step->is_narrow);
    return is_signed ? "int32_t" : "uint32_t";
}

/* Those that are results are read only in the branch that stores them. */
static void read_args(StepWriter *it)
{
    IntegerArg end = it->step->op == INTEGER_MATCH ? ARG_BIAS : ARG_FILL;
    for (IntegerArg k = 0; k < end; k++)
        if (it->own->args[k].form == COLUMN_TABLE)
            add_line(it, "const %s %s = %s;", arg_type(it->step, k), integer_arg_names[k],
                     value_of(it, &it->own->args[k], arg_type(it->step, k)));
}

/* Needs: `read_args`. */
static const char *arg(const StepWriter *it, IntegerArg which)
{
    const LoopColumn *column = &it->own->args[which];
    return column->form == COLUMN_TABLE ? integer_arg_names[which]
                                        : value_of(it, column, arg_type(it->step, which));
}

static const char *element(const StepWriter *it, bool is_narrow, const LoopColumn *address)
{
    return string_format(it->arena, "s->%s[%s]", is_narrow ? "narrow" : "wide",
                         value_of(it, address, "size_t"));
}

static const char *operand(const StepWriter *it, int k)
{
    return string_format(it->arena, "%s%s", it->own->reads_narrow[k] ? "(int32_t)" : "",
                         element(it, it->own->reads_narrow[k], &it->own->operands[k]));
}

/* Where the step's results start, or where the item's goes. */
static const char *result(const StepWriter *it)
{
    bool counts = integer_is_loop(it->step->op) && is_a_loop(it);
    return element(
        it, it->step->is_narrow,
        &(LoopColumn){counts ? COLUMN_COUNTING : COLUMN_CONSTANT, .first = it->own->address});
}

/* Needs: a name, a call or a cast, of which C can cast the whole. */
static void store(StepWriter *it, const char *value, bool is_signed)
{
    add_line(it, "%s = %s%s;", result(it),
             it->step->is_narrow ? "(uint16_t)"
             : is_signed         ? ""
                                 : "(int32_t)",
             value);
}

/* An argument that is a result already, in the type of the results. */
static void store_arg(StepWriter *it, IntegerArg which)
{
    const LoopColumn *column = &it->own->args[which];
    add_line(it, "%s = %s;", result(it),
             value_of(it, column, it->step->is_narrow ? "uint16_t" : "int32_t"));
}

static const char *into_range(const StepWriter *it)
{
    need(it, "above");
    return string_format(it->arena, "above(x, %s, %s)", arg(it, ARG_LOW), arg(it, ARG_SPAN));
}

/* A range that lacks one integer, or has only one, takes a plain comparison. */
static const char *outside_test(const StepWriter *it)
{
    const LoopColumn *low = &it->own->args[ARG_LOW], *span = &it->own->args[ARG_SPAN];
    if (column_is(span, 0))
        return string_format(it->arena, "x != %s", arg(it, ARG_LOW));
    if (column_is(span, UINT32_MAX - 1) && low->form == COLUMN_CONSTANT && low->first > INT32_MIN)
        return string_format(it->arena, "x == %s", literal(it, low->first - 1, true));
    need(it, "is_outside");
    return string_format(it->arena, "is_outside(x, %s, %s)", arg(it, ARG_LOW), arg(it, ARG_SPAN));
}

static void write_scale(StepWriter *it)
{
    const LoopColumn *args = it->own->args;
    add_line(it, "uint32_t y = %s;", into_range(it));
    if (args[ARG_FLIP].form == COLUMN_TABLE)
        add_line(it, "y = (%s != 0U) ? (%s - y) : y;", arg(it, ARG_FLIP), arg(it, ARG_SPAN));
    else if (args[ARG_FLIP].first)
        add_line(it, "y = %s - y;", arg(it, ARG_SPAN));
    if (!column_is(&args[ARG_UP], 0))
        add_line(it, "y <<= %s;", arg(it, ARG_UP));
    if (column_is(&args[ARG_SHIFT], FRACTION_BITS)) {
        add_line(it, "y = ((y >> 16U) * %s) >> 16U;", arg(it, ARG_FACTOR));
    } else {
        need(it, "times");
        if (!column_is(&args[ARG_SHIFT], 0))
            add_line(it, "y >>= %s;", arg(it, ARG_SHIFT));
        add_line(it, "y = times(y, %s);", arg(it, ARG_FACTOR));
    }
    if (column_is(&args[ARG_BIAS], 0)) {
        store(it, "y", false);
    } else if (it->step->is_narrow) {
        add_line(it, "y += %s;", arg(it, ARG_BIAS));
        store(it, "y", false);
    } else {
        add_line(it, "%s = (int32_t)y + %s;", result(it), arg(it, ARG_BIAS));
    }
}

static void write_match(StepWriter *it)
{
    add_line(it, "if (%s) {", outside_test(it));
    store_arg(it, ARG_OTHER);
    add_line(it, "} else {");
    store_arg(it, ARG_BIAS);
    add_line(it, "}");
}

/* `y` is the place in the table. */
static void write_interpolation(StepWriter *it, const char *shift)
{
    need(it, "interpolate");
    store(it, string_format(it->arena, "interpolate(%s, y, %s)", arg(it, ARG_START), shift), false);
}

static void write_item(StepWriter *it)
{
    Arena *arena = it->arena;
    IntegerOp op = it->step->op;
    read_args(it);
    switch (op) {
    case INTEGER_SCALE:
        write_scale(it);
        break;
    case INTEGER_MATCH:
        write_match(it);
        break;
    case INTEGER_LOOKUP:
        add_line(it, "const size_t y = (size_t)%s;", into_range(it));
        store(it, string_format(arena, "ROM(%s[%s + y])", it->entries, arg(it, ARG_START)), false);
        break;
    case INTEGER_TABLE:
        add_line(it, "const uint32_t y = %s;", into_range(it));
        write_interpolation(it, arg(it, ARG_SHIFT));
        break;
    case INTEGER_SINE:
        add_line(it, "const uint32_t turned = ((uint32_t)x * %s) >> %dU;", arg(it, ARG_FACTOR),
                 32 - NARROW_BITS);
        add_line(it, "const uint32_t y = (turned + %s) & %dU;", arg(it, ARG_BIAS), NARROW_MAX);
        write_interpolation(it, literal(it, SINE_SHIFT, false));
        break;
    case INTEGER_CURVE:
        need(it, "curve");
        store(it, string_format(arena, "curve(x, %s, %s)", arg(it, ARG_START), arg(it, ARG_SPAN)),
              true);
        break;
    case INTEGER_WRAP:
        add_line(it, "uint32_t y = (uint32_t)x - (uint32_t)%s;", arg(it, ARG_LOW));
        add_line(it, "y %%= %s;", arg(it, ARG_SPAN));
        if (!column_is(&it->own->args[ARG_FACTOR], 1))
            add_line(it, "y /= %s;", arg(it, ARG_FACTOR));
        store(it, "y", false);
        break;
    case INTEGER_ADD:
        add_line(it, "const int32_t y = x + z;");
        store(it, "y", true);
        break;
    case INTEGER_SELECT:
        add_line(it, "const int32_t y = (x != 0) ? %s : %s;", operand(it, 1), operand(it, 2));
        store(it, "y", true);
        break;
    default:
        need(it, integer_ops[op].name);
        store(it, string_format(arena, "%s(x, z)", integer_ops[op].name), true);
    }
}

static void write_guarded_item(StepWriter *it)
{
    bool has_two = integer_ops[it->step->op].arity == 2;
    if (has_two)
        add_line(it, "const int32_t z = %s;", operand(it, 1));
    if (!it->step->is_guarded) {
        write_item(it);
        return;
    }
    if (has_two)
        add_line(it, "if ((x == %s) || (z == %s)) {", it->missing, it->missing);
    else
        add_line(it, "if (x == %s) {", it->missing);
    store_arg(it, ARG_FILL);
    add_line(it, "} else {");
    write_item(it);
    add_line(it, "}");
}

/* A gap is rare, so it is looked for second. */
static void write_check(StepWriter *it)
{
    read_args(it);
    if (it->step->is_guarded)
        add_line(it, "if ((%s) && (x != %s)) {", outside_test(it), it->missing);
    else
        add_line(it, "if (%s) {", outside_test(it));
    add_line(it, "is_raised = true;");
    add_line(it, "}");
}

static void write_loop(StepWriter *it)
{
    IntegerOp op = it->step->op;
    if (op == INTEGER_CHECK)
        add_line(it, "bool is_raised = false;");
    else if (!integer_is_loop(op))
        add_line(it, "int32_t y = %s;", op == INTEGER_TOTAL ? "0" : "INT32_MIN");
    if (is_a_loop(it))
        add_line(it, "for (size_t i = 0U; i < %zuU; i++) {", it->step->operands[0].count);
    add_line(it, "const int32_t x = %s;", operand(it, 0));
    if (op == INTEGER_CHECK)
        write_check(it);
    else if (integer_is_loop(op))
        write_guarded_item(it);
    else
        add_line(it, op == INTEGER_TOTAL ? "y += x;" : "y = (x > y) ? x : y;");
    if (is_a_loop(it))
        add_line(it, "}");
    if (op == INTEGER_CHECK)
        add_line(it, "return is_raised;");
    else if (!integer_is_loop(op))
        store(it, "y", true);
}

static void write_array_step(StepWriter *it)
{
    const StepLayout *own = it->own;
    int64_t first = own->operands[0].first;
    const char *x =
        string_format(it->arena, "&s->narrow[%" PRId64 "U], %zuU", first, own->input_count);
    const char *helper = own->is_quick ? "dense_by_fours" : integer_ops[it->step->op].name;
    need(it, helper);
    if (it->step->op == INTEGER_ARGMAX) {
        store(it, string_format(it->arena, "argmax(%s)", x), false);
    } else if (it->step->op == INTEGER_SOFTMAX) {
        add_line(it, "softmax(%s, %s, %s, &%s);", x, arg(it, ARG_FACTOR), arg(it, ARG_SHIFT),
                 result(it));
    } else {
        for (size_t i = own->inputs_set; i < own->input_count; i++)
            add_line(it, "s->narrow[%" PRId64 "U] = 0U; /* padding */", first + (int64_t)i);
        add_line(it, "%s(%s, %s, %s,", helper, table_name(it, own->weights),
                 table_name(it, own->args[ARG_BIAS].table), arg(it, ARG_SHIFT));
        add_line(it, "%*s%s, &%s, %zuU);", (int)strlen(helper) + 1, "", x, result(it),
                 own->unit_count);
    }
}

static const char *flag_of(const IntegerStep *step)
{
    return flag_names[*step->args[ARG_FLAG].items];
}

/* Such as "input1_log_curve", "dense2" or "check_imputed". */
static const char *step_words(Arena *arena, const IntegerStep *step)
{
    if (step->op == INTEGER_CHECK)
        return string_format(arena, "check_%s", flag_of(step));
    const char *label = c_words(arena, step->label, "step");
    return step->op == INTEGER_DENSE
               ? string_format(arena, "%s_sums", label)
               : string_format(arena, "%s_%s", label, integer_ops[step->op].name);
}

static void write_step(StepWriter *it, size_t at, Text *calls)
{
    const IntegerStep *step = it->step = &it->layout->program->steps.items[at];
    const char *name = it->step_names[at];
    bool checks = step->op == INTEGER_CHECK;
    it->own = &it->layout->steps[at];
    add_line(it, "/* %s: %s. */",
             checks ? c_upper(it->arena, flag_of(step)) : c_comment(it->arena, step->label),
             op_phrases[step->op]);
    add_line(it, "SEPARATE %s %s(%s%s_scratch *s)", checks ? "bool" : "void", name,
             checks ? "const " : "", it->prefix);
    add_line(it, "{");
    (integer_takes_array(step->op) ? write_array_step : write_loop)(it);
    add_line(it, "}");
    text_add(&it->body, "\n");
    if (checks)
        text_addf(calls, "    %s = %s(scratch) || %s;\n", flag_of(step), name, flag_of(step));
    else
        text_addf(calls, "    %s(scratch);\n", name);
}

static bool needs_alignment(const IntegerLayout *layout, const ConstantTable *table)
{
    for (size_t i = 0; i < layout->program->steps.count && layout->cpu == CPU_CORTEX_M4; i++)
        if (layout->steps[i].is_quick && layout->steps[i].weights == table)
            return true;
    return false;
}

static void write_tables(StepWriter *it)
{
    Arena *arena = it->arena;
    for (size_t at = 0; at < it->layout->tables.count; at++) {
        const ConstantTable *table = it->layout->tables.items[at];
        const IntegerStep *step = table->step;
        const char *owner = !step ? "shared"
                            : step->op == INTEGER_DENSE
                                ? c_words(arena, step->label, "step")
                                : it->step_names[step - it->layout->program->steps.items];
        const char *name = it->table_names[at] =
            c_claim(arena, it->identifiers, string_format(arena, "%s_%s", owner, table->role));
        if (!step)
            template_set(it->values, table->role, name);
        if (table == it->layout->entries)
            it->entries = name;
        bool is_aligned = needs_alignment(it->layout, table);
        if (is_aligned)
            template_set(it->values, "aligns_weights", "");
        text_addf(&it->tables, "static const %sint%d_t %s[%zu] %s_SECTION%s = {\n",
                  table->is_signed ? "" : "u", 8 * table->size, name, table->values.count,
                  c_upper(arena, it->prefix), is_aligned ? " WORD_ALIGNED" : "");
        Strings items = {0};
        for (size_t i = 0; i < table->values.count; i++)
            LIST_PUSH(arena, items, literal(it, table->values.items[i], table->is_signed));
        c_add_list(&it->tables, items, 4, "\n};\n\n");
        it->table_bytes += table->values.count * (size_t)table->size;
    }
}

const char *c_integer_answer(Arena *arena, const IntegerLayout *layout, int answer,
                             const char *pointer)
{
    int64_t slot = layout->program->outputs.items[answer].slot;
    const IntegerStep *maker = integer_maker(layout->program, slot, &(size_t){0});
    bool is_narrow = maker && maker->is_narrow;
    return string_format(arena, "%s%s->%s[%" PRId64 "]", is_narrow ? "(int32_t)" : "", pointer,
                         is_narrow ? "narrow" : "wide", layout->addresses[slot]);
}

static void describe_kernels(const StepWriter *it)
{
    Cpu cpu = it->layout->cpu;
    bool is_unsigned = cpu == CPU_CORTEX_M0, is_quick = false;
    for (size_t i = 0; i < it->layout->program->steps.count; i++)
        is_quick |= it->layout->steps[i].is_quick;
    template_set(it->values, "has_unsigned_weights", is_unsigned ? "" : NULL);
    template_set(it->values, "has_dual_multiply", cpu == CPU_CORTEX_M4 ? "" : NULL);
    template_set(it->values, "has_saturation", cpu == CPU_CORTEX_M4 && is_quick ? "" : NULL);
    template_set(it->values, "weight_type", is_unsigned ? "uint8_t" : "int8_t");
    template_set(it->values, "sum_type", is_unsigned ? "uint32_t" : "int32_t");
    template_set(it->values, "less_excess", is_unsigned ? " - excess" : "");
}

static void describe_flags(const StepWriter *it)
{
    const IntegerProgram *program = it->layout->program;
    bool is_raised[COUNT_OF(flag_names)] = {0};
    for (size_t i = 0; i < program->steps.count; i++)
        if (program->steps.items[i].op == INTEGER_CHECK)
            is_raised[*program->steps.items[i].args[ARG_FLAG].items] = true;
    for (size_t flag = 0; flag < COUNT_OF(flag_names); flag++) {
        if (!is_raised[flag])
            continue;
        template_set(template_add_item(it->values, "flags"), "flag", flag_names[flag]);
        template_set(it->values, string_format(it->arena, "has_%s", flag_names[flag]), "");
    }
}

/* Write its tables and its steps, and return their calls. */
static CSignal write_part(StepWriter *it, const IntegerLayout *layout)
{
    Arena *arena = it->arena;
    const IntegerProgram *program = layout->program;
    Text calls = {.arena = arena};
    bool has_checks = false;
    it->layout = layout;
    it->table_names = ARENA_ARRAY(arena, const char *, layout->tables.count);
    it->step_names = ARENA_ARRAY(arena, const char *, program->steps.count);
    for (size_t at = 0; at < program->steps.count; at++) {
        it->step_names[at] =
            c_claim(arena, it->identifiers, step_words(arena, &program->steps.items[at]));
        has_checks |= program->steps.items[at].op == INTEGER_CHECK;
    }
    write_tables(it);
    for (size_t at = 0; at < program->steps.count; at++)
        write_step(it, at, &calls);
    return (CSignal){text_string(&calls), has_checks};
}

size_t c_describe_integer_steps(const CModule *module, const char *prefix, const CInput *inputs,
                                Dictionary *identifiers, CSignal *signals, TemplateValues *values)
{
    Arena *arena = values->arena;
    const IntegerLayout *layout = module->integer;
    StepWriter it = {arena,
                     layout,
                     prefix,
                     string_format(arena, "%s_MISSING", c_upper(arena, prefix)),
                     identifiers,
                     values,
                     .tables = {.arena = arena},
                     .body = {.arena = arena}};
    template_set(values, "compute", write_part(&it, layout).calls);
    describe_flags(&it);
    describe_kernels(&it);
    for (size_t i = 0; i < layout->program->signals.count; i++)
        signals[i] = write_part(&it, &layout->signals[i]);

    Text reads = {.arena = arena};
    for (int i = 0; i < c_column_count(module); i++)
        text_addf(&reads, "    s->wide[%d] = %s;\n", i, inputs[i].expression);
    template_set(values, "reads", text_string(&reads));
    template_set(values, "tables", text_string(&it.tables));
    template_set(values, "steps", text_string(&it.body));
    template_setf(values, "wide_count", "%zu", layout->wide_count);
    if (layout->narrow_count > 0)
        template_setf(values, "narrow_count", "%zu", layout->narrow_count);
    return it.table_bytes;
}
