/* netc fmt: programs in, the same programs in the standard layout out. */
#include <string.h>

#include "base/render.h"
#include "cli/cli.h"
#include "language/syntax/format.h"
#include "language/syntax/parse.h"

static bool format_file(Invocation *invocation, const char *path)
{
    Arena *arena = invocation->arena;
    Diagnostics *diags = invocation->diags;
    const Source *source = file_read(arena, path, SYNTAX_MAX_BYTES, diags);
    const Source *formatted = source ? format_program(arena, source, diags) : NULL;
    if (!formatted)
        return false;
    bool same = strcmp(source->text, formatted->text) == 0;
    if (invocation->only_check) {
        if (!same)
            puts(string_escaped(arena, source->name));
        return same;
    }
    return (same && strcmp(path, "-") != 0) ||
           file_write(path, formatted->text, formatted->length, diags);
}

static Status fmt(Invocation *invocation)
{
    if (invocation->more_operands.count == 0 && is_terminal(stdin))
        return wrong_call(invocation, "name the programs to format, or pipe one in");
    bool sound = invocation->more_operands.count > 0 || format_file(invocation, "-");
    for (size_t i = 0; i < invocation->more_operands.count; i++)
        sound &= format_file(invocation, invocation->more_operands.items[i]);
    return sound ? STATUS_OK : STATUS_FAILED;
}

const Command fmt_command = {
    "fmt",
    "[MODEL.net...]",
    "Lay programs out in the standard way, in place or as a filter.",
    "check-only",
    fmt,
};
