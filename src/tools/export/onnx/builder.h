/* Builds an ONNX file from operators and constants.  It is the only code that knows protobuf.
 *
 * A value is known by its name.  Operators are those of opset 17, and run in the order added. */
#ifndef NETC_ONNX_BUILDER_H
#define NETC_ONNX_BUILDER_H

#include <stdint.h>

#include "base/diag.h"
#include "runtime/tensor.h"

/* Numbered as in onnx.proto. */
typedef enum {
    ONNX_FLOAT = 1,
    ONNX_INT64 = 7,
    ONNX_STRING = 8,
    ONNX_DOUBLE = 11,
} OnnxType;

static inline OnnxType onnx_type(ElementType type)
{
    return type == TYPE_F32 ? ONNX_FLOAT : ONNX_DOUBLE;
}

typedef enum { ONNX_INPUT, ONNX_OUTPUT } OnnxSide;
typedef struct OnnxBuilder OnnxBuilder;

OnnxBuilder *onnx_builder_new(Arena *arena);

/* Declare a value of shape [rows, 1], and return its name: the one wanted, with `_2` or the like
 * after it if that is taken. */
const char *onnx_declare(OnnxBuilder *builder, OnnxSide side, const char *wanted, OnnxType type,
                         const char *doc);

/* Add an operator, and return its result. */
const char *onnx_apply(OnnxBuilder *builder, const char *op, const char *const *inputs,
                       size_t count);

#define ONNX(builder, op, ...)                                  \
    onnx_apply(builder, op, (const char *const[]){__VA_ARGS__}, \
               COUNT_OF(((const char *const[]){__VA_ARGS__})))

/* Give the latest operator declared outputs as its results. */
void onnx_deliver(OnnxBuilder *builder, const char *const *outputs, size_t count);

/* Give it an attribute.  `result` is the operator's, and is returned. */
const char *onnx_with_integer(OnnxBuilder *builder, const char *result, const char *name,
                              int value);
const char *onnx_with_list(OnnxBuilder *builder, const char *result, const char *name, int only);
const char *onnx_with_float(OnnxBuilder *builder, const char *result, const char *name,
                            float value);
const char *onnx_with_text(OnnxBuilder *builder, const char *result, const char *name,
                           const char *value);

const char *onnx_cast(OnnxBuilder *builder, const char *x, OnnxType type);

/* For each string of `x`, the float beside that key, or else `fallback`.  Keys are distinct. */
const char *onnx_encode(OnnxBuilder *builder, const char *x, const char *const *keys, float *values,
                        size_t count, float fallback);

/* Constants.  A tensor is transposed, so that its units come last. */
const char *onnx_scalar(OnnxBuilder *builder, OnnxType type, double value);
const char *onnx_vector(OnnxBuilder *builder, OnnxType type, const double *values, size_t count);
const char *onnx_strings(OnnxBuilder *builder, const char *const *strings, size_t count);
const char *onnx_tensor(OnnxBuilder *builder, const Tensor *tensor);

/* A list of axes, extents or positions. */
#define ONNX_INTEGERS(builder, ...)                                 \
    onnx_vector(builder, ONNX_INT64, (const double[]){__VA_ARGS__}, \
                COUNT_OF(((const double[]){__VA_ARGS__})))

/* Add the whole model to `file`.  False if it is too large for the format. */
bool onnx_pack(OnnxBuilder *builder, Text *file, Diagnostics *diags);

#endif
