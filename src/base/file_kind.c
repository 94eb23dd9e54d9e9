#include "base/file_kind.h"

#include "base/file.h"
#include "runtime/counts.h"

static const struct {
    const char *noun;
    const char *extensions[4]; /* the usual one first */
} kinds[] = {
    [FILE_MODEL] = {"a model", {"netm"}},
    [FILE_PROGRAM] = {"a program", {"net"}},
    [FILE_TABLE] = {"a table", {"csv", "tsv", "parquet"}},
    [FILE_TEXT] = {"text"},
    [FILE_PAGE] = {"a page", {"html", "htm"}},
    [FILE_C] = {"C", {"c", "h"}},
    [FILE_ONNX] = {"ONNX", {"onnx"}},
    [FILE_COMPRESSED] = {"a compressed file", {"gz"}},
};

static bool is_named_as(const char *path, FileKind kind)
{
    for (const char *const *it = kinds[kind].extensions; *it; it++)
        if (has_extension(path, *it))
            return true;
    return false;
}

bool check_file_kind(const char *path, FileKind kind, Diagnostics *diags)
{
    for (FileKind other = 0; other < COUNT_OF(kinds); other++) {
        if (other == kind || !is_named_as(path, other))
            continue;
        bool wants_export = kind == FILE_MODEL && (other == FILE_C || other == FILE_ONNX);
        const char *usual = kind == FILE_TEXT ? "txt" : kinds[kind].extensions[0];
        diag_help(diag_error(diags, NO_SPAN, "%s is a name for %s, but this writes %s", path,
                             kinds[other].noun, kinds[kind].noun),
                  "end the name with `.%s`%s", usual,
                  wants_export ? "; `emit` writes C or ONNX from a model" : "");
        return false;
    }
    return true;
}
