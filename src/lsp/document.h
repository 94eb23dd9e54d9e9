/* A program that is open in an editor, and the table that goes with it. */
#ifndef NETC_LSP_DOCUMENT_H
#define NETC_LSP_DOCUMENT_H

#include "data/table/table.h"
#include "language/manual/words.h"

typedef struct Document {
    struct Document *next;
    Arena *arena;
    const char *uri;
    const char *path; /* NULL if it is no file */

    Arena *text_arena;
    Source source;

    /* The table is kept for as long as its file and the program's `data` block stay the same. */
    Arena *table_arena;
    const char *file_stamp, *options_stamp;
    Table *table;            /* NULL without one */
    const char *table_fault; /* why it could not be read, or NULL */
    Words columns;
} Document;

/* `arena_free(document->arena)` closes it. */
Document *document_new(Arena *parent, const char *uri);

/* The text is valid UTF-8. */
void document_set_text(Document *document, const char *text, size_t length);

/* Whether its tokens can be read: it is within the parser's limit, and has no NUL. */
bool document_is_text(const Document *document);

/* Bring the table up to date, and find what `netc check` would, unless fitting is slow. */
void document_check(Document *document, Diagnostics *diags);

#endif
