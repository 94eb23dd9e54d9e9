/* NAME_main.c: a program that reads plain CSV and prints what `netc predict` does. */
#include "data/csv/write.h"
#include "tools/export/c/writer.h"

static void add_section(const CWriter *writer, Text *out, const char *section)
{
    template_add(out, TEMPLATE_MAIN, section, &writer->values);
}

static const char *csv_cell(Arena *arena, const char *text)
{
    char *cell = ARENA_ARRAY(arena, char, CSV_TEXT_ROOM(strlen(text)) + 1);
    csv_put_text(cell, text, strlen(text), false);
    return cell;
}

static void add_names(const CWriter *writer, Text *out)
{
    Arena *arena = writer->arena;
    const CModule *module = writer->module;
    const char **inputs = ARENA_ARRAY(arena, const char *, module->inputs.count);
    for (size_t i = 0; i < module->inputs.count; i++)
        inputs[i] = module->inputs.items[i].name;
    LIST(const char *) headings = {0};
    for (size_t i = 0; i < module->outputs.count; i++) {
        const CColumn *column = &module->outputs.items[i];
        LIST_PUSH(arena, headings, csv_cell(arena, column->name));
        for (int k = 0; k < column->level_count; k++)
            LIST_PUSH(
                arena, headings,
                csv_cell(arena, string_format(arena, "%s:%s", column->name, column->levels[k])));
    }
    text_addf(out, "#define HAS_HEADER %d\n\n", !module->headerless);
    c_add_strings(out, "input_names", inputs, module->inputs.count);
    c_add_strings(out, "headings", headings.items, headings.count);
    text_add(out, "\n");
}

static void add_reader(const CWriter *writer, Text *out)
{
    text_addf(out, "static int read_input(%s_input *in, int input, const char *text)\n{\n",
              writer->values.name);
    text_add(out, "    switch (input) {\n");
    for (size_t i = 0; i < writer->module->inputs.count; i++) {
        Kind type = writer->module->inputs.items[i].type;
        const CNames *names = &writer->inputs[i];
        text_addf(out, "    case %zu:\n", i + 1);
        if (type == KIND_CATEGORY)
            text_addf(out, "        in->%s = %s(text);\n        return 1;\n", names->member,
                      names->function);
        else
            text_addf(out, "        return read_%s(text, &in->%s);\n", kind_name(type),
                      names->member);
    }
    text_add(out, "    default:\n        return 0;\n    }\n}\n\n");
}

static void add_printing(const CWriter *writer, Text *out, const CColumn *column,
                         const CNames *names)
{
    Arena *arena = writer->arena;
    const char *widen = writer->real == TYPE_F32 ? "(double)" : "";
    const char *spread = c_number(arena, column->spread, TYPE_F64);
    if (column->type == KIND_NUMBER) {
        text_addf(out, "    print_number(%sout->%s, %s);\n", widen, names->member, spread);
    } else if (column->type == KIND_DATE) {
        text_addf(out, "    print_date(%sout->%s, %s, %d, %d);\n", widen, names->member, spread,
                  column->has_date, column->has_time);
    } else {
        const char **labels = ARENA_ARRAY(arena, const char *, column->level_count);
        for (int k = 0; k < column->level_count; k++)
            labels[k] = csv_cell(arena, column->levels[k]);
        const char *list = string_format(arena, "cells%d", column->answer);
        text_add(out, "    ");
        c_add_strings(out, list, labels, (size_t)column->level_count);
        text_addf(out, "    fputs(%s[out->%s], stdout);\n", list, names->member);
        text_addf(out,
                  "    for (int i = 0; i < %d; i++)\n        printf(\",%%.8g\", %sout->%s[i]);\n",
                  column->level_count, widen, names->probabilities);
    }
}

static void add_printer(const CWriter *writer, Text *out)
{
    CColumns outputs = writer->module->outputs;
    text_addf(out, "static void print_output(const %s_output *out)\n{\n", writer->values.name);
    for (size_t i = 0; i < outputs.count; i++) {
        add_printing(writer, out, &outputs.items[i], &writer->outputs[i]);
        text_addf(out, "    putchar('%s');\n", i + 1 < outputs.count ? "," : "\\n");
    }
    text_add(out, "}\n\n");
}

const char *c_main(const CWriter *writer)
{
    const CModule *module = writer->module;
    Text out = {.arena = writer->arena};
    c_add_banner(writer, &out,
                 "A filter from CSV on standard input to predictions on standard output. */\n");
    add_section(writer, &out, "opening");
    add_names(writer, &out);
    bool has_numbers = c_has_type(module->inputs, KIND_NUMBER);
    bool has_dates = c_has_type(module->inputs, KIND_DATE);
    c_add_matching(writer, &out, has_numbers || has_dates);
    add_section(writer, &out, "reading");
    if (has_numbers)
        add_section(writer, &out, "numbers");
    if (has_dates)
        add_section(writer, &out, "dates");
    add_reader(writer, &out);

    if (c_has_type(module->outputs, KIND_NUMBER) || c_has_type(module->outputs, KIND_DATE))
        add_section(writer, &out, "number_output");
    if (c_has_type(module->outputs, KIND_DATE))
        add_section(writer, &out, "date_output");
    add_printer(writer, &out);
    add_section(writer, &out, "main");
    return text_string(&out);
}
