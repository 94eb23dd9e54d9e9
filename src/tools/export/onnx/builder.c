/* Messages are built in the arena and only read by protobuf-c, so constant strings serve as its
 * `char *`. */
#include "tools/export/onnx/builder.h"

#include "data/table/dictionary.h"
#include "onnx/onnx.pb-c.h"

enum { IR_VERSION = 8, OPSET = 17, ML_OPSET = 3 };
#define ML_DOMAIN "ai.onnx.ml"

typedef LIST(Onnx__ValueInfoProto *) Declarations;

struct OnnxBuilder {
    Arena *arena;
    Dictionary *names;
    Dictionary *scalar_keys;
    LIST(const char *) scalars; /* by key */
    LIST(Onnx__NodeProto *) nodes;
    LIST(Onnx__TensorProto *) constants;
    Declarations inputs, outputs;
    bool uses_ml;
};

#define MESSAGE(builder, Type, initial) ARENA_COPY((builder)->arena, Type, (&(Type)initial), 1)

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

static Onnx__TensorShapeProto *column_shape(OnnxBuilder *builder)
{
    typedef Onnx__TensorShapeProto__Dimension Dimension;
    Dimension *rows = MESSAGE(builder, Dimension, ONNX__TENSOR_SHAPE_PROTO__DIMENSION__INIT);
    rows->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM;
    rows->dim_param = "rows";
    Dimension *one = MESSAGE(builder, Dimension, ONNX__TENSOR_SHAPE_PROTO__DIMENSION__INIT);
    one->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
    one->dim_value = 1;

    Onnx__TensorShapeProto *shape =
        MESSAGE(builder, Onnx__TensorShapeProto, ONNX__TENSOR_SHAPE_PROTO__INIT);
    shape->n_dim = 2;
    shape->dim = ARENA_COPY(builder->arena, Dimension *, ((Dimension *[]){rows, one}), 2);
    return shape;
}

static const char *declare(OnnxBuilder *builder, Declarations *list, const char *wanted,
                           OnnxType type, const char *doc)
{
    Onnx__TypeProto__Tensor *tensor =
        MESSAGE(builder, Onnx__TypeProto__Tensor, ONNX__TYPE_PROTO__TENSOR__INIT);
    tensor->has_elem_type = true;
    tensor->elem_type = type;
    tensor->shape = column_shape(builder);

    Onnx__ValueInfoProto *info =
        MESSAGE(builder, Onnx__ValueInfoProto, ONNX__VALUE_INFO_PROTO__INIT);
    info->name = unique_name(builder, wanted);
    info->doc_string = (char *)doc;
    info->type = MESSAGE(builder, Onnx__TypeProto, ONNX__TYPE_PROTO__INIT);
    info->type->value_case = ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE;
    info->type->tensor_type = tensor;
    LIST_PUSH(builder->arena, *list, info);
    return info->name;
}

const char *onnx_input(OnnxBuilder *builder, const char *wanted, OnnxType type, const char *doc)
{
    return declare(builder, &builder->inputs, wanted, type, doc);
}

const char *onnx_output(OnnxBuilder *builder, const char *wanted, OnnxType type, const char *doc)
{
    return declare(builder, &builder->outputs, wanted, type, doc);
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
    Onnx__NodeProto *node = MESSAGE(builder, Onnx__NodeProto, ONNX__NODE_PROTO__INIT);
    const char *result = node->name = inner_name(builder, op);
    node->op_type = (char *)op;
    node->n_input = count;
    node->input = ARENA_COPY(builder->arena, char *, inputs, count);
    LIST_PUSH(builder->arena, builder->nodes, node);
    onnx_deliver(builder, &result, 1);
    return result;
}

static Onnx__AttributeProto *attribute(OnnxBuilder *builder, const char *name,
                                       Onnx__AttributeProto__AttributeType type)
{
    Onnx__AttributeProto *it = MESSAGE(builder, Onnx__AttributeProto, ONNX__ATTRIBUTE_PROTO__INIT);
    it->name = (char *)name;
    it->has_type = true;
    it->type = type;
    Onnx__NodeProto *node = latest(builder);
    node->attribute =
        arena_grow(builder->arena, node->attribute, node->n_attribute, &(size_t){0}, sizeof it);
    return node->attribute[node->n_attribute++] = it;
}

