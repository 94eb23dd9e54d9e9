#include "tools/export/c/tables.h"

#include <limits.h>
#include <math.h>

/* A shorter table is not worth a cast at each use; a longer one is not read by people. */
enum { LEAST_NARROWED = 8, MOST_SHORTENED = 4096 };

/* These match `multiply` in templates/products.in. */
enum { WIDEST_PANEL = 32, NARROWEST_PANEL = 4 };

static CType type_for(double value)
{
    if (value == floor(value) && fabs(value) <= SHRT_MAX && !(value == 0 && signbit(value)))
        return fabs(value) <= SCHAR_MAX ? C_INT8 : C_INT16;
    return (float)value == value || isnan(value) ? C_FLOAT : C_DOUBLE;
}

static CType narrowest_type(const double *values, size_t count, CType widest)
{
    CType type = count < LEAST_NARROWED ? widest : C_INT8;
    for (size_t i = 0; i < count && type < widest; i++)
        if (type_for(values[i]) > type)
            type = type_for(values[i]);
    return type;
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
    const char *dot = memrchr(name, '.', (size_t)(*end - name));
    const char *start = dot ? dot + 1 : name;
    const char *part = string_copy(arena, start, (size_t)(*end - start));
    *end = dot ? dot : name;
    return c_words(arena, part, NULL);
}

static CArray define_table(CTables *tables, const char *name, const double *values, size_t count,
                           CType type, const char *attribute)
{
    Text *out = &tables->definitions.text;
    const char *end = name + strlen(name);
    CArray array = {.type = type, .role = take_last_part(out->arena, name, &end)};
    array.stage = take_last_part(out->arena, name, &end);
    if (!array.stage) /* the role alone is for a step's parameter */
        name = string_format(out->arena, "table.%s", name);

    Text content = {.arena = arena_new(out->arena)};
    text_addf(&content, "%s %d%s\n", name, type, attribute);
    text_add_bytes(&content, (const char *)values, count * sizeof *values);
    bool is_new;
    array.name = c_define(&tables->definitions, &content, c_words(out->arena, name, NULL), &is_new);
    arena_free(content.arena);
    if (is_new) {
        text_addf(out, "static const %s %s[%zu]%s = ", c_types[type].name, array.name, count,
                  attribute);
        add_initializer(out, values, count, type);
        tables->bytes += count * c_types[type].size;
    }
    return array;
}

static double element_at(const Tensor *tensor, size_t at)
{
    return tensor->type == TYPE_F32 ? ((const float *)tensor->data)[at]
                                    : ((const double *)tensor->data)[at];
}

CTables c_tables(Arena *arena, const Plan *plan, Dictionary *identifiers)
{
    enum { BYTES_FOR_NUMBER = 16 };
    CTables tables = {plan,
                      {{.arena = arena}, identifiers, .contents = dictionary_new(arena)},
                      .by_buffer = ARENA_ARRAY(arena, CArray, plan->buffer_count)};
    size_t count = 0;
    for (int i = 0; i < plan->buffer_count; i++)
        count += plan->buffers[i].tensor.data ? buffer_elements(&plan->buffers[i]) : 0;
    text_reserve(&tables.definitions.text, count * BYTES_FOR_NUMBER);
    return tables;
}

CArray c_array(CTables *tables, int buffer, size_t offset)
{
    const PlanBuffer *it = &tables->plan->buffers[buffer];
    CType type = c_type(it->tensor.type);
    if (!it->tensor.data)
        return (CArray){type == C_FLOAT ? "f" : "d", it->offset / c_types[type].size + offset,
                        .type = type};

    if (!tables->by_buffer[buffer].name) {
        size_t count = buffer_elements(it);
        Arena *scratch = arena_new(tables->definitions.text.arena);
        double *values = ARENA_ARRAY(scratch, double, count);
        for (size_t i = 0; i < count; i++)
            values[i] = element_at(&it->tensor, i);
        tables->by_buffer[buffer] = define_table(tables, it->tensor.name, values, count,
                                                 narrowest_type(values, count, type), "");
        arena_free(scratch);
    }
    CArray array = tables->by_buffer[buffer];
    array.offset = offset;
    return array;
}

bool c_holds_positions(const PlanBuffer *constant, int count)
{
    for (size_t i = 0; i < buffer_elements(constant); i++)
        if (!(element_at(&constant->tensor, i) >= 0 && element_at(&constant->tensor, i) < count))
            return false;
    return true;
}

bool c_wants_panels(const Plan *plan, const Kernel *kernel)
{
    if (kernel->kind != KERNEL_PRODUCT || kernel->type != TYPE_F32 ||
        kernel->extent[AXIS_OUTER] > 1)
        return false;
    const Operand *factor = &kernel->operands[OPERAND_FACTOR];
    return plan->buffers[kernel->operands[OPERAND_VECTOR].buffer].tensor.data &&
           !plan->buffers[factor->buffer].tensor.data && factor->stride[AXIS_DEPTH] == 1;
}

CArray c_panels(CTables *tables, const Kernel *product)
{
    const Operand *weights = &product->operands[OPERAND_VECTOR];
    const Tensor *tensor = &tables->plan->buffers[weights->buffer].tensor;
    size_t units = (size_t)product->extent[AXIS_INNER];
    size_t inputs = (size_t)product->extent[AXIS_DEPTH];
    Arena *scratch = arena_new(tables->definitions.text.arena);
    double *values = ARENA_ARRAY(scratch, double, units *inputs);
    size_t count = 0;
    for (size_t first = 0, width; first < units; first += width) {
        for (width = WIDEST_PANEL; width > units - first;)
            width = width > NARROWEST_PANEL ? width / 2 : 1;
        for (size_t k = 0; k < inputs; k++)
            for (size_t i = first; i < first + width; i++)
                values[count++] =
                    element_at(tensor, weights->offset + i * weights->stride[AXIS_INNER] +
                                           k * weights->stride[AXIS_DEPTH]);
    }
    CType type = narrowest_type(values, count, C_FLOAT) == C_INT8 ? C_INT8 : C_FLOAT;
    tables->has_panels[type] = true;
    CArray array =
        define_table(tables, tensor->name, values, count, type, type == C_FLOAT ? " ALIGNED" : "");
    arena_free(scratch);
    return array;
}
