/* NAME.h: the types and functions that a caller sees, with all that the caller needs to know. */
#include <float.h>

#include "data/csv/write.h"
#include "tools/export/c/writer.h"

static void add_section(const CWriter *writer, Text *out, const char *section)
{
    template_add(out, TEMPLATE_HEADER, section, &writer->values);
}

/* A declaration, with a remark in a column beside it.  The remark must be harmless already. */
static void add_remarked(Text *out, const char *declaration, const char *remark)
{
    enum { DECLARATION_WIDTH = 35 };
    text_addf(out, "    %-*s /* %s */\n", DECLARATION_WIDTH, declaration, remark);
}

static const char *quoted(Arena *arena, const char *name)
{
    return string_format(arena, "`%s`", c_comment(arena, name));
}

static void add_category(Text *out, const CColumn *column, const CNames *names)
{
    Arena *arena = out->arena;
    bool is_input = !names->probabilities;
    int count = column->level_count + 2 * is_input;
    text_addf(out, "/* The %s of %s */\ntypedef enum {\n", is_input ? "levels" : "classes",
              quoted(arena, column->name));
    for (int value = 0; value < count; value++) {
        int level = value - is_input;
        add_remarked(
            out,
            string_format(arena, "%s%s", names->constants[value], value + 1 < count ? "," : ""),
            level < 0                      ? "no value"
            : level == column->level_count ? "any other"
                                           : quoted(arena, column->levels[level]));
    }
    text_addf(out, "} %s;\n\n", names->type);
    if (is_input)
        text_addf(
            out,
            "/* Blanks and the case of ASCII letters don't matter.  NULL, \"\" and \"NA\" are "
            "missing. */\n%s %s(const char *text);\n\n",
            names->type, names->function);
    else
        text_addf(out, "/* The class as the table spells it. */\nconst char *%s(%s value);\n\n",
                  names->function, names->type);
}

static void add_categories(Text *out, CColumns columns, const CNames *names)
{
    for (size_t i = 0; i < columns.count; i++)
        if (columns.items[i].type == KIND_CATEGORY)
            add_category(out, &columns.items[i], &names[i]);
}

static const char *cell(Arena *arena, const CColumn *column, double value)
{
    char text[NUMBER_ROOM];
    const char *end = column->type == KIND_DATE
                          ? format_date(text, value, column->has_date, column->has_time)
                          : format_number(text, value, DBL_DIG);
    return string_copy(arena, text, (size_t)(end - text));
}

static const char *declaration(const CWriter *writer, const CNames *names)
{
    return string_format(writer->arena, "%s %s;", names->type ? names->type : writer->values.real,
                         names->member);
}

static void add_input(const CWriter *writer, Text *out)
{
    Arena *arena = writer->arena;
    text_add(out,
             "/* A raw row, with what each column held in training.  NAN is a missing number or "
             "date. */\ntypedef struct {\n");
    for (size_t i = 0; i < writer->module->inputs.count; i++) {
        const CColumn *column = &writer->module->inputs.items[i];
        const char *held =
            column->type == KIND_CATEGORY
                ? string_format(arena, "%d level%s", column->level_count,
                                plural_ending((size_t)column->level_count))
            : column->minimum <= column->maximum
                ? string_format(arena, "%s to %s", cell(arena, column, column->minimum),
                                cell(arena, column, column->maximum))
                : "no values";
        add_remarked(out, declaration(writer, &writer->inputs[i]),
                     string_format(arena, "%s: %s%s", quoted(arena, column->name), held,
                                   column->had_gaps ? ", with gaps" : ""));
    }
    text_addf(out, "} %s_input;\n\n", writer->values.name);
}

static void add_output(const CWriter *writer, Text *out)
{
    Arena *arena = writer->arena;
    text_add(out, "/* A prediction, in the table's own units. */\ntypedef struct {\n");
    for (size_t i = 0; i < writer->module->outputs.count; i++) {
        const CColumn *column = &writer->module->outputs.items[i];
        const CNames *names = &writer->outputs[i];
        add_remarked(out, declaration(writer, names),
                     string_format(arena, "%s%s", quoted(arena, column->name),
                                   column->type == KIND_DATE ? ", in days since 1970" : ""));
        if (names->probabilities)
            add_remarked(out,
                         string_format(arena, "%s %s[%d];", writer->values.real,
                                       names->probabilities, column->level_count),
                         "of each class");
    }
    text_addf(out, "} %s_output;\n\n", writer->values.name);
}

static void add_scratch(const CWriter *writer, Text *out)
{
    const size_t *counts = writer->steps.scratch_count;
    text_add(out,
             "/* Room to work in.  It needs no setting up, and keeps nothing between calls. */\n");
    text_addf(out, "#define %s_SCRATCH_BYTES %zu\ntypedef struct {\n", writer->values.upper_name,
              c_scratch_bytes(writer));
    if (counts[TYPE_F64])
        text_addf(out, "    double doubles[%zu];\n", counts[TYPE_F64]);
    text_addf(out, "    float floats[%zu];\n", counts[TYPE_F32]);
    text_addf(out, "} %s_scratch;\n\n", writer->values.name);
}

const char *c_header(const CWriter *writer)
{
    const CModule *module = writer->module;
    Text out = {.arena = writer->arena};
    c_add_banner(
        writer, &out,
        "A trained model, from a raw row to a prediction.  It needs only C99 and libm.\n *\n");
    for (size_t i = 0; i < module->remarks.count; i++)
        text_addf(&out, " *%s%s\n", *module->remarks.items[i] ? " " : "",
                  c_comment(out.arena, module->remarks.items[i]));
    text_addf(&out, " *\n * Its constants take %zu bytes. */\n", writer->constant_bytes);

    add_section(writer, &out, "opening");
    add_categories(&out, module->inputs, writer->inputs);
    add_categories(&out, module->outputs, writer->outputs);
    if (c_has_type(module->inputs, KIND_DATE) || c_has_type(module->outputs, KIND_DATE))
        add_section(writer, &out, "dates");
    add_input(writer, &out);
    add_output(writer, &out);
    add_scratch(writer, &out);
    add_section(writer, &out, "functions");
    if (module->samples.count > 0)
        add_section(writer, &out, "self_test");
    add_section(writer, &out, "closing");
    return text_string(&out);
}
