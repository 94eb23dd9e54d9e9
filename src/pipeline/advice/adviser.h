/* What the checks that come before training share. */
#ifndef NETC_ADVICE_ADVISER_H
#define NETC_ADVICE_ADVISER_H

#include "pipeline/advice/advice.h"

typedef struct {
    Arena *arena; /* freed after the checks */
    Diagnostics *diags;
    Diagnostics *muted; /* for the faults of rows, which others report */
    AdviceInput input;
    const Model *model;
    const Program *program;
    Batch batch;
    RowSet sample;   /* of the training rows, in a random order */
    RowSet distinct; /* the sample without its copies */
} Adviser;

void advise_on_definitions(Arena *arena, const Program *program, Diagnostics *diags);
void advise_on_effort(const Program *program, Diagnostics *diags);
void advise_on_depth(const Program *program, Diagnostics *diags);

void advise_on_size(const Adviser *adviser);
void advise_on_scales(const Adviser *adviser);
void advise_on_cycles(const Adviser *adviser);
void advise_on_whole_targets(const Adviser *adviser);
void advise_on_skew(const Adviser *adviser);
void advise_on_leaks(const Adviser *adviser);
void advise_on_repeats(const Adviser *adviser);

/* places.c */

/* Whether the user gave the line's columns no stages. */
bool is_bare(const Line *line);

/* `span` if the user wrote it, and not the recipe or the compiler; else `otherwise`. */
Span written_or(const Program *program, Span span, Span otherwise);

/* Where a line names its `at`th column, or else the line; NO_SPAN if the user wrote neither. */
Span column_place(const Program *program, const Line *line, size_t at);

/* The network's first layer, or the first output if the network is the recipe's. */
Span network_place(const Program *program);

/* Columns that share a fault: the first gets the warning, and the rest one note. */
typedef struct {
    Diag *diag;
    size_t others;
    const char *names[3];
    Span place; /* of the second */
} SharedWarning;

/* True if this is the first, for which the caller sets `diag`. */
bool warning_add(SharedWarning *warning, const char *name, Span place);
void warning_end(const SharedWarning *warning);

#endif
