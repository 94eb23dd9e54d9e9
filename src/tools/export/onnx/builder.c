/* Messages are built in the arena and only read by protobuf-c, so constant strings serve as its
 * `char *`. */
#include "tools/export/onnx/builder.h"

#include <assert.h>

#include "data/table/dictionary.h"
#include "onnx/onnx.pb-c.h"

enum { IR_VERSION = 8, OPSET = 17, ML_OPSET = 3 };
#define ML_DOMAIN "ai.onnx.ml"

struct OnnxBuilder {
    Arena *arena;
    Dictionary *names;
    Dictionary *scalar_keys;
    LIST(const char *) scalars; /* by key */
    LIST(Onnx__NodeProto *) nodes;
    LIST(Onnx__TensorProto *) constants;
    LIST(Onnx__ValueInfoProto *) declared[2]; /* by side */
    bool uses_ml;
};

/* A message with those fields set.  No field of onnx.proto has a default other than zero. */
#define MESSAGE(builder, Type, lower_case, ...)                                             \
    ARENA_COPY((builder)->arena, Onnx__##Type,                                              \
               (&(Onnx__##Type){PROTOBUF_C_MESSAGE_INIT(&onnx__##lower_case##__descriptor), \
                                __VA_ARGS__}),                                              \
               1)

OnnxBuilder *onnx_builder_new(Arena *arena)
{
    OnnxBuilder *builder = ARENA_NEW(arena, OnnxBuilder);
    *builder = (OnnxBuilder){arena, dictionary_new(arena), .scalar_keys = dictionary_new(arena)};
    return builder;
}

static char *unique_name(OnnxBuilder *builder, const char *wanted)
{
    const char *name = wanted;
    for (int n = 2; dictionary_find(builder->names, cell_text(name)) != NOT_IN_DICTIONARY; n++)
        name = string_format(builder->arena, "%s_%d", wanted, n);
    dictionary_add(builder->names, cell_text(name));
    return (char *)name;
}

static char *inner_name(OnnxBuilder *builder, const char *stem)
{
    size_t serial = builder->nodes.count + builder->constants.count;
    return unique_name(builder, string_format(builder->arena, "/%s/%zu", stem, serial));
}

const char *onnx_declare(OnnxBuilder *builder, OnnxSide side, const char *wanted, OnnxType type,
                         const char *doc)
{
    Onnx__TensorShapeProto__Dimension *extents[] = {
        MESSAGE(builder, TensorShapeProto__Dimension, tensor_shape_proto__dimension,
                .value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM,
                .dim_param = "rows"),
        MESSAGE(builder, TensorShapeProto__Dimension, tensor_shape_proto__dimension,
                .value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE,
                .dim_value = 1)};
    Onnx__TensorShapeProto *shape =
        MESSAGE(builder, TensorShapeProto, tensor_shape_proto, .n_dim = 2,
                .dim = arena_copy(builder->arena, extents, 2, sizeof *extents));
    Onnx__TypeProto__Tensor *tensor =
        MESSAGE(builder, TypeProto__Tensor, type_proto__tensor, .has_elem_type = true,
                .elem_type = type, .shape = shape);
    Onnx__TypeProto *whole =
        MESSAGE(builder, TypeProto, type_proto, .value_case = ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE,
                .tensor_type = tensor);
    char *name = unique_name(builder, wanted);
    LIST_PUSH(builder->arena, builder->declared[side],
              MESSAGE(builder, ValueInfoProto, value_info_proto, .name = name, .type = whole,
                      .doc_string = (char *)doc));
    return name;
}

static Onnx__NodeProto *latest(const OnnxBuilder *builder)
{
    return builder->nodes.items[builder->nodes.count - 1];
}

void onnx_deliver(OnnxBuilder *builder, const char *const *outputs, size_t count)
{
    latest(builder)->n_output = count;
    latest(builder)->output = ARENA_COPY(builder->arena, char *, outputs, count);
}

