/* What a file's name says that it holds, so that a slip in naming an output replaces no file of
 * another kind. */
#ifndef NETC_BASE_FILE_KIND_H
#define NETC_BASE_FILE_KIND_H

#include "base/diag.h"

typedef enum {
    FILE_MODEL,
    FILE_PROGRAM,
    FILE_TABLE,
    FILE_TEXT, /* prose or JSON; no ending is kept for it */
    FILE_PAGE,
    FILE_C,
    FILE_ONNX,
    FILE_COMPRESSED,
} FileKind;

/* False, with an error, if the path's ending is that of another kind.  An ending that is not known
 * suits any. */
bool check_file_kind(const char *path, FileKind kind, Diagnostics *diags);

#endif
