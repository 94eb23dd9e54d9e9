#include "tools/report/emit_files.h"

#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "pipeline/model/weight_column.h"

typedef struct {
    Arena *arena;
    Diagnostics *diags;
    const EmitRequest *request;
} Emitter;

/* A failure shows when the first file is opened. */
static void make_folders(Arena *arena, const char *stem)
{
    for (const char *slash = stem; (slash = strchr(slash + 1, '/'));)
        (void)mkdir(string_copy(arena, stem, (size_t)(slash - stem)), 0777);
}

static OutputFile *open_output_file(const Emitter *emitter, const char *path)
{
    make_folders(emitter->arena, path);
    return output_open_apart(emitter->arena, path, emitter->request->inputs,
                             option_text(emitter->diags, "o", ""), emitter->diags);
}

/* NAME.c and CMakeLists.txt are likely names for files of the user's own. */
static OutputFile *open_generated(const Emitter *emitter, const char *path)
{
    char start[sizeof C_BANNER] = {0};
    if (peek_file(path, start, sizeof start - 1) == 0 || starts_with(start, C_BANNER) ||
        starts_with(start, C_PACKAGE_BANNER))
        return open_output_file(emitter, path);
    diag_help(diag_error(emitter->diags, NO_SPAN, "%s exists, and netc did not write it", path),
              "name other files with `%s`, or remove it", option_text(emitter->diags, "o", ""));
    return NULL;
}

/* A full disk shows on flushing, before any file has replaced an older one. */
static bool write_together(const Emitter *emitter, Strings paths, Strings texts)
{
    OutputFile **files = ARENA_ARRAY(emitter->arena, OutputFile *, paths.count);
    for (size_t i = 0; i < paths.count; i++) {
        files[i] = open_generated(emitter, paths.items[i]);
        if (!files[i])
            return false;
        FILE *stream = output_stream(files[i]);
        if (fputs(texts.items[i], stream) < 0 || fflush(stream) != 0)
            return output_commit(files[i], emitter->diags);
    }
    for (size_t i = 0; i < paths.count; i++)
        if (!output_commit(files[i], emitter->diags))
            return false;
    return true;
}

/* A package is a folder, in which only the model's two files are built into the library. */
static bool write_c(const Emitter *emitter, const char *stem, Emitted *it)
{
    Arena *arena = emitter->arena;
    const struct {
        const char *folder, *ending, *text;
    } own[] = {{"src", ".h", it->files.header},
               {"src", ".c", it->files.source},
               {"extras", "_main.c", it->files.main}};
    Strings texts = {0};
    for (size_t i = 0; i < COUNT_OF(own) - !emitter->request->with_main; i++) {
        const char *start =
            emitter->request->package
                ? string_format(arena, "%s/%s/%s", stem, own[i].folder, base_name(stem))
                : stem;
        LIST_PUSH(arena, it->paths, string_format(arena, "%s%s", start, own[i].ending));
        LIST_PUSH(arena, texts, own[i].text);
    }
    for (size_t i = 0; i < it->files.package.count; i++) {
        CPackageFile file = it->files.package.items[i];
        LIST_PUSH(arena, it->paths, string_format(arena, "%s/%s", stem, file.path));
        LIST_PUSH(arena, texts, file.text);
    }
    return write_together(emitter, it->paths, texts);
}

