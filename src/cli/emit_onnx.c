/* netc emit --format onnx */
#include "base/render.h"
#include "cli/emit.h"
#include "cli/summary.h"
#include "tools/export/export.h"

bool emit_onnx(Invocation *invocation, const Model *model, const char *stem)
{
    Arena *arena = invocation->arena;
    const char *path = string_format(arena, "%s.onnx", stem);
    OutputFile *file = open_output(invocation, path);
    Text bytes = {.arena = arena};
    if (!file || !onnx_export(&bytes, model, invocation->diags))
        return false;
    fwrite(bytes.bytes, 1, bytes.length, output_stream(file));
    if (!output_commit(file, invocation->diags))
        return false;
    Text out = {.arena = arena};
    path = string_escaped(arena, path);
    if (invocation->json)
        print_json(&out, json_pack("{s[s] s{sI}}", "files", path, "bytes", "file",
                                   (json_int_t)bytes.length));
    else
        text_addf(&out, "Wrote %s (%s)\n", path, count_of(arena, bytes.length, "byte"));
    fputs(text_string(&out), stdout);
    return true;
}
