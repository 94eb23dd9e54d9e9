/* A model in, the bytes of an ONNX file out.  docs/onnx.md describes the file. */
#ifndef NETC_ONNX_ONNX_H
#define NETC_ONNX_ONNX_H

#include "pipeline/model/model.h"

/* Fill `file`, from whose arena all memory comes. */
bool onnx_export(Text *file, const Model *model, Diagnostics *diags);

#endif
