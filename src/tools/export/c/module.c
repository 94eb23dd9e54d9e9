/* Gives everything that a caller sees its name, and then has the files printed. */
#include "tools/export/c/writer.h"

static const char identifier_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

bool c_file_name_is_valid(const char *file)
{
    for (const char *at = file; *at; at++)
        if (!strchr(identifier_characters, *at) && !strchr("-+. ", *at) && (unsigned char)*at < 128)
            return false;
    return *file != 0;
}

static TemplateValues template_values(Arena *arena, const CModule *module)
{
    const char *name = c_words(arena, module->file, "model");
    if (ascii_is_digit(*name))
        name = string_format(arena, "model_%s", name);
    bool single = module->precision.single;
    return (TemplateValues){name,
                            c_upper(arena, name),
                            module->file,
                            .real = single ? "float" : "double",
                            .f = single ? "f" : "",
                            .strto = single ? "strtof" : "strtod",
                            .kind = "int8",
                            .type = "double",
                            .storage = "static"};
}

/* No column may take a word that the fixed code has. */
static void reserve_template_words(const CWriter *writer)
{
    Text all = {.arena = writer->arena};
    for (Template template = 0; template <TEMPLATE_COUNT; template ++)
        template_add(&all, template, NULL, &writer->values);
    for (const char *at = text_string(&all); *at; at += strcspn(at, identifier_characters)) {
        size_t length = strspn(at, identifier_characters);
        dictionary_add(writer->identifiers, (CellText){at, length});
        at += length;
    }
}

/* C++ would take a member with a type's name for that type, so types keep clear of members. */
static const char *claim_member(const CWriter *writer, Dictionary *members, const char *words)
{
    const char *member = c_claim(writer->arena, members, words);
    dictionary_add(writer->identifiers, cell_text(member));
    return member;
}

static CNames *name_members(const CWriter *writer, CColumns columns, bool are_outputs)
{
    Arena *arena = writer->arena;
    Dictionary *members = dictionary_new(arena);
    CNames *names = ARENA_ARRAY(arena, CNames, columns.count);

    /* A column whose name is an identifier already keeps it, wherever it stands. */
    for (int verbatim = 1; verbatim >= 0; verbatim--) {
        for (size_t i = 0; i < columns.count; i++) {
            const char *words = c_words(arena, columns.items[i].name, "column");
            if ((strcmp(words, columns.items[i].name) == 0) == verbatim)
                names[i].member = claim_member(writer, members, words);
        }
    }
    for (size_t i = 0; i < columns.count && are_outputs; i++)
        if (columns.items[i].type == KIND_CATEGORY)
            names[i].probabilities = claim_member(
                writer, members,
                string_format(arena, "%s_probability", c_words(arena, names[i].member, NULL)));
    return names;
}

static const char *claim_joined(const CWriter *writer, const char *first, const char *second)
{
    return c_claim(writer->arena, writer->identifiers,
                   string_format(writer->arena, "%s_%s", first, second));
}

static void name_category(const CWriter *writer, const CColumn *column, CNames *names)
{
    Arena *arena = writer->arena;
    bool is_input = !names->probabilities;
    names->type = claim_joined(writer, writer->values.name, names->member);
    const char *stem = c_words(arena, names->type, NULL);
    names->function = claim_joined(writer, stem, is_input ? "from_text" : "label");

    stem = c_upper(arena, stem);
    names->constants = ARENA_ARRAY(arena, const char *, column->level_count + 2);
    if (is_input) {
        names->constants[0] = claim_joined(writer, stem, "MISSING");
        names->constants[column->level_count + 1] = claim_joined(writer, stem, "UNSEEN");
    }
    for (int i = 0; i < column->level_count; i++)
        names->constants[i + is_input] =
            claim_joined(writer, stem, c_upper(arena, c_words(arena, column->levels[i], "level")));
}

static void name_categories(const CWriter *writer, CColumns columns, CNames *names)
{
    for (size_t i = 0; i < columns.count; i++)
        if (columns.items[i].type == KIND_CATEGORY)
            name_category(writer, &columns.items[i], &names[i]);
}

const char *c_define(CWriter *writer, const char *definition, const char *words, bool *is_new)
{
    size_t number = dictionary_add(writer->definitions, cell_text(definition));
    *is_new = number == writer->defined.count;
    if (*is_new)
        LIST_PUSH(writer->arena, writer->defined,
                  c_claim(writer->arena, writer->identifiers, words));
    return writer->defined.items[number];
}

void c_add_banner(const CWriter *writer, Text *out, const char *purpose)
{
    Precision precision = writer->module->precision;
    text_addf(out,
              C_BANNER " " PACKAGE_VERSION "%s%s%s.  Edits are lost at the next `netc emit`.\n",
              precision.single || precision.int8 ? " with" : "", precision.single ? " --float" : "",
              precision.int8 ? " --int8" : "");
    text_addf(out, " *\n * %s", purpose);
}

bool c_has_type(CColumns columns, Kind type)
{
    for (size_t i = 0; i < columns.count; i++)
        if (columns.items[i].type == type)
            return true;
    return false;
}

CFiles c_module_print(const CModule *module)
{
    Arena *arena = module->graph->arena;
    CWriter writer = {arena,
                      module,
                      module->precision.single ? TYPE_F32 : TYPE_F64,
                      template_values(arena, module),
                      dictionary_new(arena),
                      .steps = c_plan(specialize_for_one_row(module->graph, module->precision)),
                      .tables = {.arena = arena},
                      .functions = {.arena = arena},
                      .calls = {.arena = arena},
                      .definitions = dictionary_new(arena)};
    reserve_template_words(&writer);
    writer.inputs = name_members(&writer, module->inputs, false);
    writer.outputs = name_members(&writer, module->outputs, true);
    name_categories(&writer, module->outputs, writer.outputs);
    name_categories(&writer, module->inputs, writer.inputs);

    CFiles files = {.source = c_source(&writer)};
    files.header = c_header(&writer);
    files.main = c_main(&writer);
    files.constant_bytes = writer.constant_bytes;
    files.scratch_bytes = c_scratch_bytes(&writer);
    return files;
}
