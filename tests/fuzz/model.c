/* Any bytes as a model file.  Its header's length and its checksum are put right first, so that
 * changes reach what lies behind those checks.  A model that loads must predict. */
#include "models.h"

#include "pipeline/model/safetensors.h"

enum { LENGTH_BYTES = 8 };

static void mend_length(char *bytes, size_t size)
{
    json_error_t end;
    json_decref(
        json_loadb(bytes + LENGTH_BYTES, size - LENGTH_BYTES, JSON_DISABLE_EOF_CHECK, &end));
    uint64_t length = (uint64_t)end.position;
    length += strspn(bytes + LENGTH_BYTES + length, " ");
    memcpy(bytes, &length, LENGTH_BYTES);
}

static void mend_checksum(Arena *arena, char *bytes, size_t size)
{
    static const char key[] = "\"checksum\":\"";
    Source file = {"input", bytes, size};
    json_t *header = safetensors_header(arena, &file);
    TensorStore tensors = {.arena = arena};
    char *at = memmem(bytes, size, key, strlen(key));
    if (!header || !at || safetensors_read(&file, header, &tensors))
        return;
    const char *sum = model_checksum(arena, json_object_get(header, "__metadata__"), &tensors);
    at += strlen(key);
    for (; *sum && *at; at++, sum++)
        *at = *sum;
}

static void fuzz(Arena *arena, Source input, Diagnostics *diags)
{
    char *bytes = ARENA_COPY(arena, char, input.text, input.length + 1);
    if (input.length > LENGTH_BYTES) {
        mend_length(bytes, input.length);
        mend_checksum(arena, bytes, input.length);
    }
    input.text = bytes;
    const Model *model = model_load(arena, file_of(arena, input), diags);
    assert(model || diags->error_count > 0);
    if (model)
        assert_predicts(arena, model, diags);
}
