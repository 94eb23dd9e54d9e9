/* Stands in for onnx.c in a build without protobuf-c. */
#include "tools/export/onnx/onnx.h"

bool onnx_write(Text *file, const Graph *graph, const Schema *inputs, const Schema *answers,
                Diagnostics *diags)
{
    (void)file, (void)graph, (void)inputs, (void)answers;
    diag_help(diag_error(diags, NO_SPAN, "netc was built without ONNX"),
              "install protobuf-c, its compiler and onnx.proto, and configure it `--with-onnx`");
    return false;
}
