/* What stands in for onnx.c in a build without protobuf-c. */
#include "tools/export/onnx/onnx.h"

bool onnx_export(Text *file, const Model *model, Diagnostics *diags)
{
    (void)file;
    (void)model;
    diag_help(diag_error(diags, NO_SPAN, "netc was built without ONNX"),
              "install protobuf-c, its compiler and onnx.proto, and configure it `--with-onnx`");
    return false;
}
