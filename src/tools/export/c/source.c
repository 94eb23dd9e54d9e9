/* NAME.c: the helpers that the steps need, their tables, the steps, and the public functions. */
#include <math.h>

#include "data/table/missing.h"
#include "tools/export/c/writer.h"

enum { MOST_STATEMENTS = 400, STATEMENTS_IN_PART = 50 };

static void add_section(const CWriter *writer, Text *out, const char *section)
{
    template_add(out, TEMPLATE_SOURCE, section, &writer->values);
}

static void add_arithmetic_helpers(const CWriter *writer, Text *out)
{
    TemplateValues values = writer->values;
    for (ElementType type = TYPE_F32; type <= TYPE_F64; type++) {
        values.type = c_type(type);
        if (writer->needs_position[type])
            template_add(out, TEMPLATE_SOURCE, "position", &values);
    }
    if (writer->needs_floats || writer->needs_int8)
        add_section(writer, out, "layout");
    if (writer->needs_floats) {
        values.kind = values.type = "float";
        values.storage = "PRODUCT";
        add_section(writer, out, "vectors");
        template_add(out, TEMPLATE_SOURCE, "plain_products", &values);
        text_add(out, "#endif\n");
        template_add(out, TEMPLATE_SOURCE, "multiply", &values);
    }
    if (writer->needs_int8) {
        values = (TemplateValues){.kind = "int8", .type = "signed char", .storage = "static"};
        template_add(out, TEMPLATE_SOURCE, "plain_products", &values);
        template_add(out, TEMPLATE_SOURCE, "multiply", &values);
    }
}

void c_add_matching(const CWriter *writer, Text *out, bool with_markers)
{
    add_section(writer, out, "matching");
    if (!with_markers)
        return;
    LIST(const char *) usual = {0};
    for (size_t i = 0; usual_marker(i); i++)
        LIST_PUSH(writer->arena, usual, usual_marker(i));
    text_add(out, "/* What stands for a missing value */\n");
    c_add_strings(out, "usual_markers", usual.items, usual.count);
    c_add_strings(out, "own_markers", writer->module->table->missing.items,
                  writer->module->table->missing.count);
    text_add(out, "\n");
    add_section(writer, out, "markers");
}

/* The name of the list of a category's levels. */
static const char *add_levels(CWriter *writer, Text *out, const CColumn *column,
                              const CNames *names)
{
    const char *words = c_words(writer->arena, names->member, NULL);
    const char *list = c_claim(writer->arena, writer->identifiers,
                               string_format(writer->arena, "%s_levels", words));
    c_add_strings(out, list, column->levels, (size_t)column->level_count);
    return list;
}

static void add_categories(CWriter *writer, Text *out)
{
    const CModule *module = writer->module;
    if (c_has_type(module->inputs, KIND_CATEGORY)) {
        c_add_matching(writer, out, true);
        add_section(writer, out, "levels");
    }
    for (size_t i = 0; i < module->inputs.count; i++) {
        const CColumn *column = &module->inputs.items[i];
        const CNames *names = &writer->inputs[i];
        if (column->type != KIND_CATEGORY)
            continue;
        const char *list = add_levels(writer, out, column, names);
        text_addf(out, "\n%s %s(const char *text)\n{\n", names->type, names->function);
        text_addf(out, "    return (%s)find_level(%s, text, %s);\n}\n\n", names->type, list,
                  names->constants[column->level_count + 1]);
    }
    for (size_t i = 0; i < module->outputs.count; i++) {
        const CColumn *column = &module->outputs.items[i];
        const CNames *names = &writer->outputs[i];
        if (column->type != KIND_CATEGORY)
            continue;
        const char *list = add_levels(writer, out, column, names);
        text_addf(out, "\nconst char *%s(%s value)\n{\n", names->function, names->type);
        text_addf(out, "    return (unsigned long)value < %d ? %s[value] : NULL;\n}\n\n",
                  column->level_count, list);
    }
}

/* A function that turns the program's markers, such as -200, into NAN.  NULL if none is needed. */
static const char *add_marker_check(CWriter *writer, Text *out)
{
    Arena *arena = writer->arena;
    Markers markers = markers_new(arena, writer->module->table);
    Text test = {.arena = arena};
    for (size_t i = 0; i < markers.count; i++)
        if (!isnan(markers.items[i].number))
            text_addf(&test, "%sx == %s", test.length ? " || " : "",
                      c_number(arena, markers.items[i].number, writer->real));
    if (test.length == 0 || !c_has_type(writer->module->inputs, KIND_NUMBER))
        return NULL;
    const char *name = c_claim(arena, writer->identifiers, "unless_marker");
    text_addf(out, "static %s %s(%s x)\n{\n    return %s ? %s : x;\n}\n\n", writer->values.real,
              name, writer->values.real, text_string(&test), c_number(arena, NAN, writer->real));
    return name;
}

static const char *port_unit(CWriter *writer, const PlanPort *port, size_t unit)
{
    CArray array = c_array(writer, port->buffer, port->offset + unit);
    return string_format(writer->arena, "%s[%zu]", array.name, array.offset);
}