const char *onnx_apply(OnnxBuilder *builder, const char *op, const char *const *inputs,
                       size_t count)
{
    const char *result = inner_name(builder, op);
    LIST_PUSH(builder->arena, builder->nodes,
              MESSAGE(builder, NodeProto, node_proto, .name = (char *)result, .op_type = (char *)op,
                      .n_input = count,
                      .input = ARENA_COPY(builder->arena, char *, inputs, count)));
    onnx_deliver(builder, &result, 1);
    return result;
}

static const char *with_attribute(OnnxBuilder *builder, const char *result,
                                  Onnx__AttributeProto *it)
{
    Onnx__NodeProto *node = latest(builder);
    assert(result == node->name);
    node->attribute =
        arena_grow(builder->arena, node->attribute, node->n_attribute, &(size_t){0}, sizeof it);
    node->attribute[node->n_attribute++] = it;
    return result;
}

#define WITH(builder, result, key, TYPE, ...)                                               \
    with_attribute(builder, result,                                                         \
                   MESSAGE(builder, AttributeProto, attribute_proto, .name = (char *)(key), \
                           .has_type = true,                                                \
                           .type = ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__##TYPE, __VA_ARGS__))

const char *onnx_with_integer(OnnxBuilder *builder, const char *result, const char *name, int value)
{
    return WITH(builder, result, name, INT, .has_i = true, .i = value);
}

const char *onnx_with_list(OnnxBuilder *builder, const char *result, const char *name, int only)
{
    int64_t *list = ARENA_COPY(builder->arena, int64_t, &(int64_t){only}, 1);
    return WITH(builder, result, name, INTS, .n_ints = 1, .ints = list);
}

const char *onnx_with_float(OnnxBuilder *builder, const char *result, const char *name, float value)
{
    return WITH(builder, result, name, FLOAT, .has_f = true, .f = value);
}

static ProtobufCBinaryData *binary(OnnxBuilder *builder, const char *const *strings, size_t count)
{
    ProtobufCBinaryData *data = ARENA_ARRAY(builder->arena, ProtobufCBinaryData, count);
    for (size_t i = 0; i < count; i++)
        data[i] = (ProtobufCBinaryData){strlen(strings[i]), (uint8_t *)strings[i]};
    return data;
}

const char *onnx_with_text(OnnxBuilder *builder, const char *result, const char *name,
                           const char *value)
{
    return WITH(builder, result, name, STRING, .has_s = true, .s = *binary(builder, &value, 1));
}

const char *onnx_cast(OnnxBuilder *builder, const char *x, OnnxType type)
{
    return onnx_with_integer(builder, ONNX(builder, "Cast", x), "to", type);
}

const char *onnx_encode(OnnxBuilder *builder, const char *x, const char *const *keys, float *values,
                        size_t count, float fallback)
{
    const char *result = ONNX(builder, "LabelEncoder", x);
    latest(builder)->domain = ML_DOMAIN;
    builder->uses_ml = true;
    WITH(builder, result, "keys_strings", STRINGS, .n_strings = count,
         .strings = binary(builder, keys, count));
    WITH(builder, result, "values_floats", FLOATS, .n_floats = count, .floats = values);
    return onnx_with_float(builder, result, "default_float", fallback);
}

/* A constant with room for its elements. */
static Onnx__TensorProto *constant(OnnxBuilder *builder, const char *stem, OnnxType type,
                                   const int64_t *extents, size_t rank)
{
    Arena *arena = builder->arena;
    Onnx__TensorProto *it =
        MESSAGE(builder, TensorProto, tensor_proto, .name = inner_name(builder, stem),
                .has_data_type = true, .data_type = type, .n_dims = rank,
                .dims = ARENA_COPY(arena, int64_t, extents, rank));
    size_t count = 1;
    for (size_t axis = 0; axis < rank; axis++)
        count *= (size_t)extents[axis];
    if (type == ONNX_FLOAT)
        it->float_data = ARENA_ARRAY(arena, float, (it->n_float_data = count));
    else if (type == ONNX_DOUBLE)
        it->double_data = ARENA_ARRAY(arena, double, (it->n_double_data = count));
    else if (type == ONNX_INT64)
        it->int64_data = ARENA_ARRAY(arena, int64_t, (it->n_int64_data = count));
    LIST_PUSH(arena, builder->constants, it);
    return it;
}

static void set_element(Onnx__TensorProto *tensor, size_t position, double value)
{
    if (tensor->float_data)
        tensor->float_data[position] = (float)value;
    else if (tensor->double_data)
        tensor->double_data[position] = value;
    else if (tensor->int64_data)
        tensor->int64_data[position] = (int64_t)value;
}

const char *onnx_scalar(OnnxBuilder *builder, OnnxType type, double value)
{
    const double key[] = {type, value};
    size_t number = dictionary_add(builder->scalar_keys, (CellText){(const char *)key, sizeof key});
    if (number == builder->scalars.count) {
        Onnx__TensorProto *it = constant(builder, "number", type, NULL, 0);
        set_element(it, 0, value);
        LIST_PUSH(builder->arena, builder->scalars, it->name);
    }
    return builder->scalars.items[number];
}

const char *onnx_vector(OnnxBuilder *builder, OnnxType type, const double *values, size_t count)
{
    Onnx__TensorProto *it = constant(builder, "list", type, &(int64_t){(int64_t)count}, 1);
    for (size_t i = 0; i < count; i++)
        set_element(it, i, values[i]);
    return it->name;
}

const char *onnx_strings(OnnxBuilder *builder, const char *const *strings, size_t count)
{
    Onnx__TensorProto *it = constant(builder, "labels", ONNX_STRING, &(int64_t){(int64_t)count}, 1);
    it->n_string_data = count;
    it->string_data = binary(builder, strings, count);
    return it->name;
}

const char *onnx_tensor(OnnxBuilder *builder, const Tensor *tensor)
{
    const int64_t extents[] = {tensor->extent[1], tensor->extent[0]};
    Onnx__TensorProto *it = constant(builder, tensor->name ? tensor->name : "table",
                                     onnx_type(tensor->type), extents, 2);
    for (int64_t j = 0; j < extents[0]; j++)
        for (int64_t i = 0; i < extents[1]; i++)
            set_element(it, j * extents[1] + i, tensor_get(tensor, i, j));
    return it->name;
}

bool onnx_pack(OnnxBuilder *builder, Text *file, Diagnostics *diags)
{
    Onnx__GraphProto *graph = MESSAGE(
        builder, GraphProto, graph_proto, .name = "prediction", .n_node = builder->nodes.count,
        .node = builder->nodes.items, .n_initializer = builder->constants.count,
        .initializer = builder->constants.items, .n_input = builder->declared[ONNX_INPUT].count,
        .input = builder->declared[ONNX_INPUT].items,
        .n_output = builder->declared[ONNX_OUTPUT].count,
        .output = builder->declared[ONNX_OUTPUT].items);
    Onnx__OperatorSetIdProto *opsets[] = {
        MESSAGE(builder, OperatorSetIdProto, operator_set_id_proto, .domain = "",
                .has_version = true, .version = OPSET),
        MESSAGE(builder, OperatorSetIdProto, operator_set_id_proto, .domain = ML_DOMAIN,
                .has_version = true, .version = ML_OPSET)};
    Onnx__ModelProto *model =
        MESSAGE(builder, ModelProto, model_proto, .has_ir_version = true, .ir_version = IR_VERSION,
                .n_opset_import = builder->uses_ml ? 2 : 1, .opset_import = opsets,
                .producer_name = PACKAGE_NAME, .producer_version = PACKAGE_VERSION, .graph = graph);

    size_t size = onnx__model_proto__get_packed_size(model);
    if (size > INT32_MAX) {
        diag_error(diags, NO_SPAN, "the model needs %zu MiB, and an ONNX file holds under 2048",
                   size >> 20);
        return false;
    }
    uint8_t *bytes = ARENA_ARRAY(builder->arena, uint8_t, size);
    text_add_bytes(file, (const char *)bytes, onnx__model_proto__pack(model, bytes));
    return true;
}
