/* Errors, warnings and notes, collected for the caller to show.
 *
 * This is the one way the library reports anything.  A function that can fail takes a
 * `Diagnostics`, adds to it, and returns false or NULL. */
#ifndef NETC_BASE_DIAG_H
#define NETC_BASE_DIAG_H

#include "base/text.h"

typedef struct {
    const char *name;
    const char *text; /* terminated */
    size_t length;
} Source;

/* Neither string is copied. */
Source *source_new(Arena *arena, const char *name, const char *text);

/* Bytes `begin` up to `end` of a source. */
typedef struct {
    const Source *source; /* NULL when the message is about no place in a program */
    size_t begin, end;
} Span;

#define NO_SPAN ((Span){0})

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

typedef struct {
    Span span;
    const char *text;
} Remark;

typedef struct {
    Arena *arena;
    Severity severity;
    Remark message;
    LIST(Remark) notes;
    const char *help; /* how to fix it, or NULL */
    bool is_routine;  /* a note on what is to be expected, which gives way where room is short */
} Diag;

/* How a front end's user gives an option, such as "--set epochs=100"; NULL if they cannot.
 * `value` is "" where a message speaks of the option alone. */
typedef const char *OptionSpeller(Arena *arena, const char *name, const char *value);

typedef struct {
    Arena *arena;
    LIST(Diag *) list;
    size_t error_count;
    OptionSpeller *spell; /* NULL if the front end has no options */
} Diagnostics;

Diagnostics *diagnostics_new(Arena *arena);

/* The text of the first error, or NULL. */
const char *first_error(const Diagnostics *diags);

/* Add a copy, which outlives the arena of the original. */
void diag_copy(Diagnostics *to, const Diag *diag);

/* Pass on the errors alone. */
void diagnostics_add_errors(Diagnostics *to, const Diagnostics *from);

Diag *diag_error(Diagnostics *diags, Span span, const char *format, ...) PRINTF_LIKE(3, 4);
Diag *diag_warning(Diagnostics *diags, Span span, const char *format, ...) PRINTF_LIKE(3, 4);

/* Something that was done on the user's behalf, such as filling gaps. */
Diag *diag_inform(Diagnostics *diags, Span span, const char *format, ...) PRINTF_LIKE(3, 4);

/* Add a related place, or the fix, to a diagnostic.  An empty fix is none. */
void diag_note(Diag *diag, Span span, const char *format, ...) PRINTF_LIKE(3, 4);
void diag_help(Diag *diag, const char *format, ...) PRINTF_LIKE(2, 3);

/* Replace the fix by the name that was probably meant, unless that is NULL. */
void diag_suggest(Diag *diag, const char *name);

/* An option that the user gave, as the front end spells it, or else its bare name. */
const char *option_text(const Diagnostics *diags, const char *name, const char *value);

/* A piece of advice in which each {NAME} or {NAME VALUE} is an option, as the front end spells it.
 * It is "" if the user could not follow it.  Needs: no user's text among the arguments. */
const char *option_advice(const Diagnostics *diags, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
