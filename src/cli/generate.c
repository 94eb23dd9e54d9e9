/* netc generate: the name of a file that follows from netc's own tables in, that file out. */
#include "cli/generate.h"

#include <string.h>

#include "cli/cli.h"
#include "language/manual/pages.h"

static const struct {
    const char *name;
    void (*write)(Text *out);
} writers[] = {
    {"man", write_man_page},       {"bash", write_bash_completion},
    {"zsh", write_zsh_completion}, {"reference", write_reference},
    {"vim", write_vim_syntax},     {"vscode", write_textmate_grammar},
};

static Status generate(Invocation *invocation)
{
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        if (strcmp(invocation->operands[0], writers[i].name) != 0)
            continue;
        Text text = {.arena = invocation->arena};
        writers[i].write(&text);
        const char *path = invocation->output ? invocation->output : "-";
        return file_write(path, text.bytes, text.length, invocation->diags) ? STATUS_OK
                                                                            : STATUS_FAILED;
    }
    return wrong_call(invocation, "netc can't generate `%s`", invocation->operands[0]);
}

const Command generate_command = {
    "generate",
    "man|bash|zsh|reference|vim|vscode",
    "Print the man page, a shell's completions, the reference or a syntax file.",
    "output",
    generate,
};
