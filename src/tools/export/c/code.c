#include "tools/export/c/code.h"

#include "runtime/counts.h"

/* A compiler's time grows faster than a function's length. */
enum { MOST_STATEMENTS = 400, STATEMENTS_IN_PART = 50 };

const CScratchArray c_scratch_arrays[] = {[C_IN_DOUBLES] = {"doubles", C_DOUBLE},
                                          [C_IN_FLOATS] = {"floats", C_FLOAT},
                                          [C_IN_INTEGERS] = {"integers", C_INT16}};

static CDefinitions definitions_new(Arena *arena, Dictionary *identifiers)
{
    return (CDefinitions){{.arena = arena}, identifiers, .contents = dictionary_new(arena)};
}

CCode *c_code_new(const char *prefix, Dictionary *identifiers, TemplateValues *values)
{
    Arena *arena = values->arena;
    CCode code = {arena,
                  prefix,
                  identifiers,
                  {definitions_new(arena, identifiers),
                   .section = string_format(arena, "%s_SECTION", c_upper(arena, prefix))},
                  {values, dictionary_new(arena)},
                  definitions_new(arena, identifiers),
                  .procedures.arena = arena};
    return ARENA_COPY(arena, CCode, &code, 1);
}

/* Those of the parameters that `which` has a bit for, as declarations or as arguments. */
static Strings parameter_list(Arena *arena, const CProcedure *procedure, uint64_t which,
                              bool with_types)
{
    Strings items = {0};
    for (size_t i = 0; i < procedure->parameters.count; i++) {
        CParameter it = procedure->parameters.items[i];
        if (which >> i & 1)
            LIST_PUSH(arena, items,
                      string_format(arena, "%s%s", with_types ? it.type : "", it.name));
    }
    return items;
}

static uint64_t uses_of(const CStatement *statements, size_t count)
{
    uint64_t uses = 0;
    for (size_t i = 0; i < count; i++)
        uses |= statements[i].uses;
    return uses;
}

static void define(CCode *code, const char *head, const CProcedure *procedure, uint64_t parameters,
                   const CStatement *statements, size_t count)
{
    Text *out = &code->procedures;
    text_addf(out, "%s(", head);
    c_add_list(out, parameter_list(code->arena, procedure, parameters, true), 4, ")");
    text_add(out, "\n{\n");
    Strings unused =
        parameter_list(code->arena, procedure, parameters & ~uses_of(statements, count), false);
    for (size_t i = 0; i < unused.count; i++)
        text_addf(out, "    (void)%s;\n", unused.items[i]);
    for (size_t i = 0; i < count; i++)
        text_add(out, statements[i].text + (i == 0 && *statements[i].text == '\n'));
    text_add(out, "}\n\n");
}

/* Define a function for some of the statements, and return its call. */
static CStatement add_part(CCode *code, const CProcedure *procedure, size_t first, size_t count)
{
    Arena *arena = code->arena;
    const char *name =
        c_claim(arena, code->identifiers, string_format(arena, "%s_part", procedure->name));
    uint64_t uses = uses_of(procedure->statements.items + first, count);
    define(code, string_format(arena, "static NOT_INLINED void %s", name), procedure, uses,
           procedure->statements.items + first, count);
    template_set(code->helpers.values, "has_parts", "");
    Text call = {.arena = arena};
    text_addf(&call, "    %s(", name);
    c_add_list(&call, parameter_list(arena, procedure, uses, false), 8, ");\n");
    return (CStatement){text_string(&call), uses};
}

const char *c_add_procedure(CCode *code, const CProcedure *procedure)
{
    Arena *arena = code->arena;
    CProcedure whole = *procedure;
    whole.name = c_claim(arena, code->identifiers, procedure->name);
    size_t count = procedure->statements.count;
    if (count > MOST_STATEMENTS) {
        whole.statements = (CProcedure){0}.statements;
        for (size_t first = 0; first < count; first += STATEMENTS_IN_PART)
            LIST_PUSH(arena, whole.statements,
                      add_part(code, procedure, first, SMALLER(count - first, STATEMENTS_IN_PART)));
    }
    text_addf(&code->procedures, "/* %s */\n", procedure->purpose);
    define(code, string_format(arena, "static void %s", whole.name), &whole, UINT64_MAX,
           whole.statements.items, whole.statements.count);
    return whole.name;
}

static void describe_product(TemplateValues *product, CType type, unsigned widths)
{
    template_set(product, "type", c_types[type].name);
    template_set(product, "kind", type == C_INT8 ? "int8" : "float");
    template_set(product, "cast", type == C_INT8 ? "(float)" : "");
    template_set(product, "storage", type == C_INT8 ? "static" : "PRODUCT");
    template_set(product, "vectors", type == C_FLOAT ? "" : NULL);
    template_set(product, "has_panels", widths > 1 ? "" : NULL);
    template_set(product, "has_widest", widths & C_WIDEST_PANEL ? "" : NULL);
    template_set(product, "has_single", widths & 1 ? "" : NULL);
    for (unsigned width = C_WIDEST_PANEL / 2; width >= C_NARROWEST_PANEL; width /= 2) {
        if (!(widths & width))
            continue;
        TemplateValues *panel = template_add_item(product, "narrower");
        template_setf(panel, "width", "%u", width);
        template_setf(panel, "twice", "%u", 2 * width);
    }
}

void c_describe_code(const CCode *code, TemplateValues *values)
{
    for (int type = C_FLOAT; type >= C_INT8; type--)
        if (code->tables.panel_widths[type])
            describe_product(template_add_item(values, "products"), (CType)type,
                             code->tables.panel_widths[type]);
    for (int space = 0; space < C_SCRATCH_SPACES; space++)
        if (code->scratch_count[space] > 0)
            template_setf(values, c_scratch_arrays[space].member, "%zu",
                          code->scratch_count[space]);
    template_set(values, "tables", text_string(&code->tables.definitions.text));
    template_set(values, "steps", code->steps.text.bytes);
    template_set(values, "procedures", text_string(&code->procedures));
}

size_t c_scratch_bytes(const CCode *code)
{
    size_t bytes = 0;
    for (int space = 0; space < C_SCRATCH_SPACES; space++)
        bytes += code->scratch_count[space] * c_types[c_scratch_arrays[space].type].size;
    return bytes;
}
