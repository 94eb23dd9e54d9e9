/* netc fmt: lays programs out in the standard way. */
#include <string.h>

#include "base/file.h"
#include "cli/cli.h"
#include "language/syntax/format.h"
#include "language/syntax/parse.h"

static struct {
    bool check;
} options;

static const Option own_options[] = {
    {"check", NULL, "change nothing; list the files that would change, and fail if any",
     .flag = &options.check},
    {0},
};

static bool format_file(Invocation *invocation, const char *path)
{
    Arena *arena = invocation->arena;
    Diagnostics *diags = invocation->diags;
    const Source *source = file_read(arena, path, SYNTAX_MAX_BYTES, diags);
    const Source *formatted = source ? format_program(arena, source, diags) : NULL;
    if (!formatted)
        return false;
    bool same = strcmp(source->text, formatted->text) == 0;
    if (options.check) {
        if (!same)
            puts(string_escaped(arena, source->name));
        return same;
    }
    return (same && !is_standard_stream(path)) ||
           file_write(path, formatted->text, formatted->length, diags);
}

static bool fmt(Invocation *invocation)
{
    char **paths = invocation->operands;
    if (!*paths && is_terminal(stdin))
        return wrong_call(invocation, "name the programs to format, or pipe one in");
    bool sound = *paths || format_file(invocation, "-");
    for (; *paths; paths++)
        sound &= format_file(invocation, *paths);
    return sound;
}

const Command fmt_command = {
    "fmt",      "[MODEL.net...]",       "Format programs, in place or as a filter.",
    .run = fmt, .options = own_options,
};
