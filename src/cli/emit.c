/* netc emit: a saved model in, files that predict without netc out. */
#include "cli/emit.h"

#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "pipeline/model/model_file.h"

typedef struct {
    const char *name; /* which is also the extension of its main file */
    bool (*write)(Invocation *invocation, const Model *model, const char *stem);
} Format;

static const Format formats[] = {
    {"c", emit_c},
    {"onnx", emit_onnx},
};

static const char *without_extension(Arena *arena, const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    bool has_it = dot && dot > base_name(path) && strcmp(dot + 1, extension) == 0;
    return has_it ? string_copy(arena, path, (size_t)(dot - path)) : path;
}

/* DIR/NAME, whether `-o` gives that, a file's whole name, only the folder, or nothing. */
static const char *output_stem(const Invocation *invocation, const Format *format)
{
    Arena *arena = invocation->arena;
    const char *given = invocation->output ? invocation->output : "";
    if (*base_name(given) && strcmp(given, ".") != 0)
        return without_extension(arena, given, format->name);
    const char *model = base_name(invocation->operands[0]);
    return string_format(arena, "%s%s", strcmp(given, ".") == 0 ? "" : given,
                         strcmp(model, "-") == 0 ? "model"
                                                 : without_extension(arena, model, "netm"));
}

/* A failure shows when the first file is opened. */
static void make_folders(Arena *arena, const char *stem)
{
    for (const char *slash = stem; (slash = strchr(slash + 1, '/'));)
        (void)mkdir(string_copy(arena, stem, (size_t)(slash - stem)), ACCESSPERMS);
}

static Status emit(Invocation *invocation)
{
    const char *wanted = invocation->format ? invocation->format : formats[0].name;
    const Format *format = NULL;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcmp(wanted, formats[i].name) == 0)
            format = &formats[i];
    if (!format)
        return wrong_call(invocation, "there is no format `%s`", wanted);
    if (format->write != emit_c &&
        (invocation->with_main || invocation->single || invocation->int8 || invocation->check))
        return wrong_call(invocation, "`--main`, `--float`, `--int8` and `--check` are for C");
    if (invocation->output && strcmp(invocation->output, "-") == 0)
        return wrong_call(invocation, "`netc emit` writes files, so `-o` needs a name");

    const Model *model = model_load(invocation->arena, invocation->operands[0], invocation->diags);
    if (!model)
        return STATUS_FAILED;
    const char *stem = output_stem(invocation, format);
    make_folders(invocation->arena, stem);
    return format->write(invocation, model, stem) ? STATUS_OK : STATUS_FAILED;
}

const Command emit_command = {
    "emit",
    "MODEL.netm",
    "Write a saved model, preprocessing and all, as code that needs no netc.",
    "output format main float int8 check engine threads json data",
    emit,
};
