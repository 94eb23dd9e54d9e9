/* Speaks the Language Server Protocol with an editor. */
#ifndef NETC_LSP_SERVER_H
#define NETC_LSP_SERVER_H

#include <stdio.h>

#include "base/diag.h"

/* Serve until `exit`, or the end of `in`.  False unless `shutdown` came first. */
bool lsp_serve(Arena *arena, FILE *in, FILE *out, Diagnostics *diags);

#endif
