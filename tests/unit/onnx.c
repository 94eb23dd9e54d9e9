/* The structure of exported files.  bench/onnx_check.py checks what they compute. */
#include "tools/export/export.h"

#include <math.h>

#include "data/table/dictionary.h"
#include "modelling.h"
#include "onnx/onnx.pb-c.h"

static const char table[] = "x,size,colour,kind:b,y,kind\n"
                            "1,2,Red,1,0.5,a\n2,3,blue,0,1.5,b\n3,5,Red,4,2,a\n4,7,,2,3,b\n";

typedef struct {
    const Model *model;
    const Onnx__GraphProto *graph;
} Export;

static void release(void *file)
{
    onnx__model_proto__free_unpacked(file, NULL);
}

static void define(Dictionary *defined, const char *name)
{
    size_t before = dictionary_count(defined);
    assert_int_equal(dictionary_add(defined, cell_text(name)), before);
}

static void use(const Dictionary *defined, Dictionary *used, const char *name)
{
    assert_true(dictionary_find(defined, cell_text(name)) != NOT_IN_DICTIONARY);
    dictionary_add(used, cell_text(name));
}

/* Each value is defined once, before its uses, and has one. */
static void check_values(Arena *arena, const Onnx__GraphProto *graph)
{
    Dictionary *defined = dictionary_new(arena);
    Dictionary *used = dictionary_new(arena);
    for (size_t i = 0; i < graph->n_input; i++)
        define(defined, graph->input[i]->name);
    for (size_t i = 0; i < graph->n_initializer; i++)
        define(defined, graph->initializer[i]->name);
    for (size_t i = 0; i < graph->n_node; i++) {
        for (size_t k = 0; k < graph->node[i]->n_input; k++)
            use(defined, used, graph->node[i]->input[k]);
        for (size_t k = 0; k < graph->node[i]->n_output; k++)
            define(defined, graph->node[i]->output[k]);
    }
    for (size_t i = 0; i < graph->n_output; i++)
        use(defined, used, graph->output[i]->name);
    assert_int_equal(dictionary_count(used), dictionary_count(defined));
}

static Export export(Arena *arena, const char *program)
{
    Fixture fixture = fixture_of(arena, program, table);
    const Model *model = model_prepare(arena, fixture.bound, &fixture.job, fixture.diags);
    Text bytes = {.arena = arena};
    require(model && onnx_export(&bytes, model, fixture.diags), fixture.diags);
    Onnx__ModelProto *file = onnx__model_proto__unpack(NULL, bytes.length, (uint8_t *)bytes.bytes);
    assert_non_null(file);
    arena_defer(arena, release, file);
    assert_int_equal(file->ir_version, 8);
    assert_int_equal(file->opset_import[0]->version, 17);
    check_values(arena, file->graph);
    return (Export){model, file->graph};
}

static const char *describe(Arena *arena, Onnx__ValueInfoProto *const *ports, size_t count)
{
    Text text = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        const Onnx__TypeProto__Tensor *type = ports[i]->type->tensor_type;
        assert_int_equal(type->shape->n_dim, 2);
        assert_string_equal(type->shape->dim[0]->dim_param, "rows");
        assert_int_equal(type->shape->dim[1]->dim_value, 1);
        bool is_text = type->elem_type == ONNX__TENSOR_PROTO__DATA_TYPE__STRING;
        assert_true(is_text || type->elem_type == ONNX__TENSOR_PROTO__DATA_TYPE__DOUBLE);
        text_addf(&text, is_text ? "\"%s\" " : "%s ", ports[i]->name);
    }
    return text_string(&text);
}

static const Onnx__NodeProto *find_operator(const Onnx__GraphProto *graph, const char *op)
{
    for (size_t i = 0; i < graph->n_node; i++)
        if (strcmp(graph->node[i]->op_type, op) == 0)
            return graph->node[i];
    return NULL;
}

static void ports_go_by_name_and_a_clash_renames_the_output(void **state)
{
    const Onnx__GraphProto *graph = export(*state, "outputs { kind; y }").graph;
    assert_string_equal(describe(*state, graph->input, graph->n_input),
                        "x size \"colour\" kind:b ");
    assert_string_equal(describe(*state, graph->output, graph->n_output),
                        "\"kind\" kind:a kind:b_2 y ");
}

/* An empty string has no data. */
static CellText key_text(ProtobufCBinaryData key)
{
    return (CellText){key.len > 0 ? (char *)key.data : "", key.len};
}

static float code_of(const Onnx__NodeProto *encoder, const char *text)
{
    const Onnx__AttributeProto *keys = encoder->attribute[0];
    for (size_t i = 0; i < keys->n_strings; i++)
        if (cell_text_equal(cell_text(text), key_text(keys->strings[i])))
            return encoder->attribute[1]->floats[i];
    return encoder->attribute[2]->f;
}

static void categories_are_coded_as_the_reader_codes_them(void **state)
{
    Export it = export(*state, "data { missing = [\"none\"] }\noutputs { y }");
    const Onnx__NodeProto *encoder = find_operator(it.graph, "LabelEncoder");
    assert_true(code_of(encoder, "blue") == 0 && code_of(encoder, "BLUE") == 0);
    assert_true(code_of(encoder, "Red") == 1 && code_of(encoder, "red") == 1);
    assert_true(code_of(encoder, "green") == CODE_UNSEEN && code_of(encoder, "Na") == CODE_UNSEEN);
    assert_true(isnan(code_of(encoder, "")) && isnan(code_of(encoder, "NA")));
    assert_true(isnan(code_of(encoder, "None")));
}

static void a_layer_is_a_gemm_with_its_weights_transposed(void **state)
{
    Export it = export(*state, "inputs { x, size }\noutputs { kind }\nnetwork { dense(3) | relu }");
    const Tensor *weights = store_find(&it.model->tensors, "dense1.weight");
    const char *name = find_operator(it.graph, "Gemm")->input[1];
    Onnx__TensorProto *const *stored = it.graph->initializer;
    while (strcmp((*stored)->name, name) != 0)
        stored++;
    assert_true((*stored)->dims[0] == 2 && (*stored)->dims[1] == 3);
    for (int i = 0; i < 6; i++)
        assert_true((*stored)->float_data[i] == tensor_get(weights, i % 3, i / 3));

    const char *present[] = {"Relu", "Softmax", "ArgMax"};
    for (size_t i = 0; i < COUNT_OF(present); i++)
        assert_non_null(find_operator(it.graph, present[i]));
    assert_null(find_operator(it.graph, "ReduceMax"));
    assert_null(find_operator(it.graph, "Transpose"));
}

static void every_function_exports_in_both_types(void **state)
{
    const char *functions[] = {"abs",  "sqrt", "floor", "exp",  "expm1", "log", "log1p", "sigmoid",
                               "tanh", "sin",  "cos",   "atan", "erf",   "elu", "gelu",  "mish"};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        const char *f = functions[i];
        Export it =
            export(*state, string_format(*state,
                                         "inputs { x, size | %s; colour; `kind:b` | onehot }"
                                         "\noutputs { y }\nnetwork { dense(2) | %s }",
                                         f, f));
        assert_int_equal(it.graph->n_output, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(ports_go_by_name_and_a_clash_renames_the_output),
        ARENA_TEST(categories_are_coded_as_the_reader_codes_them),
        ARENA_TEST(a_layer_is_a_gemm_with_its_weights_transposed),
        ARENA_TEST(every_function_exports_in_both_types),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
