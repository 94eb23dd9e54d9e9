#include "tools/export/c/tables.h"

#include <limits.h>
#include <math.h>

/* A shorter table of doubles is not worth a cast at each use; a longer one is not read by people.
 */
enum { LEAST_NARROWED = 8, MOST_SHORTENED = 4096 };

enum { BYTES_FOR_NUMBER = 16 };

static CType type_for(double value)
{
    if (value == floor(value) && fabs(value) <= C_LARGEST_INTEGER &&
        !(value == 0 && signbit(value)))
        return fabs(value) <= SCHAR_MAX ? C_INT8 : C_INT16;
    return (float)value == value ? C_FLOAT : C_DOUBLE;
}

static CType narrowest_type(const double *values, size_t count, CType widest)
{
    CType type = C_INT8;
    for (size_t i = 0; i < count && type < widest; i++)
        if (type_for(values[i]) > type)
            type = type_for(values[i]);
    return type == C_FLOAT && count < LEAST_NARROWED ? widest : type;
}

static void add_initializer(Text *out, const double *values, size_t count, CType type)
{
    text_add(out, count > 1 ? "{\n" : "{");
    for (size_t i = 0; i < count; i++) {
        char item[C_NUMBER_ROOM];
        stpcpy(c_put_number(item, values[i], type, count <= MOST_SHORTENED), count > 1 ? "," : "");
        c_add_wrapped(out, item, 4);
    }
    text_add(out, count > 1 ? "\n};\n\n" : "};\n\n");
}

/* The part of a dotted name that ends at `end`, which then moves to before it. */
static const char *take_last_part(Arena *arena, const char *name, const char **end)
{
    const char *start = *end;
    while (start > name && start[-1] != '.')
        start--;
    const char *part = string_copy(arena, start, (size_t)(*end - start));
    *end = start > name ? start - 1 : name;
    return c_words(arena, part, NULL);
}

CArray c_named_array(Arena *arena, const char *name, CType type)
{
    const char *end = name + strlen(name);
    CArray array = {.type = type, .role = take_last_part(arena, name, &end)};
    array.stage = take_last_part(arena, name, &end);
    return array;
}

static CArray define_table(CTables *tables, const char *name, const double *values, size_t count,
                           CType type, const char *attribute)
{
    Text *out = &tables->definitions.text;
    CArray array = c_named_array(out->arena, name, type);
    array.is_constant = true;
    if (!array.stage) /* the role alone is for a step's parameter */
        name = string_format(out->arena, "table.%s", name);

    Text content = {.arena = arena_new(out->arena)};
    text_addf(&content, "%s %d%s\n", name, type, attribute);
    text_add_bytes(&content, (const char *)values, count * sizeof *values);
    bool is_new;
    array.name = c_define(&tables->definitions, &content, c_words(out->arena, name, NULL), &is_new);
    arena_free(content.arena);
    if (is_new) {
        text_reserve(out, count * BYTES_FOR_NUMBER);
        text_addf(out, "static const %s %s[%zu] %s%s = ", c_types[type].name, array.name, count,
                  tables->section, attribute);
        add_initializer(out, values, count, type);
        tables->bytes += count * c_types[type].size;
    }
    return array;
}

/* Puts a number that is not among the values in the place of each NaN, and returns it. */
static int replace_nans(double *values, size_t count)
{
    int code = -1;
    bool has_nan = false;
    for (size_t i = 0; i < count; i++)
        has_nan |= isnan(values[i]);
    if (!has_nan)
        return 0;
    for (size_t i = 0; i < count;) {
        bool is_taken = values[i] == code;
        code -= is_taken;
        i = is_taken ? 0 : i + 1;
    }
    for (size_t i = 0; i < count; i++)
        values[i] = isnan(values[i]) ? code : values[i];
    return code;
}

CArray c_table(CTables *tables, const PlanBuffer *constant)
{
    size_t count = buffer_elements(constant);
    Arena *scratch = arena_new(tables->definitions.text.arena);
    double *values = ARENA_ARRAY(scratch, double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = buffer_element(constant, i);
    int nan_code = replace_nans(values, count);
    CArray array = define_table(tables, constant->tensor.name, values, count,
                                narrowest_type(values, count, c_type(constant->tensor.type)), "");
    array.nan_code = nan_code;
    arena_free(scratch);
    return array;
}

CArray c_typed_table(CTables *tables, const char *name, const double *values, size_t count,
                     CType type)
{
    return define_table(tables, name, values, count, type, "");
}

CArray c_panels(CTables *tables, const Plan *plan, const Kernel *product)
{
    const Operand *weights = &product->operands[OPERAND_VECTOR];
    const PlanBuffer *buffer = &plan->buffers[weights->buffer];
    size_t units = (size_t)product->extent[AXIS_INNER];
    size_t inputs = (size_t)product->extent[AXIS_DEPTH];
    Arena *scratch = arena_new(tables->definitions.text.arena);
    double *values = ARENA_ARRAY(scratch, double, units *inputs);
    size_t count = 0;
    unsigned widths = 0;
    for (size_t first = 0, width; first < units; first += width) {
        for (width = C_WIDEST_PANEL; width > units - first;)
            width = width > C_NARROWEST_PANEL ? width / 2 : 1;
        widths |= (unsigned)width;
        for (size_t k = 0; k < inputs; k++)
            for (size_t i = first; i < first + width; i++)
                values[count++] =
                    buffer_element(buffer, weights->offset + i * weights->stride[AXIS_INNER] +
                                               k * weights->stride[AXIS_DEPTH]);
    }
    CType type = narrowest_type(values, count, C_FLOAT) == C_INT8 ? C_INT8 : C_FLOAT;
    tables->panel_widths[type] |= widths;
    CArray array = define_table(tables, buffer->tensor.name, values, count, type,
                                type == C_FLOAT ? " ALIGNED" : "");
    arena_free(scratch);
    return array;
}
