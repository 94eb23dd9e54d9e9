/* netc emit: writes a saved model as files that predict without netc. */
#include <string.h>
#include <sys/stat.h>

#include "cli/cli.h"
#include "tools/report/results.h"

static struct {
    const char *format; /* which is also the extension of its main file */
    const char *check, *learn, *package;
    bool with_main;
    Precision precision;
} options = {.format = "c"};

static const Option own_options[] = {
    {"format", "c|onnx", "what to write; the default is C", .text = &options.format},
    {"main", NULL, "add NAME_main.c, a filter from CSV to predictions", .flag = &options.with_main},
    {"float", NULL, "use no double precision", .flag = &options.precision.single},
    {"int8", NULL, "store weights in 8 bits", .flag = &options.precision.int8},
    {"learn", NULL, "add a training step for the output layer, or for all", .text = &options.learn,
     .word = "all", .expects = "`all` or nothing"},
    {"package", "arduino|cmake|zephyr", "write a library with an example, as a folder",
     .text = &options.package},
    {"check", "DATA.csv", "score the code on this table, and add a self-test",
     .text = &options.check, .is_input = true},
    {0},
};

/* A failure shows when the first file is opened. */
static void make_folders(Arena *arena, const char *stem)
{
    for (const char *slash = stem; (slash = strchr(slash + 1, '/'));)
        (void)mkdir(string_copy(arena, stem, (size_t)(slash - stem)), ACCESSPERMS);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* NAME.c and CMakeLists.txt are likely names for files of the user's own. */
static OutputFile *open_generated(Invocation *invocation, const char *path)
{
    char start[sizeof C_BANNER] = {0};
    make_folders(invocation->arena, path);
    if (peek_file(path, start, sizeof start - 1) == 0 || starts_with(start, C_BANNER) ||
        starts_with(start, C_PACKAGE_BANNER))
        return open_file(invocation, path);
    diag_help(diag_error(invocation->diags, NO_SPAN, "%s exists, and netc did not write it", path),
              "name other files with `-o`, or remove it");
    return NULL;
}

/* A full disk shows on flushing, before any file has replaced an older one. */
static bool write_together(Invocation *invocation, Strings paths, Strings texts)
{
    OutputFile **files = ARENA_ARRAY(invocation->arena, OutputFile *, paths.count);
    for (size_t i = 0; i < paths.count; i++) {
        files[i] = open_generated(invocation, paths.items[i]);
        if (!files[i])
            return false;
        FILE *stream = output_stream(files[i]);
        if (fputs(texts.items[i], stream) < 0 || fflush(stream) != 0)
            return output_commit(files[i], invocation->diags);
    }
    for (size_t i = 0; i < paths.count; i++)
        if (!output_commit(files[i], invocation->diags))
            return false;
    return true;
}

/* A package is a folder, in which only the model's two files are built into the library. */
static bool write_c(Invocation *invocation, const char *stem, EmittedC *it)
{
    Arena *arena = invocation->arena;
    const struct {
        const char *folder, *ending, *text;
    } own[] = {{"src", ".h", it->files.header},
               {"src", ".c", it->files.source},
               {"extras", "_main.c", it->files.main}};
    Strings texts = {0};
    for (size_t i = 0; i < COUNT_OF(own) - !options.with_main; i++) {
        const char *start =
            options.package ? string_format(arena, "%s/%s/%s", stem, own[i].folder, base_name(stem))
                            : stem;
        LIST_PUSH(arena, it->paths, string_format(arena, "%s%s", start, own[i].ending));
        LIST_PUSH(arena, texts, own[i].text);
    }
    for (size_t i = 0; i < it->files.package.count; i++) {
        CPackageFile file = it->files.package.items[i];
        LIST_PUSH(arena, it->paths, string_format(arena, "%s/%s", stem, file.path));
        LIST_PUSH(arena, texts, file.text);
    }
    return write_together(invocation, it->paths, texts);
}

static bool emit_c(Invocation *invocation, const Model *model, const char *stem)
{
    Arena *arena = invocation->arena;
    Diagnostics *diags = invocation->diags;
    if (!c_file_name_is_valid(base_name(stem))) {
        diag_help(diag_error(diags, NO_SPAN, "`%s` can't be the name of a C file", base_name(stem)),
                  "give `-o` a name of letters, digits, `_` and `-`");
        return false;
    }
    if (c_file_name_is_taken(arena, base_name(stem))) {
        diag_help(diag_error(diags, NO_SPAN, "%s.h would hide the system's header of that name",
                             base_name(stem)),
                  "name the files with `-o %s_model`", stem);
        return false;
    }
    if (options.package && !c_package_name_is_valid(base_name(stem))) {
        diag_help(
            diag_error(diags, NO_SPAN, "`%s` can't be the name of a library", base_name(stem)),
            "give `-o` a short name of letters, digits, `_` and `-`");
        return false;
    }
    EmittedC it = {.model = model};
    LearnScope scope = !options.learn ? LEARN_NOTHING : *options.learn ? LEARN_ALL : LEARN_OUTPUT;
    CModule *module = c_export(arena, model, base_name(stem), options.precision, scope, diags);
    if (!module)
        return false;
    if (options.check) {
        RowSource *rows = open_rows(invocation, options.check, model);
        if (!rows || !c_trial(arena, model, module, rows, invocation->engine, &it.trial, diags))
            return false;
        it.table = base_name(rows->batch.name);
    }
    add_header_remarks(arena, module, &it);
    module->package = options.package;
    it.files = c_module_print(module);
    if (!write_c(invocation, stem, &it))
        return false;
    report_c(report_begin(invocation), &it);
    return true;
}

static bool emit_onnx(Invocation *invocation, const Model *model, const char *stem)
{
    make_folders(invocation->arena, stem);
    OutputFile *file = open_file(invocation, string_format(invocation->arena, "%s.onnx", stem));
    Text bytes = {.arena = invocation->arena};
    if (!file || !onnx_export(&bytes, model, invocation->diags))
        return false;
    fwrite(bytes.bytes, 1, bytes.length, output_stream(file));
    if (!output_commit(file, invocation->diags))
        return false;
    report_onnx(report_begin(invocation), bytes.length);
    return true;
}

/* DIR/NAME, whether `-o` gives that, a file's whole name, only the folder, or nothing. */
static const char *output_stem(const Invocation *invocation)
{
    Arena *arena = invocation->arena;
    const char *given = invocation->output ? invocation->output : "";
    if (*base_name(given) && strcmp(given, ".") != 0)
        return without_extension(arena, given, options.format);
    const char *model = base_name(invocation->operands[0]);
    return string_format(arena, "%s%s", strcmp(given, ".") == 0 ? "" : given,
                         strcmp(model, "-") == 0 ? "model"
                                                 : without_extension(arena, model, "netm"));
}

static bool emit(Invocation *invocation)
{
    bool is_c = strcmp(options.format, "c") == 0;
    if (!is_c && strcmp(options.format, "onnx") != 0)
        return wrong_call(invocation, "there is no format `%s`", options.format);
    if (!is_c && (options.with_main || options.precision.single || options.precision.int8 ||
                  options.check || options.learn || options.package))
        return wrong_call(
            invocation,
            "`--main`, `--float`, `--int8`, `--learn`, `--package` and `--check` are for C");
    if (options.package && !c_package_exists(options.package))
        return wrong_call(invocation, "`--package` takes arduino, cmake or zephyr, not `%s`",
                          options.package);
    if (invocation->output && strcmp(invocation->output, "-") == 0)
        return wrong_call(invocation, "`netc emit` writes files, so `-o` needs a name");

    const Model *model = read_model(invocation);
    if (!model)
        return false;
    return (is_c ? emit_c : emit_onnx)(invocation, model, output_stem(invocation));
}

const Command emit_command = {
    "emit",
    "MODEL.netm",
    "Write a saved model, preprocessing and all, as code that needs no netc.",
    .run = emit,
    .shared = WITH_OUTPUT | WITH_ENGINE | WITH_JSON | WITH_TABLE | WITH_THRESHOLD,
    .options = own_options,
};
