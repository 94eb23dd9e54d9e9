/* netc generate: prints a file that follows from netc's own tables. */
#include <string.h>

#include "cli/cli.h"
#include "language/manual/pages.h"

static bool generate(Invocation *invocation)
{
    const char *name = invocation->operands[0];
    Text text = {.arena = invocation->arena};
    if (strcmp(name, "man") == 0)
        write_man_page(&text, invocation);
    else if (strcmp(name, "bash") == 0)
        write_bash_completion(&text, invocation);
    else if (strcmp(name, "zsh") == 0)
        write_zsh_completion(&text, invocation);
    else if (strcmp(name, "reference") == 0)
        write_reference(&text);
    else if (strcmp(name, "tensors") == 0)
        write_tensor_table(&text);
    else if (strcmp(name, "vim") == 0)
        write_vim_syntax(&text);
    else if (strcmp(name, "vscode") == 0)
        write_textmate_grammar(&text);
    else
        return wrong_call(invocation, "netc can't generate `%s`", name);
    return file_write(invocation->output ? invocation->output : "-", text.bytes, text.length,
                      invocation->diags);
}

const Command generate_command = {
    "generate",
    "man|bash|zsh|reference|tensors|vim|vscode",
    "Print the man page, a shell's completions, the reference or a syntax file.",
    .run = generate,
    .shared = WITH_OUTPUT,
};
