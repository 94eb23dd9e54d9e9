/* Named tensors and texts to the bytes of a safetensors file, and back. */
#ifndef NETC_MODEL_SAFETENSORS_H
#define NETC_MODEL_SAFETENSORS_H

#include <stdint.h>
#include <stdio.h>

#include "base/diag.h"
#include "base/json.h"
#include "language/stages/store.h"

/* `metadata` is an object of strings.  The caller checks the stream for errors. */
void safetensors_write(Arena *arena, FILE *stream, const TensorStore *store, json_t *metadata);

/* The file's header, or NULL if it has none. */
json_t *safetensors_header(Arena *arena, const Source *file);

/* Add the file's tensors to `store`, and to the header's metadata any text that was too long to be
 * there.  Returns what is wrong with them, or NULL. */
const char *safetensors_read(const Source *file, json_t *header, TensorStore *store);

/* The sum of the CRC-32 of each tensor's name and contents. */
uint32_t safetensors_checksum(Arena *arena, const TensorStore *store);

#endif
