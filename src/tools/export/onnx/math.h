/* Writes the graph's arithmetic as ONNX operators. */
#ifndef NETC_ONNX_MATH_H
#define NETC_ONNX_MATH_H

#include "runtime/op.h"
#include "tools/export/onnx/builder.h"

typedef struct {
    OnnxBuilder *builder;
    OnnxType type;
} OnnxMath;

/* `b` is NULL for an operation on one value.  Needs: neither a comparison nor a selection. */
const char *onnx_arithmetic(OnnxMath math, Op op, const char *a, const char *b);

#endif