static bool emit_c(const Emitter *emitter, const Model *model, const char *stem, Emitted *emitted)
{
    Arena *arena = emitter->arena;
    Diagnostics *diags = emitter->diags;
    if (!c_file_name_is_valid(base_name(stem))) {
        diag_help(diag_error(diags, NO_SPAN, "`%s` can't be the name of a C file", base_name(stem)),
                  "give `%s` a name of letters, digits, `_` and `-`", option_text(diags, "o", ""));
        return false;
    }
    if (c_file_name_is_taken(arena, base_name(stem))) {
        diag_help(diag_error(diags, NO_SPAN, "%s.h would hide the system's header of that name",
                             base_name(stem)),
                  "name the files with `%s`",
                  option_text(diags, "o", string_format(arena, "%s_model", stem)));
        return false;
    }
    if (emitter->request->package && !c_package_name_is_valid(base_name(stem))) {
        diag_help(
            diag_error(diags, NO_SPAN, "`%s` can't be the name of a library", base_name(stem)),
            "give `%s` a short name of letters, digits, `_` and `-`", option_text(diags, "o", ""));
        return false;
    }
    Emitted it = {.model = model};
    LearnScope scope = !emitter->request->learn   ? LEARN_NOTHING
                       : *emitter->request->learn ? LEARN_ALL
                                                  : LEARN_OUTPUT;
    CModule *module =
        c_export(arena, model, base_name(stem), emitter->request->precision, scope, diags);
    if (!module)
        return false;
    if (emitter->request->check.count) {
        RowSource *rows = open_scored_rows(arena, model, &emitter->request->check,
                                           emitter->request->table_options, diags);
        if (!rows ||
            !c_trial(arena, model, module, rows, emitter->request->engine, &it.trial, diags))
            return false;
        it.table = base_name(rows->batch.name);
    }
    add_header_remarks(arena, module, &it);
    module->package = emitter->request->package;
    it.files = c_module_print(module);
    if (!write_c(emitter, stem, &it))
        return false;
    *emitted = it;
    return true;
}

static bool emit_onnx(const Emitter *emitter, const Model *model, const char *stem,
                      Emitted *emitted)
{
    const char *path = string_format(emitter->arena, "%s.onnx", stem);
    OutputFile *file = open_output_file(emitter, path);
    Text bytes = {.arena = emitter->arena};
    if (!file || !onnx_export(&bytes, model, emitter->diags))
        return false;
    fwrite(bytes.bytes, 1, bytes.length, output_stream(file));
    if (!output_commit(file, emitter->diags))
        return false;
    *emitted = (Emitted){model, .onnx_bytes = bytes.length};
    LIST_PUSH(emitter->arena, emitted->paths, path);
    return true;
}

const char *emit_usual_format(const char *output)
{
    return output && has_extension(output, "onnx") ? "onnx" : "c";
}

const char *emit_request_problem(const EmitRequest *it, const Diagnostics *diags)
{
    Arena *arena = diags->arena;
    bool is_c = strcmp(it->format, "c") == 0;
    if (!is_c && strcmp(it->format, "onnx") != 0)
        return string_format(arena, "there is no format `%s`", it->format);
    if (!is_c && (it->with_main || it->precision.single || it->precision.int8 || it->check.count ||
                  it->learn || it->package))
        return string_format(arena, "`%s`, `%s`, `%s`, `%s`, `%s` and `%s` are for C",
                             option_text(diags, "main", ""), option_text(diags, "float", ""),
                             option_text(diags, "int8", ""), option_text(diags, "learn", ""),
                             option_text(diags, "package", ""), option_text(diags, "check", ""));
    if (it->package && !c_package_exists(it->package))
        return string_format(arena, "`%s` takes arduino, cmake or zephyr, not `%s`",
                             option_text(diags, "package", ""), it->package);
    return NULL;
}

/* DIR/NAME, whether the user gives that, a file's whole name, only the folder, or nothing. */
static const char *output_stem(Arena *arena, const EmitRequest *request)
{
    const char *given = request->output ? request->output : "";
    if (*base_name(given) && strcmp(given, ".") != 0)
        return without_extension(arena, given, request->format);
    return string_format(arena, "%s%s", strcmp(given, ".") == 0 ? "" : given, request->name);
}

bool emit_files(Arena *arena, const Model *model, const EmitRequest *request, Emitted *emitted,
                Diagnostics *diags)
{
    return (strcmp(request->format, "c") == 0 ? emit_c : emit_onnx)(
        &(Emitter){arena, diags, request}, model, output_stem(arena, request), emitted);
}
