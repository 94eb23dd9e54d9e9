/* A model to a .netm file, and back.  docs/model-format.md describes the file. */
#ifndef NETC_MODEL_MODEL_FILE_H
#define NETC_MODEL_MODEL_FILE_H

#include "base/file.h"
#include "base/json.h"
#include "pipeline/model/model.h"

#define MAX_MODEL_BYTES ((size_t)UINT32_MAX)

/* Write the model and commit the file. */
bool model_save(const Model *model, OutputFile *file, Diagnostics *diags);

/* NULL if the file is not a sound model in a format that this release reads. */
Model *model_load(Arena *arena, const char *path, Diagnostics *diags);

/* The same two without a path.  The caller checks the stream, and `file` must outlive the model. */
void model_encode(const Model *model, FILE *stream);
Model *model_decode(Arena *arena, const Source *file, Diagnostics *diags);

/* What the file's `checksum` must be.  It depends on the contents alone, not on their order. */
const char *model_checksum(Arena *arena, json_t *metadata, const TensorStore *tensors);

/* The checksum of the file that the model would be saved as. */
const char *model_id(Arena *arena, const Model *model);

#endif
