/* What a user can say about a file's form: the `data { }` block and its command-line twins. */
#ifndef NETC_TABLE_OPTIONS_H
#define NETC_TABLE_OPTIONS_H

#include "base/diag.h"

typedef enum { HEADER_DETECT, HEADER_PRESENT, HEADER_ABSENT } HeaderChoice;

typedef enum { DECLARED_CATEGORY, DECLARED_NUMBER, DECLARED_TEXT } DeclaredType;

/* A column whose kind the user states. */
typedef struct {
    const char *column;
    DeclaredType type;
    Span span;
} Declaration;

/* All zeros leaves everything to be told from the file. */
typedef struct {
    char separator; /* ' ' stands for runs of blanks */
    char decimal;
    HeaderChoice header;
    size_t skip; /* lines to pass over at the top */
    const char *encoding;
    const char *dates;          /* such as "%d/%m/%Y" */
    LIST(const char *) missing; /* besides the usual markers; numbers match by value */
    LIST(Declaration) declared;

    /* Tables in memory that a path may stand for; see data/arrow/held.h. */
    LIST(const struct HeldTable *) held;

    int threads;       /* 0 for as many as help; never changes a result */
    size_t block_size; /* bytes that a thread takes at a time, or 0; never changes a result */
} TableOptions;

typedef struct {
    const char *name;
    const char *doc;
    bool is_list, names_columns;
} TableOptionInfo;

enum { TABLE_OPTION_COUNT = 10 };
extern const TableOptionInfo table_option_info[TABLE_OPTION_COUNT];

/* NULL if there is none of that name. */
const TableOptionInfo *table_option_find(const char *name);

/* Set the option called `name` from unquoted text: ";", "tab", "false", "2", "latin1".  Each call
 * for a list adds one item.  A wrong name or value is reported at `span`. */
bool table_option_set(Arena *arena, TableOptions *options, const char *name, const char *value,
                      Span span, Diagnostics *diags);

/* `base` with whatever `overrides` sets.  Lists add up. */
TableOptions table_options_merge(Arena *arena, const TableOptions *base,
                                 const TableOptions *overrides);

#endif
