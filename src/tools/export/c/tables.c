/* A plan's constants in, arrays of the narrowest type that keeps every bit out. */
#include <limits.h>
#include <math.h>

#include "tools/export/c/writer.h"

/* A shorter table is not worth a cast at each use; a longer one is not read by people. */
enum { LEAST_NARROWED = 8, MOST_SHORTENED = 4096 };

/* These match `multiply` in templates/source.in. */
enum { WIDE_PANEL = 32, NARROW_PANEL = 16 };

typedef enum { CELL_INT8, CELL_INT16, CELL_FLOAT, CELL_DOUBLE } Cell;

static const struct {
    const char *name;
    size_t size;
} cells[] = {{"signed char", 1}, {"short", 2}, {"float", 4}, {"double", 8}};

static Cell cell_for(double value)
{
    if (value == floor(value) && fabs(value) <= SHRT_MAX && !(value == 0 && signbit(value)))
        return fabs(value) <= SCHAR_MAX ? CELL_INT8 : CELL_INT16;
    return (float)value == value || isnan(value) ? CELL_FLOAT : CELL_DOUBLE;
}

static Cell narrowest_cell(const double *values, size_t count, ElementType type)
{
    Cell widest = type == TYPE_F32 ? CELL_FLOAT : CELL_DOUBLE;
    Cell cell = count < LEAST_NARROWED ? widest : CELL_INT8;
    for (size_t i = 0; i < count && cell < widest; i++)
        if (cell_for(values[i]) > cell)
            cell = cell_for(values[i]);
    return cell;
}

static void add_value(Text *out, double value, Cell cell, size_t count)
{
    ElementType type = cell == CELL_FLOAT ? TYPE_F32 : TYPE_F64;
    if (cell < CELL_FLOAT)
        text_addf(out, "%d", (int)value);
    else if (count > MOST_SHORTENED)
        c_add_number(out, value, type);
    else
        text_add(out, c_number(out->arena, value, type));
}

static const char *initializer(Arena *arena, const double *values, size_t count, Cell cell)
{
    Text out = {.arena = arena};
    Text item = {.arena = arena};
    text_add(&out, count > 1 ? "{\n" : "{");
    for (size_t i = 0; i < count; i++) {
        item.length = 0;
        add_value(&item, values[i], cell, count);
        text_add(&item, count > 1 ? "," : "");
        c_add_wrapped(&out, text_string(&item), 4);
    }
    text_add(&out, count > 1 ? "\n};\n\n" : "};\n\n");
    return text_string(&out);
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

static CArray define_table(CWriter *writer, const Tensor *tensor, const double *values,
                           size_t count, Cell cell, const char *attribute)
{
    Arena *arena = writer->arena;
    const CModule *module = writer->module;
    const char *name = module->tensor_name(arena, module->context, tensor->name);
    const char *end = name + strlen(name);
    CArray array = {.type = cells[cell].name, .role = take_last_part(arena, name, &end)};
    array.stage = take_last_part(arena, name, &end);
    if (!array.stage) /* the role alone is for a step's parameter */
        name = string_format(arena, "table.%s", name);

    Arena *scratch = arena_new(arena);
    const char *body = initializer(scratch, values, count, cell);
    bool is_new;
    array.name =
        c_define(writer, string_format(scratch, "%s %s%s%s", name, array.type, attribute, body),
                 c_words(arena, name, "table"), &is_new);
    if (is_new) {
        text_addf(&writer->tables, "static const %s %s[%zu]%s = ", array.type, array.name, count,
                  attribute);
        text_add(&writer->tables, body);
        writer->constant_bytes += count * cells[cell].size;
    }
    arena_free(scratch);
    return array;
}

static double element_at(const Tensor *tensor, size_t at)
{
    return tensor->type == TYPE_F32 ? ((const float *)tensor->data)[at]
                                    : ((const double *)tensor->data)[at];
}

CArray c_array(CWriter *writer, int index, size_t offset)
{
    const PlanBuffer *buffer = &writer->steps.plan->buffers[index];
    const Tensor *tensor = &buffer->tensor;
    if (!tensor->data)
        return (CArray){tensor->type == TYPE_F32 ? "f" : "d",
                        buffer->offset / element_size(tensor->type) + offset,
                        .type = c_type(tensor->type)};

    if (!writer->constants[index].name) {
        size_t count = buffer_elements(buffer);
        double *values = ARENA_ARRAY(writer->arena, double, count);
        for (size_t i = 0; i < count; i++)
            values[i] = element_at(tensor, i);
        writer->constants[index] = define_table(writer, tensor, values, count,
                                                narrowest_cell(values, count, tensor->type), "");
    }
    CArray array = writer->constants[index];
    array.offset = offset;
    return array;
}

CArray c_panels(CWriter *writer, const Kernel *product)
{
    const Operand *weights = &product->operands[OPERAND_VECTOR];
    const Tensor *tensor = &writer->steps.plan->buffers[weights->buffer].tensor;
    size_t units = (size_t)product->extent[AXIS_INNER];
    size_t inputs = (size_t)product->extent[AXIS_DEPTH];
    double *values = ARENA_ARRAY(writer->arena, double, units *inputs);
    size_t count = 0;
    for (size_t first = 0, width; first < units; first += width) {
        size_t left = units - first;
        width = left >= WIDE_PANEL ? WIDE_PANEL : left >= NARROW_PANEL ? NARROW_PANEL : 1;
        for (size_t k = 0; k < inputs; k++)
            for (size_t i = first; i < first + width; i++)
                values[count++] =
                    element_at(tensor, weights->offset + i * weights->stride[AXIS_INNER] +
                                           k * weights->stride[AXIS_DEPTH]);
    }
    bool is_int8 = narrowest_cell(values, count, TYPE_F32) == CELL_INT8;
    *(is_int8 ? &writer->needs_int8 : &writer->needs_floats) = true;
    return define_table(writer, tensor, values, count, is_int8 ? CELL_INT8 : CELL_FLOAT,
                        is_int8 ? "" : " ALIGNED");
}

void c_add_strings(Text *out, const char *name, const char *const *strings, size_t count)
{
    text_addf(out, "static const char *const %s[] = {", name);
    for (size_t i = 0; i < count; i++)
        c_add_wrapped(out, string_format(out->arena, "%s,", c_string(out->arena, strings[i])), 4);
    c_add_wrapped(out, "NULL};", 4);
    text_add(out, "\n");
}
