/* A module's samples in, a function that checks the compiled code against them out. */
#include <math.h>

#include "tools/export/c/writer.h"

static const char *input_text(const CWriter *writer, size_t input, double value)
{
    const CColumn *column = &writer->module->inputs.items[input];
    if (column->type != KIND_CATEGORY)
        return c_number(writer->arena, value, writer->real);
    int level = isnan(value) ? 0 : value < 0 ? column->level_count + 1 : (int)value + 1;
    return writer->inputs[input].constants[level];
}

static const char *output_text(const CWriter *writer, size_t output, const double *answers)
{
    const CColumn *column = &writer->module->outputs.items[output];
    const double *own = answers + column->answer;
    if (column->type != KIND_CATEGORY)
        return c_number(writer->arena, *own, writer->real);
    Text text = {.arena = writer->arena};
    text_addf(&text, "%s, {", writer->outputs[output].constants[(int)*own]);
    for (int k = 1; k <= column->level_count; k++)
        c_add_wrapped(&text,
                      string_format(text.arena, "%s%s", c_number(text.arena, own[k], writer->real),
                                    k < column->level_count ? "," : "}"),
                      8);
    return text_string(&text);
}

/* Returns the array's name. */
static const char *add_rows(CWriter *writer, Text *out, bool of_outputs)
{
    const CModule *module = writer->module;
    const char *side = of_outputs ? "output" : "input";
    const char *name = c_claim(writer->arena, writer->identifiers,
                               string_format(writer->arena, "sample_%ss", side));
    CColumns columns = of_outputs ? module->outputs : module->inputs;
    text_addf(out, "static const %s_%s %s[] = {\n", writer->values.name, side, name);
    for (size_t row = 0; row < module->samples.count; row++) {
        CSample sample = module->samples.items[row];
        text_add(out, "    {");
        for (size_t i = 0; i < columns.count; i++) {
            const char *item = of_outputs ? output_text(writer, i, sample.answers)
                                          : input_text(writer, i, sample.inputs[i]);
            c_add_wrapped(
                out, string_format(out->arena, "%s%s,", item, i + 1 < columns.count ? "" : "}"), 8);
            size_t members = 1 + (size_t)(of_outputs ? columns.items[i].level_count : 0);
            writer->constant_bytes += members * element_size(writer->real);
        }
        text_add(out, "\n");
    }
    text_add(out, "};\n\n");
    return name;
}

/* Labels are not compared, since near a tie the last digits decide them. */
static void add_comparison(const CWriter *writer, Text *out, size_t output)
{
    const CColumn *column = &writer->module->outputs.items[output];
    const CNames *names = &writer->outputs[output];
    if (column->type == KIND_CATEGORY)
        text_addf(out,
                  "        for (int i = 0; i < %d; i++)\n"
                  "            if (!agrees(out.%s[i], expected->%s[i], 1))\n"
                  "                return row + 1;\n",
                  column->level_count, names->probabilities, names->probabilities);
    else
        text_addf(out,
                  "        if (!agrees(out.%s, expected->%s, %s))\n            return row + 1;\n",
                  names->member, names->member, c_number(out->arena, column->spread, writer->real));
}

void c_add_self_test(CWriter *writer, Text *out)
{
    const char *name = writer->values.name;
    text_add(out, "\n");
    const char *inputs = add_rows(writer, out, false);
    const char *outputs = add_rows(writer, out, true);
    template_add(out, TEMPLATE_SOURCE, "agreement", &writer->values);
    text_addf(out, "int %s_self_test(%s_scratch *scratch)\n{\n", name, name);
    text_addf(out, "    for (int row = 0; row < %zu; row++) {\n", writer->module->samples.count);
    text_addf(out, "        const %s_output *expected = &%s[row];\n", name, outputs);
    text_addf(out, "        %s_output out;\n", name);
    text_addf(out, "        if (%s_predict_with(&%s[row], &out, scratch) < 0)\n", name, inputs);
    text_add(out, "            return row + 1;\n");
    for (size_t i = 0; i < writer->module->outputs.count; i++)
        add_comparison(writer, out, i);
    text_add(out, "    }\n    return 0;\n}\n");
}