static void add_reading(CWriter *writer, Text *out, const char *marker_check)
{
    for (size_t i = 0; i < writer->module->inputs.count; i++) {
        const CColumn *column = &writer->module->inputs.items[i];
        const char *member = writer->inputs[i].member;
        text_addf(out, "    %s = ", port_unit(writer, writer->steps.plan->inputs, i));
        if (column->type == KIND_CATEGORY)
            text_addf(out, "level_code((long)in->%s, %d);\n", member, column->level_count);
        else if (column->type == KIND_NUMBER && marker_check)
            text_addf(out, "%s(in->%s);\n", marker_check, member);
        else
            text_addf(out, "in->%s;\n", member);
    }
}

static void add_answers(CWriter *writer, Text *out)
{
    const PlanPort *answers = &writer->steps.plan->outputs[C_PORT_ANSWERS];
    for (size_t i = 0; i < writer->module->outputs.count; i++) {
        const CColumn *column = &writer->module->outputs.items[i];
        const CNames *names = &writer->outputs[i];
        const char *answer = port_unit(writer, answers, (size_t)column->answer);
        if (column->type != KIND_CATEGORY) {
            text_addf(out, "    out->%s = %s;\n", names->member, answer);
            continue;
        }
        CArray rest = c_array(writer, answers->buffer, answers->offset + column->answer + 1);
        text_addf(out, "    out->%s = (%s)(int)%s;\n", names->member, names->type, answer);
        text_addf(out, "    for (int i = 0; i < %d; i++)\n        out->%s[i] = %s[%zu + i];\n",
                  column->level_count, names->probabilities, rest.name, rest.offset);
    }
}

/* The end of the first `count` statements, or of the text if it has fewer. */
static const char *after_statements(const char *text, int count)
{
    for (; *text && count > 0; text++)
        count -= text[0] == ';' && text[1] == '\n';
    return text + (*text == '\n');
}

/* Define functions that have the statements, and return their calls. */
static const char *in_parts(CWriter *writer, Text *out, const char *statements)
{
    bool has_both = writer->real == TYPE_F64;
    Text calls = {.arena = writer->arena};
    add_section(writer, out, "parts");
    for (const char *end; *statements; statements = end) {
        end = after_statements(statements, STATEMENTS_IN_PART);
        const char *name = c_claim(writer->arena, writer->identifiers, "steps");
        text_addf(out, "PART void %s(const %s_input *in, %sfloat *f)\n{\n", name,
                  writer->values.name, has_both ? "double *d, " : "");
        text_addf(out, "    (void)in, %s(void)f;\n", has_both ? "(void)d, " : "");
        text_add_bytes(out, statements, (size_t)(end - statements));
        text_add(out, "}\n\n");
        text_addf(&calls, "    %s(in, %sf);\n", name, has_both ? "d, " : "");
    }
    return text_string(&calls);
}

/* All that fills the scratch space.  Functions that it needs are added to `out`. */
static const char *all_steps(CWriter *writer, Text *out)
{
    Text steps = {.arena = writer->arena};
    add_reading(writer, &steps, add_marker_check(writer, out));
    text_add(&steps, text_string(&writer->calls));
    const char *statements = text_string(&steps);
    bool is_long = *after_statements(statements, MOST_STATEMENTS);
    return is_long ? in_parts(writer, out, statements) : statements;
}

static void add_predict(CWriter *writer, Text *out)
{
    static const char *const flags[] = {"IMPUTED", "OUT_OF_RANGE", "UNSEEN_LEVEL"};
    const char *name = writer->values.name;
    const PlanPort *ports = writer->steps.plan->outputs;
    const char *steps = all_steps(writer, out);
    text_addf(out, "int %s_predict_with(const %s_input *restrict in,", name, name);
    c_add_wrapped(out, string_format(out->arena, "%s_output *restrict out,", name), 4);
    c_add_wrapped(out, string_format(out->arena, "%s_scratch *restrict scratch)", name), 4);
    text_add(out, "\n{\n");
    if (writer->real == TYPE_F64)
        text_add(out, "    double *const d = scratch->doubles;\n");
    text_add(out, "    float *const f = scratch->floats;\n\n");
    text_add(out, steps);

    text_addf(out, "\n    if (%s != 0)\n        return %s_INVALID;\n",
              port_unit(writer, &ports[C_PORT_INVALID], 0), writer->values.upper_name);
    add_answers(writer, out);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        text_addf(out, "%s(%s != 0 ? %s_%s : 0)", i ? " +\n           " : "    return ",
                  port_unit(writer, &ports[C_PORT_IMPUTED + i], 0), writer->values.upper_name,
                  flags[i]);
    text_add(out, ";\n}\n\n");
}

const char *c_source(CWriter *writer)
{
    const CModule *module = writer->module;
    c_print_steps(writer);
    Text interface = {.arena = writer->arena};
    add_categories(writer, &interface);
    if (c_has_type(module->inputs, KIND_DATE) || c_has_type(module->outputs, KIND_DATE))
        add_section(writer, &interface, "dates");
    add_predict(writer, &interface);
    add_section(writer, &interface, "callers");
    if (module->samples.count > 0)
        c_add_self_test(writer, &interface);

    Text out = {.arena = writer->arena};
    c_add_banner(writer, &out,
                 "Helpers come first, then the fitted constants, the steps, and the functions that "
                 "call them. */\n");
    add_section(writer, &out, "opening");
    add_arithmetic_helpers(writer, &out);
    text_add(&out, text_string(&writer->tables));
    text_add(&out, text_string(&writer->functions));
    text_add(&out, text_string(&interface));
    return text_string(&out);
}