#define ATTRIBUTE(builder, name, TYPE) \
    attribute(builder, name, ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__##TYPE)

void onnx_set_integer(OnnxBuilder *builder, const char *name, int64_t value)
{
    Onnx__AttributeProto *it = ATTRIBUTE(builder, name, INT);
    it->has_i = true;
    it->i = value;
}

void onnx_set_list_of_one(OnnxBuilder *builder, const char *name, int64_t value)
{
    Onnx__AttributeProto *it = ATTRIBUTE(builder, name, INTS);
    it->n_ints = 1;
    it->ints = ARENA_COPY(builder->arena, int64_t, &value, 1);
}

void onnx_set_float(OnnxBuilder *builder, const char *name, float value)
{
    Onnx__AttributeProto *it = ATTRIBUTE(builder, name, FLOAT);
    it->has_f = true;
    it->f = value;
}

static ProtobufCBinaryData *binary(OnnxBuilder *builder, const char *const *strings, size_t count)
{
    ProtobufCBinaryData *data = ARENA_ARRAY(builder->arena, ProtobufCBinaryData, count);
    for (size_t i = 0; i < count; i++)
        data[i] = (ProtobufCBinaryData){strlen(strings[i]), (uint8_t *)strings[i]};
    return data;
}

void onnx_set_string(OnnxBuilder *builder, const char *name, const char *value)
{
    Onnx__AttributeProto *it = ATTRIBUTE(builder, name, STRING);
    it->has_s = true;
    it->s = *binary(builder, &value, 1);
}

const char *onnx_cast(OnnxBuilder *builder, const char *x, OnnxType type)
{
    const char *result = ONNX(builder, "Cast", x);
    onnx_set_integer(builder, "to", type);
    return result;
}

const char *onnx_encode(OnnxBuilder *builder, const char *x, const char *const *keys, float *values,
                        size_t count, float fallback)
{
    const char *result = ONNX(builder, "LabelEncoder", x);
    latest(builder)->domain = ML_DOMAIN;
    builder->uses_ml = true;
    Onnx__AttributeProto *from = ATTRIBUTE(builder, "keys_strings", STRINGS);
    Onnx__AttributeProto *to = ATTRIBUTE(builder, "values_floats", FLOATS);
    from->n_strings = to->n_floats = count;
    from->strings = binary(builder, keys, count);
    to->floats = values;
    onnx_set_float(builder, "default_float", fallback);
    return result;
}

/* A constant with room for its elements. */
static Onnx__TensorProto *constant(OnnxBuilder *builder, const char *stem, OnnxType type,
                                   const int64_t *extents, size_t rank)
{
    Arena *arena = builder->arena;
    Onnx__TensorProto *it = MESSAGE(builder, Onnx__TensorProto, ONNX__TENSOR_PROTO__INIT);
    it->name = inner_name(builder, stem);
    it->has_data_type = true;
    it->data_type = type;
    it->n_dims = rank;
    it->dims = ARENA_COPY(arena, int64_t, extents, rank);
    size_t count = 1;
    for (size_t axis = 0; axis < rank; axis++)
        count *= (size_t)extents[axis];
    if (type == ONNX_FLOAT)
        it->float_data = ARENA_ARRAY(arena, float, it->n_float_data = count);
    else if (type == ONNX_DOUBLE)
        it->double_data = ARENA_ARRAY(arena, double, it->n_double_data = count);
    else if (type == ONNX_INT64)
        it->int64_data = ARENA_ARRAY(arena, int64_t, it->n_int64_data = count);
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

static Onnx__OperatorSetIdProto *opset(OnnxBuilder *builder, const char *domain, int version)
{
    Onnx__OperatorSetIdProto *it =
        MESSAGE(builder, Onnx__OperatorSetIdProto, ONNX__OPERATOR_SET_ID_PROTO__INIT);
    it->domain = (char *)domain;
    it->has_version = true;
    it->version = version;
    return it;
}

bool onnx_pack(OnnxBuilder *builder, Text *file, Diagnostics *diags)
{
    Onnx__GraphProto graph = ONNX__GRAPH_PROTO__INIT;
    graph.name = "prediction";
    graph.n_node = builder->nodes.count;
    graph.node = builder->nodes.items;
    graph.n_initializer = builder->constants.count;
    graph.initializer = builder->constants.items;
    graph.n_input = builder->inputs.count;
    graph.input = builder->inputs.items;
    graph.n_output = builder->outputs.count;
    graph.output = builder->outputs.items;

    Onnx__OperatorSetIdProto *opsets[] = {opset(builder, "", OPSET),
                                          opset(builder, ML_DOMAIN, ML_OPSET)};
    Onnx__ModelProto model = ONNX__MODEL_PROTO__INIT;
    model.has_ir_version = true;
    model.ir_version = IR_VERSION;
    model.n_opset_import = builder->uses_ml ? 2 : 1;
    model.opset_import = opsets;
    model.producer_name = PACKAGE_NAME;
    model.producer_version = PACKAGE_VERSION;
    model.graph = &graph;

    size_t size = onnx__model_proto__get_packed_size(&model);
    if (size > INT32_MAX) {
        diag_error(diags, NO_SPAN, "the model needs %zu MiB, and an ONNX file holds under 2048",
                   size >> 20);
        return false;
    }
    uint8_t *bytes = ARENA_ARRAY(builder->arena, uint8_t, size);
    text_add_bytes(file, (const char *)bytes, onnx__model_proto__pack(&model, bytes));
    return true;
}
