/* netc lsp: runs the language server, on standard input and output. */
#include "cli/cli.h"
#include "lsp/server.h"

static bool lsp(Invocation *invocation)
{
    return lsp_serve(invocation->arena, stdin, stdout, invocation->diags);
}

const Command lsp_command = {
    "lsp",
    "",
    "Serve an editor, by the Language Server Protocol.",
    .run = lsp,
};
